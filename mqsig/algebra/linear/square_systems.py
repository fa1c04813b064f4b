"""Small square quadratic systems in general position, over an odd prime field.

A system of n quadrics in n unknowns is in general position if its degrevlex basis has the
generic leading monomials, and the last unknown has a minimal polynomial of the full degree 2^n.
Each root of that polynomial then gives exactly one solution.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from math import comb
from typing import Any

from mqsig import sage
from mqsig.algebra.fields.finite import Codes
from mqsig.runtime.cpu import cpu_setting

MAX_UNKNOWNS = 10


@cache
def generic_staircase(ring: Any) -> tuple[list[Any], set[Any]]:
    """Return the standard and the leading monomials of n generic quadrics in a ring's n variables.

    In degree d, of the monomials that no earlier leading monomial divides, the binomial(n, d)
    smallest are standard and the others lead.

    >>> generic_staircase(sage.PolynomialRing(sage.GF(7), "x, y"))[0]
    [1, y, x, y^2]
    """
    standard, leading, layer = [ring.one()], set[Any](), [ring.one()]
    for d in range(1, ring.ngens() + 2):
        multiples = {b * x for b in layer for x in ring.gens()}
        free = sorted(u for u in multiples if not any(ring.monomial_divides(g, u) for g in leading))
        layer = free[: comb(ring.ngens(), d)]
        standard += layer
        leading.update(free[len(layer) :])
    return standard, leading


def general_solutions(system: list[Any]) -> list[Any] | None:
    """Return the zeros by increasing last coordinate, or None if not in general position.

    >>> x, y = sage.PolynomialRing(sage.GF(7), "x, y").gens()
    >>> general_solutions([x**2 + y**2 - 5, x * y - 2])
    [(2, 1), (1, 2), (6, 5), (5, 6)]
    >>> general_solutions([x**2 - 1, y**2 - 1]) is None
    True
    """
    ring = system[0].parent()
    standard, leading = generic_staircase(ring)
    basis = {g.lm(): g / g.lc() for g in ring.ideal(system).groebner_basis() if g}
    if set(basis) != leading:
        return None
    # The last unknown times a standard monomial is standard or leads, so nothing needs reducing.
    multiples = [ring.gens()[-1] * b for b in standard]
    normal_forms = [u - basis.get(u, 0) for u in multiples]
    M = sage.matrix([[f.monomial_coefficient(b) for b in standard] for f in normal_forms])
    # Its minimal polynomial has the full degree just if its powers span the quotient.
    powers = M.iterates(M.parent().one()[0], len(standard))
    if not powers.is_invertible():
        return None
    # An eigenvector lists the values of the standard monomials at a zero.
    roots = sorted(M.charpoly().roots(multiplicities=False), key=int)
    values = [(M - root).right_kernel_matrix()[0] for root in roots]
    return [sage.vector([w[standard.index(x)] / w[0] for x in ring.gens()]) for w in values]


def native_solver(p: int, n: int) -> Callable[[Codes], Codes | None]:
    """Return `general_solutions` by linear algebra of fixed shape, for p < 2^16.

    It takes a column for each equation: the upper triangle of a quadratic form in (x, 1).
    """
    return _solver(p, n, cpu_setting()).solve


@lru_cache(maxsize=32)
def _solver(p: int, n: int, cpu: str) -> Any:
    from mqsig._native.square import Solver

    return Solver(p, n)
