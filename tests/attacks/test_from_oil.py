"""From leaked oil vectors to the signer's own oil space, and to forgeries."""

import pytest

import mqsig
from mqsig import sage
from mqsig.attacks import from_oil
from mqsig.cli import main


def leak(name, count=1, seed=1):
    """Return a public key on its own, the secret oil space, and random vectors of it."""
    scheme = mqsig.scheme(name)
    pk, sk = scheme.keygen(seed=seed)
    space = sk.O2 if hasattr(sk, "O2") else sk.oil_space
    sage.set_random_seed(seed)
    B = space.basis_matrix()
    vectors = [sage.random_vector(B.base_ring(), B.nrows()) * B for _ in range(count)]
    return scheme.public_key(bytes(pk)), space, vectors


@pytest.mark.parametrize(
    "name",
    [
        *("uov-Ip-r3", "MAYO-2", "QR-UOV-I", "bac-uov-3-6-2-7-3", "luov:r=8,m=10,v=70"),
        *("snova:q=16,v=14,o=2,ell=3", "bac-uov:q=4,V=8,O=2,ell=3,r=4", "uov:q=7,n=18,m=6"),
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("uov-V-r3", "MAYO-1", "SNOVA-I-K", "bac-uov-3-49-7-7-12", "luov-48-43-222")
        ),
    ],
)
def test_one_vector_of_the_public_map_gives_the_signers_oil_space(name):
    pk, space, vectors = leak(name)
    result = from_oil(pk, vectors, b"m", seed=1)
    assert pk.scheme.verify(pk, b"m", result.signature)
    assert result.oil_space == space


def test_a_vector_of_the_smaller_forms_serves_too():
    pk, sk = mqsig.scheme("MAYO-2").keygen(seed=1)
    assert from_oil(pk, sk.base_oil_space.basis()[:1]).oil_space == sk.oil_space
    pk, space, (x,) = leak("qr-uov:q=7,v=12,m=6,ell=3")
    assert from_oil(pk, [pk.scheme.ring.join(x)]).oil_space == space
    pk, sk = mqsig.scheme("snova:q=16,v=14,o=2,ell=3").keygen(seed=1)
    column = sk.oil_space.basis()[0][:: pk.scheme.params.r]
    assert from_oil(pk, [column]).oil_space == sk.oil_space


@pytest.mark.parametrize("q", [2, 3, 4, 31, 2**61 - 1])
@pytest.mark.parametrize("oil", [None, 3, 8])
def test_bare_matrices(q, oil):
    for seed in range(3):
        pk, space, vectors = leak(f"uov:q={q},n=19,m=8", seed=seed)
        result = from_oil(pk.quadratic_map.matrices(), vectors, oil=oil, seed=1)
        assert result.oil_space == space
        assert list(pk.quadratic_map(result.preimage([1] * 8))) == [1] * 8


def test_vectors_in_each_of_sages_containers():
    pk, space, vectors = leak("uov:q=16,n=12,m=5", 2)
    codes = pk.quadratic_map.finite_field.codes(vectors)
    for given in vectors[0], sage.matrix(vectors), sage.span(vectors), codes, codes.tolist(), space:
        assert from_oil(pk, given).oil_space == space


def test_rainbow_goes_on_to_its_first_layer_or_says_what_that_costs():
    pk, _, vectors = leak("rainbow:q=16,v1=6,o1=5,o2=5")
    assert pk.scheme.verify(pk, b"m", from_oil(pk, vectors, b"m", seed=1).signature)
    pk, O2, vectors = leak("Rainbow-I")
    assert from_oil(pk, vectors).oil_space == O2
    refused = from_oil(pk, vectors, b"m")
    assert refused.outcome == "infeasible"
    assert "first layer is a key of 32 forms with 36 vinegar and 32 oil" in refused.reason
    assert "minutes here" in refused.reason


def test_too_few_vectors_say_what_remains():
    pk, space, vectors = leak("uov:q=256,n=80,m=20", 3)
    for k in 1, 2:
        result = from_oil(pk, vectors[:k], b"m")
        assert result.outcome == "infeasible"
        assert result.figures == {"vinegar_left": 60 - 20 * k, "oil_left": 20 - k}
    assert from_oil(pk, vectors).oil_space == space
    unsized = from_oil(pk.quadratic_map, vectors[:1])
    assert (unsized.outcome, "`oil=`" in unsized.reason) == ("failed", True)


