"""Several sets and models in one table, output for papers, and `mqsig info` and `list`."""

import csv
import io
import json
import shlex

import pytest

import mqsig
from mqsig import compare, estimate, search
from mqsig.attacks.framework.decorator import ATTACKS
from mqsig.attacks.framework.scope import applicable
from mqsig.cli import main
from mqsig.estimators import sweep
from mqsig.params.record import Entry
from tests.helpers import DATA

TOY, VOX = "uov:q=31,n=20,m=10", "vox:q=31,o=3,v=4,c=3,t=2"


def printed(capsys, line, status=0):
    assert main(shlex.split(line)) == status
    return "".join(capsys.readouterr())


def test_a_comparison_is_an_estimate_of_each_set_in_each_model():
    table = compare([TOY, VOX], models=["nist", "peer"], omega=2)
    assert list(table) == [estimate(x, y, omega=2) for x in (TOY, VOX) for y in ("nist", "peer")]
    assert table[VOX, "peer"] == table[3]
    for each in table:
        assert f"*{each.best.log2_time:.1f}" in table.text()
        assert rf"\textbf{{{each.best.log2_time:.1f}}}" in table.latex()
    assert table._repr_html_().count("<b>") == 4
    rows = [row for row in csv.DictReader(io.StringIO(table.csv())) if row["best"] == "True"]
    assert [row["name"] for row in rows] == [each.best.name for each in table]
    assert [int(row["signature_bytes"]) for row in rows[::2]] == [29, 14]
    with pytest.raises(KeyError):
        table[TOY, "mqdss-paper"]


def test_attacks_and_pins_apply_to_the_sets_that_have_them():
    table = compare([TOY, VOX], attacks=["fxl", "vox-direct"], pin={"vox-direct": {"l": 1}})
    assert [[row.name for row in each] for each in table] == [["fxl"], ["fxl", "vox-direct"]]
    assert table[VOX]["vox-direct"].parameters["l"] == 1
    for options, words in (
        ({"attacks": "vox-direct"}, "has none of the attacks"),
        ({"attacks": "fxll"}, "did you mean fxl"),
        ({"models": []}, "at least one cost model"),
    ):
        with pytest.raises(ValueError, match=words):
            compare([TOY, VOX], **options)


def test_two_models_on_the_command_line_stand_side_by_side(capsys):
    both = json.loads(printed(capsys, f"estimate {TOY} --model nist --model peer --json"))
    assert both["estimates"] == [estimate(TOY, model).as_dict() for model in ("nist", "peer")]
    assert printed(capsys, f"estimate {TOY} {VOX}").strip() == compare([TOY, VOX]).text()


def test_a_sweep_runs_over_the_model_too():
    by_omega = sweep(TOY, "omega", "2..2.2/3")
    assert list(by_omega.estimates) == [2, 2.1, 2.2, 3]
    assert by_omega.estimates[2.1] == estimate(TOY, omega=2.1)
    assert "omega = " not in by_omega.text()
    assert sweep(TOY, "max_memory", range(20, 22)).estimates[21] == estimate(TOY, max_memory=21)


def test_a_whole_set_is_swept_even_if_it_misses_the_level(capsys):
    text = printed(capsys, f"search {TOY} --level 1 --sweep max-memory=20..21")
    assert text.strip() == sweep(TOY, "max_memory", [20, 21]).text()


def test_a_sweeps_plot_has_the_model_the_level_and_the_attacks_that_lead():
    swept = sweep("uov-Ip", "v", [68, 76], "peer")
    figure = swept.plot()
    labels = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert labels == [
        "the best",
        "never the cheapest",
        "truncated-intersection",
        "several-targets",
        "the level, 143",
    ]
    assert "Model peer" in figure.get_suptitle()


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_plots_for_papers(capsys, tmp_path, suffix, start):
    for i, command in enumerate(["search mq:q=16 --bits 30", f"estimate {TOY} {VOX}"]):
        printed(capsys, f"{command} --plot {tmp_path}/{i}.{suffix}")
        assert (tmp_path / f"{i}.{suffix}").read_bytes().startswith(start)


def reports():
    found = search("uov:q=16/256", 40, max_memory=25)
    odd = Entry(name="$x_1^2 & 50% \\input{f} omega ", params=found.best.params, status="#1")
    return [
        estimate(odd),
        compare([odd, VOX], ["nist", "peer"]),
        found,
        found.sweep("omega", "2/3"),
    ]


def test_latex_has_parameters_as_columns_units_and_the_model():
    for report in reports():
        text = "\n".join(x for x in report.latex().splitlines() if not x.startswith("%"))
        caption = next(line for line in text.splitlines() if line.startswith(r"\caption"))
        assert r"Model nist" in caption
        assert r"$\log_2$ classical gates, at $2r^{2}+r$ a product" in caption
        assert "$q$ & $n$ & $m$ &" in text
        assert "(bytes)" in text
        assert r"($\log_2$ gates)" in text
        assert r"\input" not in text


