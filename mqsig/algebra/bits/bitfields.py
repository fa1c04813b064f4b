"""Many vectors of codes to rows of bytes and back, and rejection sampling by whole bytes."""

from collections.abc import Callable
from math import isqrt

import numpy as np

from mqsig.algebra.bits.integer_bits import bits_of, from_bits
from mqsig.algebra.bits.packing import chunks
from mqsig.algebra.fields.finite import Codes, code_dtype
from mqsig.algebra.linear.backends import core_is_built
from mqsig.algebra.symmetric.keccak import Octets
from mqsig.params.sizes import element_bits, element_bytes


class Bitfields:
    """Codes below q, at ceil(log2 q) bits each, by numpy. Each row is padded to whole bytes.

    With `high_first`, a code's highest bit comes first and bytes fill from their top.

    >>> bitfields(31, high_first=True).pack(np.arange(1, 9, dtype=np.uint8)[None]).tobytes().hex()
    '08864298e8'
    """

    def __init__(self, q: int, high_first: bool) -> None:
        self.q, self.high_first = q, high_first
        self.bits, self.dtype = element_bits(q), code_dtype(q)

    def pack(self, codes: Codes) -> Octets:
        """Return a row of bytes for each row of codes."""
        stream = bits_of(codes, self.bits)[:, :, :: -1 if self.high_first else 1]
        stream = stream.reshape(len(codes), codes.shape[1] * self.bits)
        return np.packbits(stream, axis=1, bitorder="big" if self.high_first else "little")

    def unpack(self, rows: Octets, length: int) -> Codes:
        """Invert `pack` for rows of `length` codes. Only what it writes is accepted."""
        codes = self._unpack(rows, length)
        if codes is None:
            raise ValueError(f"it holds a value outside GF({self.q}), or a padding bit is set")
        return codes

    def sample(self, stream: Callable[[int], bytes], count: int) -> Codes:
        """Return the first `count` values below q among the low bits of a stream's words.

        `stream(length)` is the stream's first bytes. A word is the fewest bytes that hold a
        code, lowest byte first.
        """
        words = self.words_for(count)
        while len(codes := self._below(stream(words * element_bytes(self.q)))) < count:
            words *= 2
        return codes[:count]

    def words_for(self, count: int) -> int:
        """Return how many words all but certainly give `count` codes."""
        rejected = count * (2**self.bits - self.q) // self.q
        return count + rejected + 8 * isqrt(rejected) + 8

    def low_bits(self, data: bytes) -> Codes:
        """Return what `sample` chooses from."""
        return chunks(data, 8 * element_bytes(self.q)) & (2**self.bits - 1)

    def _unpack(self, rows: Octets, length: int) -> Codes | None:
        stream = np.unpackbits(rows, axis=1, bitorder="big" if self.high_first else "little")
        fields = stream[:, : length * self.bits].reshape(len(rows), length, self.bits)
        codes = from_bits(fields[:, :, :: -1 if self.high_first else 1]).astype(self.dtype)
        stray = stream[:, length * self.bits :].any()
        return None if stray or int(codes.max(initial=0)) >= self.q else codes

    def _below(self, data: bytes) -> Codes:
        values = self.low_bits(data)
        return values[values <= self.q - 1].astype(self.dtype)


class _KernelBitfields(Bitfields):
    """The same for q <= 256, on the native kernels."""

    def __init__(self, q: int, high_first: bool) -> None:
        from mqsig._native import bitfields

        super().__init__(q, high_first)
        self._kernels = bitfields

    def pack(self, codes: Codes) -> Octets:
        return self._kernels.pack_rows(codes.astype(np.uint8, copy=False), self.q, self.high_first)

    def _unpack(self, rows: Octets, length: int) -> Codes | None:
        codes = self._kernels.unpack_rows(rows, length, self.q, self.high_first)
        return None if codes is None else codes.astype(self.dtype, copy=False)

    def _below(self, data: bytes) -> Codes:
        return self._kernels.sample(data, self.q).astype(self.dtype, copy=False)


def bitfields(q: int, *, high_first: bool, backend: str = "auto") -> Bitfields:
    """Return the packer of codes below q: native where it can be, unless the back end is sage."""
    native = backend != "sage" and q <= 256 and core_is_built()
    return (_KernelBitfields if native else Bitfields)(q, high_first)
