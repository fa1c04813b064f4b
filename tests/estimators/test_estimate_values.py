"""Costs against CryptographicEstimators 2.1.1, published tables, and searches with no pruning."""

import json
from math import comb, inf, log2

import pytest

from mqsig import estimate
from mqsig.estimators import hilbert_series, semi_regular_degree, witness_degree
from mqsig.params.families.bac_uov import BACUOVParameters
from mqsig.params.families.dualmode import SETS as DUALMODE
from mqsig.params.families.hfev import HFEvParameters
from mqsig.params.families.luov import LUOVParameters
from mqsig.params.families.mqdss import MQDSSParameters
from mqsig.params.families.vox import SETS as VOX
from tests.helpers import DATA

PEER_NAMES = {
    "ExhaustiveSearch": "exhaustive",
    "F5": "f5",
    "HybridF5": "hybrid-f5",
    "BooleanSolveFXL": "fxl",
    "Crossbred": "crossbred",
    "PXL": "pxl",
    "Hashimoto": "hashimoto",
    "KipnisShamir": "kipnis-shamir",
    "IntersectionAttack": "intersection",
    "WedgeAttack": "wedge",
    "SupportMinors": "support-minors",
    "KernelSearch": "kernel-search",
}
AS_SUBMITTED = {"collision": {"rescaled": "no"}}
SOLVERS = list(PEER_NAMES.values())[:7]


def times(target, attacks, model="nist", **changes):
    return [row.log2_time for row in estimate(target, model, attacks=attacks, **changes)]


@pytest.mark.parametrize(
    ("target", "attacks", "peers"),
    [
        ("mq:q=2,n=80,m=80", SOLVERS[:6], [83.66, 141.665, 85.322, 85.34, 80.726, 87.453]),
        ("mq:q=3,n=40,m=60", SOLVERS[:6], [65.475, 86.557, 69.049, 67.287, 59.499, 62.498]),
        ("mq:q=31,n=64,m=64", SOLVERS[2:6], [206.672, 176.573, 185.509, 171.914]),
        ("uov-Ip", SOLVERS, [348.44, 243.037, 167.802, 144.502, 153.23, 134.483, 177.227]),
        ("uov-Ip", ["kipnis-shamir", "intersection", "wedge"], [217.061, 164.612, 139.631]),
        (
            "minrank:q=16,rows=15,cols=15,k=78,r=6",
            ["support-minors", "kernel-search"],
            [144.007, 147.721],
        ),
    ],
)
def test_the_peers_figures(target, attacks, peers):
    assert times(target, attacks, "peer") == pytest.approx(peers, abs=0.001)


def test_the_peers_figures_for_mayo():
    """It costs these at 2r^2 + r, and they reach the branches that UOV's sets do not."""
    key = "uov:q=16,n=86,m=78,o=8"
    ours = times(key, ["kipnis-shamir", "reconciliation", "intersection"], "peer", gates="2r^2+r")
    ours += times("mq:q=16,n=860,m=78", ["hashimoto"], "peer", gates="2r^2+r")
    assert ours == pytest.approx([303.163, 197.286, 354.528, 155.658], abs=0.001)


def test_every_recorded_case_of_the_peer():
    compared = 0
    for case in json.loads((DATA / "peer_estimates.json").read_text())["cases"]:
        target, options = case["target"], {"omega": case["omega"], "gates": case["gates"]}
        for name, (time, memory) in case["costs"].items():
            ours = estimate(target, "peer", attacks=PEER_NAMES.get(name, SOLVERS), **options).best
            assert ours.log2_time == pytest.approx(time, abs=0.001), (target, name)
            if name != "WedgeAttack" and ours.parameters.get("method") != "dense":
                assert ours.log2_memory == pytest.approx(memory, abs=0.001)
            compared += 1
    assert compared == 97


