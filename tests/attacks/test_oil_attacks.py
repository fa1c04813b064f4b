"""The attacks on UOV, LUOV and BAC-UOV: forgeries, recovered keys, refusals and limits."""

import json
from itertools import cycle
from math import comb

import pytest

import mqsig
from mqsig.attacks.framework.decorator import ATTACKS
from mqsig.attacks.oil.forms import OilForms
from mqsig.attacks.oil.wedge import contraction_kernel
from mqsig.cli import main
from mqsig.estimators.generic import schur
from mqsig.lab.published import kipnis_shamir as experiment
from mqsig.runtime.limits import Budget
from tests.helpers import ROOT, forge_from_file, lone_public_key

VICTIMS = {
    "direct": [
        *("uov:q=7,n=12,m=5", "uov:q=16,n=12,m=4", "luov:r=8,m=4,v=12"),
        *("bac-uov:q=3,V=3,O=1,ell=4,r=2", "bac-uov:q=2,V=4,O=2,ell=3"),
        *("mqdss:q=7,n=6,rounds=20", "mqq:n=16"),
    ],
    "kipnis-shamir": [
        *("uov:q=31,n=16,m=8", "uov:q=16,n=16,m=8", "uov:q=3,n=18,m=8", "uov:q=9,n=11,m=5"),
        "uov:q=4,n=17,m=8",  # no polar form is invertible in characteristic 2 with n odd,
        "uov:q=7,n=10,m=6",  # nor with v < o
        "uov:q=2,n=10,m=3",  # n >= 3m
        "uov:q=7,n=11,m=7,o=5",  # the oil space alone cannot sign
        *("uov:q=2^61-1,n=8,m=4", "luov:r=8,m=8,v=10", "bac-uov:q=3,V=3,O=2,ell=4,r=2"),
        *("bac-uov:q=2,V=4,O=3,ell=3,r=3", "bac-uov:q=4,V=3,O=2,ell=3,r=2"),
        "bac-uov:q=2,V=4,O=3,ell=2",  # the ring is no product of fields
    ],
    "reconciliation": [
        *("uov:q=31,n=10,m=5", "uov:q=16,n=9,m=4", "uov:q=3,n=14,m=6", "uov:q=2,n=20,m=8"),
        *("uov:q=251,n=7,m=3", "uov:q=3,n=10,m=3", "luov:r=8,m=8,v=11"),
        *("bac-uov:q=3,V=6,O=2,ell=7,r=3", "bac-uov:q=2,V=6,O=2,ell=5"),
        "bac-uov:q=4,V=4,O=2,ell=5,r=2",
    ],
    "intersection": [
        *("uov:q=31,n=12,m=5", "uov:q=16,n=10,m=4", "uov:q=16,n=11,m=5", "uov:q=3,n=9,m=3"),
        *("uov:q=2,n=18,m=8", "uov:q=7,n=10,m=5"),
    ],
    "wedge": [
        *("uov:q=256,n=11,m=5", "uov:q=16,n=9,m=4", "uov:q=2,n=13,m=6", "luov:r=8,m=6,v=7"),
        *("uov:q=31,n=8,m=4", "uov:q=3,n=11,m=5", "uov:q=9,n=8,m=4"),
    ],
    "bac-structural": [
        *("bac-uov:q=3,V=4,O=2,ell=4", "bac-uov:q=7,V=5,O=3,ell=3", "bac-uov:q=2,V=4,O=2,ell=5"),
        *("bac-uov:q=3,V=4,O=2,ell=4,r=3", "bac-uov:q=4,V=4,O=2,ell=3,r=2"),
    ],
    "subfield": [
        *("luov:r=12,m=4,v=20", "luov:r=8,m=4,v=30", "luov:r=68,m=2,v=34"),
        *("bac-uov:q=3,V=8,O=1,ell=5,r=4", "bac-uov:q=4,V=4,O=1,ell=3,r=4"),
        "bac-uov:q=7,V=2,O=1,ell=3,r=6",
    ],
}
KEY_RECOVERIES = ["kipnis-shamir", "reconciliation", "intersection", "wedge"]


@pytest.mark.parametrize("attack", VICTIMS)
@pytest.mark.slow
def test_ten_keys_fall_from_their_public_files(attack, tmp_path):
    names = VICTIMS[attack]
    for seed, name in zip(range(max(10, len(names))), cycle(names)):
        assert forge_from_file(tmp_path, attack, name, seed) == (0, 0), (name, seed)


