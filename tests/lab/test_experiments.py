"""Experiment files, grids, stored results and reports."""

import csv
import importlib
import io
import json
import linecache
import re
import runpy
import shutil
import sys
from functools import partial
from types import ModuleType

import numpy as np
import pandas
import pytest
from matplotlib.image import imread

from mqsig import lab, sage
from mqsig.cli import main
from mqsig.lab import Experiment, Results
from mqsig.lab.grids.fingerprints import Uses, fingerprint
from mqsig.lab.grids.formulas import Formula
from mqsig.lab.grids.trials import Trial, measured_values
from tests.helpers import DATA, ROOT
from tests.lab_helpers import untimed

EXAMPLE = ROOT / "experiments" / "example" / "experiment.toml"
SAMPLE = DATA / "format1" / "experiment"


def anything(**arguments):
    return 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("repetitions", "repetitons", "did you mean repetitions"),
        ("[limits]", "[limit]", "did you mean limits"),
        ("timeout", "timout", "did you mean timeout"),
        ("from", "form", "did you mean from"),
        ('"uov"', '"uvo"', "unknown family"),
        ('"direct"', '"dirct"', "did you mean direct"),
        ("[grid]", "[grid]\ngues = 1", "did you mean guess"),
        ("q = ", "Q = ", "did you mean q"),
        ("[7, 31]", "[7, 6]", "at q=6, m=3, n=9: q = 6 is not a prime power"),
        ("[7, 31]", '"7,31"', "as a list"),
        ("[7, 31]", "[]", "q has no value"),
        ("[7, 31]", "[[7]]", "q must be a number or text"),
        ("[7, 31]", "nan", "q must be below"),
        ("[7, 31]", "[7, 31", "line 9"),
        ("[7, 31]", "[" * 5000 + "]" * 5000, "nest"),
        ("to = 7", "to = 1_000_000_000_000", "at most 100000 cells"),
        ("repetitions = 5", "repetitions = 500_000", "at most 1000000 trials"),
        ("repetitions = 5", "repetitions = 0", "at least 1"),
        ("repetitions = 5", "repetitions = 2.5", "must be an integer"),
        ("seed = 1", "format = 2", "format 2"),
        ("seed = 1", 'measure = "degree"', "exactly one"),
        ("seed = 1", 'where = "m > 9"', "no cell that `where` keeps"),
        ("seed = 1", 'plot.x = "mm"', "did you mean m"),
        ("[derived]", "seed = 2\n[derived]", "seed is inside [grid]"),
        ('family = "uov"', "", "give a family"),
        ('attack = "direct"', 'function = "os:getcwd"', "file.py:name"),
        ("3*m", "3*k", "unknown coordinate 'k'"),
        ("3*m", "7*m/2", "2 does not divide 21"),
        ("3*m", "9^9^9", "a power must"),
        ("3*m", "abs(m)", "it may hold numbers"),
        ("3*m", "'a'*m", "'a' is not a number"),
        ("memory = 2", 'memory = "2GB"', "memory must be a number"),
        ("timeout = 60", "timeout = -1", "positive"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_file_is_refused_in_one_line_before_any_work(tmp_path, capsys, old, new, cause):
    path = tmp_path / "grid.toml"
    path.write_text(EXAMPLE.read_text().replace(old, new))
    assert main(["run", str(path), "--out", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert str(path) in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_grid(tmp_path, encoding):
    path = tmp_path / "grid.toml"
    path.write_text(EXAMPLE.read_text(), encoding=encoding, newline="\r\n")
    cells = [{"q": q, "m": m, "n": 3 * m} for q in (7, 31) for m in range(3, 8)]
    assert Experiment.load(path).cells == cells


def test_blocks_unite_and_where_guards_what_is_derived():
    grid = [{"m": 6, "ell": range(1, 7)}, {"m": np.array([6]), "ell": 2, "repetitions": 9}]
    experiment = Experiment(function=anything, grid=grid, derived={"O": "m/ell"}, where="m%ell==0")
    assert [cell["O"] for cell in experiment.cells] == [6, 3, 2, 1]
    assert "4 cells, 12 trials" in repr(experiment)


@pytest.mark.parametrize("text", ["-a + b*3 - a//b % 5", "a**b > 9 or not b", "1 < b <= a != 4"])
def test_a_formula_has_pythons_meaning(text):
    python = {
        "-a + b*3 - a//b % 5": lambda a, b: -a + b * 3 - a // b % 5,
        "a**b > 9 or not b": lambda a, b: a**b > 9 or not b,
        "1 < b <= a != 4": lambda a, b: 1 < b <= a != 4,
    }[text]
    assert all(Formula(text)({"a": a, "b": b}) == python(a, b) for a in range(6) for b in (1, 2, 3))


def test_sage_and_numpy_numbers_are_numbers():
    two = sage.Integer(2)
    made = Experiment(
        function=anything, grid={"x": [two, np.int8(2), 2]}, repetitions=two, seed=two
    )
    assert json.dumps(made.cells) == '[{"x": 2}]'
    values = measured_values({"a": two / 8, "b": np.True_, "c": 2**70, "d": np.nan}, {})
    assert json.dumps(values) == '{"a": 0.25, "b": true, "c": 1.1805916207174113e+21, "d": null}'
    for name in "seed", "x", "=1":
        with pytest.raises(ValueError, match="name"):
            measured_values({name: 1}, {"x": 2})


def test_a_functions_code_and_constants_tell_it_from_others():
    def scaled(k):
        return lambda x, seed: k * x

    functions = [scaled(2), scaled(3), lambda x, seed: x, lambda x, seed: -x]
    functions += [anything, partial(anything, k=1), partial(anything, k=2)]
    assert len(set(map(fingerprint, functions))) == len(functions)
    assert fingerprint(scaled(2)) == fingerprint(functions[0])


NOTEBOOK = """
import dataclasses, functools, numpy, mqsig, neighbour
SIZES, NAMES, TABLE, UNUSED = [1, {"a": 2}], {"p", "q"}, numpy.zeros(2000), 100
MATRIX = mqsig.QuadraticMap.random(7, n=30, m=1, seed=11).matrices()[0]
SCHEME = mqsig.UOV(q=7, n=9, m=3)
@dataclasses.dataclass
class Box:
    size: int
    @property
    def twice(self): return 22 * self.size
BOX = Box(33)
@functools.cache
def helper(x, k=44): return helper(x - 1) if x else [SIZES for _ in range(55)]
def trial(x, seed):
    from package import late
    return helper(x), NAMES, TABLE, MATRIX, SCHEME, BOX.twice, neighbour.f()
"""


def test_all_that_a_function_reads_or_calls_tells_it_from_others(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "neighbour", ModuleType("neighbour"))
    (tmp_path / "package").mkdir()
    files = {"neighbour.py": "import far", "far.py": "K = 66", "package/late.py": "K = 77"}

    def uses(old="", new=""):
        for name, text in files.items():
            (tmp_path / name).write_text(text.replace(old, new))
        importlib.invalidate_caches()
        (tmp_path / "cells.py").write_text(NOTEBOOK.replace(old, new))
        linecache.clearcache()
        return Uses().of([runpy.run_path(str(tmp_path / "cells.py"))["trial"]])

    edits = [('"a": 2', '"a": 3'), ('"q"}', '"r"}'), ("zeros(2000)", "eye(1, 2000, 999)[0]")]
    edits += [("m=3", "m=4"), *((str(k), "9") for k in range(11, 78, 11))]
    assert len({uses(), *(uses(*edit) for edit in edits)}) == len(edits) + 1
    assert uses() == uses("100", "200") == uses("K = 66", "K = 66  # a remark")
    assert uses() == uses("BOX = ", "MATRIX.rank(); SCHEME.keygen(); BOX = ")


def test_a_helpers_file_counts_as_it_is_now_and_not_as_it_was_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (file := tmp_path / "sizes_helper.py").write_text("SIZES = [1]\ndef first(): return SIZES[0]")
    first = importlib.import_module("sizes_helper").first
    before = Uses().of([first])
    file.write_text(file.read_text().replace("[1]", "[2]"))
    assert Uses().of([first]) != before


def test_results_of_format_1_open_resume_and_repeat(tmp_path, capsys):
    out = shutil.copytree(SAMPLE, tmp_path / "out")
    stored = lab.load(out)
    lines = (out / "trials.jsonl").read_text().splitlines()
    (out / "trials.jsonl").write_text("\ufeff" + "\r\n\r\n".join(lines[1:]))
    assert main(["run", str(out / "experiment.toml"), "--out", str(out), "--jobs", "1"]) == 0
    assert "signature_bytes_mean" in capsys.readouterr().out
    assert [t["seed"] for t in untimed(lab.load(out))] == [t["seed"] for t in stored.trials]

    frame = pandas.read_json(out / "trials.jsonl", lines=True).groupby("scheme")["keygen_seconds"]
    summary = pandas.read_csv(out / "summary.csv", index_col="scheme").sort_index()
    for ours, theirs in {"mean": "mean", "sd": "std", "max": "max", "runs": "count"}.items():
        assert np.allclose(summary[f"keygen_seconds_{ours}"], frame.agg(theirs), rtol=1e-5)
    assert np.ptp(imread(out / "summary.png")) > 0
    assert len(lab.load(out).dataframe()) == len(lines)


def test_results_of_format_2_open_whole_and_resume(tmp_path):
    out = shutil.copytree(DATA / "format2" / "experiment", tmp_path / "out")
    first, *kept = lines = (out / "trials.jsonl").read_text().splitlines()
    stored = lab.load(out)
    assert sorted(stored.trials, key=str) == sorted(map(json.loads, lines), key=str)
    assert [row["degree_mean_at_least"] for row in stored.summary()].count(6) == 1

    (out / "trials.jsonl").write_text("\n".join([*kept, ""]))
    assert main(["run", str(out / "experiment.toml"), "--out", str(out), "--jobs", "1"]) == 0
    *same, again = map(json.loads, (out / "trials.jsonl").read_text().splitlines())
    assert same == list(map(json.loads, kept))
    assert all(again[key] == json.loads(first)[key] for key in ("scheme", "seed", "degree"))
    assert not list(out.glob("*.orig"))
    old, new = (pandas.read_csv(x / "summary.csv") for x in (DATA / "format2" / "experiment", out))
    assert set(old.columns) <= set(new.columns)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda line: line[:40], "line 2: it is not JSON"),
        (lambda line: f"{line}\n{line}", "line 3: it repeats"),
        (lambda line: line.replace('"format":1', '"format":3'), "format 3"),
        (lambda line: line.replace("q=31", "q=7"), "its seed does not follow"),
        (lambda line: line.replace("finished", "done"), "no valid 'outcome'"),
        (lambda line: re.sub(r'"repetition":\d', '"repetition":"0"', line), "'repetition'"),
    ],
)
def test_damaged_results_are_named_and_left_alone(tmp_path, damage, cause):
    out = shutil.copytree(SAMPLE, tmp_path / "out")
    lines = (out / "trials.jsonl").read_text().splitlines()
    text = "\n".join([lines[0], damage(lines[1]), *lines[2:], ""])
    (out / "trials.jsonl").write_text(text)
    with pytest.raises(ValueError, match=cause):
        lab.run(Experiment.load(out / "experiment.toml"), out)
    assert (out / "trials.jsonl").read_text() == text


