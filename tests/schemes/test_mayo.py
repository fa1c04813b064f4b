"""MAYO against its authors' answers, and the algebra that its keys show."""

import hashlib
import json
from itertools import product

import pytest

import mqsig
from mqsig import MAYO, sage
from mqsig.cli import main
from mqsig.params.families.mayo import SETS, TAILS
from mqsig.schemes.files import kat
from mqsig.testing import check_scheme
from tests.helpers import DATA, quick_and_slow
from tests.schemes import submissions

KNOWN = json.loads((DATA / "mayo_known_answers.json").read_text())


@pytest.mark.parametrize("name", quick_and_slow(KNOWN["sets"]))
def test_known_answers(name, cpu):
    submissions.check_cases(name, KNOWN["sets"][name], "native")
    submissions.check_first_record(name, KNOWN["sets"][name])


def test_sage_gives_a_published_answer_with_unusual_free_columns():
    submissions.check_cases("MAYO-2", KNOWN["sets"]["MAYO-2"], "sage", slice(2, 3))


def test_the_full_vector_files(reference_material):
    submissions.check_vector_files(reference_material / "vectors/mayo", KNOWN["sets"])


@pytest.mark.parametrize(("name", "expected"), KNOWN["rsp_sha256"].items())
def test_round_2s_whole_file(name, expected):
    scheme = mqsig.scheme(name)
    text = b"".join(kat.write(scheme, kat.standard_cases(scheme, 100)))
    assert hashlib.sha256(text).hexdigest() == expected


def test_the_command_checks_a_file(tmp_path):
    file = str(tmp_path / "answers.rsp")
    assert main(["kat", "MAYO-3-r2", "--count", "2", "--out", file]) == 0
    assert [main(["kat", name, "--check", file]) for name in ("MAYO-3-r2", "MAYO-3")] == [0, 1]


@pytest.mark.parametrize(
    "sizes",
    [
        *(f"q={q},n=7,m=6,o=2,k=3" for q in (2, 3, 9, 16, 31, 256, 257, 65537)),
        *("q=16,n=8,m=5,o=3,k=2,round=2", "q=7,n=3,m=1,o=1,k=1", "q=5,n=5,m=15,o=4,k=5,level=3"),
    ],
)
def test_toy_sets_on_both_back_ends(sizes):
    check_scheme(f"mayo:{sizes}", compare_sage=True)


def test_the_published_sizes_moduli_and_exponents():
    sizes = [(e.params.public_key_bytes, e.params.signature_bytes) for e in SETS[:6]]
    assert sizes == [(1456, 464), (2928, 239), (2986, 681), (5554, 964), (1420, 454), (4912, 186)]
    schemes = {entry.params.m: mqsig.scheme(entry) for entry in SETS}
    assert all(schemes[m].encoding.f.is_irreducible() for m in TAILS)
    for p in (entry.params for entry in SETS):
        upper = [Z for i, row in enumerate(p.exponents) for Z in row[i:]]
        assert sorted(upper) == list(range(len(upper)))


@pytest.mark.parametrize("q", [16, 7])
def test_the_public_map_is_the_whipped_base_map(q):
    scheme = MAYO(q=q, n=6, m=7, o=3, k=3)
    pk, sk = scheme.keygen(seed=1)
    s, _ = scheme.read_signature(scheme.sign(sk, b"m", seed=1))
    P, E, x = pk.base_map, scheme.E, scheme.key_field.matrix(s.reshape(3, 6))
    pairs = [(i, j) for i, j in product(range(3), repeat=2) if i < j]
    value = sum(E[i][i] * P(x[i]) for i in range(3))
    value += sum(E[i][j] * P.polar(x[i], x[j]) for i, j in pairs)
    assert pk.quadratic_map(x.list()) == value
    assert (sk.base_oil_space.dimension(), sk.oil_space.dimension()) == (3, 9)
    assert not any(P.compose(inner=sk.base_oil_space.basis_matrix().T).polynomials())
    assert not any(pk.quadratic_map.compose(inner=sk.oil_space.basis_matrix().T).polynomials())
    assert all(A[9:, 9:] == 0 != A[:9] for A in sk.central_map.matrices())