@pytest.mark.parametrize("attack", KEY_RECOVERIES)
@pytest.mark.parametrize("name", ["uov:q=16,n=12,m=6", "luov:r=4,m=8,v=8"])
def test_the_recovered_key_is_the_signers_and_signs_anything(attack, name):
    pk, sk = mqsig.scheme(name).keygen(seed=3)
    result = ATTACKS[attack].run(lone_public_key(name, 3), b"m", seed=1)
    assert result.secret_key.oil_space == sk.oil_space
    assert mqsig.scheme(name, "sage").verify(pk, b"other", result.forge(b"other"))
    assert json.loads(json.dumps(result.as_dict()))["key_recovered"]


@pytest.mark.parametrize("components", [True, False])
def test_the_components_of_the_ring_span_the_signers_oil_space(components):
    pk, sk = mqsig.BACUOV(q=3, V=2, O=2, ell=5, r=2).keygen(seed=1)
    result = mqsig.attacks.kipnis_shamir(pk, b"m", seed=1, components=components)
    assert result.secret_key.oil_space == sk.oil_space
    assert result.figures.get("component_degrees") == ([1, 4] if components else None)


def test_two_vectors_at_once_need_no_guess():
    pk = lone_public_key("uov:q=31,n=7,m=3")
    one, two = (mqsig.attacks.reconciliation(pk, b"m", seed=1, vectors=c) for c in (1, 2))
    assert (one.success, two.success) == (True, True)
    assert (one.figures["expected_trials"], two.figures["expected_trials"]) == (31, 1)
    assert two.trials < one.trials


@pytest.mark.parametrize(
    ("v", "o", "m", "dimension"),
    [(5, 3, 3, 32), (6, 4, 4, 40), (6, 4, 5, 1), (5, 4, 4, 1), (6, 5, 5, 1)],
)
def test_wedge_kernels_have_the_dimension_of_rans_formula(v, o, m, dimension):
    P = lone_public_key(f"uov:q=256,n={v + o},m={m},o={o}").quadratic_map
    assert len(contraction_kernel(OilForms(P, o), o, Budget(), divided=False)) == dimension


