"""GeMSS and DualModeMS against their authors' own code."""

import hashlib
import json

import pytest

import mqsig
from tests.helpers import DATA, quick_and_slow

KNOWN = json.loads((DATA / "hfev_answers.json").read_text())["sets"]
_NIST = mqsig.NistDrbg(bytes(range(48)))
SEEDS, MESSAGES = zip(*((_NIST(48), _NIST(33 * (i + 1))) for i in range(3)), strict=True)


def check(scheme, cases):
    keys = {}
    for case in cases:
        rng, message = mqsig.NistDrbg(SEEDS[case["key_seed"]]), MESSAGES[case["message"]]
        if case["signing_seed"] is None:
            keys[case["key_seed"]] = scheme.keygen(rng=rng)
        else:
            rng = mqsig.NistDrbg(SEEDS[case["signing_seed"]])
        pk, sk = keys[case["key_seed"]]
        signature = scheme.sign(sk, message, rng=rng)
        digests = [hashlib.sha256(bytes(part)).hexdigest() for part in (pk, sk, signature)]
        assert digests == case["sha256"]
        assert scheme.verify_many(pk, [message, b"other"], [signature] * 2) == [True, False]


@pytest.mark.parametrize("name", quick_and_slow(KNOWN))
def test_native_back_end(name):
    check(mqsig.scheme(name, "native"), KNOWN[name])


@pytest.mark.slow
def test_sage_back_end():
    check(mqsig.scheme("Inner.DualModeMS128", "sage"), KNOWN["Inner.DualModeMS128"][:1])


def test_portable_kernels(monkeypatch):
    monkeypatch.setenv("MQSIG_CPU", "portable")
    check(mqsig.scheme("Inner.DualModeMS128", "native"), KNOWN["Inner.DualModeMS128"][:1])


def test_the_digests_are_those_of_the_full_vector_files(reference_material):
    paths = (reference_material / "vectors/hfe").iterdir()
    parts = "public_key", "secret_key", "signature"
    assert {name: [case["sha256"] for case in cases] for name, cases in KNOWN.items()} == {
        file["parameter_set"]: [[case[f"{p}_sha256"] for p in parts] for case in file["cases"]]
        for file in (json.loads(path.read_text()) for path in paths)
    }
