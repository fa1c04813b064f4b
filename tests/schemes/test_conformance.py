"""Every catalogue entry passes `check_scheme`, and so can a scheme from outside."""

import hashlib
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest

import mqsig
from mqsig import sage
from mqsig.cli import main
from mqsig.schemes import Entry, HashAndSign, Parameters, PublicKey, SecretKey
from mqsig.testing import check_scheme
from tests.helpers import ROOT, quick_and_slow

TOYS = [f"uov:q={q},n=11,m=5" for q in (2, 3, 4, 9, 16, 31, 131, 256, 512, 65521, 3**12)]
TOYS += [f"uov:q={q},n=5,m=2" for q in (65537, 2**61 - 1, 2**70, 65537**2)]
TOYS += [f"uov:q=16,n=8,m=3,variant={variant}" for variant in ("pkc", "pkc-skc")]
TOYS += [
    f"bac-uov:q={q},V=4,O=2,ell={ell},r={r}"
    for q, ell, r in [
        *((2, 3, 1), (2, 4, 5), (3, 1, 1), (3, 3, 2), (4, 3, 3), (7, 7, 1), (9, 2, 2)),
        *((16, 2, 1), (251, 3, 2), (256, 2, 1), (256, 2, 3), (257, 2, 2), (65537, 2, 2)),
    ]
]
TOYS += [pytest.param("bac-uov:q=2,V=4,O=2,ell=2,r=70", marks=pytest.mark.slow)]


@pytest.mark.parametrize(
    "name", quick_and_slow(x for x in mqsig.named_sets() if x.params.family != "dualmode")
)
def test_named_set(name):
    check_scheme(name)


@pytest.mark.slow
@pytest.mark.very_slow
@pytest.mark.parametrize(
    "name", [x.name for x in mqsig.named_sets() if x.params.family == "dualmode"]
)
def test_named_set_that_takes_minutes(name):
    check_scheme(name)


@pytest.mark.parametrize("name", TOYS)
def test_toy_set_on_both_back_ends(name):
    check_scheme(name, compare_sage=True)
    check_scheme(mqsig.scheme(name, "sage"))


@dataclass(frozen=True, kw_only=True)
class TriangularParameters(Parameters):
    family = "triangular"
    n: int

    public_key_bytes = secret_key_bytes = signature_bytes = property(lambda self: self.n)


class TriangularPublicKey(PublicKey):
    @cached_property
    def quadratic_map(self):
        x = sage.PolynomialRing(sage.GF(251), len(bytes(self)), "x").gens()
        system = [x[i] + c * x[i - 1] ** 2 * (i > 0) for i, c in enumerate(bytes(self))]
        return mqsig.QuadraticMap.from_polynomials(system)


class TriangularSecretKey(SecretKey):
    @property
    def public_key(self):
        return self.scheme.public_key(bytes(self))


class Triangular(HashAndSign):
    """y_i = x_i + c_i x_(i-1)^2 over GF(251), with nothing to hide it."""

    parameters_class = TriangularParameters
    public_key_class = TriangularPublicKey
    secret_key_class = TriangularSecretKey

    def _keygen(self, rng):
        return (rng(self.params.n),) * 2

    def _target(self, key, message, salt):
        return np.array(list(hashlib.shake_128(message).digest(self.params.n))) % 251

    def _invert(self, sk, target, message, salt):
        x = [0]
        for c, y in zip(bytes(sk), target, strict=True):
            x.append((y - c * x[-1] ** 2) % 251)
        return np.array(x[1:])

    def _encode(self, point):
        return bytes(point.tolist())

    def _decode(self, data):
        if max(data) >= 251:
            raise ValueError("outside the field")
        return np.array(list(data))


SETS = [Entry(name="Tri-5", params=TriangularParameters(n=5), status="broken: it has no secret")]


def test_a_registered_scheme_gets_checks_commands_and_the_attack(tmp_path, monkeypatch):
    for _ in range(2):  # as when a notebook's cell runs again
        mqsig.register(Triangular, SETS)
    check_scheme("tri-5")
    assert mqsig.scheme("triangular:n=5") == Triangular(n=5) == mqsig.scheme("Tri-5")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m").write_bytes(b"message")
    assert main(["keygen", "Tri-5", "--out", "k"]) == 0
    assert main(["attack", "direct", "k.pk", "--message", "m", "--out", "s"]) == 0
    assert main(["verify", "k.pk", "m", "s"]) == 0


def test_an_installed_package_adds_its_scheme_to_the_command(tmp_path):
    info = tmp_path / "plugin-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[mqsig.schemes]\ntriangular = plugin\n")
    (tmp_path / "plugin.py").write_text(
        "import mqsig, tests.schemes.test_conformance as t\nmqsig.register(t.Triangular, t.SETS)\n"
    )
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
    command = [sys.executable, "-m", "mqsig", "keygen", "tri-5", "--out", "k"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert "Scheme: Tri-5" in (tmp_path / "k.pk").read_text()


def test_registration_cannot_displace_what_is_built_in():
    with pytest.raises(ValueError, match="built in"):
        mqsig.register(mqsig.UOV)
    with pytest.raises(ValueError, match="is taken"):
        mqsig.register(Triangular, [Entry(name="UOV-IP", params=SETS[0].params, status="")])
    with pytest.raises(ValueError, match="unknown family"):
        mqsig.scheme("triangular:n=5")


@pytest.mark.parametrize(
    ("method", "faulty", "fault"),
    [
        ("_keygen", lambda self, rng: (os.urandom(5),) * 2, "one seed gives two"),
        ("_keygen", lambda self, rng: (b"fixed",) * 2, "two seeds give one"),
        ("_encode", lambda self, point: bytes(6), "is not 5 bytes"),
        ("_invert", lambda self, sk, target, message, salt: target, "honest signature is rejected"),
        ("_target", lambda self, key, message, salt: np.arange(1, 6), "changed message"),
        ("_sign", lambda self, sk, message, rng: os.urandom(5), "other than its rng"),
        ("_verify", lambda self, pk, signed: [True] * len(signed), "changed message"),
        (
            "verify",
            lambda self, pk, message, signature: Triangular.verify(
                self, pk, message, signature[:5]
            ),
            "6 bytes is not judged False",
        ),
        (
            "public_key",
            lambda self, data: Triangular.public_key(self, data.ljust(5)[:5]),
            "raises no ValueError",
        ),
    ],
)
def test_the_checks_catch_a_faulty_scheme(method, faulty, fault):
    with pytest.raises(AssertionError, match=fault):
        check_scheme(type("Faulty", (Triangular,), {method: faulty})(n=5))
