"""Keys and signatures against the authors' own code."""

import hashlib
import json

import pytest

import mqsig
from mqsig.schemes.files import kat
from tests.helpers import DATA, quick_and_slow

KNOWN = json.loads((DATA / "known_answers.json").read_text())["sets"]


def inputs(name):
    nist = mqsig.NistDrbg(bytes(range(48)))
    third = KNOWN[name]["third_seed"], KNOWN[name]["third_message"]
    return [(nist(48), nist(33)), (nist(48), nist(66)), tuple(map(bytes.fromhex, third))]


def answer(scheme, seed, message):
    rng = mqsig.NistDrbg(seed)
    pk, sk = scheme.keygen(rng=rng)
    signature = scheme.sign(sk, message, rng=rng)
    assert scheme.verify(pk, message, signature)
    return {"public_key": bytes(pk), "secret_key": bytes(sk), "signature": signature}


def digests(scheme, seed, message):
    return [hashlib.sha256(data).hexdigest() for data in answer(scheme, seed, message).values()]


@pytest.mark.parametrize("name", quick_and_slow(KNOWN))
def test_native_back_end(name, cpu):
    scheme = mqsig.scheme(name, "native")
    assert [digests(scheme, *case) for case in inputs(name)] == KNOWN[name]["sha256"]


@pytest.mark.parametrize(
    "name",
    [
        "bac-uov-3-6-2-7-3",
        "uov-Ip",
        "uov-Is-pkc-skc",
        pytest.param("uov-III-pkc", marks=pytest.mark.slow),
        pytest.param("uov-V", marks=pytest.mark.slow),
        pytest.param("bac-uov-3-49-7-7-12", marks=pytest.mark.slow),
        pytest.param("bac-uov-7-60-5-13-5", marks=pytest.mark.slow),
    ],
)
def test_sage_back_end(name):
    assert digests(mqsig.scheme(name, "sage"), *inputs(name)[2]) == KNOWN[name]["sha256"][2]


@pytest.mark.parametrize("name", quick_and_slow(x for x in KNOWN if "rsp_sha256" in KNOWN[x]))
def test_whole_nist_file(name):
    scheme, digest = mqsig.scheme(name), hashlib.sha256()
    for piece in kat.write(scheme, kat.standard_cases(scheme, 100)):
        digest.update(piece)
    assert digest.hexdigest() == KNOWN[name]["rsp_sha256"]


def test_uov_of_round_3():
    """Counts 0 to 11 of the submission, as aono87687657/UOV-Pavona at 4455de9 hashes them."""
    scheme, nist, lines = mqsig.scheme("uov-Ip-r3-pkc-skc"), mqsig.NistDrbg(bytes(range(48))), []
    for count in range(12):
        seed, message = nist(48), nist(33 * (count + 1))
        pk, sk, signature = answer(scheme, seed, message).values()
        lines += [f"{data.hex().upper()}\n" for data in (pk, sk, message + signature)]
    digest = hashlib.sha256("".join(lines).encode()).hexdigest()
    assert digest == "21667f13d8a21751166af7218872ff11ede5b12a228668b0be6cc33d62949553"


def test_the_full_vector_files(reference_material):
    files = [
        json.loads(path.read_text()) for path in (reference_material / "vectors/uov").iterdir()
    ]
    assert sorted(file["parameter_set"] for file in files) == sorted(KNOWN)
    for file in files:
        scheme = mqsig.scheme(file["parameter_set"])
        for case in file["cases"]:
            ours = answer(scheme, bytes.fromhex(case["drbg_seed"]), bytes.fromhex(case["message"]))
            for part, data in ours.items():
                assert hashlib.sha256(data).hexdigest() == case[f"{part}_sha256"]