@pytest.mark.parametrize(
    ("name", "costs", "guessed", "j", "o", "truncated"),
    [
        ("Ip", [190.9, 145.6, 218.1, 165.7, 140.7, 128.4, 141.4], 2, 2, 18, (1, 7, 13)),
        ("Is", [142.7, 165.2, 153.7, 176.2, 175.9, 158.5, 176.5], 12, 3, 22, (1, 16, 16)),
        ("III", [303.3, 217.9, 348.2, 249.9, 206.9, 181.5, 207.5], 4, 2, 26, (1, 14, 18)),
        ("V", [399.5, 277.9, 445.3, 311.6, 257.8, 223.3, 258.4], 6, 2, 32, (1, 22, 22)),
        ("Ip-r3", [194.9, 147.4, 258.4, 201.1, 153.9, 144.7], 3, 2, 20, (1, 1, 15)),
        ("III-r3", [303.3, 217.9, 420.3, 314.6, 226.9, 213.1], 4, 2, 29, (1, 1, 22)),
        ("V-r3", [399.5, 277.9, 565.5, 413.9, 296.0, 272.1], 6, 2, 38, (1, 1, 28)),
    ],
)
def test_the_uov_table(name, costs, guessed, j, o, truncated):
    attacks = ["collision", "fxl", "kipnis-shamir", "intersection", "wedge"]
    attacks += ["truncated-intersection", "truncated-reconciliation"]
    result = estimate(f"uov-{name}", attacks=attacks[: len(costs)], pin=AS_SUBMITTED)
    assert [row.log2_time for row in result] == pytest.approx(costs, abs=0.051)
    assert result["fxl"].parameters["k"] == guessed
    assert (result["intersection"].parameters["j"], result["wedge"].parameters["o"]) == (j, o)
    assert tuple(result["truncated-intersection"].parameters.values()) == truncated


def test_truncation_in_odd_characteristic():
    row = estimate("uov:q=125,n=112,m=44", attacks="truncated-intersection").best
    assert (round(row.log2_time, 1), row.parameters) == (165.3, {"l": 2, "k": 19, "D": 20})


@pytest.mark.parametrize(
    ("sizes", "costs"),
    [
        ((3, 49, 7, 7, 12), [129.32, 131.57, 199.71, 109.3, 76.1]),
        ((7, 60, 5, 13, 5), [151.70, 149.08, 926.43, 139.5, 81.8]),
        ((3, 104, 14, 7, 11), [256.68, 257.07, 427.94, 221.2, 225.7]),
    ],
)
def test_bac_uov_in_its_papers_model(sizes, costs):
    params = BACUOVParameters(**dict(zip(("q", "V", "O", "ell", "r"), sizes, strict=True)))
    attacks = ["hybrid-f5", "reconciliation", "kipnis-shamir", "bac-structural", "subfield"]
    assert times(params, attacks, "bac-uov-paper") == pytest.approx(costs, abs=0.051)


def test_the_subfields_of_luov_are_those_of_ding_et_al():
    sets = (48, 43, 222), (64, 61, 302), (80, 76, 363)
    rows = [estimate(LUOVParameters(r=r, m=m, v=v), attacks="subfield").best for r, m, v in sets]
    assert [row.parameters["e"] for row in rows] == [8, 16, 16]


def test_vox():
    sets = {entry.name.removeprefix("VOX-"): entry for entry in VOX}
    rows = [estimate(sets[x], attacks="vox-minrank", gates="1").best for x in ("I", "III", "V")]
    assert [row.log2_time for row in rows] == pytest.approx([38.6, 41.6, 41.2], abs=0.051)
    assert [(row.parameters["c"], row.parameters["d"]) for row in rows] == [
        (17, 3),
        (20, 3),
        (22, 4),
    ]
    direct = {"I": (6, 3), "III": (7, 3), "V": (8, 3), "Ic": (3, 6), "IIIa": (5, 4), "Vb": (7, 4)}
    for name, (l, D) in direct.items():
        row = estimate(sets[name], attacks="vox-direct").best
        assert (row.parameters["l"], row.parameters["D"]) == (l, D)
    for name, entry in sets.items():
        assert (estimate(entry).margin > 0) == name.startswith("FOX"), name


@pytest.mark.parametrize(
    ("rounds", "k", "hashes"), [(16, 4, 12.2), (135, 41, 94.3), (269, 83, 186.4), (370, 114, 256.1)]
)
def test_kales_zaverucha(rounds, k, hashes):
    row = estimate(MQDSSParameters(q=31, n=64, rounds=rounds), attacks="kales-zaverucha").best
    assert row.parameters == {"k": k, "log2_hashes": hashes}
    assert row.log2_time == pytest.approx(hashes + 17.5, abs=0.051)


