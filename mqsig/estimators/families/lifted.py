"""BAC-UOV and LUOV: keys over GF(q), with signatures over GF(q^r)."""

from functools import partial
from itertools import count
from math import gcd

from mqsig.estimators.families import uov
from mqsig.estimators.formula import FORGERY, CostFormula
from mqsig.estimators.generic import direct, mq
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.models import repeated
from mqsig.estimators.optimiser import (
    Cost,
    NotApplicable,
    Optimiser,
    if_any,
    linear_algebra,
    system_bits,
)
from mqsig.estimators.working import ONE, Formula
from mqsig.params.families.bac_uov import BACUOVParameters
from mqsig.params.families.luov import LUOVParameters


def largest_component(q: int, ell: int) -> int:
    """Return the highest degree of an irreducible factor of z^ell - 1 over GF(q).

    >>> largest_component(3, 7), largest_component(7, 13), largest_component(3, 9)
    (6, 12, 1)
    """
    while (common := gcd(q, ell)) > 1:  # the characteristic only repeats factors
        ell //= common
    return next(e for e in count(1) if pow(q, e, ell) == 1 % ell)


_DRAWS = Formula(
    {"draws until there is a solution": "q^max(s, 0)"},
    s="by how many the equations outnumber the unknowns",
)
_SUBFIELD = Formula({}, e="the degree of the subfield over the key's field")


def _solve_what_is_left(best: Optimiser, q: int, n: int, m: int, linear: int) -> Cost | None:
    """Cost m quadratic equations beside some linear ones, drawn again until they are solvable."""
    model, draws = best.model, _DRAWS(q=q, s=m + linear - n)
    if not best.affords(draws.log2):
        return None
    cost = direct.reduced(best, q, n - linear, m, mq.solve_best) if n > linear else Cost(ONE, 0, {})
    if cost is None or not draws.log2:
        return cost
    time = repeated(model, draws, cost.work + linear_algebra(model, q, n, m))
    return Cost(time, cost.memory, if_any(log2_repeats=draws.log2) | dict(cost.parameters))


def _needs_lifting(best: Optimiser, q: int, r: int, n: int, m: int) -> None:
    if r == 1:
        raise NotApplicable("needs signatures over an extension of the key's field")
    best.always(memory=system_bits(q, n, m))


def subfield(best: Optimiser, q: int, r: int, n: int, m: int) -> None:
    """The attack moves a random point by a vector over a subfield of the signature's field.

    The key's coefficients lie in that subfield, so only m of the equations there stay quadratic.
    """
    _needs_lifting(best, q, r, n, m)
    degrees = [e for e in range(1, r) if r % e == 0]
    for e in best.over("e", sorted(degrees, key=lambda e: max(r * m - e * n, 0))):
        if cost := _solve_what_is_left(best, q**e, n, m, (r // e - 1) * m):
            best.offer(_SUBFIELD(e=e) * cost.work, cost.memory, e=e, **cost.parameters)


def nested_subset(best: Optimiser, q: int, r: int, n: int, m: int) -> None:
    """The attack seeks a signature that is a polynomial of degree floor(r/2) over the key's field.

    It finds the coefficient vectors one by one. The first and the last each need m
    quadratic equations, and the others only linear ones.
    """
    _needs_lifting(best, q, r, n, m)
    h = r // 2
    last = _solve_what_is_left(best, q, n, m, h * m)
    if last and (first := best.step(direct.thomae_wolf, q, n, m, pinned=False, named=False)):
        start = first.work
        if h == 1:  # there is nothing to draw again but x_0
            start = repeated(best.model, _DRAWS(q=q, s=2 * m - n), start)
        best.offer(start + last.work, max(first.memory, last.memory), **last.parameters)


_COMPONENT = Formula(
    {"pairs of forms": "q^max(V - O, 0)"}, V="the vinegar blocks", O="the oil blocks"
)


def structural(best: Optimiser, p: BACUOVParameters) -> None:
    """The factor z - 1 of z^ell - 1 gives a small UOV key, which the attack breaks first.

    Its oil space then removes O equations from a direct forgery.
    """
    if p.ell == 1 or gcd(p.ell, p.q) > 1:
        raise NotApplicable("needs a block size above 1 that is coprime to q")
    oil = uov.eigenvector_search(best.model, p.q, p.N, _COMPONENT(q=p.q, V=p.V, O=p.O))
    if reconciled := best.step(mq.solve_planted, p.q, p.V, p.m, pinned=False, named=False):
        oil = min(oil, reconciled.work)
    if cost := direct.reduced(best, p.q**p.r, p.n - p.N, p.m - p.O, mq.solve_best):
        best.offer(cost.work + oil, cost.memory, **cost.parameters)


def attacks(p: BACUOVParameters | LUOVParameters) -> list[CostFormula]:
    """Return the three attacks that Szepieniec and Preneel 2019 count, and the later ones."""
    row = partial(CostFormula, arguments=(p.q, p.r, p.n, p.m))
    rebuilt = "We rebuilt the steps from the idea, without the paper."
    rows = [
        *forgeries(p.q**p.r, p.n, p.m, homogeneous=isinstance(p, BACUOVParameters)),
        row("subfield", FORGERY, "Ding et al. 2019", subfield).own(
            "The cost of the system that is left is by our own choice of solver."
        ),
        row("nested-subset", FORGERY, "Ding et al. 2020", nested_subset).own(rebuilt),
    ]
    if isinstance(p, LUOVParameters):
        key = p.q, p.n, p.m, p.m
    else:
        first = row("bac-structural", FORGERY, "Furue et al. 2020", structural, arguments=(p,))
        rows.append(first.own(f"{rebuilt} Its authors report lower costs."))
        # A key is a UOV key over each factor's field, and the largest of those is the hardest.
        key = p.q ** largest_component(p.q, p.ell), p.N, p.m, p.O
    generic = "It is UOV's formula, and assumes that these forms are as generic as UOV's."
    later = [x.unconfirmed(generic) for x in uov.recoveries(*key)[2:]]
    return rows + uov.classic_recoveries(*key, lifted=True) + later
