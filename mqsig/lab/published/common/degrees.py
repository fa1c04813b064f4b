"""The report on the degree that F4 reaches on a scheme, beside a prediction."""

from collections.abc import Callable, Sequence

from mqsig.display.facts import counted
from mqsig.display.plots.curves import Curve, Panel, comparison_plot
from mqsig.display.plots.figure import Figure
from mqsig.lab.execution.results import Results
from mqsig.lab.grids.samples import Sample, exact
from mqsig.lab.published.common.registry import Row
from mqsig.lab.published.common.studies import Reproduction, accounts, falls


def observations(sample: Sample) -> Row:
    return {
        "runs": len(sample.finished),
        "outcome": sample.outcome,
        "observed": sample.mean("degree"),
        "observed_sd": sample.spread("degree"),
        "first_fall": sample.mean("first_fall"),
        "cpu_seconds": sample.mean("cpu_seconds"),
        "solver": sample.words("solver_used"),
    }


def curves(
    rows: Sequence[Row], x: str, by: str, prediction: str, measured: str = "observed"
) -> list[Curve]:
    """Return the measured and predicted degrees against x, with a curve for each value of `by`."""

    def curve(index: int, value: int) -> Curve:
        ours, predicted = (
            {row[x]: row[column] for row in rows if row[by] == value}
            for column in (measured, prediction)
        )
        return Curve(f"{by} = {value}", index, ours, predicted, shift=0.07 * (index - 1))

    return [curve(*item) for item in enumerate(sorted({row[by] for row in rows}))]


def degrees_report(
    results: Results,
    *,
    title: str,
    note: str,
    row: Callable[[Sample], Row],
    panels: Callable[[Sequence[Row]], list[Panel]],
    predicted: str,
    prediction: str,
) -> Reproduction:
    """Set the observed degrees beside the column `predicted`, whose legend is `prediction`."""
    rows = [row(sample) for sample in results.samples]
    shown = [key for key in rows[0] if key not in ("observed_sd", "cpu_seconds", "solver")]
    rows = [own | accounts(s) | falls(s) for own, s in zip(rows, results.samples, strict=True)]
    compared = [own for own in rows if exact(own["observed"]) and own[predicted] is not None]
    agree = [own["observed"] == own[predicted] for own in compared]
    cells = f"{sum(agree)} of {counted(len(agree), 'measured cell')}"

    def plot() -> Figure:
        drawn = panels(rows)
        return comparison_plot(
            drawn,
            columns=min(len(drawn), 3),
            title=title,
            y_label="mean degree",
            reference=prediction,
            one_scale=len(drawn) <= 3,
        )

    return Reproduction(
        title=title,
        notes=[note],
        findings=[f"The mean highest productive degree equals `{predicted}` in {cells}."],
        cells=rows,
        shown=shown,
        bounded=("observed", "cpu_seconds"),
        plots={".png": plot},
        results=results,
    )