def test_grover_on_both_of_its_phases():
    params = MQDSSParameters(q=31, n=64, rounds=269)
    cost = times(params, "kales-zaverucha", gates="1", quantum=True)
    assert cost == pytest.approx([93.6], abs=0.051)


def test_minrank_on_gemss_and_the_soundness_of_dualmodems():
    gemss = HFEvParameters(n=174, D=513, delta=12, v=12, iterations=4)
    assert times(gemss, "hfev-minrank", gates="1") == pytest.approx([72], abs=0.1)
    assert 138 < times(gemss, "hfev-minors", gates="1", omega=2.376)[0] <= 139
    outer = times(DUALMODE[0], ["sbp-soundness", "sbp-repeated-points"], gates="1")
    # The second was counted on the points of a real key.
    assert outer == pytest.approx([-log2(2**-128 + 2**-128.9), 106.7], abs=0.1)


def plain_crossbred(q, n, m, omega, max_memory):
    best, needed = inf, hilbert_series(n, [2] * m, q, n + 1)
    for k in range(1, min(n + 1, m)):
        h, a = hilbert_series(k, [2] * m, q, n + 1), hilbert_series(k, [], q, n + 1)
        rest = hilbert_series(n - k, [], q, n + 1)
        b = [sum(rest[: i + 1]) for i in range(n + 1)]
        for D in range(max(2, witness_degree(k, [2] * m, q)), n + 1):
            for d in range(1, min(D, semi_regular_degree(k, [2] * m, q))):
                if sum(h[i] * (b[D - i] - 1) for i in range(d + 1)) >= sum(needed[: D + 1]):
                    P = sum(a[i] * b[D - i] for i in range(d + 1, D + 1)) or 1
                    N = sum(a[: d + 1])
                    first = min(P**omega, 3 * comb(k + d, d) * comb(n + 2, 2) * P * P)
                    if log2((P * P + N * N) * (q - 1).bit_length()) <= max_memory:
                        best = min(best, log2(first + m * q ** (n - k) * N**omega))
    return best


@pytest.mark.parametrize("q", [2, 3, 16, 251])
@pytest.mark.parametrize(("omega", "max_memory"), [(2, 999), (2.81, 999), (2.4, 27)])
def test_pruning_loses_no_crossbred_parameters(q, omega, max_memory):
    for n, m in (9, 9), (14, 15), (16, 32), (22, 22):
        options = {"omega": omega, "gates": "1", "max_memory": max_memory}
        (ours,) = times(f"mq:q={q},n={n},m={m}", "crossbred", **options)
        assert (ours or inf) == pytest.approx(plain_crossbred(q, n, m, omega, max_memory))


@pytest.mark.parametrize(
    ("target", "attack", "key", "values"),
    [
        ("mq:q=16,n=150,m=30", "hashimoto", "a", range(15)),
        ("mq:q=31,n=30,m=30", "pxl", "k", range(30)),
        ("uov:q=16,n=50,m=20", "truncated-intersection", "k", range(10)),
        ("minrank:q=16,rows=12,cols=12,k=50,r=4", "support-minors", "g", range(5)),
        ("minrank:q=2,rows=12,cols=12,k=50,r=4", "support-minors", "d", range(6)),
    ],
)
def test_the_optimum_is_the_least_of_the_pinned_costs(target, attack, key, values):
    pinned = [times(target, attack, pin={attack: {key: value}})[0] for value in values]
    assert len(set(pinned)) > 2
    assert times(target, attack) == [min(filter(None, pinned))]


def test_grover_halves_the_guessing_until_the_depth_limit_undoes_it():
    def cost(**changes):
        return times("uov-Ip", "kipnis-shamir", **changes)[0]

    grover = cost(quantum=True)
    assert grover == pytest.approx(cost() - 8 * (68 - 44) / 2)
    assert cost(quantum=True, max_depth=96) == pytest.approx(2 * grover - 96)
    assert cost(quantum=True, max_depth=200) == grover
    assert cost(quantum=True, max_depth=10) == cost()
    gates = 2 ** (257 / 2) * (2 * 257 * 257 * 259 + 1)  # Schwabe and Westerbaan 2016
    assert times("mq:q=2,n=256,m=256", "exhaustive", quantum=True) == pytest.approx([log2(gates)])
