"""Chosen columns, shared panels, fits, and schemes that an experiment file imports."""

import math
import re
import shutil
import subprocess

import pytest

from mqsig import lab
from mqsig.cli import main
from mqsig.lab import Experiment
from mqsig.lab.grids import measurements
from mqsig.lab.grids.formulas import Formula
from mqsig.schemes.registry import scheme
from tests.helpers import ROOT
from tests.lab.test_experiments import results_of

FILE = """
function = "f.py:f"
sage = false
repetitions = 2
grid.n = [4, 5, 6]
derived.claimed = "ceil(n/2)"
plot = { x = "n", y = [["degree", "claimed"], "half"] }
[table]
columns = ["n", "claimed", "degree_range", "half"]
headings = { degree_range = "observed" }
digits = 1
"""
SCHEME = """
from dataclasses import dataclass
import mqsig
from mqsig.schemes import TrapdoorParameters, TrapdoorScheme
from my_sizes import SPARE

@dataclass(frozen=True, kw_only=True)
class WideParameters(TrapdoorParameters):
    family = "wide"
    q: int
    m: int
    n = property(lambda p: p.m + SPARE)

class Wide(TrapdoorScheme):
    parameters_class = WideParameters

    def _trapdoor(self, random):
        n, m = self.params.n, self.params.m
        return mqsig.QuadraticMap.from_matrices([random.matrix(n, n) for _ in range(m)]), None

    def _preimage(self, trapdoor, y, random):
        return None

mqsig.register(Wide)
"""


def run(folder, text):
    (folder / "grid.toml").write_text(text)
    return main(["run", str(folder / "grid.toml"), "--out", str(folder / "out"), "--jobs", "1"])


def body(table):
    return [
        re.split(r"\s{2,}", line.strip()) for line in table.text().partition("\n\n")[2].splitlines()
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ceil(n/2)", 4),
        ("floor(n\xa0/\xa02)", 3),
        ("floor(-n/2)", -4),
        ("ceil(n/3 + 2/3)", 3),
        ("ceil((10^30 + n)/10^30)", 2),
        ("floor(min(n/2, 5))", 3),
        ("max(n, 2, 9) - min(n, 2)", 7),
    ],
)
def test_formulas_round_exactly(text, value):
    assert Formula(text)({"n": 7}) == value


@pytest.mark.parametrize(
    "text", ["n/2", "min(n/2, 9)", "ceil(n, 2)", "max(n)", "ceil(n/0)", "f(n)"]
)
def test_formulas_refuse_fractions_and_other_calls(text):
    with pytest.raises(ValueError, match="in the formula"):
        Formula(text)({"n": 7})


