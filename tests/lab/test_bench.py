"""`mqsig bench` against a small C library of the test's own. No test here judges a time."""

import csv
import json
import shutil
import subprocess
from dataclasses import dataclass

import pytest

import mqsig
from mqsig.cli import main
from mqsig.lab.bench import timing as bench_timing
from mqsig.lab.published import speed
from mqsig.schemes import Parameters, PublicKey, Scheme, SecretKey
from tests.helpers import published

PEER = """
#include <signal.h>
#include <string.h>
typedef unsigned char u8;
typedef unsigned long long size;
static u8 tag(const u8 *m, size n, const u8 *key) {
    u8 sum = *key + OFFSET;
    while (n--) sum += m[n];
    return sum;
}
int NAME(crypto_sign_keypair)(u8 *pk, u8 *sk) { *pk = *sk = 7; return 0; }
int NAME(crypto_sign)(u8 *sm, size *smlen, const u8 *m, size n, const u8 *sk) {
    if (CRASH) raise(SIGKILL);
    memcpy(sm, m, n);
    sm[n] = tag(m, n, sk);
    *smlen = n + 1;
    return 0;
}
int NAME(crypto_sign_open)(u8 *m, size *n, const u8 *sm, size smlen, const u8 *pk) {
    memcpy(m, sm, *n = smlen - 1);
    return GULLIBLE || sm[*n] == tag(m, *n, pk) ? 0 : -1;
}
"""


@dataclass(frozen=True, kw_only=True)
class SumParameters(Parameters):
    family = "sum"
    public_key_bytes = secret_key_bytes = signature_bytes = 1


class SumPublicKey(PublicKey):
    quadratic_map = None


class SumSecretKey(SecretKey):
    public_key = None


class Sum(Scheme):
    """The signature is the sum of the key's and the message's bytes."""

    parameters_class, public_key_class, secret_key_class = SumParameters, SumPublicKey, SumSecretKey

    def _keygen(self, rng):
        return (rng(1),) * 2

    def _sign(self, sk, message, rng):
        return bytes([sum(bytes(sk) + message) % 256])

    def _verify(self, pk, signed):
        return [self._sign(pk, message, None) == signature for message, signature in signed]


@pytest.fixture
def bench(tmp_path, capsys):
    if not shutil.which("cc"):
        pytest.skip("no C compiler")
    mqsig.register(Sum)

    def run(*flags, offset=0, gullible=0, crash=0, name="x"):
        library = tmp_path / "peer.so"
        macros = f"OFFSET={offset}", f"GULLIBLE={gullible}", f"CRASH={crash}", f"NAME(x)={name}"
        command = ["cc", "-shared", "-fPIC", *(f"-D{m}" for m in macros), "-xc", "-", "-o", library]
        subprocess.run(command, input=PEER, text=True, check=True)
        status = main(["bench", "sum", "--peer", str(library), "--seconds", "0.001", *flags])
        return status, *capsys.readouterr()

    return run


def test_every_row_has_the_peers_time_and_the_ratio(bench):
    status, out, _ = bench("--json")
    result = json.loads(out)
    assert (status, result["disagreement"], len(result["rows"])) == (0, None, 7)
    assert all(r["ratio"] == pytest.approx(r["ms"] / r["peer_ms"]) for r in result["rows"])


@pytest.mark.parametrize(
    ("fault", "status", "cause"),
    [
        ({"offset": 1}, 1, "we reject its signature"),
        ({"gullible": 1}, 1, "it accepts a changed message"),
        ({"crash": 1}, 2, "the peer"),
        ({"name": "my_##x"}, 2, "--peer-prefix"),
    ],
)
def test_a_faulty_peer_is_reported(bench, fault, status, cause):
    got, _, err = bench(**fault)
    assert got == status
    assert cause in err


def test_a_peer_may_prefix_its_symbols(bench):
    assert bench("--peer-prefix", "my_", name="my_##x")[0] == 0


def test_schemes_and_evaluators_without_a_peer(capsys):
    assert main(["bench", "uov-Is", "mq:q=31,n=8,m=4", "--seconds", "0.001", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert [row["work"] for row in rows[-2:]] == ["evaluate", "evaluate, in a batch"]
    assert {(row["ratio"], row["ms"] > 0) for row in rows} == {(None, True)}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("uov-Ip uov-V --peer x.so", "exactly one"),
        ("uov-Ip --peer absent.so", "cannot load"),
        ("uov-Iq", "did you mean"),
        ("uov-Ip --seconds 0", "positive"),
        ("mq:q=31,n=9000,m=9000", "too large"),
    ],
)
def test_bad_input(arguments, cause, capsys):
    assert main(["bench", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


def test_interleaving_takes_turns_and_returns_the_mean_of_each(monkeypatch):
    clock, order = [0.0], []
    monkeypatch.setattr(bench_timing.time, "process_time", lambda: clock[0])

    def work(name, seconds):
        return lambda i: (order.append(name), clock.append(clock.pop() + seconds))

    times = bench_timing.interleave({"a": work("a", 0.01), "b": work("b", 0.03)}, 0.1)
    assert times == pytest.approx({"a": 0.01, "b": 0.03})
    assert "".join(order) == "ab" * (len(order) // 2)


@pytest.mark.slow
def test_reproduce_speed_writes_the_papers_figures_beside_ours(tmp_path, monkeypatch):
    monkeypatch.setattr(speed, "SECONDS", 0.001)
    assert main(["reproduce", "speed", "--quick", "--out", str(tmp_path)]) == 0
    rows = list(csv.DictReader((tmp_path / "speed.csv").read_text().splitlines()))
    assert {row["set"] for row in rows} == speed.sets("quick").keys()
    assert all(float(row["ms"]) > 0 and row["source"] for row in rows)
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_the_printed_times_are_those_of_bac_uovs_table_2():
    rows = published("bac-uov milliseconds")
    printed = {tuple(row[work] for work in speed.WORKS) for row in rows}
    assert printed == set(next(iter(speed.PRINTED.values())).values())
