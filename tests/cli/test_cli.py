"""The commands, their files and their exit statuses."""

import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import mqsig
from mqsig.cli import main
from tests.helpers import quick_and_slow

TOY = "uov:q=31,n=12,m=5"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run commands in a folder that holds a message m, toy keys k and a signature s."""

    def run(command):
        status = main(shlex.split(command))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    monkeypatch.chdir(tmp_path)
    Path("m").write_bytes(b"message")
    assert run(f"keygen {TOY} --out k --seed 1").status == run("sign k.sk m --out s").status == 0
    return run


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_list(run):
    sets = {row["name"]: row for row in run("list --json").json()}
    fixed = "family", "public_key_bytes", "secret_key_bytes", "signature_bytes"
    assert [sets["uov-Ip"][key] for key in fixed] == ["uov", 278432, 237896, 128]
    text = run("list").out
    assert all(name in text and row["status"] in text for name, row in sets.items())


@pytest.mark.parametrize("name", quick_and_slow(["uov-Ip", "uov-V", "bac-uov-3-104-14-7-16"]))
def test_the_largest_sets_sign_and_verify(run, name, cpu):
    made = run(f"keygen {name} --out big.key")
    assert mqsig.scheme(name).entry.status in made.err
    assert Path("big.key.sk").stat().st_mode & 0o777 == 0o600
    assert run("sign big.key.sk m --out big.sig --json").json()["cpu"] == cpu
    verdict = run("verify big.key.pk m big.sig --json")
    assert (verdict.status, verdict.json()["valid"], verdict.json()["cpu"]) == (0, True, cpu)
    verdict = run("verify big.key.pk s big.sig")
    assert (verdict.status, verdict.out) == (1, "invalid\n")


def test_raw_files_are_the_librarys_bytes(run):
    scheme, raw = mqsig.scheme(TOY), f"--raw --scheme {TOY}"
    pk, sk = scheme.keygen(seed=7)
    assert run(f"keygen {TOY} --out r --raw --seed 7").status == 0
    assert run(f"sign r.sk m --out r.sig {raw} --seed 8 --backend sage").status == 0
    expected = [bytes(pk), bytes(sk), scheme.sign(sk, b"message", seed=8)]
    assert [files()[f"r.{end}"] for end in ("pk", "sk", "sig")] == expected
    assert run(f"verify r.pk m r.sig {raw}").status == 0
    assert run(f"verify r.pk m m {raw}").status == 1


def test_force_overwrites(run):
    before = files()
    assert run(f"keygen {TOY} --out k --force").status == 0
    assert files().keys() == before.keys()
    assert run("verify k.pk m s").status == 1


def test_known_answer_files(run):
    assert run("kat uov-Is-pkc-skc --count 3 --out f.rsp").status == 0
    text = Path("f.rsp").read_text()
    assert run("kat uov-Is-pkc-skc --count 3").out == text
    assert run("kat uov-Is-pkc-skc --check f.rsp").out == "3 of 3 cases match\n"
    last = "1" if text.rstrip()[-1] == "0" else "0"
    Path("f.rsp").write_text(text.rstrip()[:-1] + last)
    checked = run("kat uov-Is-pkc-skc --check f.rsp --json")
    assert (checked.status, checked.json()["mismatches"]) == (1, [{"count": 2, "fields": ["sm"]}])
    assert run("kat uov-Ip --check f.rsp").status == 1
    assert run("kat uov-V --out g.rsp --timeout 0.001").status == 3
    assert not Path("g.rsp").exists()


def test_attack_forges_without_the_secret_key(run):
    Path("k.sk").unlink()
    result = run("attack direct k.pk --message m --out forged --seed 1 --guess 1 --json")
    assert (result.status, result.json()["success"]) == (0, True)
    assert result.json()["seconds"] > 0
    assert run("verify k.pk m forged").status == 0


def test_attack_that_fails_or_stops_writes_nothing(run):
    run("keygen uov-Ip --out real")
    Path("zero.pk").write_bytes(bytes(mqsig.scheme(TOY).params.public_key_bytes))
    attack = "attack direct --message m --out forged"
    refused = run(f"{attack} real.pk")
    assert (refused.status, "years" in refused.err, "--anyway" in refused.err) == (3, True, True)
    stopped = run(f"{attack} real.pk --anyway --timeout 0.5 --json")
    assert (stopped.status, stopped.json()["outcome"]) == (3, "time-limit")
    assert run(f"{attack} zero.pk --raw --scheme {TOY}").status == 1
    assert not Path("forged").exists()


def test_armoured_and_raw_files_go_together(run):
    Path("raw.pk").write_bytes(bytes(mqsig.load_key("k.pk")))
    assert run("sign k.sk m --out raw.sig --raw").status == 0
    assert Path("raw.sig").stat().st_size == mqsig.scheme(TOY).params.signature_bytes
    for flags in "", "--raw", f"--raw --scheme {TOY}":
        assert run(f"verify k.pk m raw.sig {flags}").out == "valid\n"
        assert run(f"verify k.pk s raw.sig {flags}").out == "invalid\n"
    assert run(f"verify raw.pk m s --raw --scheme {TOY}").out == "valid\n"


def test_known_answers_of_another_set_are_named_as_such(run):
    run("kat uov-Ip-r3 --count 1 --out r3.rsp")
    assert Path("r3.rsp").read_text().startswith("# OV(256,119,45)-classic\n")
    result = run("kat uov-Ip --check r3.rsp")
    assert result.status == 1
    assert "its sizes are those of uov-Ip-r3, not of uov-Ip" in result.out
    run(f"kat {TOY} --count 1 --out toy.rsp")
    assert "sizes are not those of uov-Ip" in run("kat uov-Ip --check toy.rsp").out
    same_sizes = run("kat uov:q=32,n=12,m=5 --check toy.rsp --json").json()["other_set"]
    assert f"its title is '{TOY}'" in same_sizes
    run("kat MAYO-3-r2 --count 2 --out r2.rsp")
    result = run("kat MAYO-3 --check r2.rsp")
    assert result.status == 1
    assert "MAYO-3-r2, which has the same sizes, matches" in result.out


def test_a_damaged_secret_key_never_gives_a_signature(run):
    _, sk = mqsig.scheme("uov-Is").keygen(seed=1)
    Path("bad.sk").write_bytes(bytes(sk)[:-64] + bytes(64))
    result = run("sign bad.sk m --out t --raw --scheme uov-Is --seed 1")
    assert (result.status, "damaged" in result.err, Path("t").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "COMMAND"),
        ("sing k.sk m", "invalid choice"),
        ("list --jsn", "unrecognized"),
        ("keygen uov-Ipp --out n", "did you mean uov-Ip"),
        ("keygen DualModeMS192 --out n", "did you mean DualModeMS192-seedless?"),
        ("keygen UOV-1 --out n", "did you mean uov-Is or uov-Ip?"),
        ("info Rainbow-I-Classic", "did you mean Rainbow-I?"),
        ("info Rainbow_III_compresed", "did you mean Rainbow-III-compressed?"),
        ("solve m", "give its size with --field\n"),
        ("solve m --field 7", "list the variables with --variables\n"),
        ("estimate uov_5", "did you mean uov-V?"),
        ("estimate uov-Ip --timeout 0", "positive"),
        ("keygen uov:q=6,n=4,m=2 --out n", "prime power"),
        (f"keygen {TOY} --out k", "k.pk exists; overwrite it with --force\n"),
        (f"keygen {TOY} --out nowhere/k", "does not exist"),
        (f"keygen {TOY} --out ./", "needs a name"),
        (f"keygen {TOY} --out n --seed x", "--seed"),
        ("sign k.sk m --out s", "s exists"),
        ("sign k.sk m --out k.sk --force", "also an input"),
        ("sign k.sk m --out . --force", "not a regular file"),
        ("sign k.pk m --out t", "holds a public key"),
        ("sign k.sk 'no\nsuch' --out t", "No such file"),
        ("sign k.sk . --out t", "directory"),
        ("sign m m --out t --raw", "need --raw --scheme"),
        ("verify k.pk m m", "no mqsig marker"),
        ("sign small.sk m --out t", "cannot sign"),
        ("verify m m s", "no mqsig marker"),
        ("verify k.pk m k.pk", "expected a signature"),
        ("verify small.pk m s", "not of uov:q=31,n=12,m=5,o=2"),
        ("verify k.pk m s --scheme uov-V", "not of uov-V"),
        (f"kat {TOY} --check m", "line 1"),
        (f"kat {TOY} --check /dev/null", "no known-answer case"),
        (f"kat {TOY} --count 0", "at least 1"),
        ("attack direct k.sk --message m --out t", "holds a secret key"),
        ("attack direct k.pk --message m --out t --timeout -1", "positive"),
        ("attack direct k.pk --message m --out t --guess 12", "at most 11"),
        ("attack magic k.pk --message m --out t", "unknown attack"),
        ("reproduce speed --cell-budget 1", "so no --cell-budget\n"),
        ("reproduce circulancy --quick --full", "not allowed"),
        ("reproduce circulancy --quick --out m", "not a folder"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(run, command, cause):
    run(f"keygen {TOY},o=2 --out small")
    before = files()
    result = run(command)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert files() == before


@pytest.mark.parametrize(
    "command", ["list", "keygen", "sign", "verify", "kat", "attack", "reproduce"]
)
def test_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"example:\n  mqsig {command}" in capsys.readouterr().out


def test_attacks_that_share_an_option_share_its_help(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["attack", "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert text.count("guess this many unknowns") == text.count("in each field of its ring") == 1


@pytest.mark.slow
def test_pipes(run):
    command = [sys.executable, "-m", "mqsig"]
    subprocess.run([*command, "verify", "k.pk", "-", "s"], input=b"message", check=True)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "kat", "uov-Ip"], **pipes) as child:
        assert child.stdout.readline() == b"# OV(256,112,44)-classic\n"
        child.stdout.close()
        assert child.stderr.read() == b""


def test_a_terminal_gets_a_progress_bar_on_standard_error(run):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "mqsig", "kat", TOY, "--count", "3", "--out", "f.rsp"]
    environment = os.environ | {"TERM": "xterm"}
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=theirs, env=environment, check=True
    )
    shown = os.read(ours, 2**16)
    os.close(ours)
    os.close(theirs)
    assert b"writing cases" in shown
    assert result.stdout == b"wrote 3 cases to f.rsp\n"
