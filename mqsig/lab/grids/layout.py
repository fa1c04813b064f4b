"""How an experiment's results are shown. Nothing here changes a trial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mqsig.lab.grids.trials import Cell
from mqsig.runtime.checks import choice, integer, quoted

MAX_DIGITS = 17
RANGE = "_range"


@dataclass(frozen=True)
class Columns:
    """The arguments of `Results.table`, checked as far as they can be without the trials."""

    headings: dict[str, str]
    """By the name of each column, in their order."""
    digits: dict[str, int]
    caption: str | None

    @classmethod
    def of(
        cls, columns: Any = None, headings: Any = None, digits: Any = None, caption: Any = None
    ) -> "Columns":
        if not (names := texts("columns", [] if columns is None else columns)):
            raise ValueError('a table needs its columns, such as columns = ["n", "degree"]')
        given = _by_column("headings", {} if headings is None else headings, names)
        shown = [text("a heading", given.get(name, name)) for name in names]
        for kind, listed in ("column", names), ("heading", shown):
            if twice := [x for x in listed if listed.count(x) > 1]:
                raise ValueError(f"the {kind} {quoted(twice[0])} stands twice in the table")
        if not isinstance(digits, Mapping | list | tuple):
            digits = {} if digits is None else dict.fromkeys(names, digits)
        places = {
            k: integer("digits", v, 0) for k, v in _by_column("digits", digits, names).items()
        }
        if max(places.values(), default=0) > MAX_DIGITS:
            raise ValueError(f"digits must be at most {MAX_DIGITS}")
        caption = None if caption is None else text("caption", caption)
        return cls(dict(zip(names, shown, strict=True)), places, caption)


@dataclass(frozen=True)
class Layout:
    """The `[plot]` and `[table]` of an experiment, and the derived values that no trial gets."""

    x: str | None = None
    panels: Sequence[Sequence[str]] = ()
    title: str | None = None
    columns: Columns | None = None
    stated: Mapping[str, Cell] = field(default_factory=dict)
    """Those values, by the key of each cell."""

    def label(self, name: str) -> str:
        """Return what the table calls a value, which a figure then calls it too."""
        headings = self.columns.headings if self.columns else {}
        return headings.get(name) or headings.get(name + RANGE) or name


def panels(name: str, y: Any) -> list[list[str]]:
    """Return the values of each panel.

    >>> panels("y", ["seconds", ["degree", "semi_regular"]])
    [['seconds'], ['degree', 'semi_regular']]
    """
    return [texts(name, panel) for panel in (y if isinstance(y, list | tuple) else [y])]


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {quoted(value)}")
    return value


def texts(name: str, value: Any) -> list[str]:
    return [text(name, item) for item in (value if isinstance(value, list | tuple) else [value])]


def _by_column(name: str, given: Any, columns: list[str]) -> dict[str, Any]:
    """Return a list with an entry for each column, or a table for some of them, as a table."""
    if isinstance(given, Mapping):
        return {choice(f"column in {name}", key, columns): given[key] for key in given}
    if not isinstance(given, list | tuple):
        raise TypeError(f"{name} must be a list, or a table by column, not {quoted(given)}")
    if len(given) != len(columns):
        raise ValueError(f"{name} has {len(given)} entries, but there are {len(columns)} columns")
    return dict(zip(columns, given, strict=True))
