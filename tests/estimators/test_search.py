"""Searches against trying every set, and sweeps."""

import csv
import io
import json
import shlex
from contextlib import suppress
from itertools import product

import pytest

import mqsig
from mqsig import estimate, search
from mqsig.cli import main
from mqsig.estimators import sweep
from mqsig.params import catalogue
from mqsig.params.family import Family
from mqsig.params.problems import PROBLEMS
from tests.estimators.test_estimate import MineWithAMap
from tests.helpers import DATA

PNG = b"\x89PNG"


def sizes(params):
    return params.public_key_bytes, params.signature_bytes


@pytest.mark.parametrize(
    ("family", "bits", "where"),
    [
        pytest.param(
            "uov",
            48,
            {"q": [7, 16, 256], "m": range(8, 24), "n": range(20, 56)},
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "bac-uov",
            30,
            {"q": 3, "ell": [4, 5], "r": [1, 7], "O": range(1, 6), "V": range(1, 25)},
            marks=pytest.mark.slow,
        ),
        ("mq", 30, {"q": [2, 16], "n": range(5, 30), "m": [9, 12, 26, 30]}),
    ],
)
def test_the_front_is_that_of_trying_everything(family, bits, where):
    ranges = {key: [x] if isinstance(x, int) else x for key, x in where.items()}
    make, good = {**catalogue.families(), **PROBLEMS}[family].parameters, set()
    for values in product(*ranges.values()):
        with suppress(ValueError):
            params = make(**dict(zip(ranges, values, strict=True)))
            if estimate(params).best.log2_time >= bits:
                good.add(sizes(params))
    front = {a for a in good if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in good)}
    assert len(front) > 1
    assert [sizes(found.params) for found in search(family, bits, where=where)] == sorted(front)


@pytest.mark.slow
def test_level_1_under_a_memory_bound_is_about_the_size_of_round_3():
    best = search("uov:q=256", 143, max_memory=80).best
    assert best.estimate.best.log2_time >= 143
    assert 44 <= best.params.m <= 46
    assert 119 <= best.params.n <= 122


@pytest.mark.slow
def test_objectives_and_limits():
    family = "luov:r=7/16/47,m=5..20"
    results = {x: search(family, 50, minimise=x) for x in ("public-key", "signature", "sum")}
    front = [sizes(found.params) for found in results["sum"]]
    assert sizes(results["public-key"].best.params) == front[0] != front[-1]
    assert sizes(results["signature"].best.params) == front[-1]
    assert sum(sizes(results["sum"].best.params)) == min(map(sum, front))
    assert sizes(search(family, 50, max_signature=front[-1][1]).best.params) == front[-1]
    assert search(family, 50, max_public_key=front[0][0] - 1).best is None


SMALL = {
    "uov": "uov:variant=pkc",
    "luov": "luov:r=7",
    "bac-uov": "bac-uov:q=3,ell=7,r=5",
    "mayo": "mayo:m=8..16,k=2..4",
    "qr-uov": "qr-uov:q=31,ell=3,m=3..15",
    "vox": "vox:q=31,t=2,c=1/3,o=1..12",
    "snova": "snova:ell=2/3,r=2/3,o=1..4",
    "rainbow": "rainbow:q=16,o1=4..6,o2=4..8",
    "mqdss": "mqdss:q=31,n=8..16",
    "mqq": "mqq:n=16..120",
    "hfev": "hfev:D=17,iterations=2,delta=4,v=4",
    "dualmode": "dualmode:D=17,k=12,tau=2^10,cut=2",
}


@pytest.mark.parametrize("family", sorted(catalogue.built_in().keys() - {"sbp", "hfe"}))
def test_a_result_goes_straight_to_scheme_and_signs(family):
    best = search(SMALL[family], 25).best
    scheme = mqsig.scheme(best)
    assert scheme == mqsig.scheme(best.name)
    assert estimate(scheme).best.log2_time >= 25
    pk, sk = scheme.keygen(seed=1)
    assert scheme.verify(pk, b"m", scheme.sign(sk, b"m", seed=1))


