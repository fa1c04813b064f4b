"""From the blocks of a grid to its cells."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, TypeAlias

from mqsig.lab.grids.formulas import Formula
from mqsig.lab.grids.trials import Cell, Plan, Value, cell_key, column_name, describe, plain
from mqsig.runtime.checks import choice, integer, quoted

MAX_CELLS, MAX_TRIALS = 10**5, 10**6

Block: TypeAlias = Mapping[str, Any]
Rule: TypeAlias = str | Callable[[Cell], Any]
"""A formula, or a Python function of a cell."""


def rule(given: Rule) -> Callable[[Cell], Any]:
    """Return a rule as a function whose errors name the cell."""
    function = given if callable(given) else Formula(given)

    def apply(cell: Cell) -> Any:
        try:
            return function(cell)
        except ValueError as error:
            raise ValueError(f"at {describe(cell)}: {error}") from None

    return apply


def expand(
    blocks: Sequence[Block], repetitions: int, derived: Mapping[str, Rule], where: Rule | None
) -> Plan:
    """Return each cell of the blocks' union, with the most repetitions that a block gives it.

    >>> expand([{"m": {"from": 2, "to": 4}}], 5, {"n": "3*m"}, "m != 3")
    [({'m': 2, 'n': 6}, 5), ({'m': 4, 'n': 12}, 5)]
    """
    formulas = {column_name(name): rule(formula) for name, formula in derived.items()}
    wanted = None if where is None else rule(where)
    cells: dict[str, tuple[Cell, int]] = {}
    room = MAX_CELLS
    for block in blocks:
        runs = integer("repetitions", block.get("repetitions", repetitions), minimum=1)
        axes = {column_name(k): _axis(k, v) for k, v in block.items() if k != "repetitions"}
        if both := axes.keys() & formulas.keys():
            raise ValueError(f"{min(both)} is both in the grid and derived")
        if (room := room - math.prod(map(len, axes.values()))) < 0:
            raise ValueError(f"a grid has at most {MAX_CELLS} cells")
        for values in product(*axes.values()):
            if cell := _complete(dict(zip(axes, values, strict=True)), formulas, wanted):
                _, earlier = cells.get(cell_key(cell), (cell, 0))
                cells[cell_key(cell)] = cell, max(runs, earlier)
    if not cells:
        raise ValueError("the grid has no cell" + ("" if where is None else " that `where` keeps"))
    if sum(runs for _, runs in cells.values()) > MAX_TRIALS:
        raise ValueError(f"an experiment has at most {MAX_TRIALS} trials")
    return list(cells.values())


def blocks_of(plan: Plan) -> list[dict[str, Any]]:
    """Return few blocks that expand to these cells, with a list for one of the coordinates.

    >>> blocks_of([({"q": 7, "m": 2}, 5), ({"q": 7, "m": 3}, 5)])
    [{'q': 7, 'm': [2, 3], 'repetitions': 5}]
    """

    def along(name: str) -> list[dict[str, Any]]:
        blocks: dict[str, dict[str, Any]] = {}
        for cell, runs in plan:
            block = cell | {name: [], "repetitions": runs}
            blocks.setdefault(cell_key(block), block)[name].append(cell[name])
        return list(blocks.values())

    if len(kinds := dict.fromkeys("scheme" in cell for cell, _ in plan)) > 1:
        parts = ([item for item in plan if ("scheme" in item[0]) == kind] for kind in kinds)
        return [block for part in parts for block in blocks_of(part)]
    shared = [name for name in plan[0][0] if all(name in cell for cell, _ in plan)]
    return min(map(along, shared), key=len)


def _complete(
    cell: Cell, formulas: Mapping[str, Callable[[Cell], Any]], wanted: Callable[[Cell], Any] | None
) -> Cell | None:
    """Return the cell with its derived coordinates, or None if it is not wanted."""
    for name, formula in formulas.items():
        try:
            cell[name] = _coordinate(name, formula(cell))
        except ValueError:
            if _excluded(cell, wanted):  # as "m % ell == 0" guards "m / ell"
                return None
            raise
    return cell if wanted is None or wanted(cell) else None


def _excluded(cell: Cell, wanted: Callable[[Cell], Any] | None) -> bool:
    try:
        return wanted is not None and not wanted(cell)
    except (ValueError, KeyError):
        return False


def _axis(name: str, given: Any) -> list[Value]:
    values: Iterable[Any] = [given]
    if isinstance(given, Mapping):
        values = _range(name, given)
    elif isinstance(given, Iterator) or (hasattr(given, "__len__") and not isinstance(given, str)):
        values = given
    axis = [_coordinate(name, value) for value in islice(values, MAX_CELLS + 1)]
    if not axis:
        raise ValueError(f"{name} has no value")
    return axis


def _range(name: str, given: Mapping[str, Any]) -> range:
    for key in given:
        choice(f"key of the range {name}", key, ("from", "to", "step"))
    if not {"from", "to"} <= given.keys():
        raise ValueError(f"write the range as {name} = {{ from = 4, to = 8 }}")
    first, last = (integer(f"{name}.{key}", given[key]) for key in ("from", "to"))
    return range(first, last + 1, integer(f"{name}.step", given.get("step", 1), minimum=1))


def _coordinate(name: str, given: Any) -> Value:
    value = plain(name, given)
    if value is None or (isinstance(value, float) and abs(value) >= 2**63):
        hint = 'a larger field size can be text, as "2^89-1"'
        raise ValueError(f"{name} must be below 2^63, not {quoted(given)}; {hint}")
    return value
