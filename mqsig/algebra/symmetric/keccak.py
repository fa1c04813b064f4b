"""SHA-3, SHAKE and TupleHash: on one input by a library, or on many by the kernels."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mqsig.algebra.linear.backends import core_is_built
from mqsig.runtime.checks import choice

Octets: TypeAlias = NDArray[np.uint8]

# hashlib's name: the rate in bytes, and the byte that starts the padding
_SPONGES = {
    "shake_128": (168, 0x1F),
    "shake_256": (136, 0x1F),
    "sha3_256": (136, 0x06),
    "sha3_384": (104, 0x06),
    "sha3_512": (72, 0x06),
}


class Keccak:
    """One function of FIPS 202, by hashlib's name. Under the sage back end, hashlib does it all.

    >>> shake = Keccak("shake_128")
    >>> rows = np.arange(15, dtype=np.uint8).reshape(5, 3)
    >>> shake.rows(rows, 4)[1].tobytes() == shake.digest(4, bytes([3]), bytes([4, 5]))
    True
    """

    def __init__(self, name: str, backend: str = "auto") -> None:
        self._name = choice("hash function", name, _SPONGES)
        self._new, self._extendable = getattr(hashlib, name), name.startswith("shake")
        self._native = backend != "sage" and core_is_built()

    def digest(self, length: int, *parts: Any) -> bytes:
        """Return the first bytes of the hash of the parts, which are bytes or contiguous arrays."""
        state = self._new()
        for part in parts:
            state.update(part)
        return state.digest(length) if self._extendable else state.digest()[: self._fit(length)]

    def rows(self, rows: Octets, length: int) -> Octets:
        """Return the first bytes of the hash of each row."""
        if self._native:
            from mqsig._native.keccak import sponge_rows

            return sponge_rows(rows, *_SPONGES[self._name], self._fit(length))
        hashes = b"".join(self.digest(length, row.tobytes()) for row in rows)
        return np.frombuffer(hashes, np.uint8).reshape(len(rows), length)

    def _fit(self, length: int) -> int:
        if not self._extendable and 8 * length > int(self._name[-3:]):
            raise ValueError(f"{self._name} does not give {length} bytes")
        return length


_BATCH_BYTES = 2**20
"""The kernel takes a copy of the message for each row, so longer batches go one by one."""


def sha3(level: int) -> Callable[[bytes], Any]:
    """Return hashlib's SHA-3 of twice that many bits."""
    return getattr(hashlib, f"sha3_{2 * level}")


def _left_encode(number: int) -> bytes:
    size = max(1, (number.bit_length() + 7) // 8)
    return bytes([size]) + number.to_bytes(size, "big")


def _encode_string(data: bytes) -> bytes:
    return _left_encode(8 * len(data)) + data


def tuple_hashes(
    strength: int, first: bytes, seconds: Sequence[bytes], length: int, backend: str
) -> bytes:
    """Return TupleHash128 or 256 (NIST SP 800-185) of each pair (first, second), joined.

    The seconds have one length. A hash shorter than 8 bytes is cut from one of 8.

    >>> tuple_hashes(128, bytes(range(3)), [bytes(range(16, 22))], 32, "native").hex()[:16]
    'c5d8786c1afb9b82'
    """
    size = max(length, 8)
    if backend == "native" and len(first) * len(seconds) <= _BATCH_BYTES:
        from mqsig._native.keccak import sponge_rows

        rate, ending = 200 - strength // 4, _left_encode(8 * size)
        name = _left_encode(rate) + _encode_string(b"TupleHash") + _encode_string(b"")
        head = name.ljust(rate, b"\0") + _encode_string(first) + _left_encode(8 * len(seconds[0]))
        tail = ending[1:] + ending[:1]
        rows = np.frombuffer(head + (tail + head).join(seconds) + tail, np.uint8)
        hashes = sponge_rows(rows.reshape(len(seconds), -1), rate, 0x04, size)
        return hashes[:, :length].tobytes()
    from Crypto.Hash import TupleHash128, TupleHash256

    new = (TupleHash128 if strength == 128 else TupleHash256).new
    return b"".join(
        new(digest_bytes=size).update(first).update(second).digest()[:length] for second in seconds
    )


def sha3_stream(seed: bytes, length: int, backend: str) -> bytes:
    """Return the output of SHA3-256's sponge, which goes on after the 32 bytes of the digest."""
    if backend == "native":
        from mqsig._native.keccak import sponge_rows

        rows = np.frombuffer(seed, np.uint8)[None]
        return sponge_rows(rows, 136, 0x06, length).tobytes()
    from Crypto.Hash import SHAKE256

    # No library offers this. SHAKE256 differs from it in one padding byte, which is private.
    sponge = SHAKE256.new(seed)
    vars(sponge)["_padding"] = 0x06
    stream = sponge.read(max(length, 32))
    if stream[:32] != hashlib.sha3_256(seed).digest():
        raise RuntimeError("this pycryptodome cannot squeeze SHA3-256: use the native back end")
    return stream[:length]
