"""VOX against its authors' code, and its native back end against Sage."""

import hashlib
import json

import numpy as np
import pytest

import mqsig
from mqsig import sage
from mqsig.algebra.bits.packing import pack
from mqsig.params.families.vox import TRINOMIALS
from mqsig.schemes.files import kat
from mqsig.testing import check_scheme
from tests.helpers import DATA, quick_and_slow, random_array
from tests.schemes.test_known_answers import digests

KNOWN = json.loads((DATA / "vox_known_answers.json").read_text())["sets"]
BACKENDS = ["native", "sage"]


def toy(q, o, v, c, t, backend="auto"):
    return mqsig.VOX(q=q, o=o, v=v, c=c, t=t, backend=backend)


def check_case(scheme, case):
    seed, message = bytes.fromhex(case["seed"]), bytes.fromhex(case["message"])
    assert digests(scheme, seed, message) == case["sha256"]


@pytest.mark.parametrize("name", quick_and_slow(KNOWN))
def test_known_answers(name, cpu):
    for case in KNOWN[name]["cases"]:
        check_case(mqsig.scheme(name, "native"), case)


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("VOX-I", 1),
        pytest.param("VOX-I", 2, marks=pytest.mark.slow),
        pytest.param("VOX-III", 0, marks=pytest.mark.slow),
    ],
)
def test_known_answers_in_sage(name, number):
    check_case(mqsig.scheme(name, "sage"), KNOWN[name]["cases"][number])


@pytest.mark.parametrize("name", quick_and_slow(["VOX-I", "VOX-III", "VOX-V"]))
def test_the_submitted_nist_file(name):
    scheme, known = mqsig.scheme(name), KNOWN[name]
    cases = (c for c in kat.standard_cases(scheme, 100) if c.count not in known["other_counts"])
    assert hashlib.sha256(b"".join(kat.write(scheme, cases))).hexdigest() == known["rsp_sha256"]


@pytest.mark.parametrize("name", ["VOX-I", "VOX-III", "VOX-V"])
def test_the_known_answers_are_those_of_the_full_vector_files(name, reference_material):
    cases = json.loads((reference_material / f"vectors/vox/{name}.json").read_text())["cases"]
    parts = "public_key", "secret_key", "signature"
    assert KNOWN[name]["cases"] == [
        {
            "seed": c["drbg_seed"],
            "message": c["message"],
            "sha256": [c[f"{p}_sha256"] for p in parts],
        }
        for c in cases
    ]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [  # the constants in the authors' code
        ("VOX-I", (9104, 35120, 102)),
        ("VOX-III", (30351, 111297, 184)),
        ("VOX-V", (82400, 292160, 300)),
        ("FOX-I", (47072, 301568, 120)),
        ("FOX-III", (211172, 1341938, 261)),
        ("FOX-V", (694908, 4182124, 462)),
    ],
)
def test_sizes(name, sizes):
    p = mqsig.scheme(name).params
    assert (p.public_key_bytes, p.secret_key_bytes, p.signature_bytes) == sizes


def test_the_named_sets_moduli_are_the_first_irreducible_trinomials():
    for (q, c), low_terms in TRINOMIALS.items():
        x = sage.PolynomialRing(sage.GF(q), "x").gen()
        # A binomial needs each prime factor of c to divide q - 1.
        start = any((q - 1) % r for r in sage.Integer(c).prime_factors())
        pairs = ((b, a) for a in range(start, q) for b in range(q))
        assert next((b, a) for b, a in pairs if (x**c + a * x + b).is_irreducible()) == low_terms


@pytest.mark.parametrize(
    "sizes",
    [
        *(
            (3, 2, 3, 3, 2),
            (7, 3, 4, 3, 3),
            (31, 3, 4, 3, 2),
            (131, 2, 2, 2, 1),
            (65521, 2, 3, 3, 4),
        ),
        *((7, 2, 3, 3, 0), (7, 4, 6, 1, 2), (5, 3, 4, 1, 0), (31, 1, 2, 4, 3), (251, 1, 2, 17, 1)),
        *((65537, 2, 2, 2, 2), (2**61 - 1, 2, 2, 2, 3)),
    ],
    ids=str,
)
def test_toy_sets_on_both_back_ends(sizes):
    check_scheme(toy(*sizes), compare_sage=True)