def test_a_table_prints_whole_numbers_ranges_and_marks():
    stopped = {"outcome": "time-limit", "d_at_least": 7}
    endings = {
        1: [{"d": 13, "t": 0.00012}, {"d": 13, "t": 0.00012}],
        2: [{"d": 4, "t": 1.5}, {"d": 5, "t": 2.5}],
        3: [{"d": 6, "t": 3.0}, stopped],
        4: [stopped, stopped | {"d_at_least": 9}],
    }
    results = results_of(*(({"x": x}, i, e) for x in endings for i, e in enumerate(endings[x])))
    table = results.table(["x", "d", "d_range", "t"], ["x", "mean", "range", "t"], {"d": 1})
    assert body(table) == [
        ["x", "mean", "range", "t"],
        ["1", "13", "13", "0.00012"],
        ["2", "4.5", "4\N{EN DASH}5", "2"],
        ["3", ">= 6.5", "6 (1 of 2)", "3 (1 of 2)"],
        ["4", ">= 8", ">= 7"],
    ]
    assert table.rows[1] == {"x": 2, "mean": 4.5, "range": "4\N{EN DASH}5", "t": 2.0}
    assert "lower bound" in table.latex()
    assert "13.0" not in results.latex()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["x", "degre"],), r"unknown column 'degre' \(did you mean degree\?\)"),
        ((["x_range"],), "unknown column 'x_range'"),
        (([],), "needs its columns"),
        ((["x", "x"],), "the column 'x' stands twice"),
        ((["x", "degree"], ["a"]), "headings has 1 entries, but there are 2 columns"),
        ((["x", "degree"], ["a", "a"]), "the heading 'a' stands twice"),
        ((["x"], {"y": "a"}), "unknown column in headings 'y'"),
        ((["x"], None, -1), "digits must be at least 0"),
    ],
)
def test_a_bad_table_names_its_fault(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        results_of(({"x": 1}, 0, {"degree": 3})).table(*arguments)


def test_a_claim_is_a_column_that_can_change_without_new_trials(tmp_path, capsys):
    (tmp_path / "f.py").write_text("def f(n, seed):\n    return {'degree': n, 'half': n / 2}\n")
    assert run(tmp_path, FILE) == 0
    assert re.search(
        r"claimed +observed +half\n4 +2 +4 +2\n5 +3 +5 +2.5\n", capsys.readouterr().out
    )
    out = tmp_path / "out"
    assert r"5 & 3 & 5 & 2.5 \\" in (out / "summary.tex").read_text()
    assert (out / "summary.pdf").read_bytes().startswith(b"%PDF")
    trials = (out / "trials.jsonl").read_text()

    assert run(tmp_path, FILE.replace("ceil", "floor")) == 0
    assert r"5 & 2 & 5 & 2.5 \\" in (out / "summary.tex").read_text()
    shared, single = lab.run(Experiment.load(tmp_path / "grid.toml"), out).plot().axes
    assert [line.get_ydata().tolist() for line in shared.lines] == [[4, 5, 6], [2, 2, 3]]
    assert [text.get_text() for text in shared.get_legend().texts] == ["observed", "claimed"]
    assert single.get_ylabel() == "half"

    assert run(tmp_path, FILE.replace('"half"]\nh', '"halve"]\nh')) == 2
    assert re.search("unknown column 'halve'.*trials are kept", capsys.readouterr().err)
    assert run(tmp_path, FILE.replace("derived.claimed", "derived.degree")) == 2
    assert "degree is both derived and measured" in capsys.readouterr().err
    assert (out / "trials.jsonl").read_text() == trials


def test_a_derived_value_still_reaches_whatever_takes_it():
    grid, derived = {"q": 7, "m": 3}, {"n": "3*m", "guess": "1", "claimed": "m"}
    experiment = Experiment(family="uov", measure="degree", grid=grid, derived=derived)
    assert experiment.cells == [{"q": 7, "m": 3, "n": 9, "guess": 1}]
    anything = Experiment(function=lambda seed, **given: 0, grid=grid, derived=derived)
    assert "claimed" in anything.cells[0]


def test_a_fit_has_the_textbooks_slope_and_errors():
    logs = {1: 1, 2: 3, 3: 2, 4: 6}  # Sxx = 5, Sxy = 7, and the residuals' squares add up to 4.2
    trials = [({"q": q, "n": n}, 0, {"t": q * 2**y}) for q in (1, 4) for n, y in logs.items()]
    results = results_of(*trials, ({"q": 1, "n": 5}, 0, {"outcome": "time-limit", "t_at_least": 1}))
    fit, variance = results.fit("n", "t", q=1), 4.2 / 2
    assert (fit.slope, fit.intercept) == pytest.approx((1.4, -0.5))
    assert fit.slope_error == pytest.approx(math.sqrt(variance / 5))
    assert fit.predict(10) == pytest.approx((13.5, math.sqrt(variance * (1 / 4 + 7.5**2 / 5))))
    assert fit.predict(0)[1] == pytest.approx(fit.intercept_error)
    assert "1 cell with no mean left out" in repr(fit)
    assert fit.plot(to=10).axes[0].lines[1].get_xydata()[-1].tolist() == pytest.approx([10, 13.5])
    for call, cause in [
        (lambda: results.fit("n", "t"), "q varies too, so pick one of its values, such as q=1"),
        (lambda: results.fit("q", "t", n=1), "3 or more values of q"),
        (lambda: results.fit("n", "t", q=2), "no cell has q=2"),
        (lambda: results.fit("n", "time", q=1), "unknown value 'time'"),
        (lambda: results_of(({"n": 1}, 0, {"t": 0})).fit("n", "t"), "at n=1 the mean is 0"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_minus_and_plus_change_the_number_of_equations():
    toy = scheme("uov:q=31,n=8,m=6")
    for options, degree in [({}, 7), ({"minus": 2}, 5), ({"plus": 10}, 3)]:  # m + 1, if square
        found = measurements.degree(toy, seed=1, **options)
        assert found["semi_regular"] == degree
    with pytest.raises(ValueError, match="leaves none of the 6 equations"):
        measurements.degree(toy, seed=1, minus=6)


@pytest.mark.slow
def test_an_imported_file_brings_its_scheme_and_is_part_of_the_experiment(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("mqsig.params.catalogue.registered", {})
    monkeypatch.syspath_prepend(tmp_path / "restored afterwards")
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    (tmp_path / "mine.py").write_text(SCHEME)
    (tmp_path / "my_sizes.py").write_text("SPARE = 2")
    text = 'import = "mine.py"\nfamily = "wide"\nmeasure = "degree"\n[grid]\nq = 31\nm = 4\n'
    assert run(tmp_path, text) == 0
    assert lab.load(tmp_path / "out").trials[0]["degree"] == 5
    (tmp_path / "mine.py").write_text(SCHEME + "# only a comment")
    assert run(tmp_path, text) == 0
    for name, code, cause in [
        ("my_sizes.py", "SPARE = 3", "code or data of yours that its trials use has changed"),
        ("my_sizes.py", "SPARE = 2", ""),
        ("mine.py", SCHEME.replace("None\n\nmqsig", "y\n\nmqsig"), "has changed"),
        ("mine.py", "1 / 0", "mine.py raised ZeroDivisionError"),
        ("mine.py", "def", "mine.py is not valid Python"),
    ]:
        (tmp_path / name).write_text(code)
        assert run(tmp_path, text) == (2 if cause else 0)
        assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_the_example_gives_a_table_and_a_figure_for_a_report(tmp_path):
    example = ROOT / "experiments/hfe-minus/experiment.toml"
    assert len(example.read_text().splitlines()) <= 25
    assert example.read_text() in (ROOT / "docs/paper-tables.md").read_text("utf-8")
    assert main(["run", str(example), "--out", str(tmp_path), "--jobs", "1"]) == 0
    rows = re.findall(
        r"^(\d+) & (\d) & (\d+) & (\d+) & (\d+) & ",
        (tmp_path / "summary.tex").read_text("utf-8"),
        re.M,
    )
    n, _, claimed, predicted, observed = ([*map(int, column)] for column in zip(*rows, strict=True))
    assert (n, claimed, predicted) == ([12, 13, 14, 15], [8, 11, 14, 17], [9] * 4)
    assert observed[0] < observed[-1] == predicted[-1]
    if not shutil.which("pdflatex"):
        pytest.skip("compiling the report needs pdflatex")
    (tmp_path / "report.tex").write_text(
        r"\documentclass{article}\usepackage{graphicx}\begin{document}"
        r"\input{summary.tex}"
        r"\begin{figure}\centering\includegraphics{summary.pdf}\end{figure}\end{document}"
    )
    latex = ["pdflatex", "-halt-on-error", "report"]
    log = subprocess.run(latex, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log
    assert b"(1 page" in log