def test_too_little_oil_to_sign_with_says_so():
    pk, space, vectors = leak("uov:q=256,n=50,m=44,o=4")
    assert from_oil(pk, vectors).oil_space == space
    assert "must still solve 40 equations" in from_oil(pk, vectors, b"m").reason


@pytest.mark.parametrize("name", ["uov:q=31,n=20,m=8", "uov:q=16,n=16,m=8"])
def test_a_vector_that_is_not_oil_fails(name):
    pk, space, (x,) = leak(name)
    K, zero = x.base_ring(), from_oil(pk, [x]).preimage([0] * 8, seed=1)
    assert pk.quadratic_map(zero) == 0
    assert zero not in space
    for vectors in [x + sage.random_vector(K, len(x))], [zero], [x, zero], [0 * x]:
        result = from_oil(pk, vectors, b"m", seed=1)
        assert result.outcome == "failed"
        assert "not oil" in result.reason or "zero" in result.reason


def test_bad_vectors_name_their_fault():
    pk, _, (x,) = leak("uov:q=256,n=12,m=5")
    conway = sage.random_vector(sage.GF(256, "a"), 12)
    for vectors, cause in [
        ([x[:11]], r"vectors\[0\] must have 12 coordinates in GF\(256\), but it has 11"),
        ([x, conway], r"vectors\[1\] .* with the modulus x\^8 \+ x\^4 \+ x\^3 \+ x \+ 1"),
        ([[256] * 12], "256 is no code"),
        ([x, 5], "but it is 5"),
        ([], "one or more vectors"),
        ("1 2 3", "one or more vectors"),
    ]:
        with pytest.raises(ValueError, match=cause):
            from_oil(pk, vectors)
    with pytest.raises(ValueError, match=r"86 coordinates in GF\(16\) or \d+ coordinates"):
        from_oil(mqsig.scheme("MAYO-2").keygen(seed=1)[0], [[1, 2]])
    assert from_oil(mqsig.scheme("MQDSS-48").keygen()[0], [x], b"m").outcome == "not-applicable"


@pytest.mark.parametrize("name", ["uov:q=16,n=12,m=5", "qr-uov:q=7,v=12,m=6,ell=3"])
def test_the_command_reads_vectors_as_they_are_printed(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pk, _, vectors = leak(name, 2)
    mqsig.save_key(pk, "k.pk")
    codes = pk.quadratic_map.finite_field.codes(vectors)
    rows = [" ".join(map(str, row)) for row in codes]
    texts = [
        "\n".join(rows),
        "\ufeff# leaked\r\n\r\n" + ";\r\n".join(rows).replace(" ", ","),
        rows[0].replace(" ", "\n"),
        str(vectors),
        str(codes.tolist()).replace(", 1", ",\n 1"),
        str(sage.matrix(vectors)),
        str(codes),
        " ".join(f"{code:.18e}" for code in codes[0]),
        " ".join(map(hex, codes[0])),
    ]
    forge = "attack from-oil k.pk --vectors oil --message k.pk --out sig --force"
    for text in texts:
        (tmp_path / "oil").write_text(text, "utf-8")
        assert (main(forge.split()), main(["verify", "k.pk", "k.pk", "sig"])) == (0, 0), text
    for text, status, cause in [
        (rows[0] + "\n1 2 3", 2, "vector 2 of oil needs"),
        ("NaN " + rows[0].partition(" ")[2], 2, "'NaN', which is no element"),
        ("1.5 " + rows[0].partition(" ")[2], 2, "'1.5', which is no element"),
        ("# nothing", 2, "holds no vector"),
        ("1 " * codes.shape[1], 1, "not oil"),
    ]:
        (tmp_path / "oil").write_text(text)
        assert main(forge.split()) == status
        assert cause in capsys.readouterr().err
    assert main(["attack", "from-oil", "k.pk"]) == 2
    assert "--vectors" in capsys.readouterr().err
    assert main(["attack", "reconciliation", "k.pk", "--vectors", "oil"]) == 2
    assert "--vectors takes a number" in capsys.readouterr().err
