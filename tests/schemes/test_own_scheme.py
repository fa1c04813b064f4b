"""A scheme that is given as a trapdoor alone gets all that the built-in ones have."""

import hashlib
import os
from dataclasses import dataclass

import pytest

import mqsig
from mqsig import sage
from mqsig.algebra.symmetric.randomness import choose_rng
from mqsig.schemes import TrapdoorParameters, TrapdoorScheme
from mqsig.testing import check_scheme


@dataclass(frozen=True, kw_only=True)
class OilParameters(TrapdoorParameters):
    family = "oil"
    q: int
    v: int
    m: int

    @property
    def n(self):
        return sage.Integer(self.v + self.m)  # as under Sage's preparser


class Oil(TrapdoorScheme):
    """Oil and Vinegar, which signs at random and sometimes fails."""

    parameters_class = OilParameters

    def _trapdoor(self, random):
        n, v, m = self.params.n, self.params.v, self.params.m
        oil_rows = sage.zero_matrix(self.field, m, n)
        F = mqsig.QuadraticMap.from_matrices(random.matrix(v, n).stack(oil_rows) for _ in range(m))
        T = random.invertible_matrix(n)
        return F.compose(inner=T), (F, T)

    def _preimage(self, trapdoor, y, random):
        (F, T), vinegar = trapdoor, random.vector(self.params.v)
        G = F.fix(dict(enumerate(vinegar)))
        if not G.linear_part().is_invertible():
            return None
        oil = G.linear_part().solve_right(y - G(0 * y))
        return T.solve_right(sage.vector([*vinegar, *oil]))


@pytest.mark.parametrize("q", [2, 9, 31, 256, 65537, 2**70])
def test_it_conforms_over_any_field(q):
    check_scheme(Oil(q=q, v=5, m=4), compare_sage=True)


def test_the_secret_key_shows_the_trapdoor():
    pk, sk = Oil(q=7, v=4, m=2).keygen(seed=1)
    F, T = sk.trapdoor
    x = sage.vector(pk.scheme.field, range(6))
    assert pk.quadratic_map(x) == F(T * x)


def test_keys_and_signatures_keep_the_bytes_of_format_1():
    scheme = Oil(q=31, v=4, m=2)
    sk = scheme.secret_key(bytes(range(32)))
    signature = bytes.fromhex("bb6524040aaf9fc6414066faef3091c7d7c79235")
    assert (
        hashlib.sha256(bytes(sk.public_key)).hexdigest()[:32] == "72a337ddf871070eaf9a2be8041b2e06"
    )
    assert scheme.verify(sk.public_key, b"message", signature)
    assert scheme.sign(sk, b"message", rng=choose_rng("sign", 1)) == signature


def test_it_is_attacked_estimated_searched_and_saved(tmp_path):
    mqsig.register(Oil)
    pk, sk = mqsig.scheme("oil:q=7,v=5,m=3").keygen(seed=1)
    assert mqsig.attacks.direct(pk, b"forged", seed=1).success
    ours, uov = (mqsig.estimate(name) for name in ("oil:q=256,v=68,m=44", "uov-Ip"))
    assert ours["fxl"].log2_time == uov["fxl"].log2_time
    found = mqsig.search("oil:q=256,v=40,m=10..40", 64, attacks=["fxl"])
    assert found.best.estimate.best.log2_time >= 64
    mqsig.save_key(sk, tmp_path / "k.sk")
    assert mqsig.load_key(tmp_path / "k.sk").public_key == pk


def test_a_class_that_no_worker_can_import_reaches_the_workers():
    @dataclass(frozen=True, kw_only=True)
    class LocalParameters(TrapdoorParameters):
        family = "local"
        q: int
        n: int
        m: int

    class Local(TrapdoorScheme):
        parameters_class = LocalParameters

        def _trapdoor(self, random):
            T = random.invertible_matrix(self.params.n)
            return mqsig.QuadraticMap.from_matrices([0 * T] * self.params.n, T), T

        def _preimage(self, T, y, random):
            return T.solve_right(y)

    mqsig.register(Local)
    grid = mqsig.lab.Experiment(family="local", measure="signing", grid={"q": 7, "n": 3, "m": 3})
    assert [trial["valid"] for trial in mqsig.lab.run(grid, jobs=1).trials] == [True]


def any_map(field, n):
    return mqsig.QuadraticMap.random(field, n=n, m=4, seed=1), None


@pytest.mark.parametrize(
    ("method", "faulty", "error", "fault"),
    [
        ("_trapdoor", lambda s, random: any_map(256, 9)[0], TypeError, "and a secret"),
        ("_trapdoor", lambda s, random: any_map(sage.GF(256, "a"), 9), ValueError, "self.field"),
        ("_trapdoor", lambda s, random: any_map(256, 8), ValueError, "m = 4 and n = 9"),
        ("_preimage", lambda s, t, y, random: None, mqsig.SigningError, "None for 256"),
        ("_preimage", lambda s, t, y, random: random.vector(9), mqsig.SigningError, "!= y"),
        ("_preimage", lambda s, t, y, random: y, ValueError, "9 coordinates"),
    ],
)
def test_a_mistake_is_named(method, faulty, error, fault):
    with pytest.raises(error, match=fault):
        check_scheme(type("Faulty", (Oil,), {method: faulty})(q=256, v=5, m=4))


def test_the_checks_catch_a_trapdoor_that_draws_on_other_randomness():
    class Unseeded(Oil):
        def _trapdoor(self, random):
            P, (F, T) = super()._trapdoor(random)
            U = sage.diagonal_matrix(self.field, [1 + byte % 30 for byte in os.urandom(9)])
            return P.compose(inner=U), (F, T * U)

    with pytest.raises(AssertionError, match="one seed gives two key pairs"):
        check_scheme(Unseeded(q=31, v=5, m=4))


def test_wrong_parameters_and_registrations_are_named():
    with pytest.raises(ValueError, match="not a prime power"):
        Oil(q=6, v=5, m=4)
    with pytest.raises(TypeError, match="has no q"):
        type("Bare", (TrapdoorParameters,), {"family": "bare"})()
    with pytest.raises(TypeError, match=r"a named set is a mqsig\.schemes\.Entry"):
        mqsig.register(Oil, [OilParameters(q=7, v=2, m=1)])
    clashing = type("Clashing", (OilParameters,), {"family": "mq"})
    with pytest.raises(ValueError, match="names a problem"):
        mqsig.register(type("Clash", (Oil,), {"parameters_class": clashing}))
