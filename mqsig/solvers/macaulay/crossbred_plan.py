"""Which of the estimator's admissible parameters make our Crossbred quickest."""

from functools import lru_cache
from math import log2
from typing import NamedTuple

from mqsig.estimators.degrees import monomials
from mqsig.estimators.generic.crossbred import crossbred_choices
from mqsig.solvers.macaulay.matrix import WORKING_COPIES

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
def plan(q: int, n: int, m: int, boolean: bool, memory_bytes: float) -> Plan | None:
    """Return the quickest for m quadratic equations in n variables that take q values each.

    The rates were measured on one core with AVX2. They only have to rank the plans and solvers.
    """

    def count(variables: int, degree: int) -> int:
        return monomials(variables, degree, q, lower=True)

    def timed(k: int, D: int, d: int, spare: int) -> Plan:
        rows, N = m * count(n, D - 2), count(k, d)
        high = sum(monomials(k, i, q) * count(n - k, D - i) for i in range(d + 1, D + 1))
        matrix = 0.003 + rows * count(n, D) / 2**27.5 + rows * high * min(rows, high) / 2**38
        vectorised = boolean and d == 1 and k <= KERNEL_KEPT and D <= KERNEL_DEGREE
        vectorised = vectorised and n - k >= KERNEL_SEARCHED and n <= 64
        if vectorised:
            each = N * (N + 2 * D + 4) / 2**35.7 + 2**-21 / 2 ** min(spare + 1, SIEVE_BITS - k)
        else:
            each = 2**-16 + N**2 * (N + count(n - k, D)) / 2**33 + 2**-7 / q ** min(spare + 1, 32)
        solutions = q ** max(n - m, 0) / 2**8
        return Plan(log2(matrix + q ** (n - k) * each + solutions), k, D, d, vectorised)

    room = memory_bytes / WORKING_COPIES
    top = max(
        (D for D in range(2, MAX_DEGREE + 1) if m * count(n, D - 2) * count(n, D) <= room),
        default=0,
    )
    return min(
        (timed(*x) for x in crossbred_choices(q, n, m, top) if q ** (n - x[0]) < 2**63),
        default=None,
    )
