"""What a result says of itself: signing, edges, uncosted attacks, and the catalogue's standing."""

import re

import pytest

import mqsig
from mqsig import estimate, search
from mqsig.estimators.rows import uncosted_attacks
from mqsig.estimators.search.analysed import outside
from mqsig.params import catalogue
from mqsig.params.signing import CannotSign


def test_a_search_offers_only_sets_that_sign():
    found = search("vox:q=251,c=3,t=6..16,o=16..40", 143)
    assert max(candidate.params.t for candidate in found) == 10
    assert "attempts" in found.text()
    assert "t > 10 cannot sign" in estimate("vox:q=251,o=9,v=9,c=3,t=16").warnings[-1]


@pytest.mark.parametrize(
    "name",
    ["uov:q=7,n=12,m=5,o=4", "vox:q=31,o=12,v=12,c=1,t=11", "hfev:n=20,D=17,delta=0,v=0"],
)
def test_what_is_said_not_to_sign_fails(name):
    scheme = mqsig.scheme(name)
    with pytest.raises(CannotSign):
        scheme.params.signing_attempts()
    _, sk = scheme.keygen(seed=1)
    with pytest.raises(mqsig.SigningError):
        scheme.sign_many(sk, [b"%d" % i for i in range(30)], seed=1)


@pytest.mark.parametrize(
    "name",
    [
        *("uov:q=2,n=24,m=8", "uov:q=7,n=12,m=4", "vox:q=31,o=8,v=9,c=1,t=1"),
        *("vox:q=7,o=10,v=12,c=1,t=6", "vox:q=31,o=10,v=12,c=1,t=6", "vox:q=251,o=4,v=5,c=2,t=3"),
    ],
)
def test_the_expected_attempts_are_those_of_signing(name, monkeypatch):
    scheme, calls = mqsig.scheme(name), []
    _, sk = scheme.keygen(seed=1)
    attempt = scheme.preimage
    monkeypatch.setitem(vars(scheme), "preimage", lambda *x: calls.append(x) or attempt(*x))
    for i in range(150):
        scheme.sign(sk, b"%d" % i, seed=1)
    assert len(calls) / 150 == pytest.approx(estimate(name).signing_attempts, rel=0.25)


def test_a_level_and_a_margin_are_bits():
    assert search("mq:q=256", level=1, margin=2.5).as_dict() == search("mq:q=256", 145.5).as_dict()
    for wrong in {}, {"bits": 80, "level": 1}, {"level": 2}:
        with pytest.raises(ValueError, match="level"):
            search("mq", **wrong)


def test_a_parameter_at_the_edge_of_its_range_is_named():
    inside = search("uov:q=256,m=10..30", 60).best
    cramped = search(f"uov:q=256,m={inside.params.m + 1}..30", 60)
    assert (inside.edges, cramped.best.edges) == ((), ("m",))
    assert "at the edge of the range that was searched: m" in cramped.text()
    assert cramped.as_dict()["best"]["edges"] == ["m"]


def test_an_uncosted_attack_is_named_on_the_rows_that_it_touches():
    found = search("bac-uov:q=7,ell=7/11,r=1,O=1..6", 55)
    assert {candidate.params.ell for candidate in found} == {7, 11}
    lines = {line.split()[0]: line for line in found.text().splitlines() if line}
    for candidate, row in zip(found, found.as_dict()["front"], strict=True):
        marked = "bac-structural" in [attack["name"] for attack in row["uncosted"]]
        assert (
            marked
            == (candidate.params.ell == 7)
            == bool(candidate.estimate["bac-structural"].reason)
        )
        assert re.search(
            "bac-structural" if marked else "published-structural", lines[candidate.name]
        )
    swept = found.sweep("V", [20])
    for text in found.latex(), found.csv(), swept.text(), swept.json(), mqsig.compare(found).text():
        assert "structural" in text


@pytest.mark.parametrize(
    "entry",
    [
        pytest.param(e, marks=[pytest.mark.slow] * (e.claimed_level != "NIST 1"))
        for e in catalogue.entries()
        if e.status.startswith("unbroken") and not re.search("pkc|shake", e.name)
    ],
    ids=lambda e: e.name,
)
def test_an_unbroken_sets_status_agrees_with_its_estimate(entry):
    result = estimate(entry)
    below = [
        row
        for row in result
        if not row.reason and row.log2_time < result.best.log2_time - result.margin
    ]
    assert ("no attack below its level" in entry.status) == (below == [])
    assert not below or estimate(entry, max_memory=80).margin > -2
    for row in below:
        assert row.name in entry.status
        assert f"by {result.best.log2_time - result.margin - row.log2_time:.1f}" in entry.status
        assert row.log2_memory < 80 or "bits of free memory" in entry.status


def test_a_default_search_stays_within_the_named_sets_where_an_attack_has_no_cost():
    default, wider = (search(f"snova:ell=4,r=4{more}", 60) for more in ("", ",o=1..5"))
    assert min(c.params.o for c in default) == 3
    assert "o from 3 to 17" in default.kept_within
    assert not any(c.outside for c in default)
    assert (wider.best.params.o, wider.best.outside) == (2, ("o = 2",))
    assert wider.as_dict()["best"]["outside"] == ["o = 2"]
    for text in wider.text(), wider.latex(), wider.best.warnings[-1]:
        assert "outside the analysed range" in text


def test_every_uncosted_attack_says_what_it_depends_on():
    for entry in catalogue.entries():
        assert all(attack.depends_on for attack in uncosted_attacks(entry.params))
        assert outside(entry.params) == []


def test_the_named_sets_of_the_level_stand_beside_the_front():
    found = search("rainbow:q=16,o1=24,o2=48", level=1, margin=1)
    assert [each.entry.name for each in found.named] == ["Rainbow-I-circumzenithal", "Rainbow-I"]
    assert "Rainbow-I" in [text.get_text() for text in found.plot().axes[0].texts]
    assert all("Rainbow-I " in text for text in (found.text(), found.latex()))
    assert [row["name"] for row in found.rows] == [found.best.name]
    assert search("rainbow:q=16,o1=24,o2=48", 100).named == ()
    compressed = search("uov:q=256,m=48,variant=pkc", level=1).named
    assert [x.entry.name for x in compressed] == ["uov-Ip-pkc", "uov-Ip-r3-pkc", "uov-Is-pkc"]


def test_a_margin_leaves_the_hashes_alone():
    found = search("mayo:m=80..90,k=10", level=1, margin=8).best
    assert (found.params.level, found.estimate.best.name) == (1, "digest-collision")
    assert min(row.log2_time or 999 for row in found.estimate if row.kind != "collision") >= 151
    plain, more = (search("mqdss:q=31", level=1, margin=x).best.params for x in (0, 20))
    assert (more.rounds, more.hash_bytes) == (plain.rounds, plain.hash_bytes)
    assert more.n > plain.n
