"""LUOV's bytes: those of a compressed binary UOV key, with hashes and signatures over GF(2^r).

Keys hand out their matrices over that field, where 0 and 1 have the same codes.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from mqsig.algebra.bits.layout import join
from mqsig.algebra.bits.packing import pack, sample, unpack
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.algebra.symmetric.randomness import shake256
from mqsig.algebra.values import ArrayValues
from mqsig.params.families.luov import SEED_BYTES, LUOVParameters
from mqsig.params.families.uov import UOVParameters
from mqsig.schemes.oil_and_vinegar import COUNTERS, OilPublicKey
from mqsig.schemes.uov.encoding import UOVEncoding


class LUOVEncoding(UOVEncoding):
    """Its `params`, `n` and `v` are the UOV key's, which count the variable that is always 1."""

    public_seed_bytes = SEED_BYTES

    def __init__(self, params: LUOVParameters, values: type[ArrayValues]) -> None:
        binary = UOVParameters(q=2, n=params.n + 1, m=params.m, variant="pkc-skc")
        super().__init__(binary, values, params.r)
        self.part_values = self.point_values

    def expand_secret(self, seed: bytes) -> tuple[bytes, Any]:
        T = self._hash((self.v - 1) * self.params.m, seed + b"\x01").reshape(self.v - 1, -1)
        O = self.key_values.matrix(np.insert(T, 0, 0, axis=0))
        return shake256(seed, b"\x00")(SEED_BYTES), O

    def oil_codes(self, secret: Codes) -> Codes:
        return secret[1:]

    def target(self, key: Any, message: bytes, salt: bytes) -> Codes:
        return sample(shake256(message, b"\x00", salt), self.params.m, 2**self.r)

    def vinegars(self, sk: Any, message: bytes, salt: bytes) -> Iterator[Any]:
        for counter in COUNTERS:
            stream = shake256(message, b"\x01", salt, sk.seed, counter)
            yield self.point_values.vector(sample(stream, self.v - 1, 2**self.r))

    def encode(self, point: Codes) -> bytes:
        return pack(point, self.r)

    def decode(self, data: bytes) -> Codes:
        return unpack(data, [(self.n - 1,)], 2**self.r)[0]


class LUOVPublicKey(OilPublicKey):
    """The seed of P1 and P2, then P3."""

    def _quadratic_part(self) -> Codes:
        return self._codes()[self._scheme.params.n + 1 :]

    @cached_property
    def quadratic_map(self) -> QuadraticMap:
        """The m public polynomials, over GF(2^r). Their coefficients are 0 and 1."""
        scheme = self._scheme
        constant, linear, quadratic = np.split(self._codes(), [1, scheme.params.n + 1])
        forms = join(quadratic, linear[:, None], constant)
        return QuadraticMap(scheme.encoding.lifting.field, forms, scheme.backend)
