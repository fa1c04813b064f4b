"""The trials of an experiment, their summary by cell, and its reports."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mqsig.display.plots.curves import spread_plot
from mqsig.display.plots.figure import Figure
from mqsig.display.report import Report
from mqsig.display.tables import AtLeast, Mean, Partial, Table, markdown_text
from mqsig.lab.execution import store
from mqsig.lab.execution.reports import Ledger
from mqsig.lab.grids.samples import Sample, exact, lower_bound
from mqsig.lab.grids.trials import (
    AT_LEAST,
    CLOCKS,
    COUNTS,
    FIELDS,
    Plan,
    Record,
    cell_key,
    cell_of,
    describe,
)
from mqsig.runtime.checks import choice
from mqsig.runtime.files import PathLike, write_files

MAX_PANELS, MAX_CURVES = 6, 100
MARKS = """\
`>=` marks a lower bound, which counts what an unfinished run had proved. `(3 of 4)` marks a mean
over only some of the runs, because the others did not finish or had no such value."""


class Results(Report):
    """What `run` returns, and `load` reads back."""

    def __init__(
        self,
        header: dict[str, Any],
        records: Iterable[Record],
        plan: Plan | None = None,
        axes: tuple[str | None, list[str]] = (None, []),
        budgets: Mapping[str, float] | None = None,
    ) -> None:
        self.header, self._coordinates, self.axes = header, header["coordinates"], axes
        by_cell: dict[str, list[Record]] = {}
        for record in sorted(records, key=lambda record: record["repetition"]):
            by_cell.setdefault(cell_key(cell_of(record, self._coordinates)), []).append(record)
        if plan is None:
            plan = [
                (cell_of(trials[0], self._coordinates), trials[-1]["repetition"] + 1)
                for trials in by_cell.values()
            ]
            plan.sort(key=lambda item: [(isinstance(v, str), v) for v in item[0].values()])
        self.samples = []
        for cell, runs in plan:
            trials = [t for t in by_cell.get(cell_key(cell), []) if t["repetition"] < runs]
            budget = (budgets or {}).get(cell_key(cell), math.inf)
            self.samples.append(Sample(cell, runs, trials, budget))
        self.outside = sum(map(len, by_cell.values())) - len(self.trials)

    @property
    def trials(self) -> list[Record]:
        """A record for each trial that has ended, in the grid's order."""
        return [dict(trial) for sample in self.samples for trial in sample.trials]

    def summary(self) -> list[dict[str, Any]]:
        """Return a row a cell: how its trials ended, and each value's mean, spread and range.

        `_mean` is None unless every trial has the value. `_mean_finished` is the mean of the
        `_runs` trials that have it, and `_mean_at_least` is any proved bound.
        """
        numeric, rows = self.measured(), []
        for sample in self.samples:
            row = {name: sample.cell.get(name) for name in self._coordinates} | sample.counts()
            for name in numeric:
                values = [value + 0 for value in sample.values(name)] if numeric[name] else []
                columns = {
                    f"{name}_mean": exact(mean := sample.mean(name)),
                    f"{name}_sd": sample.finished_spread(name),
                    f"{name}_min": min(values, default=None),
                    f"{name}_max": max(values, default=None),
                    f"{name}_runs": len(values),
                    f"{name}_mean_at_least": lower_bound(mean),
                    f"{name}_mean_finished": sample.finished_mean(name),
                } if numeric[name] else {name: sample.words(name)}  # fmt: skip
                if clash := columns.keys() & row.keys():
                    raise ValueError(f"two columns of the summary would be named {min(clash)}")
                row |= columns
            rows.append(row)
        return rows

    def dataframe(self) -> Any:
        """Return the trials as a pandas DataFrame. This alone needs pandas."""
        import pandas

        return pandas.DataFrame(self.trials)

    def plot(self, x: str | None = None, y: str | Sequence[str] = ()) -> Figure:
        """Return a matplotlib figure of the values y against the coordinate x."""
        numeric = [name for name, is_number in self.measured().items() if is_number]
        names = [choice("value", name, numeric) for name in ([y] if isinstance(y, str) else y)]
        names = names or [name for name in self.axes[1] if name in numeric]
        variety = {name: {s.cell.get(name) for s in self.samples} for name in self._coordinates}
        x = x or self.axes[0] or max(variety, key=lambda name: len(variety[name]))
        as_text = any(isinstance(v, str) for v in variety[choice("coordinate", x, variety)])
        labels = self._curve_coordinates(x)
        panels: dict[str, dict[str, list[tuple[Any, Mean, float]]]] = {}
        for name in names or [n for n in numeric if n != "trial_cpu_seconds"][:MAX_PANELS]:
            for sample in self.samples:
                if x in sample.cell and (mean := sample.mean(name)) is not None:
                    at = str(sample.cell[x]) if as_text else sample.cell[x]
                    curves = panels.setdefault(name, {})
                    label = describe(cell_of(sample.cell, labels))
                    if label in curves or len(curves) < MAX_CURVES:
                        curves.setdefault(label, []).append((at, mean, sample.spread(name) or 0))
        for curves in () if as_text else panels.values():
            for points in curves.values():
                points.sort(key=lambda point: point[0])
        return spread_plot(panels, title=self._title(), x_label=x)

    def of(self, plan: Plan) -> "Results":
        budgets = {cell_key(sample.cell): sample.budget for sample in self.samples}
        return Results(self.header, self.trials, plan, self.axes, budgets)

    def _title(self) -> str:
        family = self.header.get("family")
        return f"{self.header.get('task')}" + (f" on {family}" if family else "")

    def machines(self) -> Table:
        names = sorted({trial["machine"] for trial in self.trials})
        return Table(["measured on"], [{"measured on": name} for name in names])

    def _records(self) -> Table:
        return Table(list(rows[0]) if (rows := self.summary()) else [], rows)

    def _prose(self) -> list[str]:
        return [self._title(), f"Means and standard deviations. {MARKS}"]

    def _markdown_prose(self) -> list[str]:
        title, legend = self._prose()
        return [markdown_text(title), legend]

    def _appendix(self) -> list[Table]:
        return [self.machines()]

    def _write(self, folder: Path, contents: dict[Path, bytes], force: bool) -> None:
        stored_here = (folder / store.HEADER).exists()
        (Ledger(folder).write if stored_here else write_files)(contents, force=force)

    def measured(self) -> dict[str, bool]:
        """Return whether each measured value is a number in every trial."""
        numeric: dict[str, bool] = {}
        for trial in (trial for sample in self.samples for trial in sample.finished):
            for name, value in trial.items():
                if value is not None and name not in FIELDS and name not in self._coordinates:
                    numeric[name] = numeric.get(name, True) and not isinstance(value, str)
        for trial in (trial for sample in self.samples for trial in sample.unfinished):
            for name in trial:
                if name.endswith(AT_LEAST) and name not in self._coordinates:
                    numeric.setdefault(name.removesuffix(AT_LEAST), True)
        return numeric | dict.fromkeys(CLOCKS, True)

    def _curve_coordinates(self, x: str) -> list[str]:
        """Return the coordinates that, with x, tell the cells apart: not n, if n = 3x."""
        kept = [name for name in self._coordinates if name != x]
        for name in reversed(kept.copy()):
            fewer = [x, *(other for other in kept if other != name)]
            if len({cell_key(cell_of(s.cell, fewer)) for s in self.samples}) == len(self.samples):
                kept.remove(name)
        return kept

    def _table(self) -> Table:
        """Return the summary without the columns that say little."""
        rows = self.summary()
        columns = [*self._coordinates, "runs", *(k for k in COUNTS[1:] if any(r[k] for r in rows))]
        for name, is_number in self.measured().items():
            if not is_number:
                columns.append(name)
            elif name != "trial_cpu_seconds":
                for row, sample in zip(rows, self.samples, strict=True):
                    row |= {f"{name}_mean": sample.mean(name), f"{name}_sd": sample.spread(name)}
                columns.append(f"{name}_mean")
                columns += [f"{name}_sd"] * any(row[f"{name}_sd"] for row in rows)
        cells = (row[name] for row in rows for name in columns)
        numbers = (c.value if isinstance(c, AtLeast | Partial) else c for c in cells)
        least = min((abs(x) for x in numbers if isinstance(x, float) and x), default=1)
        return Table(columns, rows, decimals=5 if least < 0.005 else 3)


def load(folder: PathLike) -> Results:
    """Return every trial that is stored in a folder, even while a run is adding to it."""
    header = store.read_header(Path(folder))
    return Results(header, store.read_trials(Path(folder), header))
