"""The fields GF(2^n) of HFEv- and of the SBP transform, and bits as rows of 64-bit words."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.fields.moduli import finite_field
from mqsig.params.families.hfev import word_bytes
from mqsig.runtime.limits import reserve

if TYPE_CHECKING:
    from mqsig._native.binary import WideField

GF2 = FiniteField(2)

# n: the exponents of the middle terms of the modulus, in GeMSS and DualModeMS. That for 20 is
# unconfirmed. Stored keys depend on this table, so it may never change.
_PUBLISHED = {20: (3,), 21: (2,), 174: (13,), 266: (47,), 402: (171,), 544: (128, 3, 1)}


@cache
def binary_field(n: int) -> FiniteField:
    """Return GF(2^n) with the authors' modulus, or where they give none the standard one.

    >>> binary_field(174).sage.modulus(), binary_field(8).sage.modulus()
    (x^174 + x^13 + 1, x^8 + x^4 + x^3 + x + 1)
    """
    if n not in _PUBLISHED:
        return finite_field(2**n)
    return FiniteField(2, tuple(int(i in (0, *_PUBLISHED[n], n)) for i in range(n + 1)))


def wide_kernels(field: FiniteField) -> "WideField":
    """Return the native arithmetic of GF(2^n). The kernels have no GF(2), so it gets GF(4)."""
    from mqsig._native.binary import WideField  # the Sage path needs no compiled code

    return WideField(max(to_integer(field.modulus), 0b111))


def to_integer(bits: Any) -> int:
    """Return the number whose bit i is `bits[i]`."""
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def from_integer(number: int, count: int) -> Codes:
    """Return the bits of a number below 2^count."""
    return read_bits(number.to_bytes((count + 7) // 8, "little"), 1, count)[0]


def to_words(bits: Codes) -> NDArray[np.uint64]:
    """Pack the last axis into words, padded with zeros."""
    octets = np.zeros((*bits.shape[:-1], word_bytes(bits.shape[-1])), np.uint8)
    octets[..., : (bits.shape[-1] + 7) // 8] = np.packbits(bits, axis=-1, bitorder="little")
    return octets.view("<u8").astype(np.uint64, copy=False)


def write_words(bits: Codes) -> bytes:
    """Return the rows, each padded to whole words."""
    return to_words(bits).astype("<u8", copy=False).tobytes()


def read_bits(data: Any, rows: int, count: int) -> Codes:
    """Cut the bytes into equal rows, and return the first `count` bits of each."""
    reserve(rows * count)
    octets = np.frombuffer(data, np.uint8).reshape(rows, -1)
    return np.unpackbits(octets, axis=1, count=count, bitorder="little")


def check_padding(data: Any, rows: int, count: int) -> None:
    """Raise ValueError if `read_bits` would drop a bit that is set."""
    tails = np.frombuffer(data, np.uint8).reshape(rows, -1)[:, count // 8 :]
    if tails.size and ((tails[:, 0] >> count % 8).any() or tails[:, 1:].any()):
        raise ValueError("its padding bits are not zero")
