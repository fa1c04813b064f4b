"""From a message to its system, and between a signature and its point."""

import json
from pathlib import Path

import pytest

import mqsig
from mqsig import sage
from mqsig.algebra.fields.moduli import finite_field
from mqsig.cli import main
from mqsig.cli.points import read_point
from tests.schemes.test_conformance import Triangular

SETS = [
    *("uov:q=16,n=9,m=3", "luov:r=8,m=3,v=6", "bac-uov:q=3,V=2,O=1,ell=3,r=2"),
    *("vox:q=31,o=2,v=3,c=2,t=1", "mqq:n=32", "mqq:n=32,variant=supercop"),
    "hfev:n=12,D=5,delta=2,v=2",
]


@pytest.mark.parametrize("name", SETS)
def test_both_back_ends_show_the_same_sage_objects(name):
    pk, sk = mqsig.scheme(name).keygen(seed=1)
    signature, shown = pk.scheme.sign(sk, b"m", seed=1), []
    for scheme in mqsig.scheme(name, "native"), mqsig.scheme(name, "sage"):
        point, salt = scheme.point_of(pk, signature)
        target, points = scheme.target_of(pk, b"m", salt), point if type(point) is list else [point]
        assert all(isinstance(x, sage.AnyVector) for x in points)
        assert pk.quadratic_map(point) == target
        flat = [c for x in points for c in x]
        assert scheme.system_of(pk, b"m", salt)(flat) == 0
        assert scheme.system_of(pk, b"n", salt)(flat) != 0
        assert scheme.signature_of(pk, point, salt) == signature
        assert scheme.signature_of(pk, flat, salt) == signature
        with pytest.raises(ValueError, match=f"has {len(flat)} coordinates"):
            scheme.signature_of(pk, flat[1:], salt)
        shown.append((point, target))
    assert shown[0] == shown[1]


@pytest.mark.parametrize("backend", ["native", "sage"])
def test_a_zero_of_a_chains_system_signs(backend):
    scheme = mqsig.scheme("hfev:n=6,D=5,delta=1,v=2,iterations=3", backend)
    pk, _ = scheme.keygen(seed=1)
    F = scheme.system_of(pk, b"m")
    assert (F.n, F.m, len(scheme.target_of(pk, b"m"))) == (24, 15, 3)
    signature = scheme.signature_of(pk, mqsig.solve(F).solutions[0])
    assert scheme.verify(pk, b"m", signature)
    assert scheme.signature_of(pk, *scheme.point_of(pk, signature)) == signature


def test_a_scheme_with_bytes_of_its_own_has_them_too():
    scheme = Triangular(n=4)
    pk, sk = scheme.keygen(seed=1)
    point, salt = scheme.point_of(pk, signature := scheme.sign(sk, b"m"))
    assert pk.quadratic_map(point) == scheme.target_of(pk, b"m", salt)
    assert scheme.signature_of(pk, point, salt) == signature


