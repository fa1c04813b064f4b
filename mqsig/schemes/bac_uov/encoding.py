"""BAC-UOV's bytes: the authors' for odd primes q < 256, extended to every field.

A part of a key is an array of m matrices over the ring, with k as its last axis. It is stored
with k slowest.
"""

import hashlib
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from mqsig.algebra.bits.packing import pack, sample, unpack
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.linear.triangles import fold, to_square, upper_indices
from mqsig.algebra.symmetric.randomness import shake256
from mqsig.algebra.values import ArrayValues
from mqsig.params.families.bac_uov import SEED_BYTES, BACUOVParameters
from mqsig.params.sizes import element_bits, element_bytes, triangle
from mqsig.schemes.bac_uov.blocks import H, M
from mqsig.schemes.bac_uov.components import components
from mqsig.schemes.oil_and_vinegar import COUNTERS, OilEncoding, OilPublicKey, OilStructure


class BACUOVEncoding(OilEncoding):
    """Packs a key's parts, and expands them from seeds."""

    def __init__(self, params: BACUOVParameters, values: type[ArrayValues]) -> None:
        super().__init__(values, params.q, params.r, params.N, params.V, params.ell)
        self.params, self.K = params, self.key_values.field
        self.bits, self.secret_bits = element_bits(params.q), 8 * element_bytes(params.q)
        V, O, ell = params.V, params.O, params.ell
        self.P1_shape, self.S_shape = (triangle(V), ell), (V, O, ell)

    def expand_secret(self, seed: bytes) -> tuple[bytes, Any]:
        """Return the public seed and S."""
        seeds = shake256(seed)(2 * SEED_BYTES)
        S = self._hash(self.S_shape, seeds[:SEED_BYTES], _le32(0))
        return seeds[SEED_BYTES:], self.key_values.matrix(S)

    def seeded_codes(self, seed: bytes) -> tuple[Codes, Codes]:
        indices = [_le32(k) for k in range(self.params.m)]
        P1 = np.array([self._hash(self.P1_shape, seed, _le32(1), k) for k in indices])
        P2 = np.array([self._hash(self.S_shape, seed, _le32(2), k) for k in indices])
        if self.K.p == 2:  # as in the authors' experiments, no block multiplies its own variables
            P1[:, _diagonal(self.params.V)] = 0
        return self._load(P1, self.params.V), self._load(P2)

    def public_key(self, seed: bytes, P3: Any) -> bytes:
        stored = self._store(self.key_values.from_triangles(P3), self.params.O)
        return pack(stored, self.bits) + seed

    def unpack_public(self, data: bytes) -> tuple[bytes, Codes]:
        m, O, ell = self.params.m, self.params.O, self.params.ell
        (P3,) = unpack(data[:-SEED_BYTES], [(m, triangle(O), ell)], self.q)
        return data[-SEED_BYTES:], self._load(P3, O)

    def secret_key(self, seed: bytes, S: Any, F1: Any, F2: Any) -> bytes:
        values = self.key_values
        F1, F2 = values.from_triangles(F1), values.from_matrices(F2)
        parts = self._store(F1, self.params.V), self._store(F2), values.from_matrix(S)
        return seed + b"".join(pack(part, self.secret_bits) for part in parts)

    def unpack_secret(self, data: bytes) -> tuple[bytes, Codes, Codes, Codes]:
        shapes = [(self.params.m, *self.P1_shape), (self.params.m, *self.S_shape), self.S_shape]
        F1, F2, S = unpack(data[SEED_BYTES:], shapes, self.q, self.secret_bits)
        return data[:SEED_BYTES], S, self._load(F1, self.params.V), self._load(F2)

    def oil_codes(self, secret: Codes) -> Codes:
        return self.K.negative(M(secret))

    def target(self, key: Any, message: bytes, salt: bytes) -> Codes:
        return self.lifting.to_codes(self._hash((self.params.m, self.r), message))

    def vinegars(self, sk: Any, message: bytes) -> Iterator[Any]:
        digest = hashlib.sha3_256(message).digest()
        for counter in COUNTERS:
            coordinates = self._hash((self.params.v, self.r), sk.seed, digest, counter)
            yield self.point_values.vector(self.lifting.to_codes(coordinates))

    def encode(self, point: Codes) -> bytes:
        return pack(self.lifting.to_coordinates(point), self.bits)

    def decode(self, data: bytes) -> Codes:
        return self.lifting.to_codes(unpack(data, [(self.params.n, self.r)], self.q)[0])

    def _hash(self, shape: tuple[int, ...], *parts: bytes) -> Codes:
        """Return field elements from SHAKE256: the authors reduce each byte, with a small bias."""
        q, stream = self.q, shake256(*parts)
        if q >= 256:
            return sample(stream, prod(shape), q).reshape(shape)
        return self.K.array(np.frombuffer(stream(prod(shape)), np.uint8) % q).reshape(shape)

    # In odd characteristic the authors store symmetric matrices. The triangular matrix of the
    # same form, which also exists in characteristic 2, has twice their off-diagonal entries.

    def _load(self, stored: Codes, triangle: int = 0) -> Codes:
        part = stored if self.K.p == 2 else self.K.add(stored, stored)
        if triangle:
            part = np.where(_diagonal(triangle)[:, None], stored, part)
        return np.moveaxis(part, 0, -1)

    def _store(self, part: Codes, triangle: int = 0) -> Codes:
        part = np.ascontiguousarray(np.moveaxis(part, -1, 0))
        stored = part if self.K.p == 2 else self.K.half(part)
        return np.where(_diagonal(triangle)[:, None], part, stored) if triangle else stored


class BACUOVPublicKey(OilPublicKey):
    """P3, and the seed of P1 and P2 (Petzoldt's compression)."""

    def _quadratic_part(self) -> Codes:
        return fold(self._scheme.key_field, H(to_square(self._codes(), self._scheme.params.N)))

    def oil_forms(self) -> OilStructure:
        whole = super().oil_forms()
        whole.components = components(self._scheme.params, self._codes)
        identity = np.eye(self._scheme.params.ell, dtype=self._scheme.key_field.dtype)
        whole.symmetry = np.roll(identity, 1, axis=1)  # multiplication by z
        return whole


def _diagonal(n: int) -> Codes:
    return np.equal(*upper_indices(n))


def _le32(number: int) -> bytes:
    return number.to_bytes(4, "little")
