"""MQQ-SIG: the authors' answers, the quasigroup, the linear maps, and malformed input."""

import hashlib
import json
import re

import numpy as np
import pytest

import mqsig
from mqsig import sage
from mqsig.algebra.symmetric.randomness import choose_rng
from mqsig.schemes.files import kat
from mqsig.schemes.mqq.quasigroup import GF2, Quasigroup, rank, words
from mqsig.schemes.mqq.sampling import sum_of_rotations
from mqsig.testing import check_scheme
from tests.helpers import DATA, quick_and_slow, random_array

KNOWN = json.loads((DATA / "mqq_known_answers.json").read_text())["sets"]
TOYS = [
    "mqq:n=16",
    "mqq:n=16,removed=0",
    "mqq:n=24,removed=3,central_map=chained",
    "mqq:n=32,variant=supercop",
    "mqq:n=40,removed=13,variant=supercop,central_map=chained",
    "mqq:n=88,removed=61",
]


def digests(scheme, count):
    return [
        [
            hashlib.sha256(data).hexdigest()
            for data in (case.pk, case.sk, case.sm.removesuffix(case.msg))
        ]
        for case in kat.standard_cases(scheme, count)
    ]


def bits(*elements):
    return np.unpackbits(np.array(elements, np.uint8))


@pytest.mark.parametrize("name", quick_and_slow(KNOWN))
def test_known_answers(name):
    assert digests(mqsig.scheme(name, "native"), len(KNOWN[name])) == KNOWN[name]


def test_known_answer_on_the_portable_kernels(monkeypatch):
    monkeypatch.setenv("MQSIG_CPU", "portable")
    assert digests(mqsig.scheme("MQQ-SIG-160-supercop"), 1) == KNOWN["MQQ-SIG-160-supercop"][:1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["MQQ-SIG-160", "MQQ-SIG-192-supercop"])
def test_known_answer_in_sage(name):
    assert digests(mqsig.scheme(name, "sage"), 1) == KNOWN[name][:1]


def test_the_digests_are_those_of_the_full_vector_files(reference_material):
    files = [json.loads(p.read_text()) for p in (reference_material / "vectors/mqq").iterdir()]
    parts = "public_key_sha256", "secret_key_sha256", "signature_sha256"
    assert {
        file["parameter_set"]: [[case[part] for part in parts] for case in file["cases"]]
        for file in files
    } == KNOWN


@pytest.mark.parametrize("name", TOYS)
def test_toy_set_on_both_back_ends(name):
    check_scheme(name, compare_sage=True)


@pytest.mark.slow
@pytest.mark.parametrize("n", range(16, 257, 8))
def test_every_size_has_keys(n):
    scheme = mqsig.MQQSIG(n=n, removed=n - 9)
    pk, sk = scheme.keygen(seed=n)
    assert scheme.verify(pk, b"m", scheme.sign(sk, b"m"))


def test_sizes_are_the_papers_but_for_its_first_public_key():
    sets = [mqsig.scheme(f"MQQ-SIG-{n}").params for n in (160, 192, 224, 256)]
    assert [p.public_key_bytes for p in sets] == [128820, 222360, 352828, 526368]
    assert [p.secret_key_bytes for p in sets] == [401, 465, 529, 593]
    assert [p.signature_bytes for p in sets] == [40, 48, 56, 64]


@pytest.mark.parametrize("name", TOYS)
def test_a_batch_is_signed_as_its_members_are(name):
    scheme, messages = mqsig.scheme(name), [bytes([i]) for i in range(40)]
    pk, sk = scheme.keygen(seed=2)
    rng = mqsig.NistDrbg(bytes(48))
    singly = [scheme.sign(sk, message, rng=lambda count: rng(count)) for message in messages]
    assert scheme.sign_many(sk, messages, rng=mqsig.NistDrbg(bytes(48))) == singly
    assert scheme.verify_many(pk, [b"", *messages], [b"x", *singly]) == [False] + [True] * 40
    assert scheme.sign_many(sk, []) == scheme.verify_many(pk, [], []) == []


