"""MAYO's bytes, which are those of its submission to NIST over GF(16), and its keys."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from mqsig import sage
from mqsig.algebra.bits.packing import pack, sample, unpack
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.fields.moduli import standard_modulus
from mqsig.algebra.linear.backends import arithmetic
from mqsig.algebra.linear.triangles import to_square
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.algebra.symmetric.randomness import aes_xor_counter, shake256
from mqsig.algebra.values import ArrayValues, frozen
from mqsig.params.families.mayo import TAILS, MAYOParameters
from mqsig.params.families.uov import PUBLIC_SEED_BYTES
from mqsig.params.sizes import element_bits, packed_bytes, triangle
from mqsig.schemes.oil_and_vinegar import (
    COUNTERS,
    OilEncoding,
    OilPublicKey,
    OilSecretKey,
    OilStructure,
    check_map_size,
)

KEY_AND_IV_BYTES = 32


class MAYOEncoding(OilEncoding):
    """Expands seeds, and hashes a message to its equation. O is read row by row."""

    def __init__(self, params: MAYOParameters, values: type[ArrayValues]) -> None:
        super().__init__(values, params.q, 1, params.n, params.v)
        self.params, self.bits = params, element_bits(params.q)
        self.salt_bytes, self._digest_bytes = params.salt_bytes, params.digest_bytes
        self._target_bytes = packed_bytes(params.m, self.bits)

    @cached_property
    def _f(self) -> tuple[int, ...]:
        m = self.params.m
        if self.q == 16 and m in TAILS:
            return (*TAILS[m], *[0] * (m - len(TAILS[m])), 1)
        return standard_modulus(self.key_values.field, m)

    @cached_property
    def f(self) -> Any:
        """The irreducible Sage polynomial of degree m."""
        K = self.key_values.field
        return sage.PolynomialRing(K.sage, "z")(list(map(K.element, self._f)))

    @cached_property
    def powers(self) -> Codes:
        """Row d is z^d modulo f. The m rows from Z_ij on are the transpose of E_ij."""
        count = self.params.m + triangle(self.params.k) - 1
        return arithmetic(self.key_values.field).powers(self._f, count)

    def expand_secret(self, seed: bytes) -> tuple[bytes, Any]:
        """Return the public seed and the v x o matrix O."""
        stream, skip = shake256(seed), PUBLIC_SEED_BYTES
        O = sample(lambda length: stream(skip + length)[skip:], self.v * self.params.o, self.q)
        return stream(skip), self.key_values.matrix(O.reshape(self.v, -1))

    def seeded_codes(self, seed: bytes) -> tuple[Codes, Codes]:
        v, o, m = self.v, self.params.o, self.params.m
        codes = sample(partial(aes_xor_counter, seed), (triangle(v) + v * o) * m, self.q)
        return codes[: -v * o * m].reshape(-1, m), codes[-v * o * m :].reshape(v, o, m)

    def public_key(self, seed: bytes, P3: Any) -> bytes:
        return seed + pack(self.key_values.from_triangles(P3), self.bits)

    def unpack_public(self, data: bytes) -> tuple[Any, ...]:
        shape = triangle(self.params.o), self.params.m
        return data[:PUBLIC_SEED_BYTES], *unpack(data[PUBLIC_SEED_BYTES:], [shape], self.q)

    def unpack_secret(self, data: bytes) -> tuple[Any, ...]:
        return (data,)

    def digest(self, message: bytes) -> bytes:
        return shake256(message)(self._digest_bytes)

    def salt(self, sk: Any, digest: bytes, randomiser: bytes) -> bytes:
        return shake256(digest + randomiser + sk.seed)(self.salt_bytes)

    def target(self, key: Any, message: bytes, salt: bytes) -> Codes:
        stream, at = shake256(self.digest(message) + salt), self._target_bytes

        def around_the_key(length: int) -> bytes:  # rejection sampling reads beyond it
            data = stream(length + KEY_AND_IV_BYTES)
            return data[:at] + data[at + KEY_AND_IV_BYTES :]

        return sample(around_the_key, self.params.m, self.q)

    def Lambda(self, digest: bytes, salt: bytes) -> Any:
        """Return the m x n matrix of the linear term, or None in round 2."""
        if self.params.round == 2:
            return None
        return self.key_values.matrix(self._columns(digest, salt).T)

    def linear_term(self, message: bytes, salt: bytes) -> Codes | None:
        """Return the coefficients of sum_i E_i0 Lambda s_i, a row for each variable."""
        if self.params.round == 2:
            return None
        columns, m = self._columns(self.digest(message), salt), self.params.m
        product = arithmetic(self.key_values.field).product
        return np.vstack(
            [product(columns, self.powers[d : d + m]) for d in self.params.exponents[0]]
        )

    def _columns(self, digest: bytes, salt: bytes) -> Codes:
        data = shake256(digest + salt)(self._target_bytes + KEY_AND_IV_BYTES)
        stream = partial(aes_xor_counter, data[-32:-16], iv=data[-16:])
        return sample(stream, self.n * self.params.m, self.q).reshape(self.n, -1)

    def vinegars(self, sk: Any, digest: bytes, salt: bytes) -> Iterator[tuple[Any, Any]]:
        """Yield a k x v matrix W, and ko values r, for each attempt."""
        k, o, values = self.params.k, self.params.o, self.key_values
        end = k * (self.v + self.v % 2)  # over GF(16), each row starts on a new byte
        for counter in COUNTERS:
            codes = sample(shake256(digest + salt + sk.seed + counter), end + k * o, self.q)
            yield values.matrix(codes[:end].reshape(k, -1)[:, : self.v]), values.vector(codes[end:])

    def encode(self, point: Codes) -> bytes:
        return pack(point, self.bits)

    def decode(self, data: bytes) -> Codes:
        return unpack(data, [(self.params.w,)], self.q, self.bits)[0]


class MAYOPublicKey(OilPublicKey):
    """A UOV key, `base_map`. Signatures solve its whipped form, `quadratic_map`."""

    @cached_property
    def base_map(self) -> QuadraticMap:
        """The m forms P in n variables."""
        scheme = self._scheme
        backend = "sage" if scheme.backend == "sage" else "auto"
        return QuadraticMap.homogeneous(scheme.key_field, self._codes(), scheme.params.n, backend)

    @cached_property
    def quadratic_map(self) -> QuadraticMap:
        """The m forms P* in kn variables, without the linear term that a message adds."""
        p, K, powers = self._scheme.params, self._scheme.key_field, self._scheme.encoding.powers
        check_map_size(p.q, p.w, p.m)
        P, linear = to_square(self._codes(), p.n), arithmetic(K)
        polar = K.add(P, P.swapaxes(0, 1))
        forms, at = np.zeros((triangle(p.w + 1), p.m), K.dtype), 0
        for i, exponents in enumerate(p.exponents):
            blocks = [
                linear.product((polar if j else P).reshape(-1, p.m), powers[d : d + p.m])
                for j, d in enumerate(exponents[i:])
            ]
            for a, row in enumerate(np.hstack([block.reshape(P.shape) for block in blocks])):
                forms[at : at + len(row) - a] = row[a:]
                at += len(row) - a + 1  # past the linear term
        return QuadraticMap(K, forms, self.base_map.backend)

    def oil_forms(self) -> OilStructure:
        """Return the base map. P* vanishes on k copies of its oil space."""
        p = self._scheme.params

        def copies(basis: Any) -> Any:
            return sage.block_diagonal_matrix([basis] * p.k, subdivide=False)

        def parts(x: Any) -> Any:
            return sage.matrix(p.k, p.n, list(x))

        return OilStructure(
            self._codes, q=p.q, n=p.n, m=p.m, oil_dimension=p.o, lift=copies, lower=parts
        )


class MAYOSecretKey(OilSecretKey):
    """A small oil space of P, spanned by the columns of [O; I]. P* vanishes on k copies of it."""

    @cached_property
    def _O(self) -> Any:
        return self._scheme.key_field.matrix(self._codes[0])

    @cached_property
    def base_oil_space(self) -> Any:
        """The Sage subspace of dimension o on which `base_map` vanishes."""
        return self._O.stack(sage.identity_matrix(self._O.ncols())).column_space()

    @cached_property
    def change_of_variables(self) -> Any:
        """The Sage matrix T for which the central map is P*(T x), with all the vinegar first."""
        p = self._scheme.params
        T = sage.block_matrix([[1, self._O], [0, sage.identity_matrix(self._O.base_ring(), p.o)]])
        vinegar, oil = (
            sage.block_diagonal_matrix([part] * p.k, subdivide=False)
            for part in (T[:, : p.v], T[:, p.v :])
        )
        return frozen(vinegar.augment(oil))

    @cached_property
    def oil_space(self) -> Any:
        """The Sage subspace of dimension ko on which P* vanishes."""
        return self.change_of_variables[:, self._scheme.params.k * self._O.nrows() :].column_space()