@pytest.mark.parametrize("sizes", [(3, 2, 3, 2, 2), (5, 2, 2, 3, 3), (7, 2, 2, 2, 1)], ids=str)
def test_both_back_ends_reject_the_same_attempts_and_pick_the_same_root(sizes):
    """Two preimages for the same vinegar would differ by an oil vector."""
    keys = [toy(*sizes, backend).keygen(seed=1)[1] for backend in BACKENDS]
    p, field, found = keys[0].scheme.params, keys[0].scheme.key_field, 0
    for row in random_array(field, (80, p.n + 1), seed=1):
        y, w, hint = row[: p.m], row[p.m : -1], int(row[-1])
        x = keys[0].scheme.preimage(keys[0], y, w, hint)
        twin = keys[1].scheme.preimage(keys[1], field.vector(y), field.vector(w), hint)
        assert twin is None if x is None else twin == field.vector(x)
        found += x is not None
    assert 0 < found < 80


@pytest.mark.parametrize("sizes", [(31, 3, 4, 3, 2), (7, 2, 3, 3, 0), (7, 4, 6, 1, 2)], ids=str)
def test_a_secret_key_shows_its_structure(sizes):
    pk, sk = toy(*sizes).keygen(seed=1)
    p, P = pk.scheme.params, pk.quadratic_map
    assert sk.central_map == P.compose(outer=sk.change_of_equations, inner=sk.change_of_variables)
    oil_blocks = [not A[: p.m, : p.m].is_zero() for A in sk.central_map.matrices()]
    assert oil_blocks == [True] * p.t + [False] * (p.m - p.t)
    for forms, space, dimension in (
        (P, sk.oil_space, p.m),
        (pk.extension_map, sk.extension_oil_space, p.o),
    ):
        assert space.dimension() == dimension
        restricted = forms.compose(inner=space.basis_matrix().T)
        assert sage.matrix([A.list() for A in restricted.matrices()]).rank() == p.t


def test_the_public_map_is_the_trace_of_the_map_over_the_extension():
    pk, _ = toy(31, 2, 3, 4, 1).keygen(seed=1)
    K = pk.extension_map.field
    for point in random_array(pk.scheme.key_field, (5, 5, 4), seed=1).tolist():
        values = pk.extension_map([K(coordinates) for coordinates in point])
        assert [a.trace() for a in values] == list(pk.quadratic_map(np.ravel(point).tolist()))


def test_more_than_256_forms_all_have_streams_of_their_own():
    pk, sk = toy(3, 20, 2, 13, 0).keygen(seed=1)
    assert len({form[-43:].tobytes() for form in pk.forms}) == 260
    assert sk.public_key == pk


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_signature_has_one_encoding(backend):
    scheme = toy(17, 2, 3, 3, 2, backend)  # 15 values of 5 bits, and 5 bits of padding
    pk, sk = scheme.keygen(seed=1)
    good = scheme.sign(sk, b"m")
    x = scheme._decode(good).copy()
    x[x.argmin()] += 17
    assert x.max() < 32
    others = [pack(x, 5), good[:-1] + bytes([good[-1] | 0x80])]
    assert scheme.verify_many(pk, [b"m"] * 3, [good, *others]) == [True, False, False]


@pytest.mark.parametrize("backend", BACKENDS)
def test_malformed_and_degenerate_keys(backend):
    scheme = toy(31, 2, 2, 2, 2, backend)
    pk, sk = map(bytes, scheme.keygen(seed=1))
    for load, data in (scheme.public_key, pk), (scheme.secret_key, sk):
        with pytest.raises(
            ValueError, match=f"has {len(data)} bytes, but this has {len(data) - 1}"
        ):
            load(data[:-1])
        with pytest.raises(ValueError, match=r"malformed .* outside GF\(31\)"):
            load(data[:-4] + b"\xff\xff" + data[-2:])
    with pytest.raises(mqsig.SigningError, match="256 attempts"):
        scheme.sign(scheme.secret_key(sk[:128].ljust(len(sk), b"\0")), b"m")


def test_too_many_random_equations_make_keys_but_no_signatures():
    scheme = toy(31, 4, 4, 3, 11)
    pk, sk = scheme.keygen(seed=1)
    assert pk.quadratic_map.m == 12
    with pytest.raises(mqsig.SigningError, match="at most 10"):
        scheme.sign(sk, b"m")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("q=2,o=2,v=2,c=2,t=1", "odd prime"),
        ("q=9,o=2,v=2,c=2,t=1", "odd prime"),
        ("q=15,o=2,v=2,c=2,t=1", "not a prime power"),
        ("q=7,o=2,v=2,c=2,t=4", "below the number of equations"),
        ("q=7,o=2,v=2,c=2,t=-1", "t must be at least 0"),
        ("q=7,o=2,v=0,c=2,t=1", "v must be at least 1"),
        ("q=7,o=2,v=2,c=2", "missing t"),
        ("q=7,o=2,v=2,c=10^6,t=1", "too large"),
    ],
)
def test_a_bad_set_is_refused_with_the_reason(keys, cause):
    with pytest.raises(ValueError, match=cause):
        mqsig.scheme(f"vox:{keys}")
