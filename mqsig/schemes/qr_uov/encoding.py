"""QR-UOV's bytes, which are those of NIST's round 3, and its public key."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from math import isqrt
from typing import Any

import numpy as np

from mqsig import sage
from mqsig.algebra.bits import packing
from mqsig.algebra.bits.layout import join, transposed
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.linear.backends import arithmetic
from mqsig.algebra.linear.triangles import fold, symmetric
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.algebra.symmetric.randomness import aes_xor_counter, shake256
from mqsig.algebra.values import ArrayValues
from mqsig.params.families.qr_uov import QRUOVParameters
from mqsig.params.families.uov import PUBLIC_SEED_BYTES
from mqsig.params.sizes import element_bits, triangle
from mqsig.schemes.keys import SecretKey
from mqsig.schemes.oil_and_vinegar import (
    COUNTERS,
    OilEncoding,
    OilPublicKey,
    OilStructure,
    check_map_size,
)
from mqsig.schemes.qr_uov.ring import QuotientRing, RingValues

DIGEST_BYTES = 64


def sample(stream: Callable[[int], bytes], count: int, q: int) -> Codes:
    """Return `count` values below q = 2^b - 1, from the low bits of a byte each.

    A value q is replaced where it stands, by the next good one beyond the first `count`.

    >>> sample(lambda length: bytes([1, 7, 2, 15, 3]).ljust(length), 3, 7).tolist()
    [1, 3, 2]
    """
    return sample_rows(stream, 1, count, q)[0]


def sample_rows(streams: Callable[[int], bytes], rows: int, count: int, q: int) -> Codes:
    """Do `sample` for several streams. `streams(length)` joins the first bytes of each."""
    if q not in (3, 7, 31, 127):
        joined = cache(streams)

        def stream(row: int, length: int) -> bytes:
            return joined(length)[row * length : (row + 1) * length]

        return np.array([packing.sample(partial(stream, row), count, q) for row in range(rows)])
    extra = count // q + 6 * isqrt(count // q) + 16
    while True:
        octets = np.frombuffer(streams(count + extra), np.uint8).reshape(rows, -1)
        if (codes := packing.replace_top(octets, count, q)) is not None:
            return codes
        extra *= 2


class QRUOVEncoding(OilEncoding):
    """Expands seeds, a matrix at a time and row by row. Of s and -s, it writes only one."""

    def __init__(self, params: QRUOVParameters, values: type[ArrayValues]) -> None:
        super().__init__(values, params.q, 1, params.N, params.V)
        self.params, self.bits, self.salt_bytes = params, element_bits(params.q), params.salt_bytes
        self.ring, self.delta = QuotientRing(params.q, params.ell), params.delta
        if values is not ArrayValues:
            self.key_values = self.part_values = RingValues(self.ring)

    def expand_secret(self, seed: bytes) -> tuple[bytes, Any]:
        """Return the public seed and the V x M matrix S."""
        p = self.params
        S = sample(shake256(seed, b"\0\0"), p.V * p.m, p.q).reshape(p.V, p.M, p.ell)
        return self._public_seed(seed), self.key_values.matrix(S)

    def _public_seed(self, seed: bytes) -> bytes:
        return shake256(seed + b"\0\1")(PUBLIC_SEED_BYTES)

    def seeded_codes(self, seed: bytes) -> tuple[Codes, Codes]:
        p = self.params

        def streams(first: int, length: int) -> bytes:
            numbers = range(first, 2 * p.m, 2)
            if p.variant == "shake":
                states = (hashlib.shake_128(seed + i.to_bytes(2, "big")) for i in numbers)
                return b"".join(state.digest(length) for state in states)
            ivs = np.zeros((p.m, 2), ">u8")
            ivs[:, 0] = numbers
            return aes_xor_counter(seed, length, ivs.tobytes())

        def batch(first: int, entries: int) -> Codes:
            codes = sample_rows(partial(streams, first), p.m, entries * p.ell, p.q)
            return self._interleaved(codes)

        return batch(0, triangle(p.V)), batch(1, p.V * p.M).reshape(p.V, p.M, p.m, p.ell)

    def _interleaved(self, matrices: Codes) -> Codes:
        """The axes are the entry, the form and the coefficient. In memory, the form is fastest."""
        m, ell = self.params.m, self.params.ell
        return transposed(matrices.reshape(m, -1)).reshape(-1, ell, m).swapaxes(1, 2)

    def oil_codes(self, secret: Codes) -> Codes:
        return self.ring.base.negative(self.ring.blocks(secret))

    def public_key(self, seed: bytes, P3: Any) -> bytes:
        return seed + packing.pack(self.key_values.from_triangles(P3).swapaxes(0, 1), self.bits)

    def unpack_public(self, data: bytes) -> tuple[Any, ...]:
        p = self.params
        (P3,) = packing.unpack(data[PUBLIC_SEED_BYTES:], [(p.m, triangle(p.M), p.ell)], p.q)
        return data[:PUBLIC_SEED_BYTES], self._interleaved(P3)

    def unpack_secret(self, data: bytes) -> tuple[Any, ...]:
        return (data,)

    def target(self, key: Any, message: bytes, salt: bytes) -> Codes:
        secret = isinstance(key, SecretKey)
        seed = self._public_seed(bytes(key)) if secret else bytes(key)[:PUBLIC_SEED_BYTES]
        return sample(shake256(shake256(seed, message)(DIGEST_BYTES) + salt), self.params.m, self.q)

    def vinegars(self, seed: bytes) -> Iterator[Any]:
        """Yield v values for each attempt. The submission makes one, which fails below 2^-62."""
        for counter in b"", *COUNTERS[1:]:
            yield self.point_values.vector(sample(shake256(seed + counter), self.params.v, self.q))

    def salts(self, seed: bytes) -> Iterator[bytes]:
        """Yield 64 times as many as a signer's worst system is expected to need, or more."""
        stream, size, start = shake256(seed), self.salt_bytes, 0
        while start < 64 * self.q**self.delta * size:
            data = stream(2 * start + size)
            yield from (data[at : at + size] for at in range(start, len(data), size))
            start = len(data)

    def free_values(self, seed: bytes) -> Any:
        return self.point_values.vector(sample(shake256(seed), self.params.m, self.q))

    def encode(self, point: Codes) -> bytes:
        negated = self.ring.base.negative(point) if self._is_the_larger(point) else point
        return packing.pack(negated, self.bits)

    def decode(self, data: bytes) -> Codes:
        (point,) = packing.unpack(data, [(self.params.n,)], self.q, self.bits)
        if self._is_the_larger(point):
            raise ValueError("of s and -s, a signature holds the one that begins with less")
        return point

    def _is_the_larger(self, point: Codes) -> bool:
        # The first non-zero code's highest digit in base p decides.
        digit, p = int(next(filter(None, point), 0)), self.ring.base.p
        while digit >= p:
            digit //= p
        return 2 * digit > p


