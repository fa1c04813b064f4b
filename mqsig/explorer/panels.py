"""One family's controls: its parameters, and a menu of its named sets."""

import dataclasses
from collections.abc import Mapping
from typing import TypeAlias

from mqsig.explorer.knobs import Knob, Value, Values
from mqsig.params import catalogue
from mqsig.params.record import Entry

Choices: TypeAlias = Mapping[str, tuple[Value, Values]]
"""Each parameter's first value, and all its values."""
CUSTOM, IMPLIED = "none", "implied"
"""What the menus show for a set with no name, and for a parameter that follows from the others."""


class Panel:
    """The user's choices, with whatever further values and parameters the named sets need."""

    def __init__(self, family: str, choices: Choices) -> None:
        declared = catalogue.families().get(family)
        self.sets = {entry.name: entry for entry in declared.sets} if declared else {}
        self.follows_level = bool(
            declared and declared.search and "level" in declared.search.derived
        )
        """Whether the family has a parameter `level`, which the explorer's own level sets."""
        left_out = {"level"} if self.follows_level else set()
        self._given = {key: x for key, x in choices.items() if key not in left_out}
        self._added = _defaults_of_others(list(self.sets.values()), {*choices, *left_out})
        every = self._given | {key: (x, [x]) for key, x in self._added.items()}
        named = [self._values_of(entry) for entry in self.sets.values()]
        self.knobs = {
            key: Knob("hash level" if key == "level" else key, first, _widened(values, named, key))
            for key, (first, values) in every.items()
        }
        self.menu = Knob("named set", CUSTOM, [CUSTOM, *self.sets])

    def parameters(self) -> dict[str, Value]:
        return {key: x for key, x in self._values().items() if x != IMPLIED}

    def enter(self, entry: Entry) -> None:
        for key, value in self._values_of(entry).items():
            self.knobs[key].input.value = value

    def name_the_set(self, level: int) -> Entry | None:
        """Make the menu show the named set that has these values, and return it."""
        fitting = [
            name
            for name, entry in self.sets.items()
            if self._values_of(entry) == self._values()
            and (not self.follows_level or vars(entry.params)["level"] == level)
        ]
        if self.menu.input.value not in fitting:  # two names may share their parameters
            self.menu.input.value = next(iter(fitting), CUSTOM)
        return self.sets.get(self.menu.input.value)

    def _values(self) -> dict[str, Value]:
        return {key: knob.input.value for key, knob in self.knobs.items()}

    def _values_of(self, entry: Entry) -> dict[str, Value]:
        stated = entry.params.arguments()
        given = {key: getattr(entry.params, key, x) for key, (x, _) in self._given.items()}
        return given | {key: stated.get(key, x) for key, x in self._added.items()}


def _defaults_of_others(sets: list[Entry], keys: set[str]) -> dict[str, Value]:
    """Return the parameters that named sets state besides these, each with its default."""
    defaults: dict[str, Value] = {}
    for params in (entry.params for entry in sets):
        stated = params.arguments().keys() - {params.other_keys.get(key, key) for key in keys}
        for field in (field for field in dataclasses.fields(params) if field.name in stated):
            defaults[field.name] = field.default if isinstance(field.default, Value) else IMPLIED
    return defaults


def _widened(values: Values, named: list[dict[str, Value]], key: str) -> Values:
    needed = {each[key] for each in named}
    if isinstance(values, range):
        ends = [values[0], values[-1], *map(int, needed)]
        return range(min(ends), max(ends) + values.step, values.step)
    if needed <= {*values}:
        return values
    return sorted({*values, *needed}, key=lambda x: (isinstance(x, int), x))
