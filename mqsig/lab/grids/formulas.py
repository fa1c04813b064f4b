"""Integer formulas in a grid's coordinates, such as "3*m" or "m % ell == 0". Nothing is run."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from mqsig.runtime.checks import MAX_FIELD_BITS, quoted, unknown

MAX_LENGTH = 200


def _power(base: Any, exponent: Any) -> Any:
    if not 0 <= exponent * max(int(abs(base)).bit_length() - 1, 1) <= MAX_FIELD_BITS:
        raise ValueError(f"a power must have an exponent >= 0 and be below 2^{MAX_FIELD_BITS}")
    return base**exponent


def _exact_quotient(a: Any, b: Any) -> Any:
    if a % b:
        raise ValueError(f"{b} does not divide {a}; round it with floor(...) or ceil(...)")
    return a // b


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _exact_quotient,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
_INSIDE_ROUNDING = _ARITHMETIC | {ast.Div: lambda a, b: Fraction(a) / Fraction(b)}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Formula:
    """A function of a cell, from its text.

    >>> Formula("2^m - m/2")({"m": 4}), Formula("1 < ell <= m and m % ell")({"m": 6, "ell": 4})
    (14, True)
    >>> Formula("min(ceil(m/4), floor((m + 7)/3), 5)")({"m": 6})
    2
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f'a formula is text such as "3*m", not {quoted(text)}')
        if len(text) > MAX_LENGTH:
            raise ValueError(f"a formula has at most {MAX_LENGTH} characters")
        self.text = text
        try:
            self._tree = ast.parse(
                text.replace("\xa0", " ").strip().replace("^", "**"), mode="eval"
            ).body
        except (SyntaxError, ValueError, MemoryError):
            raise ValueError(f"cannot read the formula {quoted(text)}") from None

    def __call__(self, cell: Mapping[str, Any]) -> Any:
        try:
            return _value(self._tree, cell)
        except (ValueError, TypeError, ArithmeticError) as error:
            raise ValueError(f"in the formula {quoted(self.text)}: {error}") from None


def _value(node: ast.expr, cell: Mapping[str, Any], rounded: bool = False) -> Any:
    """Evaluate a node. Only what is going to be `rounded` may be a fraction."""

    def number(operand: ast.expr, rounded: bool = rounded) -> Any:
        if isinstance(value := _value(operand, cell, rounded), str):
            raise ValueError(f"{quoted(value)} is not a number")
        return value

    match node:
        case ast.Constant(value=int() | float() | str() as constant):
            return constant
        case ast.Name(id=name):
            if name not in cell:
                raise unknown("coordinate", name, cell)
            return cell[name]
        case ast.UnaryOp(op=ast.USub()):
            return -number(node.operand)
        case ast.UnaryOp(op=ast.Not()):
            return not _value(node.operand, cell)
        case ast.BinOp() if type(node.op) in _ARITHMETIC:
            operation = (_INSIDE_ROUNDING if rounded else _ARITHMETIC)[type(node.op)]
            return operation(number(node.left), number(node.right))
        case ast.Call(func=ast.Name(id="ceil" | "floor" as name), args=[operand], keywords=[]):
            return (math.ceil if name == "ceil" else math.floor)(number(operand, rounded=True))
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _, *_], keywords=[]):
            return (min if name == "min" else max)(map(number, node.args))
        case ast.BoolOp():
            combine = all if isinstance(node.op, ast.And) else any
            return combine(_value(part, cell) for part in node.values)
        case ast.Compare() if all(type(op) in _COMPARISONS for op in node.ops):
            terms = [_value(term, cell) for term in (node.left, *node.comparators)]
            return all(_COMPARISONS[type(op)](*terms[i : i + 2]) for i, op in enumerate(node.ops))
    raise ValueError(
        "it may hold numbers, coordinates, + - * / // % ^, comparisons, and, or, not, "
        "ceil(x), floor(x), min(x, y) and max(x, y)"
    )
