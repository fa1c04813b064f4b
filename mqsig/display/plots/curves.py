"""Plots of measured curves, alone or beside published ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite, isinf, nan
from typing import TYPE_CHECKING, Any, TypeAlias

from mqsig.display.plots.figure import Figure, blank_figure
from mqsig.display.tables import AtLeast, Mean, Partial

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_MARKERS = "osD^vP<>X"


MAX_LEGEND = 24

Spreads: TypeAlias = Sequence[tuple[float | str, Mean, float]]
"""The points of a curve: x, a mean and a standard deviation."""
Curves: TypeAlias = Mapping[str, Spreads]


def panel_grid(count: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list["Axes"]]:
    """Return a figure of `count` panels, each of that size in inches. It needs no display."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = blank_figure(size[0] * columns, size[1] * rows + 0.7)
    panels = [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
    for axes in panels:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def style(index: int) -> dict[str, Any]:
    """Return a curve's colour and marker. The marker tells curves apart in print too."""
    return {"color": f"C{index % 10}", "marker": _MARKERS[index % len(_MARKERS)]}


def whole_ticks(*axes: "Axis") -> None:
    from matplotlib.ticker import MaxNLocator

    for axis in axes:
        axis.set_major_locator(MaxNLocator(nbins="auto", integer=True, min_n_ticks=1))


def spread_plot(panels: Mapping[str, Mapping[str, Curves]], *, title: str, x_label: str) -> Figure:
    """Return panels by their y labels. Each has one or more quantities, with a curve a label."""
    from matplotlib.lines import Line2D

    figure, row = panel_grid(len(panels) or 1, 3, (4.6, 3.6))
    if title:
        figure.suptitle(literal(title))
    every = [curves for panel in panels.values() for curves in panel.values()]
    labels = list(dict.fromkeys(label for curves in every for label in curves))
    key: dict[str, Any] = {}
    marks: dict[str, Any] = {}
    for axes, (y_label, panel) in zip(row, panels.items(), strict=False):
        kinds = {}
        for k, (name, curves) in enumerate(panel.items()):
            kind = _kind(k) if len(panel) > 1 else {"linestyle": "-"}
            colour = {} if len(labels) > 1 else {"color": f"C{k % 10}"}
            kinds[literal(name)] = Line2D([], [], **{"color": "0.2"} | kind | colour)
            for label, points in curves.items():
                xs, means, spreads = zip(*points, strict=True)
                look: dict[str, Any] = style(labels.index(label)) | kind | colour
                if isinstance(xs[0], str):
                    xs, look = tuple(map(literal, xs)), look | {"linestyle": ""}
                bars = spreads if any(spreads) else None
                drawn = axes.errorbar(xs, [*map(_height, means)], bars, **look, capsize=3)
                key.setdefault(label, drawn)
                marks |= _draw_marks(axes, zip(xs, means, strict=True), look["color"])
        if len(panel) > 1:
            axes.legend(kinds.values(), kinds, fontsize="small", handlelength=3)
        _scale(axes, [point for x in panel.values() for points in x.values() for point in points])
        axes.set(xlabel=literal(x_label), ylabel=literal(y_label))
    key = (key if 1 < len(key) <= MAX_LEGEND else {}) | marks
    if key:
        texts, columns = [*map(literal, key)], 2 * min(len(row), 3)
        figure.legend(key.values(), texts, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _kind(k: int) -> dict[str, Any]:
    """Return the look of a panel's k-th quantity. Hollow markers leave equal values visible."""
    dashes = "-" if k == 0 else ("--", ":", "-.")[(k - 1) % 3]
    hollow = {"fillstyle": "none", "markersize": 9, "linewidth": 1} if k else {"markersize": 5}
    return {"marker": style(k)["marker"], "linestyle": dashes, **hollow}


def _scale(axes: "Axes", points: Spreads) -> None:
    xs, means, _ = zip(*points, strict=True)
    heights = [y for y in map(_number, means) if isfinite(y)]
    if heights and 0 < 50 * min(heights) < max(heights):
        axes.set_yscale("log")
    elif heights and max(heights) - min(heights) >= 3:
        whole_ticks(axes.yaxis)
    if all(isinstance(x, int) for x in xs):
        whole_ticks(axes.xaxis)
    elif isinstance(xs[0], str):
        axes.tick_params(axis="x", labelrotation=45)


def _number(mean: Mean) -> float:
    return mean.value if isinstance(mean, AtLeast | Partial) else nan if mean is None else mean


def _height(mean: Mean, floor: float | None = None) -> float:
    """Return where a curve passes. It leaves a gap at what `_draw_marks` draws."""
    if mean is None or isinstance(mean, AtLeast | Partial) or isinf(mean):
        return nan
    return max(mean, floor or mean)


def _draw_marks(
    axes: "Axes", points: Iterable[tuple[Any, Mean]], colour: str, floor: float | None = None
) -> dict[str, Any]:
    """Draw the means that are no plain numbers, and return what a legend must say of them."""
    from matplotlib.lines import Line2D
    from matplotlib.path import Path

    strokes = [(-0.4, 0), (0.4, 0), (0, 0), (0, 1), (-0.25, 0.65), (0, 1), (0.25, 0.65)]
    arrow = Path(strokes, [Path.MOVETO if i in (0, 2, 4) else Path.LINETO for i in range(7)])
    key = {}
    for x, mean in points:
        y, where = _number(mean), axes.transData
        look: dict[str, Any]
        if isinf(y):
            label, look = "infinite", {"marker": r"$\infty$", "markersize": 12}
            y, where = float(y > 0), axes.get_xaxis_transform()
        elif isinstance(mean, AtLeast):
            label = "lower bound: a run was stopped"
            y, look = max(y, floor or y), {"marker": arrow, "markersize": 20, "fillstyle": "none"}
        elif isinstance(mean, Partial):
            label = "only some of the runs"
            y, look = max(y, floor or y), {"marker": "x", "markersize": 9}
            share = f"{mean.runs} of {mean.total}"
            axes.annotate(share, (x, y), (6, 3), textcoords="offset points", fontsize="x-small")
        else:
            continue
        axes.plot([x], [y], **look, color=colour, transform=where, clip_on=False)
        key[label] = Line2D([], [], **look, color="0.2", linestyle="")
    return key


def literal(text: str) -> str:
    """Return a user's text on one short line, which matplotlib will not read as a formula."""
    return " ".join(text.split())[:80].replace("$", r"\$")


@dataclass(frozen=True)
class Curve:
    """Values by x, as we measured them and as published or predicted. None leaves a gap."""

    label: str
    index: int
    """Picks the colour and the marker."""
    measured: Mapping[int, Mean] = field(default_factory=dict)
    reference: Mapping[int, float | None] = field(default_factory=dict)
    shift: float = 0
    """Moves the curve sideways, so that it does not hide an equal one."""


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    curves: Sequence[Curve]


def comparison_plot(
    panels: Sequence[Panel],
    *,
    columns: int,
    title: str,
    y_label: str,
    reference: str = "",
    floor: float | None = None,
    own_legends: bool = True,
    one_scale: bool = True,
) -> Figure:
    """Return solid measured curves beside dashed `reference` ones.

    With a `floor`, the y axis is logarithmic, and lower values are drawn at the floor.
    """
    from matplotlib.lines import Line2D

    figure, grid = panel_grid(len(panels), columns, (max(2.5, 10 / columns), 3.3))
    figure.suptitle(title)
    marks: dict[str, Any] = {}
    for i, (axes, panel) in enumerate(zip(grid, panels, strict=True)):
        for curve in panel.curves:
            marks |= _draw(axes, curve, floor)
        if one_scale:
            axes.sharey(grid[0])
        axes.set_title(panel.title, fontsize="medium")
        axes.set(xlabel=panel.x_label, ylabel="" if i % columns else y_label)
        axes.tick_params(labelleft=i % columns == 0 or not one_scale)
        whole_ticks(axes.xaxis)
        if own_legends and panel.curves:
            axes.legend(fontsize="x-small", framealpha=0.6, labelspacing=0.2, handlelength=1.4)
    for axes in grid:
        if floor:
            axes.set_yscale("log")
        else:
            whole_ticks(axes.yaxis)

    curves = [curve for panel in panels for curve in panel.curves]
    key = {"measured here": Line2D([], [], color="0.2", marker="o")}
    if not own_legends:
        key = {str(line.get_label()): line for axes in grid for line in axes.get_lines()}
        key = {label: line for label, line in key.items() if not label.startswith("_")}
    if reference and any(curve.reference for curve in curves):
        key[reference] = Line2D([], [], color="0.2", marker="o", **_DASHED)
    key |= marks
    figure.legend(list(key.values()), key, loc="outside lower center", ncols=3, frameon=False)
    return figure


_DASHED: dict[str, Any] = {"linestyle": "--", "fillstyle": "none", "linewidth": 1, "alpha": 0.75}


def _draw(axes: "Axes", curve: Curve, floor: float | None) -> dict[str, Any]:
    def points(values: Mapping[int, Mean]) -> tuple[list[float], list[float]]:
        xs = sorted(values)
        return [x + curve.shift for x in xs], [_height(values[x], floor) for x in xs]

    look, label = style(curve.index), curve.label
    if curve.measured:
        axes.plot(*points(curve.measured), **look, markersize=4.5, label=label)
    if curve.reference:
        label = "" if curve.measured else label
        axes.plot(*points(curve.reference), **look, **_DASHED, markersize=7.5, label=label)
    shifted = ((x + curve.shift, mean) for x, mean in curve.measured.items())
    return _draw_marks(axes, shifted, look["color"], floor)
