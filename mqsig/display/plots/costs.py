"""Pictures of estimates: a Pareto front, costs along one parameter, and bars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import TYPE_CHECKING

from mqsig.display.plots.curves import literal, style, whole_ticks
from mqsig.display.plots.figure import Figure, blank_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.legend import Legend

MOST_LABELS = 14
Sizes = Mapping[str, tuple[int, int]]
"""The bytes of the public key and of the signature, by the name of a set."""


@dataclass(frozen=True)
class Bars:
    """One panel: for each series, a value by the name of a row."""

    axis: str
    series: Mapping[str, Mapping[str, float]]
    logarithmic: bool = False
    level: float | None = None


def _legend_beside(axes: "Axes") -> "Legend":
    return axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")


def front_plot(points: Sizes, chosen: str, named: Sizes, *, title: str) -> Figure:
    """Draw labelled sizes, the staircase that they bound, and some `named` sets beside them."""
    from matplotlib.ticker import EngFormatter

    figure = blank_figure(9, 5.5, title)
    axes = figure.subplots()
    ordered = sorted(points.items(), key=lambda item: item[1])
    keys, signatures = zip(*(point for _, point in ordered), strict=True)
    axes.step(keys, signatures, where="post", color="0.6", zorder=0)
    axes.plot(keys, signatures, ".", color="0.6")
    stride = -(-len(ordered) // MOST_LABELS)
    for i, (label, point) in enumerate(ordered):
        if label == chosen:
            axes.plot(*point, "k*", markersize=15, label=f"{label} (best)")
        elif i % stride == 0:
            axes.plot(*point, "os"[i // stride // 10], markersize=8, label=label)
    for i, (name, point) in enumerate(named.items()):
        axes.plot(*point, "kx", label="" if i else "named sets")
        where = (5, 4 if i % 2 else -10)
        axes.annotate(literal(name), point, where, textcoords="offset points", fontsize="x-small")
    keys += tuple(key for key, _ in named.values())
    if max(keys) > 30 * min(keys):
        axes.set_xscale("log")
    axes.xaxis.set_major_formatter(EngFormatter())
    whole_ticks(axes.yaxis)
    axes.set(xlabel="public key (bytes)", ylabel="signature (bytes)")
    axes.grid(alpha=0.25)
    for text in _legend_beside(axes).get_texts():
        text.set_parse_math(False)
    return figure


def cost_plot(
    xs: Sequence[float],
    curves: Mapping[str, Sequence[float | None]],
    level: float | None,
    *,
    title: str,
    labels: tuple[str, str],
) -> Figure:
    """Draw each attack's cost: in colour if it is ever the cheapest, and otherwise in grey."""
    figure = blank_figure(8, 4.8)
    figure.suptitle(title, parse_math=False, wrap=True, fontsize="medium")
    axes = figure.subplots()
    lines = {name: [nan if y is None else y for y in ys] for name, ys in curves.items()}
    costs = [{name: ys[i] for name, ys in lines.items() if ys[i] >= 0} for i in range(len(xs))]
    leaders = list(dict.fromkeys(min(at, key=at.__getitem__) for at in costs if at))
    cheapest = [min(at.values(), default=nan) for at in costs]
    heights = [y for y in (*cheapest, level) if y is not None and y >= 0] or [0.0]
    top = 1.15 * max(heights) + 10
    axes.plot(xs, cheapest, color="#fff0b3", linewidth=9, solid_capstyle="round", label="the best")
    others = [ys for name, ys in lines.items() if name not in leaders and any(y < top for y in ys)]
    for i, ys in enumerate(others):
        axes.plot(xs, ys, color="0.75", linewidth=0.8, label="" if i else "never the cheapest")
    for i, name in enumerate(leaders):
        axes.plot(xs, lines[name], **style(i), markersize=4, label=name)
    if level is not None:
        axes.axhline(level, color="k", linestyle=":", label=f"the level, {level:g}")
    axes.set(xlabel=labels[0], ylabel=labels[1], ylim=(0.9 * min(heights) - 2, top))
    if all(x % 1 == 0 for x in xs):
        whole_ticks(axes.xaxis)
    axes.grid(alpha=0.25)
    _legend_beside(axes)
    return figure


def bar_plot(panels: Sequence[Bars], *, title: str) -> Figure:
    """Draw panels of grouped bars side by side, with a group for each row."""
    names = list(dict.fromkeys(x for bars in panels for row in bars.series.values() for x in row))
    figure = blank_figure(3 + 4 * len(panels), 2.4 + 0.42 * len(names), title)
    (row,) = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    for axes, bars in zip(row, panels, strict=True):
        height = 0.8 / len(bars.series)
        for i, (label, values) in enumerate(bars.series.items()):
            places = [names.index(name) + (i + 0.5) * height - 0.4 for name in values]
            axes.barh(places, list(values.values()), height, label=label, log=bars.logarithmic)
        if bars.level is not None:
            axes.axvline(bars.level, color="k", linestyle=":", label=f"the level, {bars.level:g}")
        axes.set_xlabel(bars.axis)
        axes.set_xlim(left=1 if bars.logarithmic else 0)
        if not bars.logarithmic:
            axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x", alpha=0.25)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), fontsize="small", frameon=False)
    row[0].set_yticks(range(len(names)), names)
    row[0].set_ylim(len(names) - 0.4, -0.6)
    return figure


def cost_bars(
    costs: Mapping[str, Mapping[str, float]], level: float | None, *, title: str, axis: str
) -> Figure:
    """Draw costs, given by goal and then by name, with the cheapest on top.

    A bar that is far longer than the cheapest and the level is cut, and keeps its number.
    """
    every = {name: cost for group in costs.values() for name, cost in group.items()}
    names = sorted(every, key=every.__getitem__)
    end = min(max(every.values()), 2 * max(every[names[0]], level or 0) + 20)
    figure = blank_figure(6.5, 1.5 + 0.2 * len(names), title)
    axes = figure.subplots()
    for goal, group in costs.items():
        lengths = [min(cost, end) for cost in group.values()]
        bars = axes.barh([names.index(name) for name in group], lengths, label=goal)
        labels = [f"{cost:.1f}" + " (cut)" * (cost > end) for cost in group.values()]
        behind = {"color": "white", "pad": 1}
        axes.bar_label(bars, labels, padding=3, fontsize="small", bbox=behind)
    if level is not None:
        axes.axvline(level, color="k", linestyle=":", label=f"the level, {level:g}")
    axes.set_yticks(range(len(names)), names, fontsize="small")
    axes.set(xlabel=axis, xlim=(0, 1.25 * max(end, level or 1)), ylim=(len(names) - 0.4, -0.6))
    figure.legend(loc="outside lower center", ncols=3, fontsize="small", frameon=False)
    return figure
