"""Forgeries on toy SNOVA and Rainbow keys, from the public key alone."""

import pickle

import pytest

import mqsig
from mqsig import attacks
from mqsig.attacks.framework.scope import applicable
from tests.helpers import forge_from_file, lone_public_key


@pytest.mark.parametrize("attack", ["kipnis_shamir", "reconciliation", "intersection", "wedge"])
@pytest.mark.parametrize("name", ["snova:q=4,v=3,o=2,ell=2", "snova:q=7,v=4,o=3,ell=2,r=3"])
def test_the_oil_attacks_find_snovas_oil_space(attack, name):
    result = getattr(attacks, attack)(pk := lone_public_key(name), b"m", seed=1)
    assert pk.scheme.verify(pk, b"m", result.signature)
    assert result.secret_key.oil_space == pk.scheme.keygen(seed=1)[1].oil_space


@pytest.mark.parametrize(
    ("attack", "name"),
    [
        ("direct", "snova:q=16,v=3,o=1,ell=2"),
        ("reconciliation", "snova:q=16,v=3,o=2,ell=4,round=2"),
        ("direct", "rainbow:q=16,v1=4,o1=2,o2=2"),
        ("kipnis-shamir", "rainbow:q=16,v1=2,o1=2,o2=5"),
        ("kipnis-shamir", "rainbow:q=16,v1=4,o1=4,o2=8"),
        ("rainbow-simple", "rainbow:q=16,v1=4,o1=4,o2=7"),
        ("rainbow-simple", "rainbow:q=16,v1=12,o1=10,o2=10"),
    ],
)
def test_from_a_file_to_a_forgery(tmp_path, attack, name):
    assert attack in applicable(mqsig.scheme(name))
    assert forge_from_file(tmp_path, attack, name, 2) == (0, 0)


@pytest.mark.parametrize(
    ("q", "v1", "o1", "o2"), [(31, 6, 6, 6), (9, 5, 3, 4), (2, 6, 5, 5), (16, 3, 5, 4)]
)
def test_the_simple_attack_finds_all_three_subspaces(q, v1, o1, o2):
    pk = lone_public_key(f"rainbow:q={q},v1={v1},o1={o1},o2={o2}")
    key = pickle.loads(pickle.dumps(attacks.rainbow_simple(pk, b"m", seed=1))).secret_key
    sk = pk.scheme.keygen(seed=1)[1]
    assert (key.O2, key.O1, key.W) == (sk.O2, sk.O1, sk.W)
    assert pk.scheme.verify(pk, b"another", key.sign(b"another", seed=1))


def test_it_solves_a_first_layer_whose_oil_is_too_dear():
    result = attacks.rainbow_simple(lone_public_key("rainbow:q=256,v1=8,o1=3,o2=5"), b"m", seed=1)
    assert result.success
    assert result.secret_key.O1 is None


def test_it_copes_with_a_single_alternating_form_of_odd_size():
    pk, sk = mqsig.Rainbow(q=4, v1=4, o1=1, o2=3).keygen(seed=1)
    assert attacks.rainbow_simple(pk, b"m", seed=1).secret_key.O2 == sk.O2


def test_it_guesses_about_as_often_as_predicted():
    keys = [lone_public_key("rainbow:q=7,v1=4,o1=4,o2=4", seed) for seed in range(12)]
    figures = [attacks.rainbow_simple(pk, b"m", seed=i).figures for i, pk in enumerate(keys)]
    assert 7 / 2 < sum(each["guesses"] for each in figures) / len(figures) < 7 * 2


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("Rainbow-III", "infeasible"),
        ("rainbow:q=16,v1=2,o1=2,o2=5", "not-applicable"),
        ("rainbow:q=16,v1=4,o1=4,o2=8", "not-applicable"),
        ("uov:q=16,n=9,m=4", "not-applicable"),
    ],
)
def test_what_it_declines(name, outcome):
    assert attacks.rainbow_simple(lone_public_key(name), b"m").outcome == outcome
