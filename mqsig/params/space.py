"""Where a search of a family's parameters looks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, TypeAlias

from mqsig.params.record import Parameters

Values: TypeAlias = Sequence[Any]
Point: TypeAlias = dict[str, Any]


def least_level(point: Point, hashes: float) -> int:
    """Return the NIST level, 1, 3 or 5, whose digests withstand 2^hashes calls, or else 5."""
    return 1 if hashes <= 128 else 3 if hashes <= 192 else 5


@dataclass(frozen=True)
class Space:
    """A family's parameters as lines, along each of which only `axis` changes, and sizes grow."""

    ranges: Mapping[str, Values]
    axis: str
    along: Callable[[Point], Values]
    """The values of the axis on one line."""
    derived: Mapping[str, Callable[[Point, float], int]] = field(default_factory=dict)
    """Parameters that follow from the others, and from the log2 hash calls to withstand."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """Keys that, if a user gives them, take the place of another in `ranges` or as the axis."""
    has_gaps: bool = False
    """Whether invalid values may lie between valid ones, as among those that a user gives."""
    given: frozenset[str] = frozenset()
    """The parameters whose values a user chose."""

    def lines(self) -> Iterator[Point]:
        for values in product(*self.ranges.values()):
            yield dict(zip(self.ranges, values, strict=True))

    def point(self, line: Point, value: int, hashes: float) -> Point:
        point = line | {self.axis: value}
        for key, rule in self.derived.items():
            point[key] = rule(point, hashes)
        return point

    def edges(self, params: Parameters) -> tuple[str, ...]:
        """Return the numbers that are at an end of their ranges, and could lie beyond it."""
        family, point = type(params), {x: getattr(params, x) for x in [*self.ranges, self.axis]}
        ranges = {**self.ranges, self.axis: self.along(point)}

        def is_edge(key: str, values: Values) -> bool:
            least = 2 if key == "q" else int(key not in family.may_be_zero)
            return point[key] == values[-1] or point[key] == values[0] > least

        numbers = {key: x for key, x in ranges.items() if key not in family.text_keys()}
        return tuple(key for key, x in numbers.items() if len(x) > 1 and is_edge(key, x))
