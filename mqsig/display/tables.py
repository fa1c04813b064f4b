"""Tables as aligned text, CSV, Markdown, LaTeX and HTML. Text in a cell stays text in each."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class AtLeast:
    """A lower bound, in the place of a number that is not known."""

    value: float


@dataclass(frozen=True)
class Partial:
    """A mean over only `runs` of `total` runs, with no bound on the others."""

    value: float
    runs: int
    total: int


@dataclass(frozen=True)
class Marked:
    """A number with a sign after it, or in bold. Where there is no bold, it gets a star."""

    value: float
    bold: bool = True
    sign: str = ""


Mean: TypeAlias = float | AtLeast | Partial | None
Cell: TypeAlias = str | int | Mean | Marked

BREAK = "\N{ZERO WIDTH SPACE}"
_LATEX = {
    BREAK: r"\allowbreak{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\ it would start an option
    "*": "{*}",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
} | {character: "\\" + character for character in "&%$#_{}"}


@dataclass(frozen=True)
class Table:
    """Rows of cells by column name. None is an empty cell."""

    columns: Sequence[str]
    rows: Sequence[Mapping[str, Cell]]
    decimals: int = 3
    """The places to which a float is shown. CSV has them all."""

    def text(self) -> str:
        lines = self.lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        layout = "  ".join(
            f"{{:{'>' if numeric else '<'}{width}}}"
            for numeric, width in zip(self.numeric(), widths, strict=True)
        )
        return "".join(layout.format(*line).rstrip() + "\n" for line in lines)

    def csv(self) -> str:
        def inert(cell: Cell) -> Cell:  # a spreadsheet would run it as a formula
            formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
            if isinstance(cell, AtLeast | Partial):
                return _shown(cell, self.decimals)
            if isinstance(cell, Marked):
                return cell.value
            return f"'{cell}" if formula else cell

        output = io.StringIO()
        lines = [self.columns, *([row[name] for name in self.columns] for row in self.rows)]
        csv.writer(output, lineterminator="\n").writerows(map(inert, line) for line in lines)
        return output.getvalue()

    def markdown(self) -> str:
        head, *body = self.lines(markdown_text, r"\*{}")
        rule = ["--:" if numeric else "---" for numeric in self.numeric()]
        return "".join(f"| {' | '.join(line)} |\n" for line in [head, rule, *body])

    def latex(self) -> str:
        head, *body = self.lines(latex_text, r"\textbf{{{}}}")
        return self.tabular([head], body)

    def tabular(self, heads: list[list[str]], body: list[list[str]]) -> str:
        """Return these lines of LaTeX in this table's columns."""
        top, rows = ([" & ".join(line) + r" \\" for line in lines] for lines in (heads, body))
        alignment = "".join("r" if numeric else "l" for numeric in self.numeric())
        begin, end = rf"\begin{{tabular}}{{{alignment}}}", r"\end{tabular}"
        return "\n".join([begin, r"\hline", *top, r"\hline", *rows, r"\hline", end, ""])

    def html(self, *, head: bool = True) -> str:
        sides = ["right" if numeric else "left" for numeric in self.numeric()]

        def row(tag: str, line: list[str]) -> str:
            cells = (
                f'<{tag} style="text-align:{side}">{cell}</{tag}>'
                for side, cell in zip(sides, line, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>\n"

        names, *body = self.lines(_html_text, "<b>{}</b>")
        top = f"<thead>{row('th', names)}</thead>\n" if head else ""
        rows = "".join(row("td", line) for line in body)
        return f"<table>\n{top}<tbody>\n{rows}</tbody>\n</table>\n"

    def _repr_html_(self) -> str:
        return self.html()

    def lines(self, escape: Callable[[str], str] = str, bold: str = "*{}") -> list[list[str]]:
        """Return the headings and then each row, as text."""

        def shown(cell: Cell) -> str:
            if isinstance(cell, Marked):
                return (bold if cell.bold else "{}").format(shown(cell.value)) + escape(cell.sign)
            return escape(_shown(cell, self.decimals))

        cells = [self.columns, *([row[name] for name in self.columns] for row in self.rows)]
        return [[shown(cell) for cell in line] for line in cells]

    def numeric(self) -> list[bool]:
        """Return for each column whether it holds no text."""
        return [not any(isinstance(row[name], str) for row in self.rows) for name in self.columns]


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<!\w)_", r"\\\g<0>", " ".join(text.split()))


def latex_text(text: str) -> str:
    """Return text that LaTeX prints as it is."""
    escapes = str.maketrans(_LATEX)
    return r"$\geq$".join(part.translate(escapes) for part in " ".join(text.split()).split(">="))


def html_paragraphs(lines: Iterable[str]) -> str:
    """Return each line of text as a paragraph."""
    return "".join(f"<p>{_html_text(line)}</p>\n" for line in lines)


def _html_text(text: str) -> str:
    # A notebook typesets whatever stands between two dollar signs of one element.
    return html.escape(text).replace("$", "<span>$</span>")


def _shown(cell: Cell, decimals: int) -> str:
    if isinstance(cell, AtLeast):
        return f">= {_shown(cell.value, decimals)}"
    if isinstance(cell, Partial):
        return f"{_shown(cell.value, decimals)} ({cell.runs} of {cell.total})"
    if isinstance(cell, float):
        return f"{cell:.{decimals}f}"
    return "" if cell is None else " ".join(str(cell).split())
