"""The library's messages name keywords, and the command line turns those into its flags."""

import ast
import re

import pytest

from mqsig.cli import common, entry_point
from tests.helpers import ROOT

OTHER_PROGRAMS = "runtime/processes.py", "solvers/groebner/singular.py"
"""These hold another program's command line."""


def strings():
    """Yield each string outside the command line's package, except the docstrings."""
    for path in sorted((ROOT / "mqsig").rglob("*.py")):
        name = path.relative_to(ROOT / "mqsig").as_posix()
        if not name.startswith(("cli/", *OTHER_PROGRAMS)):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and node not in docstrings:
                    yield f"{name}:{node.lineno}", str(node.value)


@pytest.mark.slow
def test_no_message_of_the_library_names_a_flag():
    flag = re.compile(r"(?<![-\w])--(?!jp-)[a-z]| --$")  # --jp- starts a variable of CSS
    command = re.compile("`mqsig [^`]*`")  # a whole one can be typed by a user of Python too
    assert [place for place, text in strings() if flag.search(command.sub("", text))] == []


def test_each_keyword_that_a_message_names_is_a_flag():
    (commands,) = entry_point._parser()._subparsers._group_actions
    flags = {flag for x in commands.choices.values() for flag in x._option_string_actions}
    named = {name for _, text in strings() for name in re.findall(r"`([a-z_]+)=", text)}
    assert "field" in named
    assert {"--" + name.replace("_", "-") for name in named} <= flags


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("give `field=`", "give --field"),
        ("use `force=True`", "use --force"),
        ('`format="sage"` or `variables="x,y"`', "--format sage or --variables x,y"),
        ("no `cell_budget=`", "no --cell-budget"),
        ("see `mqsig list`, or uov:q=31", "see `mqsig list`, or uov:q=31"),
    ],
)
def test_the_command_line_shows_a_keyword_as_its_flag(text, shown, capsys):
    common.note(text)
    assert capsys.readouterr().err == f"mqsig: {shown}\n"