def keys_of(data):
    if isinstance(data, dict):
        return {key: keys_of(x) for key, x in data.items() if key != "parameters"}
    return keys_of(data[0]) if isinstance(data, list) and data else None


def samples():
    found = search("mq:q=16", 30)
    table = compare([TOY, "uov-Ip"], attacks=["pxl", "wedge"], max_memory=80)
    return {
        "estimate": table[1],
        "comparison": table,
        "search": found,
        "sweep": found.sweep("m", 20),
    }


def has_every_key(new, old):
    """An empty list, such as that of the uncosted attacks, shows no keys to compare."""
    return not (old and new) or all(has_every_key(new[key], old[key]) for key in old)


def test_exports_keep_every_key_and_column_of_format_2():
    for name, result in samples().items():
        stored = json.loads((DATA / "format2" / f"{name}.json").read_text())
        assert has_every_key(keys_of(result.as_dict()), keys_of(stored))
        assert result.as_dict()["format_version"] == stored["format_version"]
        header = (DATA / "format2" / f"{name}.csv").read_text().splitlines()[0]
        assert set(header.split(",")) <= set(result.csv().splitlines()[0].split(","))


def test_info_and_estimate_take_a_set_or_a_key_file(capsys, tmp_path):
    printed(capsys, f"keygen {TOY} --out {tmp_path}/k --seed 1")
    by_name = json.loads(printed(capsys, f"info {TOY} --json"))
    assert by_name["best"] == estimate(TOY).best.as_dict()
    assert by_name["public_key_bytes"] == len(bytes(mqsig.load_key(tmp_path / "k.pk")))
    for suffix, kind in ("pk", "public key"), ("sk", "secret key"):
        path = tmp_path / f"k.{suffix}"
        assert json.loads(printed(capsys, f"info {path} --json")) == by_name | {"file": kind}
        assert printed(capsys, f"estimate {path}").strip() == estimate(TOY).text()
    assert "is also an input" in printed(capsys, f"estimate {path} --out {path} --force", 2)
    assert "No such file" in printed(capsys, f"info {tmp_path}/lost.pk", 2)
    assert "did you mean" in printed(capsys, "info uov-Iq", 2)
    assert "unknown: too large to estimate" in printed(capsys, "info uov:q=2,n=9999,m=9")
    assert "none applies" in printed(capsys, "info mq:q=2,n=9,m=9")


@pytest.mark.parametrize(
    "name",
    [
        *("uov:q=16,n=9,m=4", "luov:r=4,m=4,v=5", "bac-uov:q=3,V=2,O=1,ell=3", VOX),
        *("bac-uov:q=3,V=2,O=1,ell=4,r=2", "vox:q=7,o=3,v=4,c=1,t=1", "mqdss:q=7,n=6,rounds=8"),
        "hfev:n=16,D=5,delta=2,v=3",
    ],
)
def test_info_lists_the_attacks_that_take_the_key(name, monkeypatch):
    def stop(*_):
        raise mqsig.attacks.framework.run.Infeasible

    monkeypatch.setattr("mqsig.attacks.framework.run.Run.check_cost", stop)
    pk, _ = mqsig.scheme(name).keygen(seed=1)
    taken = {x for x in ATTACKS if ATTACKS[x].run(pk, b"m").outcome != "not-applicable"}
    assert set(applicable(pk.scheme)) == taken


def test_list_takes_a_family_or_a_part_of_a_name(capsys):
    def names(text):
        return [row["name"] for row in json.loads(printed(capsys, f"list {text} --json"))]

    assert names("uov") == [x.name for x in mqsig.named_sets() if x.params.family == "uov"]
    assert names("fox-i") == ["FOX-I", "FOX-III"]
    assert "no named set matches" in printed(capsys, "list sflash", 2)


def test_uov_by_vinegar_and_oil():
    assert (
        mqsig.scheme("uov:q=31,v=12,o=8")
        == mqsig.UOV(q=31, v=12, o=8)
        == mqsig.UOV(q=31, n=20, m=8)
    )
    assert mqsig.scheme("uov:q=31,v=12,o=3,m=8").name == "uov:q=31,n=15,m=8,o=3"
    by_v, by_n = (search(f"uov:q=256,{x}", 50).best for x in ("v=10..40,o=10..20", "m=10..20"))
    assert by_v == by_n == search("uov:q=256,o=10..20", 50).best
    with pytest.raises(ValueError, match="n = 21 is not v"):
        mqsig.scheme("uov:q=31,v=12,o=8,n=21")
    with pytest.raises(ValueError, match="missing n, m"):
        mqsig.scheme("uov:q=31,v=12")
    with pytest.raises(TypeError, match="n and m, or v for n"):
        mqsig.UOV(q=31, v=12)