@pytest.mark.parametrize("name", TOYS)
def test_any_target_has_a_preimage(name):
    pk, sk = mqsig.scheme(name).keygen(seed=1)
    target = random_array(GF2, (pk.scheme.params.m,), 1)
    point = pk.scheme.invert_any(sk, target, choose_rng("test", 1))
    assert np.array_equal(pk.quadratic_map(point), target)


def test_both_halves_of_a_signature_are_checked():
    scheme = mqsig.MQQSIG(n=64)
    pk, sk = scheme.keygen(seed=1)
    good, other = scheme.sign_many(sk, [b"a", b"b"], seed=1)
    mixed = [good[:8] + other[8:], other[:8] + good[8:], good[8:] + good[:8], good]
    assert scheme.verify_many(pk, [b"a"] * 4, mixed) == [False, False, False, True]


def test_rank_agrees_with_sage():
    matrices = random_array(GF2, (200, 8, 8), 1) & random_array(GF2, (200, 8, 8), 2)
    matrices[:9] = [np.diag(np.arange(8) < k) for k in range(9)]
    expected = [GF2.matrix(M).rank() for M in matrices]
    assert rank(words(matrices)).tolist() == expected
    assert [rank(word) for word in words(matrices).tolist()] == expected


@pytest.mark.parametrize("n", [16, 80])
@pytest.mark.parametrize("seed", range(3))
def test_the_quasigroup(n, seed):
    Q = mqsig.MQQSIG(n=n).keygen(seed=seed)[1].quasigroup
    assert (np.sort(Q.table(), axis=1) == np.arange(256)).all()
    assert (np.sort(Q.table().T, axis=1) == np.arange(256)).all()
    assert Q.ranks == [(A + A.T).rank() for A in Q.quadratic_map.matrices()]
    assert (min(Q.ranks) >= 12, max(Q.ranks)) == (True, 14)
    for x, y in np.frombuffer(choose_rng("test", seed)(40), np.uint8).reshape(-1, 2):
        z = Q.multiply(x, y)
        assert (Q.left_divide(x, z), Q.right_divide(z, y)) == (y, x)
        assert np.array_equal(Q.quadratic_map(bits(x, y)), bits(z))
    assert (len(bytes(Q)), Quasigroup(bytes(Q))) == (81, Q)
    with pytest.raises(ValueError, match="y must be a byte"):
        Q.multiply(0, -1)


@pytest.mark.parametrize("central_map", ["alternating", "chained"])
def test_the_central_map_is_the_string_transformation(central_map):
    sk = mqsig.MQQSIG(n=32, central_map=central_map).keygen(seed=1)[1]
    times, (a, b, c, d) = sk.quasigroup.multiply, (7, 99, 200, 31)
    third = times(b, c) if central_map == "chained" else times(c, b)
    assert np.array_equal(
        sk.central_map(bits(a, b, c, d)), bits(a, times(a, b), third, times(c, d))
    )


@pytest.mark.parametrize("name", TOYS)
def test_the_secret_maps_compose_to_the_public_one(name):
    pk, sk = mqsig.scheme(name).keygen(seed=3)
    kept = sk.outer_map[pk.scheme.params.removed :]
    points = random_array(GF2, (50, pk.scheme.params.n), 1)
    P = sk.central_map.compose(outer=kept, inner=sk.inner_map)
    assert np.array_equal(P(points), pk.quadratic_map(points))


def test_toy_keys_lose_their_linear_outputs_first_and_then_one_equation_at_a_time():
    keys = {R: mqsig.MQQSIG(n=24, removed=R).keygen(seed=1) for R in (0, 8, 11)}
    whole = keys[0][0].quadratic_map.polynomials()
    assert [f.degree() for f in whole] == [1] * 8 + [2] * 16
    assert all(pk.quadratic_map.polynomials() == whole[R:] for R, (pk, _) in keys.items())
    assert keys[8][1].outer_map[8:, :8] == 0


