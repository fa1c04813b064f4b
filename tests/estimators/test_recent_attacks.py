"""The attacks of 2025 and 2026, against their published figures and a plain recomputation."""

from math import inf, log2

import numpy as np
import pytest

import mqsig
from mqsig import estimate, search
from mqsig.estimators.rows import attacks_on
from mqsig.params import catalogue
from mqsig.params.problems import PROBLEMS, resolve
from tests.estimators import recomputed

MERZ_RAN = {"variant": "merz-ran"}
QR_UOV, MINRANK = "QR-UOV-127-10-540-60", "minrank:q=16,rows=15,cols=15,k=78,r=6"


def row(name, attack, pin=None, **options):
    return estimate(name, attacks=attack, pin=pin and {attack: pin}, **options).attacks[0]


def key(n, m, o):
    return f"uov:q=16,n={n},m={m},o={o}"


@pytest.mark.parametrize(
    ("name", "attack", "options", "published"),
    [
        (key(81, 70, 11), "schur-macaulay", {"pin": MERZ_RAN}, 155),
        ("uov-Ip-r3", "schur-macaulay", {}, 143.9),
        ("uov-Is-r3", "schur-macaulay", {}, 158.1),
        ("uov-III-r3", "schur-macaulay", {}, 216.6),
        ("uov-V-r3", "schur-macaulay", {}, 280.7),
        ("snova:q=16,v=76,o=25,ell=2", "divided-powers", {}, 205),
        ("snova:q=16,v=104,o=33,ell=2", "divided-powers", {}, 263),
        ("snova:q=16,v=50,o=17,ell=2", "divided-powers", {"pin": {"variant": "li-tao-11"}}, 156),
        ("MAYO-2", "partitions", {"model": "peer"}, 144),
        (QR_UOV, "partitions", {}, 148.24),
        (QR_UOV, "partitions", {"omega": 2.37}, 141.95),
        ("uov-Is", "collision", {}, 140.7),
        ("MAYO-1-r2", "geometric-forgery", {}, 128),
        ("MAYO-3-r2", "geometric-forgery", {}, 207),
        ("MAYO-2", "geometric-forgery", {"model": "peer"}, 140),
        ("MAYO-2", "geometric-forgery", {}, 142.2),
        (MINRANK, "big-k", {"model": "peer"}, 154.686),
    ],
)
def test_a_published_figure_is_matched_within_a_bit(name, attack, options, published):
    assert row(name, attack, **options).log2_time == pytest.approx(published, abs=1)


@pytest.mark.parametrize(
    ("sizes", "r_0", "r_1"),
    [
        ((86, 64, 13), 165.80, 161.26),
        ((77, 66, 11), 142.41, 145.19),
        ((112, 98, 14), 202.89, 198.71),
        ((152, 136, 16), 281.39, 285.17),
        ((152, 132, 19), 244.35, 230.33),
    ],
)
def test_li_and_taos_refinement_gives_their_estimators_figures(sizes, r_0, r_1):
    ours = [row(key(*sizes), "schur-macaulay", {"variant": f"li-tao-{r}"}) for r in (0, 1)]
    assert [x.log2_time for x in ours] == pytest.approx([r_0, r_1], abs=0.01)
    assert row(key(*sizes), "schur-macaulay").log2_time == min(x.log2_time for x in ours)


def test_the_published_choices_are_the_best_ones():
    assert row(key(81, 70, 11), "schur-macaulay").parameters["shape"] == "11+5"
    assert row("mq:q=16,n=860,m=78", "just-guess").parameters == {"k": 34, "p": 25}
    assert row(MINRANK, "big-k", model="peer").parameters == {"g": 5, "l": 3}
    assert row("MAYO-2", "geometric-forgery").parameters.items() >= {("a", 5), ("h", 46)}
    last = row(QR_UOV, "partitions").parameters
    assert (last["k"], last["b0"] - last["l"]) == (0, 49)


def test_partitions_gain_what_their_author_reports_when_a_guess_goes_in_for_free():
    hashimoto, ours = (row("MAYO-1-r2", x, model="peer") for x in ("hashimoto", "partitions"))
    free = recomputed.chain(16, 78, 861, 783, 170, charged=False) - log2(36 / 16)
    assert free < ours.log2_time < hashimoto.log2_time
    assert free == pytest.approx(hashimoto.log2_time - 8, abs=1)


def test_just_guess_beats_hashimoto_only_under_grover():
    for quantum in False, True:
        ours, his = (row("MAYO-1-r2", x, quantum=quantum) for x in ("just-guess", "hashimoto"))
        assert (ours.log2_time < his.log2_time) == quantum


def test_the_quantum_collision_takes_the_cube_root():
    costs = [row(f"uov:q=2,n=700,m={m}", "quantum-collision", quantum=True) for m in (300, 330)]
    assert costs[1].log2_time - costs[0].log2_time == pytest.approx(10, abs=0.1)
    assert "quantum-collision" not in estimate("uov:q=2,n=20,m=8")


