"""Which of the estimator's admissible parameters make our Crossbred quickest."""

from functools import lru_cache
from math import log2
from typing import NamedTuple

from mqsig.algebra.fields.finite import FiniteField
from mqsig.algebra.linear.backends import echelon_bytes
from mqsig.estimators.degrees import monomials
from mqsig.estimators.generic.crossbred import crossbred_choices

MAX_DEGREE, SIEVE_BITS = 8, 32
KERNEL_KEPT, KERNEL_DEGREE, KERNEL_SEARCHED = 26, 5, 6
"""The vector kernel's limits: at most, at most, and at least."""


class Plan(NamedTuple):
    """At degree D, find equations of degree d in the last k variables, and search the others."""

    log2_seconds: float
    k: int
    D: int
    d: int
    vectorised: bool


@lru_cache(maxsize=256)
def plan(q: int, n: int, m: int, field: FiniteField, memory_bytes: float) -> Plan | None:
    """Return the quickest for m quadratic equations in n variables that take q values each.

    The rates were measured on one core with AVX2. They only have to rank the plans and solvers.
    """

    def count(variables: int, degree: int) -> int:
        return monomials(variables, degree, q, lower=True)

    def timed(k: int, D: int, d: int, spare: int) -> Plan:
        multipliers, columns, N = count(n, D - 2), count(n, D), count(k, d)
        products = m * multipliers * min(m * multipliers, columns) * columns
        matrix = 0.003 + (multipliers * count(n, 2) + 8 * columns) * n / 2**26
        matrix += products / (2**44 if field.q == 2 else 2**38.5)
        vectorised = field.q == 2 and d == 1 and k <= KERNEL_KEPT and D <= KERNEL_DEGREE
        vectorised = vectorised and n - k >= KERNEL_SEARCHED and n <= 64
        if vectorised:
            each = N * (N + 2 * D + 4) / 2**37.1 + 2**-21 / 2 ** min(spare + 1, SIEVE_BITS - k)
        else:
            each = 2**-16 + N**2 * (N + count(n - k, D)) / 2**33 + 2**-7 / q ** min(spare + 1, 32)
        solutions = q ** max(n - m, 0) / 2**8
        return Plan(log2(matrix + q ** (n - k) * each + solutions), k, D, d, vectorised)

    def fits(D: int) -> bool:
        columns = count(n, D)
        return echelon_bytes(field, m * count(n, D - 2), columns) + 80 * n * columns <= memory_bytes

    top = max(filter(fits, range(2, MAX_DEGREE + 1)), default=0)
    return min(
        (timed(*x) for x in crossbred_choices(q, n, m, top) if q ** (n - x[0]) < 2**63),
        default=None,
    )
