"""Key, signature and known-answer files, as stored by releases and as mangled by people."""

import textwrap

import pytest

import mqsig
from mqsig.algebra.symmetric.randomness import choose_rng
from mqsig.params import catalogue
from mqsig.runtime.files import read_bytes, write_files
from mqsig.schemes.files import armour, kat
from tests.helpers import DATA

STORED = DATA / "format1"
SAMPLE = (STORED / "uov-31.pk").read_text()
TOY = mqsig.UOV(q=31, n=5, m=2)
RSP = b"".join(kat.write(TOY, kat.standard_cases(TOY, 2))).decode()

# What editors, mail and shells do to a text file without changing what it says.
RESAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "indented": lambda text: textwrap.indent(text, "\t ").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "double spaced": lambda text: text.replace("\n", "\n\n").encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").strip().encode(),
    "remarks": lambda text: f"# für Ada\n{text}# end".encode("latin-1"),
}


@pytest.mark.parametrize("backend", ["auto", "sage"])
@pytest.mark.parametrize("path", sorted(DATA.glob("format*/*.pk")), ids=lambda path: path.stem)
def test_files_of_earlier_releases_still_work(path, backend):
    """They were made with seed 1, so this also holds seeds, moduli and encodings still."""
    pk, sk = (mqsig.load_key(path.with_suffix(end), backend=backend) for end in (".pk", ".sk"))
    scheme, signature = armour.read(path.with_suffix(".sig"), ("signature",), backend)
    message = path.parent.name.replace("format", "format ").encode()
    assert scheme.verify(pk, message, signature)
    assert scheme.sign(sk, message, rng=choose_rng("sign", 1)) == signature
    assert scheme.keygen(seed=1) == (pk, sk)
    if "circumzenithal" in path.stem:  # its secret key lacks the public seed
        assert sk.public_key.quadratic_map == pk.quadratic_map
    else:
        assert sk.public_key == pk


def test_every_family_has_stored_files():
    stored = {mqsig.load_key(path).scheme.params.family for path in DATA.glob("format*/*.pk")}
    assert stored == catalogue.built_in().keys()


def test_saved_keys_load_and_the_secret_one_is_private(tmp_path):
    for key, name in zip(TOY.keygen(seed=1), ("k.pk", "k.sk"), strict=True):
        mqsig.save_key(key, tmp_path / name)
        assert mqsig.load_key(str(tmp_path / name)) == key
    (tmp_path / "k.sk").chmod(0o644)
    with pytest.raises(FileExistsError):
        mqsig.save_key(key, tmp_path / "k.sk")
    mqsig.save_key(key, tmp_path / "k.sk", force=True)
    assert (tmp_path / "k.sk").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_resaved_files_mean_the_same(tmp_path, resave):
    path = tmp_path / "file"
    path.write_bytes(resave(SAMPLE))
    assert mqsig.load_key(path) == mqsig.load_key(STORED / "uov-31.pk")
    path.write_bytes(resave(RSP))
    with path.open("rb") as file:
        assert list(kat.read(TOY, file)) == list(kat.standard_cases(TOY, 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no mqsig marker"),
        (SAMPLE[:-40], "cut short"),
        (SAMPLE * 2, "more than one"),
        (SAMPLE.replace("PUBLIC KEY", "SIGNATURE"), "holds a signature"),
        (SAMPLE.replace("Version: 1", "Version: 2"), "format version is '2'"),
        (SAMPLE.replace("Version: 1\n", ""), "Version line is missing"),
        (SAMPLE.replace("Version: 1", "Version: 1\nScheme: uov-V"), "two Scheme lines"),
        (SAMPLE.replace("Scheme: uov:", "Scheme: sflash:"), "unknown family"),
        (SAMPLE.replace("n=", "n=9999"), "too large"),
        (SAMPLE.replace("\n\n", "\n\n*"), "base64 text is damaged"),
        (SAMPLE.replace("\n\n", "\n\né"), "base64 text is damaged"),
        (SAMPLE.replace("\n\n", "\n\nAAAA"), "bytes, but this has"),
    ],
)
def test_a_damaged_key_file_names_itself_and_the_cause(tmp_path, text, cause):
    (tmp_path / "k.pk").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"k.pk: .*{cause}"):
        mqsig.load_key(tmp_path / "k.pk")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RSP.replace("mlen = 33", "mlen = 34"), "line 10: msg should have 34 bytes"),
        (RSP.replace("mlen = 33", "mlen = 3e1"), "line 5: mlen must be a whole number"),
        (RSP.replace("msg = ", "msg = G"), "line 6: msg must be pairs"),
        (RSP.replace("pk = ", "pk =\n#"), "line 7: pk is empty"),
        (RSP.replace("pk = ", "public = "), "line 7: expected one of"),
        (
            RSP.replace("sk = ", "# ", 1),
            "line 12: count comes again, but the case before has no sk",
        ),
        (RSP[: RSP.rindex("smlen")], "the last case has no smlen, sm"),
        ("pk = " + "00" * 2**21, "line 1: it is too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_known_answer_file_names_the_line(tmp_path, text, cause):
    (tmp_path / "f.rsp").write_text(text)
    with (tmp_path / "f.rsp").open("rb") as file, pytest.raises(ValueError, match=cause):
        list(kat.read(TOY, file))


def test_a_failed_write_leaves_the_old_files_and_nothing_else(tmp_path):
    def pieces():
        yield b"half"
        raise OSError("disk full")

    first, second = tmp_path / "a", tmp_path / "b"
    first.write_bytes(b"old")
    with pytest.raises(OSError, match="disk full"):
        write_files({first: b"new", second: pieces()}, force=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}


def test_a_file_that_appears_during_the_write_is_kept(tmp_path):
    def pieces():
        (tmp_path / "a").write_bytes(b"theirs")
        yield b"ours"

    with pytest.raises(FileExistsError):
        write_files({tmp_path / "a": pieces()}, force=False)
    assert (tmp_path / "a").read_bytes() == b"theirs"


def test_reading_stops_at_the_limit(tmp_path):
    (tmp_path / "f").write_bytes(bytes(11))
    assert read_bytes(tmp_path / "f", 11, "a test") == bytes(11)
    for path in tmp_path / "f", "/dev/zero":
        with pytest.raises(ValueError, match="the limit is 10 bytes"):
            read_bytes(path, 10, "a test")
