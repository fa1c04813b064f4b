"""The speed of the schemes and of the evaluator, through the public Python interface."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import psutil

from mqsig.algebra.quadratic import QuadraticMap
from mqsig.algebra.symmetric.randomness import choose_rng, random_codes
from mqsig.lab.bench.peer import Peer
from mqsig.lab.bench.timing import Work, interleave
from mqsig.params.catalogue import built_in
from mqsig.params.problems import MQProblem, resolve
from mqsig.params.record import MAX_EXPANDED_BYTES, Entry
from mqsig.schemes import registry
from mqsig.schemes.base import Scheme

Row: TypeAlias = dict[str, Any]

DEFAULT_SETS = (
    *("mq:q=31,n=64,m=64", "mq:q=2,n=256,m=256"),
    *(family.bench for family in built_in().values() if family.bench),
)
BATCH = 256
BATCH_SECONDS = 0.2
"""A slow scheme gets a batch that signs in about this long."""


def _message(number: int) -> bytes:
    return number.to_bytes(32, "little")


def _rows(name: str, times: dict[str, float], sizes: dict[str, int]) -> Iterator[Row]:
    peer, idle = times.pop("peer", None), times.pop("idle", 0.0)
    if peer:  # the peer's own users would call it from C
        peer = max(peer - idle, 1e-9)
    for work, seconds in times.items():
        each = seconds / sizes.get(work, 1)
        yield {
            "set": name,
            "work": work,
            "ms": 1e3 * each,
            "peer_ms": peer and 1e3 * peer,
            "ratio": peer and each / peer,
            "batch": sizes.get(work, 1),
        }


def time_evaluator(name: str, q: int, n: int, m: int, seconds: float) -> list[Row]:
    """Time a random map at one point, and at each point of a batch, and weigh it."""
    QuadraticMap.random(q, n=1, m=1, seed=0)(np.zeros(1, np.uint8))  # loads the libraries
    before = psutil.Process().memory_info().rss
    F = QuadraticMap.random(q, n=n, m=m, seed=0)
    points = random_codes(choose_rng("bench", 0), BATCH * n, q).reshape(BATCH, n)
    works: dict[str, Work] = {
        "evaluate": lambda i: F(points[i % BATCH]),
        "evaluate, in a batch": lambda i: F(points),
    }
    times = interleave(works, seconds)
    held = {"megabytes": (psutil.Process().memory_info().rss - before) / 1e6}
    return [row | held for row in _rows(name, times, {"evaluate, in a batch": BATCH})]


def time_warm(scheme: Scheme[Any], seconds: float) -> dict[str, float]:
    """Return the milliseconds of one keygen, one sign and one verify."""
    pk, sk = scheme.keygen()
    signature = scheme.sign(sk, _message(0))
    works: dict[str, Work] = {
        "keygen": lambda i: scheme.keygen(),
        "sign": lambda i: scheme.sign(sk, _message(i)),
        "verify": lambda i: scheme.verify(pk, _message(0), signature),
    }
    return {name: 1e3 * interleave({name: work}, seconds)[name] for name, work in works.items()}


def time_scheme(
    scheme: Scheme[Any], keys: tuple[Any, Any], peer: Peer | None, seconds: float
) -> list[Row]:
    """Time keygen, sign and verify. The peer's API has one form of each, from raw key bytes."""
    pk, sk = keys
    raw_pk, raw_sk = bytes(pk), bytes(sk)
    one = interleave({"sign": lambda i: scheme.sign(sk, _message(i))}, seconds / 10)["sign"]
    size = max(2, min(BATCH, int(BATCH_SECONDS / one)))
    messages = list(map(_message, range(size)))
    signatures = scheme.sign_many(sk, messages)
    pairs = list(zip(messages, signatures, strict=True))
    if not all(scheme.verify_many(pk, messages, signatures)):
        raise ValueError(f"{scheme.name} rejects its own signatures")

    def batch(i: int) -> list[bytes]:
        return [_message(i * size + j) for j in range(size)]

    keygen: dict[str, Work] = {"keygen": lambda i: scheme.keygen()}
    sign: dict[str, Work] = {
        "sign": lambda i: scheme.sign(sk, _message(i)),
        "sign, in a batch": lambda i: scheme.sign_many(sk, batch(i)),
        "sign, from key bytes": lambda i: scheme.sign(scheme.secret_key(raw_sk), _message(i)),
    }
    verify: dict[str, Work] = {
        "verify": lambda i: scheme.verify(pk, *pairs[i % size]),
        "verify, in a batch": lambda i: scheme.verify_many(pk, messages, signatures),
        "verify, from key bytes": lambda i: scheme.verify(scheme.public_key(raw_pk), *pairs[0]),
    }
    if peer:
        keygen["peer"] = lambda i: peer.keygen()
        sign["peer"] = lambda i: peer.sign(_message(i))
        sign["idle"] = verify["idle"] = lambda i: peer.idle(_message(i))
    sizes = {"sign, in a batch": size, "verify, in a batch": size}
    rows = [
        row for w in (keygen, sign) for row in _rows(scheme.name, interleave(w, seconds), sizes)
    ]
    if peer:
        signed = list(map(peer.signed, messages[:4]))
        verify["peer"] = lambda i: peer.opens(signed[i % len(signed)])
    return [*rows, *_rows(scheme.name, interleave(verify, seconds), sizes)]


def checked(name: str) -> Entry:
    entry = resolve(name)
    if entry.params.family == "minrank":
        raise ValueError("a MinRank problem has nothing to time")
    if entry.params.expanded_bytes > MAX_EXPANDED_BYTES:
        raise ValueError(f"{entry.name} is too large: the limit is {MAX_EXPANDED_BYTES >> 20} MiB")
    return entry


def measure(entry: Entry, library: Path | None, prefix: str, seconds: float) -> dict[str, Any]:
    """Return plain data, which a child process can hand back."""
    try:
        if isinstance(p := entry.params, MQProblem):
            if library:
                raise ValueError("NIST's API has no evaluator, so `peer=` needs a scheme")
            return {"rows": time_evaluator(entry.name, p.q, p.n, p.m, seconds)}
        ours, peer = registry.scheme(entry), Peer(library, prefix) if library else None
        keys = ours.keygen()
        agreed = {"disagreement": peer.disagreement(ours, *keys)} if peer else {}
        return agreed | {"rows": time_scheme(ours, keys, peer, seconds)}
    except ValueError as error:
        return {"error": str(error)}
