"""What a system's Macaulay matrices show, beside what a semi-regular system's would."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product, takewhile
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.polynomials import Polynomial
from mqsig.display.plots.degrees import ranks_plot
from mqsig.display.report import Report
from mqsig.display.tables import Table
from mqsig.estimators import degrees
from mqsig.runtime.checks import choice, integer, quoted
from mqsig.runtime.limits import Budget
from mqsig.solvers.formats.reading import load
from mqsig.solvers.macaulay.matrix import Columns, Macaulay, at_degree, monomials
from mqsig.solvers.system import System

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_DEGREE = 255


class Rank(NamedTuple):
    """One Macaulay matrix. `predicted` is the rank that a semi-regular system would give."""

    degree: Any
    rows: int
    columns: int
    rank: int
    predicted: int


class Ranks(Report, tuple[Rank, ...]):
    """A `Rank` for each degree: a tuple, which shows as a table."""

    def plot(self) -> "Figure":
        """Return a figure of the columns that the rank leaves, observed and predicted."""
        left = {str(x.degree): (x.columns - x.rank, x.columns - x.predicted) for x in self}
        return ranks_plot(left)

    def _records(self) -> Table:
        rows = [x._asdict() for x in self]
        rows = [
            x | {"degree": str(x["degree"])} if isinstance(x["degree"], tuple) else x for x in rows
        ]
        return Table(Rank._fields, rows)

    _table = _records

    def _prose(self) -> list[str]:
        return ["Ranks of Macaulay matrices", "The prediction is for a semi-regular system."]


class HilbertFunction(list[int]):
    """The dimensions from degree 0 on: a list, which a notebook shows beside `predicted`."""

    predicted: list[int]

    def _repr_html_(self) -> str | None:
        names = "degree", "dimension", "semi-regular"
        rows = zip(range(len(self)), self, self.predicted, strict=False)
        return Table(names, [dict(zip(names, row, strict=True)) for row in rows]).html()


def hilbert_function(
    system: Any,
    degree: int,
    *,
    field_equations: str = "none",
    timeout: float | None = None,
    memory: float | None = None,
) -> HilbertFunction:
    """Return the dimensions, up to that degree, of the quotient by the top-degree parts.

    It takes what `mqsig.solve` takes. With field equations, the polynomials are first reduced by
    them, and x^q is among those parts.

    >>> from mqsig.sage import GF, PolynomialRing
    >>> x, y, z = PolynomialRing(GF(7), "x, y, z").gens()
    >>> found = hilbert_function([x * y + 1, x * z, y * z], 4)
    >>> found, found.predicted
    ([1, 3, 3, 3, 3], [1, 3, 3, 1, 0])
    """
    top = _degree(degree)
    with Budget(timeout, memory).enforced() as budget:
        given = System.of(load(system, budget), field_equations).in_its_ring()
        ranks = _by_degree(given, top, budget, homogeneous=True)
        dimensions = list(takewhile(bool, (x.columns - x.rank for x in ranks)))
    found = HilbertFunction(dimensions + [0] * (top + 1 - len(dimensions)))
    found.predicted = _semi_regular(given, top, homogeneous=True)
    return found


def macaulay_ranks(
    system: Any,
    degree: int | tuple[int, int],
    *,
    split: int | Iterable[Any] | None = None,
    homogeneous: bool = True,
    field_equations: str = "none",
    timeout: float | None = None,
    memory: float | None = None,
) -> Ranks:
    """Return the size and the rank of each Macaulay matrix up to that degree, from degree 0 on.

    The rows are the multiples of the top-degree parts. If not `homogeneous`, they are those of
    the whole polynomials, up to the degree. For a bi-degree (a, b), `split` gives the first
    group of variables: the variables, their names or indices, or how many of the first.

    >>> from mqsig import QuadraticMap
    >>> macaulay_ranks(QuadraticMap.random(31, n=4, m=5, seed=1), 4)[-2]
    Rank(degree=3, rows=20, columns=20, rank=20, predicted=20)
    """
    with Budget(timeout, memory).enforced() as budget:
        given = System.of(load(system, budget), field_equations).in_its_ring()
        if not isinstance(degree, tuple | list) and split is None:
            return Ranks(_by_degree(given, _degree(degree), budget, homogeneous=bool(homogeneous)))
        if not (isinstance(degree, tuple | list) and len(degree) == 2) or split is None:
            raise ValueError(
                "ranks by bi-degree need both a degree (a, b) and a split of the variables"
            )
        if not homogeneous:
            raise ValueError("ranks by bi-degree are those of the top-degree parts")
        return Ranks(
            _by_bidegree(given, _first_group(given, split), [*map(_degree, degree)], budget)
        )


def _degree(degree: Any) -> int:
    if (d := integer("degree", degree, minimum=0)) > MAX_DEGREE:
        raise ValueError(f"the degree must be at most {MAX_DEGREE}, not {d}")
    return d


def _semi_regular(system: System, top: int, *, homogeneous: bool) -> list[int]:
    """Return the predicted number of columns beyond the rank, at each degree."""
    series = degrees.hilbert_series(system.n, system.degrees(), system.exponent, top + 1)
    terms = series if homogeneous else np.cumsum(np.array(series, object)).tolist()
    positive = list(takewhile(lambda h: h > 0, terms))
    return positive + [0] * (top + 1 - len(positive))


def _by_degree(system: System, top: int, budget: Budget, *, homogeneous: bool) -> Iterator[Rank]:
    matrices, full = Macaulay(system, budget, homogeneous=homogeneous), False
    for d, left in enumerate(_semi_regular(system, top, homogeneous=homogeneous)):
        columns = matrices.count(d)
        rank = columns if full else columns - len(matrices.unreduced(d))
        full = homogeneous and rank == columns  # forms that span one degree span the next
        yield Rank(d, matrices.height(d), columns, rank, columns - left)


def _first_group(system: System, split: Any) -> Codes:
    def index(x: Any) -> int:
        if hasattr(x, "variables") or isinstance(x, str):
            return system.variables.index(choice("variable", str(x), system.variables))
        return integer("a variable's index", x, minimum=0)

    counted = hasattr(split, "__index__")
    if not counted and (isinstance(split, str) or not isinstance(split, Iterable)):
        raise TypeError(f"split is a number or a list of variables, not {quoted(split)}")
    chosen = range(integer("split", split, minimum=0)) if counted else sorted({*map(index, split)})
    if not chosen or chosen[-1] >= system.n or len(chosen) == system.n:
        raise ValueError(f"split must take some, but not all, of the {system.n} variables")
    return np.isin(range(system.n), chosen)


def _by_bidegree(
    system: System, first: Codes, top: Sequence[int], budget: Budget
) -> Iterator[Rank]:
    matrices, c = Macaulay(system, budget, homogeneous=True), system.exponent
    sizes = int(first.sum()), int((~first).sum())
    parts: dict[tuple[int, ...], list[Polynomial]] = {}
    for f in (f for group in matrices.by_degree.values() for f in group):
        exponents = np.array(list(f))
        bidegrees = np.unique(exponents @ np.array([first, ~first]).T, axis=0).tolist()
        if len(bidegrees) > 1:
            one, other = map(tuple, bidegrees[:2])
            raise ValueError(f"a top-degree part mixes the bi-degrees {one} and {other}")
        parts.setdefault(tuple(bidegrees[0]), []).append(f)

    def count(d: Iterable[int]) -> int:
        return prod(degrees.monomials(n, e, c) for n, e in zip(sizes, d, strict=True))

    def listed(d: Iterable[int]) -> Codes:
        x, y = (monomials(n, range(e, e + 1), c) for n, e in zip(sizes, d, strict=True))
        both = np.zeros((len(x), len(y), system.n), x.dtype)
        both[..., first], both[..., ~first] = x[:, None], y
        return both.reshape(-1, system.n)

    series = np.array(
        [[count((a, b)) for b in range(top[1] + 1)] for a in range(top[0] + 1)], object
    )
    for e, group in parts.items():
        for _ in group:
            _add_equation(series, e, c)
    for a, b in product(*map(range, series.shape)):
        below = {e: (a - e[0], b - e[1]) for e in parts if e[0] <= a and e[1] <= b}
        rows, columns = sum(len(parts[e]) * count(d) for e, d in below.items()), count((a, b))
        with at_degree((a, b)):
            matrices.check_room(rows, columns)
            groups = [(parts[e], listed(d)) for e, d in below.items()]
            rank = len(matrices.pivots(groups, Columns(listed((a, b)))))
        left = series[a, b] if (series[: a + 1, : b + 1] > 0).all() else 0
        yield Rank((a, b), rows, columns, rank, columns - left)


def _add_equation(series: Codes, e: tuple[int, ...], c: int | None) -> None:
    """Multiply by 1 - s^a t^b, and with field equations divide by 1 - s^(ca) t^(cb)."""
    (a, b), (A, B) = e, series.shape
    if a < A and b < B:
        series[a:, b:] = series[a:, b:] - series[: A - a, : B - b]
    if c and (a or b):
        for i, j in product(range(c * a, A), range(c * b, B)):
            series[i, j] += series[i - c * a, j - c * b]
