"""From a parameter record to the attacks on it: those that have a formula, and the rest."""

from collections.abc import Iterator
from typing import Any

from mqsig.estimators.families.uov import recoveries
from mqsig.estimators.formula import CostFormula
from mqsig.estimators.generic.collisions import forgeries
from mqsig.params.problems import family_of
from mqsig.params.record import Parameters, Uncosted, stated_oil
from mqsig.params.trapdoor import map_shape
from mqsig.runtime.checks import prime_power


def attacks_on(params: Parameters, quantum: bool = False) -> list[CostFormula]:
    """Return every attack that has a cost formula for these parameters, in that kind of model."""
    family = family_of(params)
    rows = [x for x in (family.load("costs") or _generic)(params) if quantum or not x.quantum]
    # About m / alpha signatures reveal a transform's inner public key, so attacks on that apply.
    if params.innermost is not params:
        rows = attacks_on(params.innermost, quantum) + rows
    for added in family.added_costs:
        if any(row.name == added.name for row in rows):
            raise ValueError(f"the cost formula {added.name} needs another name: that row exists")
        rows = [*rows, added.on(params)]
    if not rows:
        raise ValueError(
            f"no attack on {params.family} has a cost here. For the generic ones, give its "
            "parameters q, n and m: the public map's field size, variables and equations"
        )
    return rows


def is_generic(params: Parameters) -> bool:
    """Return whether the family is a user's own, of which only the public map's size is known."""
    family = family_of(params.innermost)
    return not (family.costs or family.added_costs or stated_oil(params.innermost))


def _generic(params: Any) -> list[CostFormula]:
    oil = stated_oil(params)
    on_oil = recoveries(*oil) if oil else []
    if not all(hasattr(params, name) for name in "qnm"):
        return on_oil
    q, n, m = map_shape(params)
    prime_power(q)
    # Forms with an oil space are usually homogeneous, and it is the safe thing to assume.
    return forgeries(q, n, m, homogeneous=bool(oil)) + on_oil


def uncosted_attacks(params: Parameters) -> Iterator[Uncosted]:
    """Yield what may be cheaper than every row of the set's estimate."""
    p = params.innermost
    if is_generic(p):
        yield Uncosted("trapdoor", "every attack that uses this family's structure")
    elif family_of(p).costs is None:
        yield Uncosted("trapdoor", "any other attack that uses this family's structure")
    yield from p.uncosted_attacks()
