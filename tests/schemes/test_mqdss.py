"""MQDSS against the authors' code, on both back ends, and on bad input."""

import hashlib
import itertools
import json

import numpy as np
import pytest

import mqsig
from mqsig.algebra.symmetric.randomness import choose_rng
from mqsig.cli import main
from mqsig.schemes.files import kat
from mqsig.testing import check_scheme
from tests.helpers import DATA, quick_and_slow

KNOWN = json.loads((DATA / "mqdss_known_answers.json").read_text())["sets"]
TOYS = [f"mqdss:q={q},n=5,rounds=24" for q in (2, 3, 4, 9, 16, 31, 131, 256, 257, 512, 65521)]
TOYS += [f"mqdss:q={q},n=3,rounds=4" for q in (65537, 2**61 - 1, 2**70, 3**12)]
TOYS += [
    "mqdss:q=31,n=1,rounds=9,m=7",
    "mqdss:q=7,n=9,rounds=12,m=4,variant=paper",
    "mqdss:q=31,n=8,rounds=8,seed_bytes=5,hash_bytes=200",
    "mqdss:q=2,n=8,rounds=30,variant=3pass",
    "mqdss:q=2,n=11,rounds=30,m=13,variant=3pass",
]
BACKENDS = ["native", "sage"]


def digests(scheme, count):
    found = []
    for case in kat.standard_cases(scheme, count):
        signature = case.sm[: -len(case.msg)]
        assert scheme.verify(scheme.public_key(case.pk), case.msg, signature)
        found.append([hashlib.sha256(data).hexdigest() for data in (case.pk, case.sk, signature)])
    return found