@pytest.mark.parametrize(
    ("q", "v", "o", "m"),
    [
        *((16, 8, 4, 8), (16, 6, 4, 4), (256, 7, 4, 5), (16, 9, 4, 8), (4, 7, 5, 4), (16, 8, 5, 5)),
        pytest.param(16, 5, 8, 2, marks=pytest.mark.slow),  # with Pfaffians of size 8
    ],
)
def test_divided_powers_leave_the_kernel_that_merz_and_ran_predict(q, v, o, m):
    blocks = (mqsig.UOV(q=q, v=v, o=o).keygen(seed=seed)[1].central_map for seed in range(9))
    forms = [A for central in blocks for A in central.matrices()][:m]
    P = mqsig.QuadraticMap.from_matrices(forms)
    predicted = sum((-1) ** i * comb(m, i) * comb(v + o, o - 2 * i) for i in range(o // 2 + 1))
    assert len(contraction_kernel(OilForms(P, o), o, Budget())) == max(predicted, 1)
    assert schur.kernel(schur.Forms(v, m), (o,)) == predicted


def test_divided_powers_break_a_toy_mayo_with_no_guess():
    pk = lone_public_key("mayo:q=16,n=12,m=8,o=4,k=2")
    assert len(contraction_kernel(OilForms(pk.base_map, 4), 4, Budget(), divided=False)) == 3
    result = mqsig.attacks.wedge(pk, b"m", seed=1)
    assert pk.scheme.verify(pk, b"m", result.signature)
    assert (result.trials, result.figures["kernel"], result.figures["kept_oil"]) == (1, 1, 4)


@pytest.mark.parametrize(
    ("attack", "name"),
    [
        *((attack, "uov:q=16,n=8,m=4,variant=pkc") for attack in KEY_RECOVERIES),
        ("kipnis-shamir", "bac-uov:q=7,V=2,O=2,ell=3"),
        ("bac-structural", "bac-uov:q=7,V=2,O=2,ell=3"),
    ],
)
def test_a_map_with_no_trapdoor_ends_in_a_clean_failure(attack, name):
    first, second = (bytes(lone_public_key(name, seed)) for seed in (1, 2))
    cut = 16 if name.startswith("uov") else -64  # one key's seed with another's P3
    pk = mqsig.scheme(name).public_key(first[:cut] + second[cut:])
    result = ATTACKS[attack].run(pk, b"m", seed=1)
    assert (result.outcome, result.signature, result.secret_key) == ("failed", None, None)
    with pytest.raises(ValueError, match="recovered no key"):
        result.forge(b"m")


@pytest.mark.parametrize(
    ("attack", "real", "slow"),
    [
        ("kipnis-shamir", "uov-Ip", "uov:q=256,n=30,m=10"),
        ("reconciliation", "uov-Ip", "uov:q=31,n=50,m=25"),
        ("intersection", "uov-Ip", "uov:q=31,n=56,m=20"),
        ("wedge", "uov-Ip", "uov:q=16,n=22,m=9"),
        ("bac-structural", "bac-uov-3-49-7-7-12", "bac-uov:q=31,V=4,O=4,ell=7"),
        ("subfield", "luov-48-43-222", "luov:r=16,m=24,v=24"),
    ],
)
def test_real_keys_are_refused_at_once_and_limits_stop_the_rest(attack, real, slow):
    refused = ATTACKS[attack].run(lone_public_key(real), b"m")
    assert (refused.outcome, refused.trials) == ("infeasible", 0)
    assert "years" in refused.reason
    stopped = ATTACKS[attack].run(lone_public_key(slow), b"m", seed=1, timeout=0.2, anyway=True)
    assert (stopped.outcome, stopped.signature) == ("time-limit", None)


def test_wedge_stops_before_its_matrix_passes_the_memory_limit():
    result = mqsig.attacks.wedge(lone_public_key("uov-Ip"), b"m", anyway=True, memory=1)
    assert result.outcome == "memory-limit"


def test_the_record_carries_the_estimators_cost():
    result = mqsig.attacks.kipnis_shamir(lone_public_key("uov-Ip"), b"m")
    assert round(result.predicted_log2_time, 1) == 218.1  # as CryptographicEstimators gives
    assert "2^218.1 gates" in result.reason


@pytest.mark.parametrize(
    ("attack", "name", "reason"),
    [
        ("wedge", "uov:q=16,n=20,m=4,o=1", "kernel"),
        ("subfield", "uov:q=16,n=9,m=4", "an extension"),
        ("subfield", "luov:r=1,m=4,v=8", "an extension"),
        ("bac-structural", "bac-uov:q=3,V=3,O=2,ell=3", "characteristic does not divide"),
        ("kipnis-shamir", "mqq:n=16", "this key is of mqq"),
    ],
)
def test_an_attack_that_does_not_apply_says_why(attack, name, reason, tmp_path, capsys):
    result = ATTACKS[attack].run(lone_public_key(name), b"m")
    assert (result.outcome, result.success) == ("not-applicable", False)
    assert reason in result.reason
    assert forge_from_file(tmp_path, attack, name, 1)[0] == 2
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize(
    ("o", "v", "seed"), [(4, 7, 2), pytest.param(5, 9, 0, marks=pytest.mark.slow)]
)
def test_a_key_whose_oil_is_no_eigenvector_falls_to_kipnis_shamir(o, v, seed):
    pk = lone_public_key(f"uov:q=2,n={o + v},m={o}", seed)
    result = mqsig.attacks.kipnis_shamir(pk, b"m", seed=seed)
    assert result.trials > 8 * result.figures["expected_trials"]
    assert all(pk.quadratic_map(x) == 0 for x in result.secret_key.oil_space)


def test_kipnis_shamir_breaks_a_large_balanced_key():
    pk, sk = mqsig.UOV(q=16, n=66, m=33).keygen(seed=1)
    assert mqsig.attacks.kipnis_shamir(pk, b"m", seed=1).secret_key.oil_space == sk.oil_space


def test_a_misspelt_or_foreign_option_is_an_error(capsys):
    with pytest.raises(ValueError, match="did you mean vectors"):
        mqsig.attacks.reconciliation(lone_public_key("uov:q=7,n=8,m=4"), b"m", vector=2)
    assert main(["attack", "wedge", "k.pk", "--message", "m", "--out", "s", "--guess", "1"]) == 2
    assert "takes no --guess" in capsys.readouterr().err


@pytest.mark.slow
def test_the_kipnis_shamir_experiment_gives_its_stored_results_again(tmp_path, monkeypatch):
    monkeypatch.setattr(experiment, "GRID", {3: [0, 1]})
    assert main(["reproduce", "kipnis-shamir", "--jobs", "1", "--out", str(tmp_path)]) == 0
    again, stored = (
        (folder / "kipnis-shamir.csv").read_text().splitlines()
        for folder in (tmp_path, ROOT / "experiments/kipnis-shamir")
    )
    assert again[1:] == [line for line in stored if line.startswith("1,3,")][:2]


@pytest.mark.parametrize("attack", ["kipnis_shamir", "reconciliation", "intersection", "wedge"])
@pytest.mark.parametrize(
    ("q", "n", "m", "o"), [(31, 6, 5, 4), (16, 8, 6, 5), (3, 9, 6, 6), (31, 9, 5, 4)]
)
def test_a_lower_bound_on_the_oil_is_enough(attack, q, n, m, o):
    pk, sk = mqsig.UOV(q=q, n=n, m=m, o=o).keygen(seed=1)
    result = getattr(mqsig.attacks, attack)(pk.quadratic_map, oil=o - 1, seed=1)
    assert (result.outcome, result.oil_space) == ("recovered", sk.oil_space)
