"""The files of the Fukuoka MQ Challenge: a header, and every coefficient of every polynomial."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.linear.triangles import upper_indices
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.runtime.checks import quoted
from mqsig.runtime.limits import Budget
from mqsig.solvers.formats.expressions import MAX_DIGITS
from mqsig.solvers.formats.fields import characteristic, read_modulus
from mqsig.solvers.formats.options import Options
from mqsig.solvers.formats.ring import check_size
from mqsig.solvers.formats.source import Refusal, Source
from mqsig.solvers.formats.spelling import in_powers
from mqsig.solvers.formats.tokens import Tokens
from mqsig.solvers.map_terms import MapTerms
from mqsig.solvers.system import System

START = r"(?i:galois\s+field)\s*:"
GF256 = FiniteField(2, (1, 0, 1, 1, 1, 0, 0, 0, 1))
"""The challenge's own. Programs such as M4GB assume it, whatever a file's header says."""


def _columns(n: int) -> Codes:
    """Return where a map's monomials are in x1^2, x1 x2, x2^2, x1 x3, ..., xn^2, x1, ..., xn, 1."""
    i, j = upper_indices(n + 1)
    return j * (j + 1) // 2 + i


def read(source: Source, options: Options, budget: Budget) -> System:
    start = source.next_position()
    try:
        field = _read_field(source, options)
        start = source.next_position()
        n = _read_count(source, "variables", "n")
        width = (n + 1) * (n + 2) // 2
        check_size(n, width)
    except Refusal as refusal:
        raise source.fault(str(refusal), start) from None
    m = _read_count(source, "polynomials|equations", "m")
    source.take(r"(?i:seed)\s*:[^\n]*")
    if source.take(r"(?i:order)\s*:"):
        source.expect(r"(?i:graded\s+reverse\s+lex\w*(?:\s+order)?)", "graded reverse lex order")
    source.expect(r"\*+", "a line of asterisks")

    rows = []
    one_row = r"([^;]*+);" if ";" in source.text[source.position :] else r"([^\n]++)"
    for k in range(m):
        budget.check()
        start = source.next_position()
        if start == len(source.text):
            raise source.unexpected(f"polynomial {k + 1} of {m}")
        row = source.take(one_row)
        if not row:
            raise source.fault("this polynomial is cut short: its ; is missing", start)
        rows.append(field.array(list(_read_codes(source, row, field))))
        if len(rows[-1]) != width:
            cause = f"{n} variables need {width} coefficients, and this line has {len(rows[-1])}"
            raise source.fault(cause, start)
    source.expect(r"\Z", f"the end, after {m} polynomials")
    forms = field.array(rows).reshape(m, width).T[_columns(n)]
    names = tuple(f"x{i + 1}" for i in range(n))
    try:
        return options.applied(System(field, n, MapTerms(QuadraticMap(field, forms)), names=names))
    except Refusal as refusal:
        raise source.fault(str(refusal), 0) from None


def _read_field(source: Source, options: Options) -> FiniteField:
    source.expect(START, "Galois Field :")
    size = source.expect(
        r"GF\( *([0-9]{1,310}) *(?:\^ *([0-9]{1,4}) *)?\)", "a field such as GF(31)"
    )
    q, modulus = int(size[1]) ** int(size[2] or 1), None
    if source.take(r"\[\w+\] */"):
        line = Tokens.of(source, Budget(), source.text.find("\n", source.position) % 2**32)
        modulus = read_modulus(line, characteristic(q))[0]
        line.expect("", "an operator")
        source.position = line.starts[-1]
        q **= len(modulus) - 1
    field = options.field(q, modulus, None)
    if cause := objection(field):
        raise Refusal(cause)
    return field


def _read_count(source: Source, things: str, letter: str) -> int:
    header = rf"(?i:number\s+of\s+(?:{things})\s*(?:\({letter}\))?)\s*:"
    source.expect(header, f"Number of {things.partition('|')[0]} ({letter}) :")
    return int(source.expect(r"([0-9]{1,9})\b", "a number")[1])


def _read_codes(source: Source, row: re.Match[str], field: FiniteField) -> Iterator[int]:
    binary = field.degree > 1
    digits = r"(?:0[xX])?[0-9a-fA-F]" if binary else r"[-+]?[0-9]"
    valid = re.compile(rf"{digits}{{1,{MAX_DIGITS}}}").fullmatch
    for word in re.finditer(r"[^\s,]+", row[1]):
        code = int(word[0], 16 if binary else 10) if valid(word[0]) else None
        if code is None or (binary and code >= field.q):
            kind = "hexadecimal" if binary else "decimal"
            cause = f"{quoted(word[0])} is no {kind} element of {field}"
            raise source.fault(cause, row.start(1) + word.start())
        yield code % field.q  # the challenge's own files write 31 for 0


def objection(field: FiniteField) -> str | None:
    if field.p > 2 and field.degree > 1:
        return f"MQ Challenge files have prime fields and GF(2^k), not {field}"
    return None


def from_challenge(solution: Iterable[int], field: Any) -> Any:
    """Return a point of your Sage field, given the codes that solve its `mq-challenge` export.

    >>> from mqsig.algebra.fields.moduli import finite_field
    >>> from_challenge([0x01, 0x02], finite_field(256).sage)
    (1, a + 1)
    """
    ours = FiniteField.from_sage(field)
    codes = ours.checked(np.array(list(map(int, solution)), object))
    if ours.q == 256:
        codes = np.argsort(list(map(ours.embedding(GF256), range(256))))[codes]
    return ours.vector(codes)


def way_back(field: FiniteField) -> str | None:
    """Return how to take a solution of an export back to this field, unless nothing is to do."""
    if field.q != 256 or field.is_like(GF256):
        return None
    (x,) = from_challenge([2], field.sage)
    return (
        "the system was mapped into the challenge's GF(256), modulo 0x11D: bit i of a solution's "
        f"coordinate stands for ({x})^i in your field; `mqsig import` and "
        "mqsig.solvers.from_challenge convert it"
    )


def write(system: System) -> str:
    if cause := objection(system.field):
        raise ValueError(cause)
    system = replace(system, polynomials=system.generators()) if system.exponent else system
    if max(system.degrees(), default=0) > 2:
        raise ValueError("an MQ Challenge file holds only quadratic polynomials")
    field, rows = system.field, system.to_map().forms[np.argsort(_columns(system.n))].T
    if field.q == 256:
        rows, field = np.array(list(map(field.embedding(GF256), range(256))))[rows], GF256
    modulus = in_powers(field.modulus, "x")
    spelling = f"0{-(-field.degree // 4)}x" if field.degree > 1 else "d"
    lines = [
        f"Galois Field : GF({field.p})" + (f"[x] / {modulus}" if field.degree > 1 else ""),
        f"Number of variables (n) : {system.n}",
        f"Number of polynomials (m) : {len(rows)}",
        "Seed : 0",
        "Order : graded reverse lex order",
        "",
        "*" * 21,
        *(" ".join(format(c, spelling) for c in row) + " ;" for row in rows.tolist()),
    ]
    return "\n".join(lines) + "\n"