@pytest.mark.parametrize("backend", ["native", "sage"])
def test_sign_with_hands_over_the_linear_term(backend):
    def search(target, P):
        return next((x for x in sage.VectorSpace(P.field, P.n) if P(x) == target), None)

    new, old = (MAYO(q=3, n=3, m=3, o=2, k=2, round=x, backend=backend) for x in (3, 2))
    pk, _ = new.keygen(seed=1)
    assert new.verify(pk, b"m", new.sign_with(search, pk, b"m", seed=1))
    with pytest.raises(TypeError, match=r"adds a linear term .* preimage\(target, P\)"):
        new.sign_with(lambda target: None, pk, b"m")
    pk, _ = old.keygen(seed=1)
    signature = old.sign_with(lambda target: search(target, pk.quadratic_map), pk, b"m", seed=1)
    assert old.verify(pk, b"m", signature)


def test_the_sbp_transform_takes_it():
    check_scheme("sbp:inner=mayo:q=2/n=8/m=6/o=3/k=2,alpha=2,sigma=4,k=8,tau=64,theta=4,cut=2")


@pytest.mark.parametrize("backend", ["native", "sage"])
def test_malformed_keys_and_signatures(backend):
    scheme = MAYO(q=7, n=5, m=3, o=2, k=2, backend=backend)
    pk, sk = scheme.keygen(seed=1)
    key, signature = bytearray(bytes(pk)), scheme.sign(sk, b"m", seed=1)
    for at, bits, fault in (16, 7, "outside GF"), (-1, 128, "padding"):
        damaged = key.copy()
        damaged[at] |= bits
        with pytest.raises(ValueError, match=fault):
            scheme.public_key(damaged)
    for at, bits in (0, 7), (3, 128):
        damaged = bytearray(signature)
        damaged[at] |= bits
        assert scheme.verify_many(pk, [b"m"] * 2, [damaged, signature]) == [False, True]


@pytest.mark.parametrize(
    ("sizes", "reason"),
    [
        ("q=16,n=9,m=7,o=2,k=3", "ko = 6 must be at least m = 7"),
        ("q=16,n=9,m=5,o=2,k=3", "linearly dependent"),
        ("q=16,n=2,m=4,o=2,k=2", "needs vinegar"),
        ("q=6,n=9,m=4,o=2,k=2", "prime"),
        ("q=16,n=9,m=4,o=2,k=2,round=1", "round must be"),
        ("q=16,n=9,m=4,o=2,k=2,level=2", "level must be"),
        ("q=16,n=9999,m=4,o=2,k=2", "too large"),
    ],
)
def test_impossible_sets_say_why(sizes, reason):
    with pytest.raises(ValueError, match=reason):
        mqsig.scheme(f"mayo:{sizes}")


def test_a_huge_whipped_map_is_refused_but_signs():
    scheme = MAYO(q=16, n=420, m=64, o=8, k=10)
    pk, sk = scheme.keygen(seed=1)
    assert scheme.verify(pk, b"m", scheme.sign(sk, b"m", seed=1))
    with pytest.raises(ValueError, match="too large to write out"):
        _ = pk.quadratic_map


@pytest.mark.parametrize("backend", ["native", "sage"])
def test_a_signature_is_a_zero_of_its_messages_system(backend):
    scheme = MAYO(q=31, n=7, m=6, o=2, k=3, backend=backend)
    pk, sk = scheme.keygen(seed=1)
    point, salt = scheme.point_of(pk, signature := scheme.sign(sk, b"m", seed=1))
    assert scheme.system_of(pk, b"m", salt)(point) == 0
    assert pk.quadratic_map(point) != scheme.target_of(pk, b"m", salt)
    assert scheme.signature_of(pk, point, salt) == signature