def test_arguments_are_checked():
    scheme = mqsig.UOV(q=16, n=9, m=3)
    pk, sk = scheme.keygen(seed=1)
    for call, error, cause in [
        (lambda: scheme.target_of(pk, "m"), TypeError, "encode"),
        (lambda: scheme.verify(pk, b"m", "00ff"), TypeError, r"bytes\.fromhex"),
        (lambda: scheme.public_key(bytes(pk).hex()), TypeError, r"bytes\.fromhex"),
        (lambda: scheme.target_of(sk, b"m"), TypeError, "public key"),
        (lambda: scheme.system_of(pk, b"m", b"short"), ValueError, "16 bytes, not 5"),
        (lambda: scheme.point_of(pk, b"short"), ValueError, "21 bytes"),
        (lambda: scheme.signature_of(pk, [16] * 9), ValueError, "no code"),
        (lambda: scheme.signature_of(pk, sage.vector(sage.GF(7), [1] * 9)), TypeError, "not in"),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_signature_files_are_the_commands(tmp_path):
    pk, sk = mqsig.UOV(q=31, n=8, m=3).keygen(seed=1)
    key, message, path = (tmp_path / name for name in ("k.pk", "m", "s.sig"))
    mqsig.save_key(pk, key)
    message.write_bytes(b"m")
    mqsig.save_signature(signature := pk.scheme.sign(sk, b"m"), path, pk)
    assert main(["verify", str(key), str(message), str(path)]) == 0
    assert mqsig.load_signature(path) == mqsig.load_signature(path, pk.scheme.name) == signature
    (raw := tmp_path / "raw").write_bytes(signature)
    assert main(["verify", str(key), str(message), str(raw)]) == 0
    assert mqsig.load_signature(raw, pk) == signature
    for call, error, cause in [
        (lambda: mqsig.load_signature(raw), ValueError, "no mqsig marker line$"),
        (lambda: mqsig.load_signature(message, pk), ValueError, "where a raw one has 21"),
        (lambda: mqsig.load_signature(path, "uov-Ip"), ValueError, "not of uov-Ip"),
        (lambda: mqsig.load_signature(key), ValueError, "holds a public key"),
        (lambda: mqsig.save_signature(signature, path, pk), OSError, "exists"),
        (lambda: mqsig.save_signature(b"x", path, pk, force=True), ValueError, "this has 1"),
    ]:
        with pytest.raises(error, match=cause):
            call()


@pytest.mark.parametrize("name", ["uov:q=16,n=9,m=3", "bac-uov:q=7,V=2,O=1,ell=3"])
def test_a_point_found_by_plain_sage_becomes_a_signature(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mqsig.save_key(mqsig.scheme(name).keygen(seed=1)[0], "k.pk")
    (tmp_path / "m").write_bytes(b"m")
    signed = ["--message", "m", *["--salt", "07" * 16] * name.startswith("uov")]
    assert main(["export", "k.pk", *signed, "--out", "forge.py"]) == 0
    names = {"GF": sage.GF, "PolynomialRing": sage.PolynomialRing}
    exec((tmp_path / "forge.py").read_text(), names)
    I, x = names["I"], names["R"].gens()
    found = next(V for c in names["K"] if (V := (I + [y - c for y in x[3:]]).variety()))
    (tmp_path / "point").write_text(str(found[0]))
    assert main(["import", "k.pk", "point", *signed, "--out", "s"]) == 0
    assert main(["verify", "k.pk", "m", "s"]) == 0
    capsys.readouterr()
    assert main(["import", "k.pk", "point", "--message", "k.pk", "--out", "t", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["valid"] is False
    assert not (tmp_path / "t").exists()


@pytest.mark.parametrize(
    ("q", "format"), [(256, "mq-challenge"), (256, "sage"), (16, "mq-challenge"), (31, "msolve")]
)
def test_what_solve_prints_becomes_a_signature(q, format, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mqsig.save_key(mqsig.UOV(q=q, n=6, m=2).keygen(seed=1)[0], "k.pk")
    Path("m").write_bytes(b"m")
    assert main(["export", "k.pk", "--message", "m", "--to", format, "--out", "system"]) == 0
    texts = []
    for flags in [], ["--trace"], ["--json"]:
        capsys.readouterr()
        assert main(["solve", "system", *flags]) == 0
        texts.append(capsys.readouterr().out)
    codes = json.loads(texts[-1])["solutions"][0]
    texts.append(str(codes))
    if format == "mq-challenge":  # as its answer files are, and as Sage prints a point
        texts.append(f"[{', '.join(f'{c:02x}' for c in codes)}]")
        ring = mqsig.solvers.read_system("system")[0].parent()
        texts.append(str(dict(zip(ring.gens(), map(ring.base().from_integer, codes), strict=True))))
    for text in texts:
        Path("point").write_text(text)
        assert main(["import", "k.pk", "point", "--message", "m", "--out", "s", "--force"]) == 0
        assert main(["verify", "k.pk", "m", "s"]) == 0


def test_the_commands_name_what_they_cannot_do(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mqsig.save_key(mqsig.scheme("mqdss:q=7,n=6,rounds=4").keygen(seed=1)[0], "proof.pk")
    mqsig.save_key(mqsig.UOV(q=7, n=6, m=2).keygen(seed=1)[0], "k.pk")
    Path("none").write_text("2 equations in 6 variables over GF(7)\nno solution\n")
    for words, cause in [
        ("import k.pk none --message k.pk --out s", "reports no solution"),
        ("export proof.pk --message k.pk", "no preimage"),
        ("export k.pk --salt 00", "needs --message"),
        ("export k.pk --message k.pk --salt 00", "16 bytes"),
        ("export k.pk --message k.pk --salt xyz", "hex digits"),
        ("import k.pk - --message - --out s", "only one"),
        ("import k.pk proof.pk --message k.pk --out s", "needs 6 values"),
    ]:
        assert main(words.split()) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "(z^2 + 1, 0, z)",
        "[ <K.1^8, 0, K.1> ]",
        "($.1^8    0  $.1)",
        "5\r\n0\r\n2 # codes",
        "```text\n5,0,2\n```",
        "[{x2: a, x1: 0, x0: a**2 +\n 1}]",
        "x0 = (a^2+1); x1 == 0; x2 = 1*a;",
    ],
)
def test_a_point_is_read_as_programs_print_it(text):
    K = finite_field(16)
    assert K.codes(read_point(text, K, 3, "it")).tolist() == [5, 0, 2]


@pytest.mark.parametrize("text", ["1 2", "a b 0", "16 0 0", "x0=1 x0=1 x2=1", "1.5 0 0", "1 0 1+"])
def test_a_point_that_is_not_one_is_refused(text):
    with pytest.raises(ValueError, match=r"it |no code"):
        read_point(text, finite_field(16), 3, "it")


def test_a_point_of_the_wrong_length_is_shown_as_it_was_read():
    with pytest.raises(ValueError, match="needs 3 values, and has 4: 'Answer, 5, 0, 2'"):
        read_point("Answer\n5,0,2", finite_field(16), 3, "it")
