"""A formula's text, read once: it gives the number, and it is what a user is shown."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias

Values: TypeAlias = Mapping[str, Any]
Reading: TypeAlias = Callable[[Values], Any]

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_FUNCTIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "C": (math.comb, r"{%s \choose %s}"),
    "ceil": (math.ceil, r"\lceil %s\rceil"),
    "exp": (math.exp, r"e^{%s}"),
    "gcd": (math.gcd, r"\gcd(%s, %s)"),
    "log2": (math.log2, r"\log_2(%s)"),
    "max": (max, r"\max(%s, %s)"),
    "min": (min, r"\min(%s, %s)"),
    "sqrt": (math.sqrt, r"\sqrt{%s}"),
}
_GREEK = re.compile("alpha|gamma|[Dd]elta|ell|mu|omega|pi|sigma|tau|theta")
_NAME = re.compile(r"\b[A-Za-z]\w*\b(?!\()")


@cache
def _tree(text: str) -> ast.expr:
    """Only this project's own formulas come here, and never a user's text."""
    return ast.parse(text.replace("^", "**"), mode="eval").body


def names(text: str) -> list[str]:
    """Return the symbols of a formula."""
    return [name for name in _NAME.findall(text) if name != "pi"]


@cache
def value(text: str) -> Reading:
    """Return the function from the symbols' values to the formula's.

    >>> value("3 * C(n + 2, 2)")({"n": 4})
    45
    """
    return _value(_tree(text))


def _value(node: ast.expr) -> Reading:
    match node:
        case ast.Constant(number):
            return lambda _: number
        case ast.Name("pi"):
            return lambda _: math.pi
        case ast.Name(name):
            return operator.itemgetter(name)
        case ast.UnaryOp(ast.USub(), operand):
            x = _value(operand)
            return lambda at: -x(at)
        case ast.BinOp(left, op, right):
            f, x, y = _OPERATORS[type(op)], _value(left), _value(right)
            return lambda at: f(x(at), y(at))
        case ast.Call(ast.Name(name), arguments):
            g, xs = _FUNCTIONS[name][0], list(map(_value, arguments))
            return lambda at: g(*[x(at) for x in xs])
    raise SyntaxError(ast.unparse(node))


def logarithm(text: str) -> Reading:
    """Return the same for its log2, which never writes a large power out.

    >>> logarithm("sqrt(q^k) * N^omega")({"q": 16, "k": 5000, "N": 2**900, "omega": 2.5})
    12250.0
    """
    return _logarithm(_tree(text))


def _logarithm(node: ast.expr) -> Reading:
    match node:
        case ast.BinOp(left, ast.Mult() | ast.Div() as op, right):
            x, y, sign = _logarithm(left), _logarithm(right), 1 - 2 * isinstance(op, ast.Div)
            return lambda at: x(at) + sign * y(at)
        case ast.BinOp(left, ast.Pow(), right):
            x, y = _logarithm(left), _value(right)
            return lambda at: y(at) * x(at)
        case ast.Call(ast.Name("sqrt"), [argument]):
            x = _logarithm(argument)
            return lambda at: x(at) / 2
        case ast.Call(ast.Name("max"), [left, right]):
            x, y = _logarithm(left), _logarithm(right)
            return lambda at: max(x(at), y(at))
    x = _value(node)
    return lambda at: math.log2(number) if (number := x(at)) else -math.inf


def plain(text: str, primes: Mapping[str, int]) -> str:
    """Return the formula as a factor of a product, with some primes on each symbol.

    >>> plain("N^2 + n", {"N": 1})
    "(N'^2 + n)"
    """
    primed = _NAME.sub(lambda name: name[0] + "'" * primes.get(name[0], 0), text)
    return f"({primed})" if _is_sum(_tree(text)) else primed


def latex(text: str, primes: Mapping[str, int]) -> str:
    r"""Return the same in LaTeX, which needs no package.

    >>> print(latex("C(n + 2, 2) * N^omega / (q - 1)", {"N": 1}))
    \frac{{n + 2 \choose 2} \cdot {N'}^{\omega}}{q - 1}
    """

    def grouped(node: ast.expr, needed: bool) -> str:
        return rf"\left({written(node)}\right)" if needed else written(node)

    def factor(node: ast.expr) -> str:
        return grouped(node, _is_sum(node))

    def written(node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return symbol_latex(name + "'" * primes.get(name, 0))
            case ast.UnaryOp(_, operand):
                return f"-{factor(operand)}"
            case ast.BinOp(left, ast.Add(), right):
                return f"{written(left)} + {written(right)}"
            case ast.BinOp(left, ast.Sub(), right):
                return f"{written(left)} - {factor(right)}"
            case ast.BinOp(left, ast.Mult(), right):
                return rf"{factor(left)} \cdot {factor(right)}"
            case ast.BinOp(left, ast.Div(), right):
                return rf"\frac{{{written(left)}}}{{{written(right)}}}"
            case ast.BinOp(left, ast.Pow(), right):
                return f"{{{grouped(left, isinstance(left, ast.BinOp))}}}^{{{written(right)}}}"
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name][1] % tuple(map(written, arguments))
        return ast.unparse(node)

    return factor(_tree(text))


def symbol_latex(name: str) -> str:
    r"""Return a symbol, with its index and its primes.

    >>> print(symbol_latex("o2'"), symbol_latex("omega"))
    o_{2}' \omega
    """
    letters, index, primes = re.findall(r"^([A-Za-z]+)(\d*)('*)$", name)[0]
    return "\\" * bool(_GREEK.fullmatch(letters)) + letters + f"_{{{index}}}" * bool(index) + primes


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
