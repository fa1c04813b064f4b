"""Beyond the papers: the degree that F4 reaches on HFEv-, beside the predictions."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mqsig.display.plots.curves import Curve, Panel
from mqsig.estimators.degrees import ding_yang_bound, hfe_rank, semi_regular_degree
from mqsig.lab.grids.measurements import degree
from mqsig.lab.grids.samples import Sample
from mqsig.lab.grids.trials import Cell
from mqsig.lab.published.common.degrees import curves, degrees_report, observations
from mqsig.lab.published.common.registry import Published, Row, Study
from mqsig.params import catalogue

_SIZES = {"quick": {16: 3}, "default": {16: 3, 24: 3}, "full": {16: 20, 24: 20, 28: 5}}
"""Over GF(2), the number of equations m: the runs a cell."""
_ODD = {3: (12, 18, 8), 5: (9, 15, 6), 7: (8, 14, 6)}
"""For each odd q: m at the quick size, m at the others, and the largest r + delta + v."""
_NOTE = """\
The direct attack on m equations of HFEv- over GF(q), with n = m + delta and the field equations.
`gui` is the estimate of Petzoldt et al. 2015 for q = 2 (unconfirmed), capped at `semi_regular`.
`ding_yang` is the upper bound of Ding and Yang 2013 on the first fall (unconfirmed for odd q, and
where r + delta is even). Where r + delta + v = 1, we put q in its place."""


def _keys(size: str) -> dict[str, Any]:
    def blocks(m: int) -> list[dict[str, Any]]:
        plain = {"n": m, "D": [3, 5, 9, 17, 33, 65, 129, 257, 513], "delta": 0, "v": 0}
        vinegar = plain | {"D": [5, 17, 65], "v": [1, 2, 3, 4, 5]}
        return [plain, vinegar, *(vinegar | {"n": m + k, "delta": k, "v": 0} for k in range(1, 6))]

    grid = [b | {"repetitions": runs} for m, runs in _SIZES[size].items() for b in blocks(m)]
    for q, (small, large, most) in _ODD.items():
        names = [name for m in [small, large][: 1 + (size != "quick")] for name in _odd(q, m, most)]
        grid.append({"scheme": names, "repetitions": 10 if size == "full" else 3})
    return {"family": "hfev", "grid": grid}


def _odd(q: int, m: int, most: int) -> list[str]:
    """Start from X^2, which has r = 1, and raise r, minus or v."""
    return [
        *(f"hfe:q={q},n={m},D={q**k + 1}" for k in range(most)),
        *(f"hfe:q={q},n={m + k},D=2,minus={k}" for k in range(1, most)),
        *(f"hfe:q={q},n={m},D=2,v={k}" for k in range(1, most)),
    ]


def _parameters(cell: Cell) -> Cell:
    """Return q, n, D, delta and v, for a cell of either family."""
    if "scheme" not in cell:
        return {"q": 2, **cell}
    p: Any = catalogue.lookup(cell["scheme"]).params
    return {"q": p.q, "n": p.n, "D": p.D, "delta": p.minus, "v": p.v}


def _row(sample: Sample) -> Row:
    q, n, D, delta, v = map(_parameters(sample.cell).__getitem__, ("q", "n", "D", "delta", "v"))
    m, r = n - delta, hfe_rank(q, D)
    random = semi_regular_degree(m, [2] * m, q=q) or 0
    return {"q": q, "m": m, "n": n, "D": D, "r": r, "delta": delta, "v": v} | {
        **observations(sample),
        "gui": min((r + delta + v + 7) // 3, random) if q == 2 else None,
        "ding_yang": ding_yang_bound(q=q, D=D, delta=delta, v=v),
        "semi_regular": random,
    }


def _panels(rows: Sequence[Row]) -> list[Panel]:
    panels = []
    for q in sorted({row["q"] for row in rows}):
        own = [row for row in rows if row["q"] == q]
        m = max((row["m"] for row in own if row["runs"]), default=own[0]["m"])
        panels += (_binary_panels if q == 2 else _odd_panels)([x for x in own if x["m"] == m])
    return panels


def _rank(row: Row) -> int:
    return row["r"] + row["delta"] + row["v"]


def _limits(rows: Sequence[Row]) -> list[Curve]:
    return [
        Curve(label, index, reference={_rank(row): row[column] for row in rows})
        for index, label, column in [
            (3, "Ding and Yang's bound", "ding_yang"),
            (7, "semi-regular", "semi_regular"),
        ]
    ]


def _binary_panels(rows: Sequence[Row]) -> list[Panel]:
    plain, at = [row for row in rows if row["delta"] == row["v"] == 0], f"q = 2, m = {rows[0]['m']}"
    modified = [row for row in rows if row["D"] in {row["D"] for row in rows if row["v"]}]
    minus, vinegar = ([row for row in modified if not row[other]] for other in ("v", "delta"))
    by_rank = curves(plain, "r", "m", "gui") + _limits(plain)
    return [
        Panel(f"HFE, {at}", "r, for $D = 2^{r-1} + 1$", by_rank),
        Panel(f"HFE-, {at}", "equations removed, delta", curves(minus, "delta", "D", "gui")),
        Panel(f"HFEv, {at}", "vinegar variables, v", curves(vinegar, "v", "D", "gui")),
    ]


def _odd_panels(rows: Sequence[Row]) -> list[Panel]:
    """The bound depends only on r + delta + v, so one panel shows all three."""
    drawn = []
    for i, (name, least) in enumerate([("r", 1), ("delta", 0), ("v", 0)]):
        degrees = {_rank(x): x["observed"] for x in rows if _rank(x) == 1 + x[name] - least}
        drawn.append(Curve(f"{name} grows", i, degrees, shift=0.07 * (i - 1)))
    title = f"q = {rows[0]['q']}, m = {rows[0]['m']}"
    return [Panel(title, "r + delta + v", drawn + _limits(rows))]


PUBLISHED = Published(
    "hfev-degrees",
    "observed and predicted degrees of HFEv-, over q, D, minus and vinegar",
    Study("degree", degree, _keys, lambda cell: _parameters(cell)["q"], parameters=_parameters),
    partial(
        degrees_report,
        title="The degree that F4 reaches on HFEv-",
        note=_NOTE,
        row=_row,
        panels=_panels,
        predicted="gui",
        prediction="predicted (Gui's estimate, unless labelled)",
    ),
)