def results_of(*trials, plan=None):
    shared = {"outcome": "finished", "machine": "m", "trial_seconds": 1, "trial_cpu_seconds": 1}
    records = [Trial.of(0, cell, k).record(shared | ending) for cell, k, ending in trials]
    return Results({"task": "t", "coordinates": list(trials[0][0])}, records, plan)


def test_a_cell_with_a_stopped_trial_has_bounds_or_marked_means_and_no_plain_one():
    cell, stopped = {"x": 1}, {"outcome": "time-limit", "trial_seconds": 61, "d_at_least": 7}
    finished = [(cell, i, {"d": 3 + 2 * i, "e": i, "won": True}) for i in range(2)]
    results = results_of(*finished, (cell, 2, stopped), plan=[(cell, 6)])
    (row,) = results.summary()
    assert (row["runs"], row["time_limits"], row["pending"], row["d_runs"]) == (2, 1, 3, 2)
    assert {row[f"{name}_mean"] for name in ("d", "e", "won", "trial_seconds")} == {None}
    assert (row["d_mean_at_least"], row["d_mean_finished"], row["d_sd"]) == (5, 4, 1.41421)
    assert (row["e_mean_at_least"], row["trial_seconds_mean_at_least"]) == (None, 21)
    assert re.search(r">= 5 +0.500 \(2 of 3\) +>= 0.667 +>= 21$", repr(results))
    figure = results.plot(y="d")
    curve, mark = figure.axes[0].lines[0], figure.axes[0].lines[-1]
    assert np.isnan(np.array(curve.get_ydata(), float)).all()
    assert mark.get_xydata().tolist() == [[1, 5]]
    assert figure.legends[0].texts[0].get_text().startswith("lower bound")


