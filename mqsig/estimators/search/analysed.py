"""Where a family has been analysed: the range of its named sets, in what uncosted attacks use."""

from functools import lru_cache
from typing import NamedTuple

from mqsig.estimators import expressions
from mqsig.estimators.rows import uncosted_attacks
from mqsig.params.problems import family_of
from mqsig.params.record import Parameters

_MADE_OF = {"w": ("k", "n"), "n": ("n", "v")}
"""The parameters that a user gives, where a quantity is not one of them."""


class Excess(NamedTuple):
    """A quantity such as "v / o" that is outside the range of the named sets."""

    quantity: str
    value: float
    low: float
    high: float

    @property
    def parameters(self) -> list[str]:
        return [x for name in expressions.names(self.quantity) for x in _MADE_OF.get(name, [name])]

    @property
    def range(self) -> str:
        if self.low == self.high:
            return f"{self.quantity} = {self.low:.3g}"
        return f"{self.quantity} from {self.low:.3g} to {self.high:.3g}"

    def holds_until(self, other: Parameters) -> bool:
        """Return whether another set is outside on the same side, and so all between them."""
        value = _value(self.quantity, other.innermost)
        return value < self.low if self.value < self.low else value > self.high

    def __str__(self) -> str:
        return f"{self.quantity} = {self.value:.3g}"


def _value(quantity: str, params: Parameters) -> float:
    values = {name: getattr(params, name) for name in expressions.names(quantity)}
    return expressions.value(quantity)(values)


@lru_cache(maxsize=2**8)
def _range(sets: tuple[Parameters, ...], quantity: str) -> tuple[float, float]:
    values = [_value(quantity, params) for params in sets]
    return min(values), max(values)


def outside(params: Parameters) -> list[Excess]:
    """Return how the set leaves the analysed range, for the uncosted attacks that touch it.

    >>> from mqsig.params.problems import resolve
    >>> [x.range for x in outside(resolve("snova:q=16,v=18,o=2,ell=4").params)]
    ['o from 3 to 17']
    """
    p, found = params.innermost, []
    quantities = dict.fromkeys(x for attack in uncosted_attacks(p) for x in attack.depends_on)
    if quantities and (sets := tuple(entry.params for entry in family_of(p).sets)):
        found = [Excess(x, _value(x, p), *_range(sets, x)) for x in quantities]
    return [x for x in found if not x.low <= x.value <= x.high]
