"""Many estimates in one table, a row each: what searches, sweeps and comparisons share."""

from collections.abc import Mapping, Sequence
from typing import Any

from mqsig.display.plots.costs import Bars, bar_plot
from mqsig.display.plots.curves import literal
from mqsig.display.plots.figure import Figure
from mqsig.display.tables import Cell, Table
from mqsig.estimators.models import real
from mqsig.estimators.results import (
    LEFT_OUT,
    Estimate,
    marks_explained,
    not_costed,
    set_columns,
    time_cell,
)

SUMMARY = {
    "name": "set",
    "public_key_bytes": "public key",
    "signature_bytes": "signature",
    "attack": "best attack",
    "log2_time": "time",
    "log2_memory": "memory",
    "mark": "mark",
}


def summary(estimate: Estimate) -> dict[str, Any]:
    """Return a set's sizes and best attack."""
    params, best = estimate.entry.params, estimate.best
    sizes = params.public_key_bytes, params.signature_bytes
    attack = (best.name, best.log2_time, best.log2_memory, best.mark) if best else (None,) * 4
    return dict(zip(SUMMARY, (estimate.entry.name, *sizes, *attack), strict=True))


def _shared(estimates: Sequence[Estimate]) -> list[Any]:
    return [x for e in estimates[:1] for x in e.uncosted if all(x in f.uncosted for f in estimates)]


def _firmness(estimate: Estimate, estimates: Sequence[Estimate]) -> dict[str, Cell]:
    beyond, shared = estimate.beyond_bound, _shared(estimates)
    return {
        "beyond the bound": (
            f"{beyond.name} {beyond.log2_time:.1f} at 2^{beyond.log2_memory:.1f} bits"
            if beyond
            else None
        ),
        "also not costed": ", ".join(x.name for x in estimate.uncosted if x not in shared),
    }


def filled(rows: Sequence[Mapping[str, Cell]]) -> Table:
    """Return a table for people, of the columns that hold anything."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [name for name in names if any(row.get(name) not in (None, "") for row in rows)]
    return Table(columns, [names | dict(row) for row in rows], decimals=1)


def summary_rows(estimates: Sequence[Estimate]) -> list[dict[str, Cell]]:
    """Return the rows that a terminal or a notebook shows."""
    return [
        dict(zip(SUMMARY.values(), summary(each).values(), strict=True))
        | {"attempts": each.signing_attempts}
        | _firmness(each, estimates)
        for each in estimates
    ]


def paper_rows(estimates: Sequence[Estimate]) -> list[dict[str, Cell]]:
    """Return the rows for LaTeX: a column for each parameter, and units in the headings."""
    rows = []
    for each in estimates:
        row, unit = set_columns(each.entry), each.model.short_unit
        if best := each.best:
            row["best attack"] = best.name
            row |= {f"time (log2 {unit})": time_cell(best), "memory (log2 bits)": best.log2_memory}
        row[f"unbounded (log2 {unit})"] = time_cell(each.beyond_bound)
        row[f"of all (log2 {unit})"] = None if each.complete else time_cell(each.best_of_all)
        rows.append(row | {"attempts": each.signing_attempts})
    return rows


def left_out(estimates: Sequence[Estimate], column: str) -> list[str]:
    """Return the sentence that a table needs if it does not show every attack."""
    sentence = f"{LEFT_OUT}; the column '{column}' gives the cheapest of every attack."
    return [] if all(each.complete for each in estimates) else [sentence]


def uncosted_lines(estimates: Sequence[Estimate]) -> list[str]:
    """Return the lines that name the attacks without a formula."""
    shared = _shared(estimates)
    some = dict.fromkeys(x for each in estimates for x in each.uncosted if x not in shared)
    return [*not_costed(shared), *not_costed(list(some), " on some of these")]


def caveats(estimates: Sequence[Estimate], *, paper: bool = False) -> list[str]:
    """Return the lines that go under those rows."""
    marks = marks_explained((each.best for each in estimates), paper=paper)
    if paper:
        shown = (x for each in estimates for x in (each.best, each.beyond_bound, each.best_of_all))
        marks = [*left_out(estimates, "of all"), *marks_explained(shown, paper=True)]
    return [*uncosted_lines(estimates), *marks]


def set_label(estimate: Estimate, estimates: Sequence[Estimate], *, paper: bool = False) -> str:
    """Return a set's name, and its model if the table has several."""
    entry, several = estimate.entry, len({each.model for each in estimates}) > 1
    # In a paper the parameters have columns, so an unnamed set goes by its place.
    place = list(dict.fromkeys(each.entry for each in estimates)).index(entry) + 1
    unnamed = paper and entry.name == str(entry.params)
    name = f"{entry.params.family} {place}" if unnamed else entry.name
    return name + f" ({estimate.model.name})" * several


def cheapest_plot(estimates: Sequence[Estimate], bits: float | None) -> Figure:
    """Return a figure of each set's best attack, with a line at `bits`."""
    level = None if bits is None else real("bits", bits, 0)
    panels: dict[str, dict[str, dict[str, float]]] = {}
    for each in estimates:
        if each.best:
            bars = panels.setdefault(each.model.unit, {}).setdefault(each.model.name, {})
            bars[literal(each.entry.name)] = each.best.log2_time or 0
    if not panels:
        raise ValueError("no attack applies, so there is nothing to show")
    drawn = [Bars(f"log2 {unit}", series, level=level) for unit, series in panels.items()]
    return bar_plot(drawn, title="The cheapest attack on each set")
