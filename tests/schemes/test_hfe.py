"""HFE's public key against its secret polynomial, and its degrees against their bound."""

import pytest

import mqsig
from mqsig import HFE, sage
from mqsig.lab.grids.measurements import degree
from mqsig.testing import check_scheme

TOYS = ["q=2,n=12,D=9", "q=3,n=7,D=10", "q=4,n=6,D=17", "q=7,n=5,D=14"]


@pytest.mark.parametrize("modifiers", ["", ",minus=2,v=1"])
@pytest.mark.parametrize("sizes", TOYS)
def test_conformance(sizes, modifiers):
    check_scheme(f"hfe:{sizes}{modifiers}")


@pytest.mark.parametrize("sizes", [*TOYS, "q=9,n=3,D=81"])
def test_the_public_map_is_the_hidden_polynomial(sizes):
    scheme = mqsig.scheme(f"hfe:{sizes},minus=1,v=2")
    (pk, sk), p, E = scheme.keygen(seed=1), scheme.params, scheme.extension
    (S, s), C, (T, t) = sk.trapdoor
    sage.set_random_seed(1)
    exponents = set()
    for _ in range(8):
        x = sage.random_vector(scheme.field, p.w)
        inner = T * x + t
        F = scheme.central_polynomial(C, inner[p.n :])
        X = sum(E.embedding(c) * b for c, b in zip(inner[: p.n], E.basis, strict=True))
        assert pk.quadratic_map(x) == (S * E.split([F(X)]) + s)[: p.m]
        exponents.update(F.exponents())
    assert exponents == {e for e in range(p.D + 1) if sum(sage.Integer(e).digits(p.q)) <= 2}


@pytest.mark.parametrize("q", [2, 3, 4, 7])
def test_the_rank_that_minrank_is_costed_at_is_the_keys(q):
    scheme = HFE(q=q, n=9, D=q**2 + 1, minus=1, v=2)
    (pk, sk), E = scheme.keygen(seed=1), scheme.extension
    moore = sage.matrix([[b**q**i for i in range(9)] for b in E.basis])
    u = E.lift(sk.trapdoor.T[0]).solve_right(sage.vector([*moore.inverse()[0], 0, 0]))
    rows = sage.matrix([u * E.lift(M) for M in pk.quadratic_map.polar_matrices()])
    assert rows.rank() == mqsig.estimate(scheme)["hfev-minrank"].parameters["d"] == 3


@pytest.mark.parametrize(
    ("sizes", "bound"),
    [("q=2,n=20,D=5", 3), ("q=3,n=12,D=4", 4), ("q=5,n=10,D=6", 6), ("q=7,n=11,D=2", 7)],
)
def test_the_first_fall_keeps_to_the_bound_and_is_below_a_random_systems(sizes, bound):
    found = degree(mqsig.scheme(f"hfe:{sizes}"), seed=1)
    assert found["first_fall"] <= found["ding_yang"] == bound < found["semi_regular"]


def test_the_bound_follows_the_system_that_is_measured():
    toy = HFE(q=3, n=8, D=4)
    assert degree(toy, seed=1, minus=2)["ding_yang"] == 6
    assert degree(toy, seed=1, field_equations="none")["ding_yang"] is None


def test_the_direct_attack_forges_far_beyond_a_random_system():
    pk, _ = HFE(q=3, n=40, D=2).keygen(seed=1)
    assert mqsig.attacks.direct(pk, b"m", seed=1, solver="f4").success


@pytest.mark.parametrize("q", [2, 7])
def test_an_estimate_counts_the_structure(q):
    scheme = HFE(q=q, n=200, D=50, minus=4, v=4)
    estimate = mqsig.estimate(scheme)
    assert scheme.entry.status.startswith("broken")
    assert estimate.best.log2_time <= estimate["hfev-minrank"].log2_time < 80
    assert estimate["fxl"].log2_time > 150


def test_over_gf2_the_costs_are_those_of_hfev():
    ours, gemss = map(mqsig.estimate, ["hfe:q=2,n=174,D=513,minus=12,v=12", "GeMSS128"])
    for row in "hfev-direct", "hfev-minors", "hfev-minrank":
        assert ours[row].log2_time == gemss[row].log2_time


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ("q=6,n=5,D=7", "not a prime power"),
        ("q=2,n=5,D=2", "D must be from 3"),
        ("q=3,n=2,D=9", r"below q\^n"),
        ("q=3,n=4,D=4,minus=4", "leaves none of the 4 equations"),
        ("q=256,n=200,D=2", r"below 2\^1024"),
    ],
)
def test_impossible_sets_say_why(sizes, cause):
    with pytest.raises(ValueError, match=cause):
        mqsig.scheme(f"hfe:{sizes}")