class QRUOVPublicKey(OilPublicKey):
    """Symmetric matrices over K. In `quadratic_map`, an entry a is the block lambda(a x^i x^j)."""

    def _codes(self) -> Codes:
        blocks = *self._scheme.encoding.seeded_codes(self._seed), *self._stored
        return join(*(block.swapaxes(-1, -2) for block in blocks)).swapaxes(1, 2)

    def oil_forms(self) -> OilStructure:
        """Return the forms s P_k s over K, which are the smaller key."""
        p, ring = self._scheme.params, self._scheme.ring

        def forms() -> QuadraticMap:
            upper = ring.to_codes(fold(ring.base, symmetric(self._codes(), p.N)))
            return QuadraticMap.homogeneous(ring.field, upper, p.N, "auto")

        def multiples(basis: Any) -> Any:
            return sage.matrix([ring.split(x * b) for b in basis for x in ring.basis])

        def joined(x: Any) -> Any:
            return ring.join(x).row()

        return OilStructure(
            forms, q=ring.field.q, n=p.N, m=p.m, oil_dimension=p.M, lift=multiples, lower=joined
        )

    def _quadratic_part(self) -> Codes:
        p, ring = self._scheme.params, self._scheme.ring
        check_map_size(p.q, p.n, p.m)
        linear, K, codes = arithmetic(ring.base), ring.base, self._codes()
        # A block is constant along its anti-diagonals, so it has only 2 ell - 1 values.
        diagonals = np.hstack([ring.hankel[:, 0], ring.hankel[:, 1:, -1]])
        rows = []
        for row in np.split(codes, np.cumsum(range(p.N, 1, -1))):
            values = linear.product(diagonals.T, np.moveaxis(row, 2, 0)).swapaxes(0, 1)
            doubled = K.add(values, values)
            for i in range(p.ell):
                rows += [
                    values[0, 2 * i, None],
                    doubled[:, i : i + p.ell].reshape(-1, p.m)[i + 1 :],
                ]
        return np.concatenate(rows)
