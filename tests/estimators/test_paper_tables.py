"""The summary, labels, and LaTeX that a paper can take as it is."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from mqsig import compare, estimate, search
from mqsig.cli import main
from mqsig.estimators import sweep
from tests.estimators.test_compare import TOY, VOX, reports

SEVEN = [
    "uov-Ip-r3",
    "MAYO-2",
    "QR-UOV-I",
    "SNOVA-I-S",
    "Rainbow-I",
    "VOX-I",
    "bac-uov-3-56-8-7-12",
]
KINDS = {
    "direct": ["fxl", "pxl", "hashimoto", "partitions", "several-targets"],
    "collision": ["collision"],
    "kipnis-shamir": ["kipnis-shamir"],
    "reconciliation": ["reconciliation"],
    "intersection": ["intersection", "lucky-intersection"],
    "wedge": ["wedge", "truncated-intersection", "schur-macaulay", "divided-powers"],
}


def body(report):
    return "\n".join(x for x in report.latex().splitlines() if not x.startswith("%"))


def test_a_summary_has_the_cheapest_of_each_kind():
    summary, whole = estimate("uov-Ip-r3", summary=True), estimate("uov-Ip-r3")
    (row,) = summary.rows
    for kind, names in KINDS.items():
        assert row[kind] == min(whole[name].log2_time for name in names)
    assert (row["minrank"], row["family"], row["best_attack"]) == (None, None, whole.best.name)
    assert (row["n"], row["o"], row["secret_key_bytes"]) == (
        119,
        45,
        whole.entry.params.secret_key_bytes,
    )
    assert f"*{whole.best.log2_time:.1f}" in summary.text()


def test_the_command_labels_its_sets(capsys):
    line = f"estimate {TOY} {VOX} --summary --label '=mine & 100%' --label theirs"
    labelled = compare({"=mine & 100%": TOY, "theirs": VOX}, summary=True)
    assert main(shlex.split(f"{line} --json")) == 0
    assert json.loads(capsys.readouterr().out) == labelled.as_dict()
    assert r"=mine \& 100\% &" in labelled.latex()
    assert next(csv.DictReader(io.StringIO(labelled.csv())))["scheme"] == "'=mine & 100%"
    assert compare({"mine": TOY})["mine"].best == estimate(TOY, label="x").best
    for wrong in "--label one", "--label a --label a", "--label a --label ' '":
        assert main(shlex.split(f"estimate {TOY} {VOX} {wrong}")) == 2
        assert "label" in capsys.readouterr().err


def test_a_mark_is_on_the_cell_and_defaults_are_printed():
    text = body(compare(["uov:q=16,n=20,m=8", "uov:q=16,n=26,m=8"], attacks="intersection"))
    assert text.count("& intersection") == 1
    assert len(re.findall(r"\d}?\$\^\\dagger\$ \\\\", text)) == 1
    snova = "snova:q=16,v=5,o=2,ell=3"
    for report in estimate(snova), compare([snova]), estimate(snova, summary=True):
        assert "$q$ & $v$ & $o$ & $\\ell$ & $r$ & m1 &" in body(report)
        assert "16 & 5 & 2 & 3 & 3 & 2 &" in body(report)


def test_a_table_that_leaves_attacks_out_says_so_and_gives_the_true_cheapest():
    true, only = f"{estimate(TOY).best.log2_time:.1f}", {"attacks": ["fxl"]}
    for report in (
        estimate(TOY, **only),
        estimate(TOY, pin={"kipnis-shamir": {"method": "search"}}),
        compare([TOY], **only),
        compare([TOY], summary=True, **only),
        sweep(TOY, "n", [20], **only),
        search(TOY, 20, **only),
    ):
        assert "Some attacks are left out" in body(report)
        assert true in body(report)
        assert rf"\textbf{{{estimate(TOY)['fxl'].log2_time:.1f}}}" not in body(report)
    assert "left out" not in body(compare([TOY], summary=True))


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("pdflatex") or os.getenv("CI")), reason="needs pdflatex")
def test_latex_compiles_with_no_package_and_no_overfull_box(tmp_path):
    snova = [f"SNOVA-{x}" for x in ("I-K", "I-B", "I-S", "III-K", "III-B", "III-S", "V-K")]
    mayo = {f"A set with a long name, {i}": f"mayo:q=16,n={86 + i},m=80,o=8,k=10" for i in range(7)}
    summaries = [compare(sets, summary=True) for sets in (SEVEN, snova, mayo)]
    assert [body(x).count(r"\begin{tabular}") for x in summaries] == [1, 1, 1]
    found = search("snova", level=1, max_memory=80)
    tables = [
        *summaries,
        *reports(),
        *map(estimate, ["MAYO-1-r2", "Rainbow-V", "DualModeMS128", "bac-uov-3-104-14-7-16"]),
        estimate(TOY, label="x" * 200),
        compare([*SEVEN, "DualModeMS128"], ["nist", "peer"]),
        compare([*SEVEN, "DualModeMS128"], ["nist", "peer"], summary=True, attacks="fxl"),
        found,
        search("mayo:m=20..40", 60),
        search("mqq", level=1),
        found.sweep("v", range(10, 30)),
        sweep("uov:q=16,n=30,m=10", "n", range(20, 140), attacks="fxl"),
        *(row.explain() for name in ("MAYO-1-r2", "VOX-I") for row in estimate(name)),
    ]
    source = "\\clearpage\n".join(report.latex() for report in tables)
    source = f"\\documentclass{{article}}\\begin{{document}}\n{source}\\end{{document}}"
    (tmp_path / "t.tex").write_text(source, encoding="utf-8")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True, check=True
    )
    assert (
        re.findall("Overfull.*|Float too large.*", (tmp_path / "t.log").read_text("latin-1")) == []
    )