@pytest.mark.parametrize("name", quick_and_slow(KNOWN))
def test_known_answers(name, cpu):
    expected = KNOWN[name]["sha256"]
    assert digests(mqsig.scheme(name, "native"), len(expected)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", ["MQDSS-48", "MQDSS-31-64"])
def test_known_answers_in_sage(name):
    assert digests(mqsig.scheme(name, "sage"), 1) == KNOWN[name]["sha256"][:1]


@pytest.mark.parametrize("name", ["MQDSS-48", "MQDSS-64"])
def test_the_kat_command_writes_the_authors_file(name, tmp_path):
    path = tmp_path / "out.rsp"
    assert main(["kat", name, "--out", str(path)]) == 0
    assert hashlib.sha256(path.read_bytes()).hexdigest() == KNOWN[name]["rsp_sha256"]


def test_the_full_vector_files(reference_material):
    paths = (reference_material / "vectors/mqdss").iterdir()
    files = [json.loads(path.read_text()) for path in paths]
    assert sorted(file["parameter_set"] for file in files) == sorted(KNOWN)
    for file in files:
        for case in file["cases"]:
            seed, message = bytes.fromhex(case["drbg_seed"]), bytes.fromhex(case["message"])
            ours = kat.compute(mqsig.scheme(file["parameter_set"]), 0, seed, message)
            assert (ours.pk.hex(), ours.sk.hex()) == (case["public_key"], case["secret_key"])
            assert ours.sm.hex() == case["signature"] + case["message"]


@pytest.mark.parametrize("name", TOYS)
def test_toy_set_on_both_back_ends(name):
    check_scheme(name, compare_sage=True)


@pytest.mark.parametrize("name", TOYS)
def test_the_key_is_a_preimage_under_sages_own_polynomials(name):
    pk, sk = mqsig.scheme(name).keygen(seed=2)
    system = pk.quadratic_map.polynomials()
    assert [f(*sk.solution) for f in system] == list(pk.target)
    assert all(f.constant_coefficient() == 0 for f in system)


@pytest.mark.parametrize("n", [5, 6])
@pytest.mark.parametrize("variant", ["nist", "3pass"])
def test_every_monomial_takes_part(variant, n):
    pk, _ = mqsig.MQDSS(q=2, n=n, m=60, rounds=1, variant=variant).keygen(seed=1)
    monomials = {u for f in pk.quadratic_map.polynomials() for u in f.monomials()}
    squares = n if variant == "nist" else 0
    assert len(monomials) == n * (n + 1) // 2 + squares


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("variant", ["nist", "paper", "3pass"])
def test_one_round_leaves_a_challenge_unused(variant, backend):
    scheme = mqsig.MQDSS(q=2, n=3, rounds=1, variant=variant, backend=backend)
    pk, sk = scheme.keygen(seed=1)
    messages = [bytes([i]) for i in range(8)]
    assert all(scheme.verify_many(pk, messages, scheme.sign_many(sk, messages)))


@pytest.mark.parametrize(
    "name",
    [
        "mqdss:q=31,n=3,rounds=6,hash_bytes=8",
        "mqdss:q=2,n=5,m=11,rounds=10,variant=3pass",
    ],
)
def test_no_bit_of_a_signature_is_free(name):
    scheme = mqsig.scheme(name)
    pk, sk = scheme.keygen(seed=1)
    good = int.from_bytes(scheme.sign(sk, b"m"), "big")
    size = scheme.params.signature_bytes
    flipped = [(good ^ 1 << i).to_bytes(size, "big") for i in range(8 * size)]
    assert not any(scheme.verify_many(pk, [b"m"] * len(flipped), flipped))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("fault", ["31 for 0", "padding"])
def test_a_signer_cannot_use_another_encoding(fault, backend, monkeypatch):
    """The authors' verifier reads 31 as 0, and ours refuses to parse it."""
    signer = mqsig.MQDSS(q=31, n=7, rounds=40)
    pk, sk = signer.keygen(seed=1)
    assert sk.public_key == pk
    pack = signer.encoding.codec.pack

    def faulty(codes):
        if fault == "padding":
            return pack(codes) | np.array([0, 0, 0, 0, 1], np.uint8)
        return pack(np.where(codes == 0, 31, codes))

    monkeypatch.setattr(signer.encoding.codec, "pack", faulty)
    signature = signer.sign(sk, b"m")
    verifier = mqsig.scheme(signer.name, backend)
    h = verifier.params.hash_bytes
    key, rest = verifier.public_key(bytes(pk)), np.frombuffer(signature[2 * h :], np.uint8)
    assert not verifier.verify(key, b"m", signature)
    with pytest.raises(ValueError, match="outside GF"):
        verifier.encoding.read_rounds(b"", b"", rest)


@pytest.mark.parametrize("backend", BACKENDS)
def test_malformed_keys(backend):
    scheme = mqsig.scheme("MQDSS-48", backend)
    with pytest.raises(ValueError, match="has 46 bytes, but this has 45"):
        scheme.public_key(bytes(45))
    with pytest.raises(ValueError, match="has 16 bytes, but this has 32"):
        scheme.secret_key(bytes(32))
    with pytest.raises(ValueError, match=r"malformed public key .* outside GF\(31\)"):
        scheme.public_key(bytes(45) + b"\x1f")
    with pytest.raises(ValueError, match=r"malformed secret key .* padding"):
        mqsig.MQDSS(q=2, n=7, rounds=3, variant="3pass", backend=backend).secret_key(b"\x80" * 33)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q=6,n=4,rounds=3", "not a prime power"),
        ("q=31,n=0,rounds=3", "n must be at least 1"),
        ("q=31,n=4,rounds=0", "rounds must be at least 1"),
        ("q=31,n=4,rounds=20000", "at most 16384"),
        ("q=31,n=4", "missing rounds"),
        ("q=31,n=4,rounds=3,variant=3pass", r"over GF\(2\)"),
        ("q=31,n=4,rounds=3,variant=papr", "did you mean paper"),
        ("q=31,n=4,rounds=3,variant=paper,hash_bytes=48", "hash_bytes is 32"),
        ("q=31,n=4,rounds=3,hash_bytes=2000", "at most 1024"),
        ("q=31,n=5000,rounds=3", "too large"),
    ],
)
def test_bad_parameters(text, cause):
    with pytest.raises(ValueError, match=cause):
        mqsig.scheme(f"mqdss:{text}")


@pytest.mark.parametrize("variant", ["nist", "paper", "3pass"])
def test_every_preimage_signs_and_nothing_else_does(variant):
    scheme = mqsig.MQDSS(q=2, n=5, m=2, rounds=20, variant=variant)
    pk, rng = scheme.public_key(bytes(scheme.keygen(seed=1)[0])), choose_rng("test", 1)
    points = np.array(list(itertools.product(range(2), repeat=5)))
    solves = (pk.quadratic_map(points) == pk.quadratic_map.finite_field.codes(pk.target)).all(
        axis=1
    )
    assert 1 < solves.sum() < 32
    for s in points[solves]:
        assert scheme.verify(pk, b"m", scheme.sign_with_solution(pk, s, b"m", rng))
    with pytest.raises(mqsig.SigningError, match="no preimage"):
        scheme.sign_with_solution(pk, points[~solves][0], b"m", rng)
