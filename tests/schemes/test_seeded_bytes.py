"""A seed gives the same keys and signatures in every release, on both back ends."""

import hashlib
import json

import pytest

import mqsig
from tests.helpers import DATA

PINNED = json.loads((DATA / "seeded_bytes.json").read_text())


def digests(scheme):
    """Return a short digest of the public key, the secret key, one signature, and a batch."""
    pk, sk = scheme.keygen(seed=1)
    signature = scheme.sign(sk, b"hello", seed=2)
    assert scheme.verify(pk, b"hello", signature)
    batch = scheme.sign_many(sk, [b"", b"another"], seed=3)
    parts = bytes(pk), bytes(sk), signature, b"".join(batch)
    return " ".join(hashlib.sha256(part).hexdigest()[:16] for part in parts)


@pytest.mark.parametrize("backend", ["auto", "sage"])
@pytest.mark.parametrize("name", PINNED["toy"])
def test_toy_sets(name, backend):
    assert digests(mqsig.scheme(name, backend)) == PINNED["toy"][name]


@pytest.mark.parametrize(
    "name",
    [pytest.param(x, marks=[pytest.mark.slow] * x.startswith("Dual")) for x in PINNED["named"]],
)
def test_named_sets(name):
    assert digests(mqsig.scheme(name, "native")) == PINNED["named"][name]