def test_a_mean_over_some_of_the_finished_runs_says_so_wherever_it_is_shown(tmp_path):
    falls = [9, None, 11, None, None]
    results = results_of(*(({"x": 1}, i, {"fall": fall}) for i, fall in enumerate(falls)))
    results.save(tmp_path)
    written = [(tmp_path / f"summary.{end}").read_text() for end in ("md", "tex")]
    for text in repr(results), results._repr_html_(), *written:
        assert "10 (2 of 5)" in text
    assert [text.get_text() for text in results.plot(y="fall").axes[0].texts] == ["2 of 5"]
    (row,) = pandas.read_csv(tmp_path / "summary.csv").to_dict("records")
    assert np.isnan(row["fall_mean"])
    assert (row["runs"], row["fall_runs"], row["fall_mean_finished"]) == (5, 2, 10)


def test_a_bound_does_not_hide_a_finished_run_without_the_value():
    endings = [{"d": 3}, {"d": None}, {"outcome": "time-limit", "d_at_least": 7}]
    results = results_of(*(({"x": 1}, i, ending) for i, ending in enumerate(endings)))
    assert " 3 (1 of 3)" in repr(results)
    assert results.summary()[0]["d_mean_at_least"] is None


def test_infinite_values_give_an_infinite_mean_in_strict_json(tmp_path, capsys):
    (tmp_path / "f.py").write_text(
        "calls = []\n"
        "def f(x, seed):\n"
        "    calls.append(x)\n"
        "    return {'v': 1.0 if len(calls) < 3 else float('inf'), 'word': 'Infinity'}\n"
    )
    path = tmp_path / "f.toml"
    path.write_text('function = "f.py:f"\nsage = false\nrepetitions = 6\ngrid.x = 1')
    assert main(["run", str(path), "--out", str(tmp_path), "--jobs", "1", "--json"]) == 0
    (row,) = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert [row[f"v_{k}"] for k in ("mean", "min", "max", "runs")] == [np.inf, 1, np.inf, 6]
    assert [row] == lab.load(tmp_path).summary()
    last = (tmp_path / "trials.jsonl").read_text().splitlines()[-1]
    assert json.loads(last, parse_constant=pytest.fail)["word"] == "Infinity"
    assert pandas.read_json(tmp_path / "trials.jsonl", lines=True)["v"].max() == np.inf
    assert pandas.read_csv(tmp_path / "summary.csv")["v_mean"].tolist() == [np.inf]


def test_a_users_text_stays_text_in_every_report(tmp_path):
    text = r"=1+$\bad{$ <b>|"
    results = results_of(({"x": text}, 0, {"note": text, "d": 1}), ({"x": 2}, 0, {"d": 2}))
    results.save(tmp_path)
    rows = list(csv.DictReader(io.StringIO((tmp_path / "summary.csv").read_text())))
    assert rows[1]["x"] == rows[1]["note"] == "'" + text
    assert r"\bad" not in (tmp_path / "summary.tex").read_text()
    assert "<b>" not in (tmp_path / "summary.md").read_text() + results._repr_html_()
    with pytest.raises(FileExistsError):
        results.save(tmp_path)


def test_a_plot_has_a_curve_for_each_free_coordinate_but_not_for_derived_ones():
    cells = Experiment.load(EXAMPLE).cells
    results = results_of(*((cell, 0, {"d": cell["q"] + cell["m"]}) for cell in cells))
    figure = results.plot(y="d")
    assert [text.get_text() for text in figure.legends[0].texts] == ["q=7", "q=31"]
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[m, 7 + m] for m in range(3, 8)]
    with pytest.raises(ValueError, match="unknown value"):
        results.plot(y="e")
