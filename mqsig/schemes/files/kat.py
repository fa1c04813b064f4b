"""NIST's known-answer (.rsp) files for signatures."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

import webencodings

from mqsig.algebra.symmetric.randomness import NistDrbg
from mqsig.params.catalogue import entries
from mqsig.params.record import Entry, Parameters
from mqsig.runtime.checks import quoted
from mqsig.schemes import registry
from mqsig.schemes.base import Scheme

MAX_MESSAGE_BYTES = 2**20
MAX_CASES = MAX_MESSAGE_BYTES // 33  # the messages grow by 33 bytes a case

_FIELDS = ("count", "seed", "mlen", "msg", "pk", "sk", "smlen", "sm")
_NUMBERS = ("count", "mlen", "smlen")


@dataclass(frozen=True)
class Case:
    """One record of a file. `sm` is the message and its signature, joined."""

    count: int
    seed: bytes
    msg: bytes
    pk: bytes
    sk: bytes
    sm: bytes
    title: str = field(default="", compare=False)
    """The first line of the file that it was read from, if that is a remark."""

    def text(self) -> bytes:
        values: dict[str, Any] = vars(self) | {"mlen": len(self.msg), "smlen": len(self.sm)}
        shown = (values[key] if key in _NUMBERS else values[key].hex().upper() for key in _FIELDS)
        return "".join(f"{k} = {v}\n" for k, v in zip(_FIELDS, shown, strict=True)).encode() + b"\n"


def compute(scheme: Scheme[Any], number: int, seed: bytes, message: bytes) -> Case:
    """Generate a key and then sign, from one seeded generator."""
    rng = NistDrbg(seed)
    pk, sk = scheme.keygen(rng=rng)
    signature = scheme.sign(sk, message, rng=rng)
    signed = signature + message if scheme.signature_first else message + signature
    return Case(number, seed, message, bytes(pk), bytes(sk), signed)


def standard_cases(scheme: Scheme[Any], total: int) -> Iterator[Case]:
    """Yield the first cases for NIST's seeds and messages."""
    rng = NistDrbg(bytes(range(48)))
    return islice((compute(scheme, i, rng(48), rng(33 * (i + 1))) for i in count()), total)


def write(scheme: Scheme[Any], cases: Iterable[Case]) -> Iterator[bytes]:
    """Yield a file in pieces, since it can be a gigabyte long."""
    for i, case in enumerate(cases):
        title = "" if i else f"# {_title(scheme.entry)}\n\n"
        yield title.encode() + case.text()


def differences(scheme: Scheme[Any], case: Case) -> list[str]:
    """Return the fields of a case that we compute otherwise."""
    ours = compute(scheme, case.count, case.seed, case.msg)
    return [key for key in ("pk", "sk", "sm") if getattr(ours, key) != getattr(case, key)]


def other_set(scheme: Scheme[Any], case: Case) -> str | None:
    """Return how a case shows that it was made for another set, if it does."""
    sizes = len(case.pk), len(case.sk), len(case.sm) - len(case.msg)
    names = [x.name for x in entries() if _sizes(x.params) == sizes and x.params != scheme.params]
    if sizes != _sizes(scheme.params):
        if names:
            return f"its sizes are those of {' and '.join(names)}, not of {scheme.name}"
        sized = "keys and signature of {}, {} and {} bytes".format(*sizes)
        return f"its sizes are not those of {scheme.name}: it has {sized}"
    for name in names:
        if not differences(registry.scheme(name), case):
            return f"{name}, which has the same sizes, matches its case {case.count}"
    if case.title not in ("", scheme.name, _title(scheme.entry)):
        return f"its title is {quoted(case.title)}, not {quoted(_title(scheme.entry))}"
    return None


def _title(entry: Entry) -> str:
    return entry.kat_title or entry.name


def _sizes(params: Parameters) -> tuple[int, int, int]:
    return params.public_key_bytes, params.secret_key_bytes, params.signature_bytes


def read(scheme: Scheme[Any], file: io.BufferedReader) -> Iterator[Case]:
    """Yield a file's cases, or raise ValueError with the number of the line at fault."""
    limit = 2 * (max(_sizes(scheme.params)) + MAX_MESSAGE_BYTES) + 1000
    record: dict[str, Any] = {}
    number, title = 0, ""
    _, encoding = webencodings.decode(file.peek(3), "utf-8")  # it may be too long to hold whole
    with io.TextIOWrapper(file, encoding.name, errors="replace") as text:
        try:
            while line := text.readline(limit):
                number += 1
                if len(line) == limit:
                    raise ValueError(f"it is too long for {scheme.name}")
                line = line.removeprefix("\ufeff")
                if number == 1 and line.startswith("#"):
                    title = line[1:].strip()
                _read_line(line.strip(), record)
                if len(record) == len(_FIELDS):
                    yield _case(record | {"title": title})
                    record = {}
            if record:
                raise ValueError(f"the last case has no {_missing(record)}")
        except ValueError as error:
            raise ValueError(f"{file.name}, line {number}: {error}") from None


def _read_line(line: str, record: dict[str, Any]) -> None:
    if not line or line.startswith("#"):
        return
    key, equals, value = (part.strip() for part in line.partition("="))
    key = key.lower()
    if not equals or key not in _FIELDS:
        raise ValueError(f"expected one of {', '.join(_FIELDS)} and =, got {quoted(line[:100])}")
    if key in record:
        raise ValueError(f"{key} comes again, but the case before has no {_missing(record)}")
    if not value and key != "msg":
        raise ValueError(f"{key} is empty; a .req file has no answers to check")
    if key in _NUMBERS:
        if not re.fullmatch(r"[0-9]{1,12}", value):
            raise ValueError(f"{key} must be a whole number, not {quoted(value[:100])}")
        record[key] = int(value)
        return
    try:
        record[key] = bytes.fromhex(value)
    except ValueError:
        raise ValueError(f"{key} must be pairs of hexadecimal digits") from None


def _missing(record: dict[str, Any]) -> str:
    return ", ".join(key for key in _FIELDS if key not in record)


def _case(record: dict[str, Any]) -> Case:
    lengths = {"seed": 48, "msg": record.pop("mlen"), "sm": record.pop("smlen")}
    if lengths["msg"] == 0 and record["msg"] == b"\0":  # NIST's way to print no bytes
        record["msg"] = b""
    for key, length in lengths.items():
        if len(record[key]) != length:
            raise ValueError(f"{key} should have {length} bytes, but has {len(record[key])}")
    return Case(**record)