def test_the_papers_baby_example_is_invertible_only_when_rotated_left():
    sigma0 = np.array([0, 6, 2, 5, 15, 8, 11, 12, 1, 9, 14, 3, 10, 7, 4, 13])
    sigma1 = np.array([12, 5, 14, 2, 6, 7, 9, 0, 10, 11, 8, 4, 1, 15, 13, 3])
    left, right = (GF2.matrix(sum_of_rotations(sigma0, sigma1, 3, step)) for step in (2, -2))
    assert (left.rank(), right.rank()) == (16, 15)
    assert np.packbits(GF2.codes(~left)).tobytes()[:8].hex() == "9c70bc87b3066728"


def test_system_randomness_gives_proper_keys():
    scheme = mqsig.MQQSIG(n=80)
    (pk, sk), (_, other) = scheme.keygen(), scheme.keygen()
    assert scheme.verify(pk, b"m", scheme.sign(sk, b"m"))
    assert (min(sk.quasigroup.ranks) >= 12, max(sk.quasigroup.ranks)) == (True, 14)
    assert sk.quasigroup != other.quasigroup


def test_a_real_key_shows_its_permutations():
    sk = mqsig.MQQSIG(n=80).keygen(seed=1)[1]
    assert bytes(sk) == bytes(sk.quasigroup) + b"".join(map(bytes, sk.permutations))
    assert sk.outer_map == sk.inner_map[0]
    with pytest.raises(ValueError, match="no permutations"):
        _ = mqsig.MQQSIG(n=72).keygen()[1].permutations


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("n=20", "multiple of 8"),
        ("n=8", "from 16 to 256"),
        ("n=2^64", "from 16 to 256"),
        ("n=16,removed=16", "an equation must remain"),
        ("n=16,removed=-1", "at least 0"),
        ("n=16,variant=2010", "unknown variant"),
        ("n=16,central_map=chain", "did you mean chained"),
    ],
)
def test_bad_parameters(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        mqsig.scheme(f"mqq:{arguments}")


def test_sage_integers_and_default_values_name_the_same_set():
    assert mqsig.MQQSIG(n=sage.Integer(32), removed=sage.Integer(16)).name == "mqq:n=32"


@pytest.mark.parametrize("backend", ["native", "sage"])
def test_malformed_keys(backend):
    real, toy = mqsig.MQQSIG(n=80, removed=77, backend=backend), mqsig.MQQSIG(n=16, backend=backend)
    pk, sk = map(bytes, real.keygen(seed=1))
    with pytest.raises(ValueError, match="sigma1 is no permutation of 0 to 79"):
        real.secret_key(sk[:-1] + sk[-2:-1])
    with pytest.raises(ValueError, match="padding bits"):
        real.public_key(bytes([pk[0] | 1]) + pk[1:])
    with pytest.raises(ValueError, match=r"S\^-1 is singular"):
        toy.secret_key(bytes(toy.params.secret_key_bytes))
    with pytest.raises(mqsig.SigningError, match="no quasigroup"):
        real.sign(real.secret_key(bytes(81) + sk[81:]), b"m")


def test_supercops_padding_byte_must_be_zero():
    scheme = mqsig.scheme("MQQ-SIG-160-supercop")
    with pytest.raises(ValueError, match="padding bits"):
        scheme.public_key(bytes(15) + b"\x80" + bytes(scheme.params.public_key_bytes - 16))


@pytest.mark.parametrize("n", [16, 80])
def test_keygen_gives_up_on_a_constant_source(n):
    with pytest.raises(ValueError, match="the rng is not random"):
        mqsig.MQQSIG(n=n).keygen(rng=bytes)


def test_a_notebook_shows_the_corner_of_the_latin_square():
    Q = mqsig.MQQSIG(n=16).keygen(seed=1)[1].quasigroup
    cells = [int(cell) for cell in re.findall(r">(\d+)</td>", Q._repr_html_())]
    assert cells == [z for x in range(8) for z in (x, *(Q.multiply(x, y) for y in range(8)))]
