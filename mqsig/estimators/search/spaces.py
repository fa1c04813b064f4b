"""A family's default ranges, under the constraints that a user gives."""

import dataclasses
from collections.abc import Iterable, Mapping
from itertools import islice
from math import prod
from typing import Any

from mqsig.params import catalogue
from mqsig.params.problems import PROBLEMS
from mqsig.params.record import Parameters
from mqsig.params.space import Point, Space, Values
from mqsig.runtime.checks import choice, integer, quoted

MAX_VALUES, MAX_LINES = 2**14, 2**17
"""The most values of one parameter, and the most combinations of all but the axis."""


def read_values(key: str, text: str, words: bool = False) -> Values:
    """Read 44, 40..50, or alternatives such as 16/2^8.

    >>> read_values("m", "2^3 / 40..42")
    [8, 40, 41, 42]
    """
    values: list[Any] = []
    for part in map(str.strip, text.split("/")):
        if words:
            values.append(part)
            continue
        first, dots, last = map(str.strip, part.partition(".."))
        low = catalogue.number(key, first)
        high = catalogue.number(key, last) if dots else low
        if high < low:
            raise ValueError(f"the range {quoted(part)} of {key} is empty")
        values += islice(range(low, high + 1), MAX_VALUES + 1 - min(len(values), MAX_VALUES))
    return values


def checked_values(family: type[Parameters], key: str, given: Any) -> Values:
    """Return one value, or several, of one of the family's parameters: distinct and rising."""
    choice(
        f"{family.family} parameter",
        key,
        [*(f.name for f in dataclasses.fields(family)), *family.other_keys],
    )
    words = key in family.text_keys()
    if isinstance(given, str) and ":" in given:  # a set's name, in which / is no alternative
        given = [given]
    elif isinstance(given, str):
        given = read_values(key, given, words)
    several = isinstance(given, Iterable) and not hasattr(given, "numerator")
    values = list(islice(given, MAX_VALUES + 1)) if several else [given]
    if not 0 < len(values) <= MAX_VALUES:
        raise ValueError(f"{key} must have from 1 to {MAX_VALUES} values")
    return sorted({str(x) if words else integer(key, x) for x in values})


def read_space(text: str, where: Mapping[str, Any]) -> tuple[type[Parameters], Space]:
    """Return the family that `family:key=values,...` names, and the space that is left of it."""
    if not isinstance(text, str) or not isinstance(where, Mapping):
        raise TypeError("a search takes a family's name, and `where` a dict of values by key")
    if len(text) > catalogue.MAX_NAME_LENGTH:
        raise ValueError(f"a family's name has at most {catalogue.MAX_NAME_LENGTH} characters")
    head, _, arguments = text.partition(":")
    families = {**catalogue.families(), **PROBLEMS}
    declared = families[choice("family", head.strip().lower(), families)]
    family = declared.parameters
    items = [item.partition("=") for item in arguments.split(",") if item.strip()]
    given: dict[str, Values] = {}
    for key, equals, values in [*items, *((key, "=", x) for key, x in where.items())]:
        if not equals:
            raise ValueError(f"expected key=value, got {quoted(key.strip())}")
        if (key := str(key).strip()) in given:
            raise ValueError(f"{key} is given twice")
        given[key] = checked_values(family, key, values)
    space = _constrained(declared.search or _users_own(family, given), given)
    if prod(map(len, space.ranges.values())) > MAX_LINES:
        raise ValueError(f"more than {MAX_LINES} combinations: narrow {', '.join(space.ranges)}")
    return family, space


def _users_own(family: type[Parameters], given: Mapping[str, Values]) -> Space:
    missing = family.missing(given)
    numbers = [key for key in given if key not in family.text_keys()]
    if missing or not numbers:
        key = missing[0] if missing else "n"
        raise ValueError(f"{family.family} has no default ranges: give values, as in {key}=1..100")
    return Space({}, max(numbers, key=lambda key: len(given[key])), lambda _: ())


def default_space(family: type[Parameters], ranges: Any) -> Space:
    """Return the space of a user's ranges. One may be a function of a dict of the others."""
    if not (isinstance(ranges, Mapping) and ranges):
        raise TypeError(f"search must be like {{'n': range(10, 99)}}, not {quoted(ranges)}")
    rules = [key for key, values in ranges.items() if callable(values)]
    if len(rules) > 1:
        raise ValueError(f"only one range may depend on the others, not {' and '.join(rules)}")
    listed = {
        key: checked_values(family, key, [1] if key in rules else ranges[key]) for key in ranges
    }
    axis = _users_own(family, listed).axis
    axis = rules[0] if rules else axis
    values = listed.pop(axis)

    def along(line: Point) -> Values:
        if not rules:
            return values
        given = ranges[axis](line)
        return checked_values(family, axis, given) if given else ()

    return Space(listed, axis, along, has_gaps=True)


def _constrained(space: Space, given: Mapping[str, Values]) -> Space:
    replaced = {old: key for key, old in space.stand_ins.items() if key in given}
    axis = replaced.get(space.axis, space.axis)
    ranges = {key: values for key, values in space.ranges.items() if key not in replaced}
    return Space(
        ranges | {key: values for key, values in given.items() if key != axis},
        axis,
        (lambda _: given[axis]) if axis in given else space.along,
        {key: rule for key, rule in space.derived.items() if key not in given},
        has_gaps=space.has_gaps or axis in given,
        given=frozenset({*given, *replaced}),
    )
