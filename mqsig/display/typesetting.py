"""Tables that fit a page of LaTeX's `article` class, with no package."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from math import ceil
from typing import NamedTuple

from mqsig.display.tables import BREAK, Table, latex_text

PAGE_WIDTH, PAGE_LINES = 345, 64
"""In points, and in lines of a table."""


class Style(NamedTuple):
    command: str
    scale: float
    gap: float
    narrowest: float
    """The points below which a column of text is not wrapped."""


SMALL, TINY = Style(r"\scriptsize", 1, 3, 70), Style(r"\tiny", 0.86, 1, 27)
# Upper bounds on the widths of characters in Computer Modern at 7 points.
_WIDTHS = dict.fromkeys("il.,:;'", 2.3) | dict.fromkeys("fjrstI-() ", 3.2) | {"m": 6.6, "w": 5.8}
_WIDTHS |= dict.fromkeys("0123456789acegovxyz†‡", 4.2) | dict.fromkeys("bdhknpqu", 4.5)
_WIDTHS |= dict.fromkeys("MW%&#@", 8.1) | {BREAK: 0}


def mathematics(escaped: str) -> str:
    r"""Set the powers, logarithms and Greek letters in the result of `latex_text` as mathematics.

    >>> print(mathematics(latex_text("log2 gates, at 2r^2+r; 2^80 bits")))
    $\log_2$ gates, at $2r^{2}+r$; $2^{80}$ bits
    """
    power = r"\b(2|2?r)\\textasciicircum\{\}([0-9]+(?:\.[0-9]+)?)(\+r)?"
    escaped = re.sub(r"\blog2(?= )", r"$\\log_2$", re.sub(power, r"$\1^{\2}\3$", escaped))
    return re.sub(r"\b(ell|omega|alpha|delta|sigma|tau|theta)(?=$|[ =])", r"$\\\1$", escaped)


def prose(text: str) -> str:
    """Return sentences in LaTeX, in which a long name may be broken."""
    return mathematics(latex_text(_breakable(text, 28)))


def _breakable(text: str, longest: int) -> str:
    def broken(word: re.Match[str]) -> str:
        return BREAK.join(re.findall(rf"[^,:/=]{{1,{longest}}}[,:/=]?|.", word[0]))

    return re.sub(rf"[^\s-]{{{longest},}}", broken, text)


def _width(text: str) -> float:
    return sum(_WIDTHS.get(character, 6.3) for character in text)


def _heading(name: str) -> tuple[str, str]:
    """Split a heading into a name, and the unit that followed it in brackets."""
    return re.findall(r"^(.*?)(?: (\(.*\)))?$", name)[0]


def _column_widths(table: Table, style: Style) -> list[float]:
    _, *body = table.lines(bold="{}.")  # bold digits are wider by about a point
    heads = ([_width(x) + 2 * (len(x) == 1) for x in _heading(name)] for name in table.columns)
    cells = zip(heads, zip(*body, strict=True), strict=True)
    return [style.scale * max(*head, *map(_width, column)) for head, column in cells]


def _room(table: Table, style: Style) -> float:
    return PAGE_WIDTH - 2 * style.gap * len(table.columns)


def fits(table: Table) -> bool:
    """Return whether the table fits the page's width with no cell wrapped."""
    return _wrapped_at(table, TINY) == PAGE_WIDTH


def _wrapped_at(table: Table, style: Style) -> float | None:
    """Return the widest that a column of text may be for the table to fit, if there is such."""
    columns = list(zip(_column_widths(table, style), table.numeric(), strict=True))
    for most in range(PAGE_WIDTH, int(style.narrowest), -1):
        if sum(x if numeric else min(x, most) for x, numeric in columns) <= _room(table, style):
            return most
    return None


def _fitted(table: Table) -> Iterator[tuple[Table, Style, float]]:
    """Yield the table, or parts of it that repeat the first column, each with a way to set it."""
    for style in SMALL, TINY:
        if most := _wrapped_at(table, style):
            yield table, style, most
            return
    first, *rest = table.columns
    while rest:
        parts = (replace(table, columns=[first, *rest[:n]]) for n in range(len(rest), 0, -1))
        part = next(x for x in parts if len(x.columns) == 2 or _wrapped_at(x, SMALL))
        yield part, SMALL, _wrapped_at(part, SMALL) or SMALL.narrowest
        rest = rest[len(part.columns) - 1 :]


def _tabulars(table: Table, style: Style, most: float) -> Iterator[tuple[str, float]]:
    """Yield tabulars that each fit a page, and how many lines each takes."""
    heads = [_heading(name) for name in table.columns]
    names = [f"${x}$" if re.fullmatch("[A-Za-z]", x) else prose(x) for x, _ in heads]
    top = [line for line in (names, [prose(unit) for _, unit in heads]) if any(line)]
    chunks: list[list[list[str]]] = [[]]
    heights = [len(top) + 2.0]
    for row, cells in zip(table.rows, table.lines(latex_text, r"\textbf{{{}}}")[1:], strict=True):
        height = 1
        for i, name in enumerate(table.columns):
            text, cell = str(row[name]), row[name]
            if isinstance(cell, str) and (width := style.scale * _width(text)) > most:
                ragged = latex_text(_breakable(text, int(most / 6 / style.scale)))
                cells[i] = rf"\parbox[t]{{{most}pt}}{{\raggedright {ragged}\strut}}"
                height = max(height, ceil(1.2 * width / most))
        if heights[-1] + height > PAGE_LINES * 0.8:
            chunks.append([])
            heights.append(len(top) + 2)
        chunks[-1].append(cells)
        heights[-1] += height
    size = rf"{style.command}\setlength{{\tabcolsep}}{{{style.gap:g}pt}}"
    for chunk, lines in zip(chunks, heights, strict=True):
        yield f"{size}\n{table.tabular(top, chunk)}", lines


def floats(caption: str, tables: Sequence[Table]) -> str:
    """Return a `table` with the caption, and further ones for what does not fit its page."""
    pages: list[list[str]] = [[]]
    used = 2 + 1.5 * len(caption) / 70
    for table in tables:
        for tabular, lines in chain.from_iterable(_tabulars(*x) for x in _fitted(table)):
            if used + lines > PAGE_LINES:
                pages.append([])
                used = 2
            pages[-1].append(tabular)
            used += lines
    return "".join(map(_float, chain([prose(caption)], repeat("Continued.")), pages))


def _float(caption: str, tabulars: list[str]) -> str:
    body = "\\par\\medskip\n".join(tabulars)
    top = f"\\begin{{table}}\\sloppy\n\\caption{{{caption}}}\n\\medskip\\centering\n"
    return f"{top}{body}\\end{{table}}\n"
