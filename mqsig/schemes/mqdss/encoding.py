"""MQDSS's bytes and hashes: those of the authors' code (Chen et al. 2016, section 5).

Over their fields and all others, a code takes ceil(log2 q) bits, and a vector whole bytes.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mqsig.algebra.bits.bitfields import bitfields
from mqsig.algebra.bits.layout import join
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.fields.moduli import finite_field
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.algebra.symmetric.keccak import Keccak, Octets
from mqsig.algebra.symmetric.randomness import Rng
from mqsig.algebra.values import ArrayValues
from mqsig.params.families.mqdss import MQDSSParameters
from mqsig.schemes.keys import PublicKey, SecretKey
from mqsig.schemes.mqdss.sakumoto import FivePass, ThreePass


class Secret(NamedTuple):
    """The vector s, and the seeds of F, R, (r0, t0, e0) and the blinding."""

    s: Any
    S_F: bytes
    nonce_seed: bytes
    coin_seed: bytes
    blinding_seed: bytes = b""


class Rounds(NamedTuple):
    """The rounds of a signature that have one value of the last challenge."""

    places: Codes
    opened: tuple[Any, ...]
    """alpha, r, t and e."""
    c: Octets
    """The commitment that those do not open."""
    rho: Octets | None = None


def monomial_place(n: int, i: Any, j: Any) -> Any:
    """Return the place of x_i x_j among the quadratic coefficients: i <= j, and i slowest."""
    i, j = np.minimum(i, j), np.maximum(i, j)
    return i * n - i * (i + 1) // 2 + j


class Encoding(ABC):
    """What the variants share. A signature is R, sigma0, and then the responses."""

    def __init__(self, params: MQDSSParameters, values: type[ArrayValues]) -> None:
        self.params, self.field, nist = params, finite_field(params.q), params.variant == "nist"
        self.values = values(self.field)
        self.backend = backend = "native" if values is ArrayValues else "sage"
        self.hash = Keccak("shake_256" if nist else "sha3_256", backend)
        self.xof = Keccak("shake_256" if nist else "shake_128", backend)
        self.codec = bitfields(params.q, high_first=params.passes == 5, backend=backend)

    @abstractmethod
    def system(self, S_F: bytes) -> tuple[Codes, Codes]:
        """Return F's quadratic and linear coefficients."""

    def draw_secret(self, rng: Rng) -> bytes:
        return rng(self.params.secret_key_bytes)

    def public_key(self, S_F: bytes, v: Any) -> bytes:
        return S_F + self.codec.pack(self.values.from_vector(v)[None]).tobytes()

    def quadratic_map(self, S_F: bytes) -> QuadraticMap:
        Q, L = self.system(S_F)
        return QuadraticMap(self.field, join(Q, L[:, None], np.zeros_like(L[:1])), self.backend)

    def solution(self, s: Any) -> Any:
        """Return a caller's vector as the scheme computes with it."""
        if (codes := self.field.codes(s)).shape != (n := self.params.n,):
            raise ValueError(f"a solution has {n} coordinates, not the shape {codes.shape}")
        return self.values.vector(codes)

    def H(self, *parts: Any) -> bytes:
        return self.hash.digest(self.params.hash_bytes, *parts)

    def digest_prefix(self, pk: PublicKey) -> bytes:
        """Return what comes before R and the message in D."""
        return bytes(pk) if self.params.variant == "nist" else b""

    def digest(self, pk: PublicKey, R: bytes, message: bytes) -> bytes:
        return self.H(self.digest_prefix(pk), R, message)

    def commit(self, *matrices: Any, rho: Octets | None = None) -> Octets:
        """Return a commitment for each round, to its row of each matrix."""
        parts = [self._pack(X) for X in matrices]
        rows = np.concatenate(parts if rho is None else [rho, *parts], axis=1)
        return self.hash.rows(rows, self.params.hash_bytes)

    def sigma0(self, *c: Octets) -> bytes:
        return self.H(np.concatenate(c, axis=1))

    def merged_sigma0(self, groups: Sequence[Rounds], commitments: Any) -> bytes:
        """Return sigma0 from each group's commitments."""
        merged = np.empty((self.params.rounds, len(groups) * self.params.hash_bytes), np.uint8)
        for group, c in zip(groups, commitments, strict=True):
            merged[group.places] = np.concatenate(c, axis=1)
        return self.H(merged)

    def read_signature(self, signature: bytes) -> tuple[bytes, bytes, Octets]:
        if len(signature) != self.params.signature_bytes:
            raise ValueError("the signature has another length")
        h = self.params.hash_bytes
        return signature[:h], signature[h : 2 * h], np.frombuffer(signature, np.uint8)[2 * h :]

    def _pack(self, X: Any) -> Octets:
        return self.codec.pack(self.values.from_matrix(X))

    def _unpack(self, rows: Octets, length: int) -> Any:
        return self.values.matrix(self.codec.unpack(rows, length))

    def read_vector(self, data: bytes, length: int) -> Codes:
        return self.codec.unpack(np.frombuffer(data, np.uint8)[None], length)[0]

    def _chosen(self, challenge: Codes, responses: Sequence[Sequence[Octets]]) -> bytes:
        rows = np.array([np.concatenate(parts, axis=1) for parts in responses])
        return rows[challenge, np.arange(len(challenge))].tobytes()


class MQDSSPublicKey(PublicKey):
    """The seed of F, and v = F(s)."""

    unlisted = "F", "v"

    def _parse(self, data: bytes) -> None:
        code, params = self.scheme.encoding, self.scheme.params
        self._S_F = data[: params.seed_bytes]
        self._v = code.read_vector(data[params.seed_bytes :], params.m)
        self.v = code.values.vector(self._v)

    @cached_property
    def quadratic_map(self) -> QuadraticMap:
        """F, a random system with no constant terms and no trapdoor."""
        return self.scheme.encoding.quadratic_map(self._S_F)

    @property
    def target(self) -> Any:
        """The Sage vector v. Whoever finds a preimage of it under F can sign."""
        return self.scheme.key_field.vector(self._v)

    @property
    def identification(self) -> FivePass | ThreePass:
        """The interactive scheme over this key's F, whose public value is `target`."""
        return (FivePass if self.scheme.params.passes == 5 else ThreePass)(self.quadratic_map)

    @cached_property
    def F(self) -> Any:
        """The same map, as the scheme computes with it."""
        return self.scheme.system(self._S_F)


class MQDSSSecretKey(SecretKey):
    """The seeds of s, F and the signer's randomness."""

    unlisted = ("secret",)

    def _parse(self, data: bytes) -> None:
        self.secret: Secret = self.scheme.encoding.expand_secret(data)

    @property
    def solution(self) -> Any:
        """The Sage vector s with F(s) = v."""
        return self.scheme.key_field.vector(self.scheme.encoding.values.from_vector(self.secret.s))

    @cached_property
    def public_key(self) -> MQDSSPublicKey:
        """The public key of the same pair."""
        return self.scheme.public_key_of(self.secret)