def plain_costs(p, below):
    """Return each recent attack's cost by the plain formulas, or `below` if it is no less."""
    costs, inner = {}, p.innermost
    if p.family == "minrank":
        return {"big-k": min(recomputed.big_k(p.q, p.rows, p.cols, p.k, p.r), below)}
    q, m = getattr(inner, "q", 2) ** (inner.r if inner.is_lifted else 1), inner.m
    n = getattr(inner, "w", inner.n)
    if n > m:
        costs["partitions"] = recomputed.partitions(q, n, m, below)
        costs["just-guess"] = min(recomputed.just_guess(q, n, m), below)
    if p.family in HOMOGENEOUS or (p.family == "mayo" and p.round == 2):
        costs["collision"] = min(recomputed.rescaled_collision(q, m), below)
        if q % 2 == 0:
            costs["several-targets"] = recomputed.several_targets(q, n, m, below)
    if p.family == "mayo":
        costs["geometric-forgery"] = recomputed.geometric_forgery(p.n, m, p.k, p.round, below)
    if p.family == "snova":
        costs["divided-powers"] = recomputed.divided_powers(q, p.v, p.o, p.ell, p.m1, below)
    elif p.family in ("uov", "mayo", "qr-uov", "rainbow", "luov"):
        costs["schur-macaulay"] = recomputed.oil_recovery(*p.oil_shape, below)
    elif p.family == "bac-uov":
        degree = next(e for e in range(1, p.ell) if p.q**e % p.ell == 1)
        costs["schur-macaulay"] = recomputed.oil_recovery(p.q**degree, p.N, m, p.O, below)
    return costs


HOMOGENEOUS = "uov", "qr-uov", "snova", "rainbow", "vox", "bac-uov"


@pytest.mark.parametrize(
    "name",
    [
        *("mayo:q=16,n=40,m=34,o=7,k=5", "mayo:q=16,n=41,m=36,o=6,k=6,round=2"),
        *(
            "uov:q=256,n=50,m=20",
            "snova:q=16,v=12,o=4,ell=3",
            "minrank:q=16,rows=9,cols=8,k=44,r=3",
        ),
        pytest.param("MAYO-1-r2", marks=pytest.mark.slow),
        pytest.param("MAYO-2", marks=pytest.mark.slow),
    ],
)
def test_the_estimator_agrees_with_the_plain_formulas(name):
    result = estimate(name)
    for attack, cost in plain_costs(resolve(name).params, 200).items():
        # Ours may be lower, since it has more solvers and knows that x^q = x.
        assert cost - 1.5 < min(result[attack].log2_time, 200) < cost + 0.1, attack


@pytest.mark.parametrize(
    "name",
    [
        *("uov:q=7,n=9,m=4", "luov:r=3,m=3,v=5", "bac-uov:q=3,V=2,O=1,ell=4,r=2", "mqq:n=16"),
        *(
            "mayo:q=7,n=5,m=4,o=2,k=2",
            "mayo:q=7,n=5,m=4,o=2,k=2,round=2",
            "hfev:n=16,D=5,delta=2,v=3",
        ),
        *("qr-uov:q=7,v=4,m=2,ell=2", "snova:q=16,v=3,o=2,ell=2", "rainbow:q=7,v1=3,o1=2,o2=2"),
        "vox:q=31,o=3,v=4,c=3,t=2",
    ],
)
def test_only_a_homogeneous_system_is_rescaled(name):
    scheme = mqsig.scheme(name)
    pk, _ = scheme.keygen(seed=1)
    P = scheme.map_for(pk, b"m", bytes(24)) if "mayo" in name else pk.quadratic_map
    homogeneous = P.field.order() > 2 and not np.any(P.linear_part().list())
    assert ("several-targets" in [x.name for x in attacks_on(scheme.params)]) == homogeneous


def test_the_set_that_fell_to_divided_powers_is_not_offered():
    name = "mayo:q=16,n=72,m=66,o=11,k=6"
    assert row(name, "schur-macaulay").log2_time == pytest.approx(103.9, abs=0.05)
    assert recomputed.oil_recovery(16, 72, 66, 11, 143) == pytest.approx(103.9, abs=0.05)
    assert search(name, level=1).best is None
    assert resolve("MAYO-1-r2").status.startswith("weakened")


SEARCHED = [name for name, x in (catalogue.built_in() | PROBLEMS).items() if x.search]
NEVER_SECURE = "mqq", "hfev", "dualmode"
SLOWEST = "luov", "bac-uov", "mayo", "qr-uov", "vox", "uov", "snova"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "level"),
    [
        pytest.param(x, n, marks=[pytest.mark.very_slow] * (n == 5 and x in SLOWEST))
        for x in SEARCHED
        for n in (1, 3, 5)
    ],
)
def test_a_default_search_offers_only_sets_that_hold_and_sign(family, level):
    found = search(family, level=level)
    assert found.front or family in NEVER_SECURE
    for candidate in found:
        assert candidate.outside == ()
        assert min(plain_costs(candidate.params, found.bits).values(), default=inf) >= found.bits
        if family not in PROBLEMS:
            pk, sk = (scheme := mqsig.scheme(candidate)).keygen(seed=1)
            assert scheme.verify(pk, b"m", scheme.sign(sk, b"m", seed=1))