def test_minrank_and_a_users_own_family(scratch_registry):
    assert search("minrank", 60).best.estimate.best.log2_time >= 60
    catalogue.add(Family(MineWithAMap))
    with pytest.raises(ValueError, match="no attack on the trapdoor of mine has a cost"):
        search("mine:n=1..60", 80)
    found = search("mine:n=1..60", 80, attacks=["fxl", "pxl"])
    n = found.best.params.n
    costs = [estimate(MineWithAMap(n=x))["pxl"].log2_time for x in (n - 1, n)]
    assert costs[0] < 80 <= costs[1]
    assert "make the chosen attacks cost 2^80" in found.text()
    assert "Not costed: trapdoor" in found.text()
    with pytest.raises(ValueError, match="no default ranges"):
        search("mine", 80)


def test_a_sweep_is_an_estimate_for_each_valid_value():
    swept = sweep("uov:q=16,n=14,m=6", "m", range(12, 17), omega=2)
    assert (list(swept.estimates), list(swept.skipped)) == ([12, 13], [14, 15, 16])
    assert swept.estimates[13] == estimate("uov:q=16,n=14,m=13", omega=2)
    rows = list(csv.DictReader(io.StringIO(swept.csv())))
    assert float(rows[1]["fxl"]) == swept.estimates[13]["fxl"].log2_time
    assert "Skipped 3, such as m=14: UOV needs vinegar" in swept.text()


def test_exports_keep_every_key_of_format_1():
    found = search("mq:q=16", 30)
    for name, result, rows in ("search", found, "front"), ("sweep", found.sweep("m", 20), "rows"):
        old, new = json.loads((DATA / "format1" / f"{name}.json").read_text()), result.as_dict()
        assert old.keys() <= new.keys()
        assert old[rows][0].keys() <= new[rows][0].keys()


@pytest.mark.slow
def test_the_command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split("search uov:q=16/256 --bits 40 --json --plot front.png")) == 0
    assert json.loads(capsys.readouterr().out) == search("uov:q=16/256", 40).as_dict()
    assert main(shlex.split("search uov:q=16 --bits 40 --sweep n=30..33 --plot sweep.png")) == 0
    assert "as n varies" in capsys.readouterr().out
    assert main(shlex.split("search uov:q=16,n=20,m=8 --sweep q=2..5 --out q.csv")) == 0
    assert len((tmp_path / "q.csv").read_text().splitlines()) == 1 + 4
    assert [path.read_bytes()[:4] for path in tmp_path.glob("*.png")] == [PNG, PNG]

    assert (
        main(shlex.split("search uov:m=1..9 --bits 143 --max-public-key 99 --plot none.png")) == 1
    )
    assert "most fall to exhaustive" in capsys.readouterr().out
    assert main(shlex.split("search uov --bits 143 --timeout 0.001")) == 3
    assert not (tmp_path / "none.png").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("uov", "--bits"),
        ("ouv --bits 40", "did you mean uov"),
        ("uov --bits 0", "from 1 to 1024"),
        ("uov:q=6 --bits 40", "6 is not a prime power"),
        ("uov:w=3 --bits 40", "unknown uov parameter"),
        ("uov:q --bits 40", "key=value"),
        ("uov:m=4,m=5 --bits 40", "twice"),
        ("uov:m=9..4 --bits 40", "is empty"),
        ("uov:m=1..10^30 --bits 40", "16384 values"),
        ("uov:q=2..999,m=1..999 --bits 40", "combinations"),
        ("uov --bits 40 --attack wegde", "did you mean wedge"),
        ("uov --bits 40 --sweep n", "KEY=A..B"),
        ("uov --bits 40 --sweep w=1..2", "unknown uov parameter"),
        ("uov-Ip --sweep variant=pkc", "numerical"),
        ("uov --bits 40 --plot front.gif", ".png, .pdf or .svg"),
        ("uov --bits 40 --level 1", "not allowed with"),
        ("uov --level 2", "invalid choice"),
        ("uov --level 1 --quantum", "classical gates"),
        ("uov --level 1 --margin -1", "margin must be"),
        ("uov --level 1 --model nist --model peer", "one --model"),
        ("uov-Ip --sweep omega=1..3", "from 2 to 3"),
        ("uov-Ip --sweep omega=two", "takes numbers"),
        ("uov-Ip --sweep max-memory=0..1e9", "16384 values"),
        ("vox:t=16 --level 1", "cannot sign"),
    ],
)
@pytest.mark.slow
def test_the_command_refuses_in_one_line(capsys, arguments, words):
    assert main(["search", *shlex.split(arguments)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), words in err) == ("", 1, True)
