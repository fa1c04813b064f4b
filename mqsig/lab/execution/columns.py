"""Chosen columns of an experiment's results, as a table for a paper."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mqsig.display.plots.figure import Figure
from mqsig.display.report import PaperReport
from mqsig.display.tables import AtLeast, Partial, Table
from mqsig.lab.grids.layout import RANGE, Columns
from mqsig.lab.grids.samples import Sample
from mqsig.lab.grids.trials import COUNTS
from mqsig.runtime.checks import unknown

STATISTICS = ("_mean", "_sd", "_min", "_max", RANGE)


@dataclass(frozen=True)
class Digits:
    """A number or a range as it is printed. Unlike text, a table sets it to the right."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Range:
    least: float
    most: float


def printed(value: Any, digits: int) -> Any:
    """Return a cell whose numbers have so many decimal places, unless they are whole.

    >>> [str(printed(x, 2)) for x in (13.0, 4.5, Range(4, 5))]
    ['13', '4.50', '4–5']
    """  # noqa: RUF002
    match value:
        case AtLeast() | Partial():
            return replace(value, value=printed(value.value, digits))
        case Range(least, most):
            ends = dict.fromkeys(str(printed(end, digits)) for end in (least, most))
            return Digits("\N{EN DASH}".join(ends))
        case float():
            return Digits(f"{value:.{0 if value.is_integer() else digits}f}")
    return value


def printed_table(
    columns: Sequence[str], rows: Sequence[dict[str, Any]], digits: dict[str, int]
) -> Table:
    """Return a table in which a column with no `digits` has 3 places, or more for tiny numbers."""

    def enough(name: str) -> int:
        sizes = (abs(x) for row in rows for x in _numbers(row[name]) if x)
        return max(3, 1 - math.floor(math.log10(min(1, *sizes, 1))))

    places = {name: digits[name] if name in digits else enough(name) for name in columns}
    return Table(columns, [{k: printed(row[k], places[k]) for k in columns} for row in rows])


def _numbers(value: Any) -> Iterable[float]:
    value = value.value if isinstance(value, AtLeast | Partial) else value
    if isinstance(value, Range):
        return value.least, value.most
    return [value] if isinstance(value, float) else []


def column(name: str, samples: Sequence[Sample], measured: dict[str, bool]) -> list[Any]:
    """Return a column's entry for each sample. `measured` says which values are numbers."""
    given = list(dict.fromkeys(name for sample in samples for name in sample.given))
    if name in given:
        return [sample.given.get(name) for sample in samples]
    if name in COUNTS:
        return [sample.counts()[name] for sample in samples]
    if name in measured:
        return [sample.mean(name) if measured[name] else sample.words(name) for sample in samples]
    for suffix in STATISTICS:
        if name.endswith(suffix) and measured.get(value := name.removesuffix(suffix)):
            return [_statistic(sample, value, suffix) for sample in samples]
    known = [*given, *measured, *COUNTS]
    hint = f"choose from {', '.join(known)}; a measured number may end in {', '.join(STATISTICS)}"
    longer = [value + suffix for value in measured for suffix in STATISTICS]
    raise unknown("column", name, known + longer, hint)


def _statistic(sample: Sample, name: str, suffix: str) -> Any:
    if suffix == "_mean":
        return sample.mean(name)
    if not (values := [value + 0 for value in sample.values(name)]):
        return None if suffix == "_sd" else _bound(sample, name)
    least, most, spread = min(values), max(values), sample.finished_spread(name)
    found: Any = {"_sd": spread, "_min": least, "_max": most, RANGE: Range(least, most)}[suffix]
    whole = found is None or len(values) == len(sample.trials)
    return found if whole else Partial(found, len(values), len(sample.trials))


def _bound(sample: Sample, name: str) -> AtLeast | None:
    """Return what every trial had proved, where none has finished."""
    floors: list[Any] = sample.floors(name)
    return AtLeast(min(floors)) if floors and not sample.finished and None not in floors else None


@dataclass(frozen=True, repr=False)
class ChosenTable(PaperReport):
    """What `Results.table` returns."""

    columns: Columns
    cells: dict[str, list[Any]]
    title: str
    draw: Callable[[], Figure]

    def plot(self) -> Figure:
        return self.draw()

    def as_dict(self) -> dict[str, Any]:
        return {"caption": " ".join(self._caption()), "rows": self.rows}

    def _rows(self) -> list[dict[str, Any]]:
        lines = zip(*self.cells.values(), strict=True)
        return [dict(zip(self.columns.headings.values(), line, strict=True)) for line in lines]

    def shown(self) -> Table:
        headings = self.columns.headings
        digits = {headings[name]: places for name, places in self.columns.digits.items()}
        return printed_table(list(headings.values()), self._rows(), digits)

    _table = shown

    def _records(self) -> Table:
        """Return plain numbers unrounded, and ranges and marked numbers as their text."""
        shown = self.shown()
        rows = [
            {
                k: str(text) if isinstance(row[k], Range | AtLeast | Partial) else row[k]
                for k, text in zip(row, line, strict=True)
            }
            for row, line in zip(self._rows(), shown.lines()[1:], strict=True)
        ]
        return Table(shown.columns, rows)

    def _paper_tables(self) -> list[Table]:
        return [self.shown()]

    def _caption(self) -> list[str]:
        cells = [cell for cells in self.cells.values() for cell in cells]
        marks = {
            AtLeast: "The sign >= marks a lower bound, from runs that were stopped",
            Partial: "A count such as (3 of 4) marks a figure from only some of the runs",
        }
        used = [marks[kind] for kind in marks if any(isinstance(cell, kind) for cell in cells)]
        return [self.columns.caption or self.title, *used]

    _above = _caption
