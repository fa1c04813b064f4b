"""Schemes whose signature is a preimage of the message's hash under the public map."""

import inspect
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from math import prod
from typing import Any, ClassVar

import numpy as np

from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.linear.arithmetic import Arithmetic
from mqsig.algebra.linear.backends import arithmetic, has_kernel
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.algebra.symmetric.randomness import Rng, choose_rng
from mqsig.algebra.values import ArrayValues
from mqsig.schemes.base import P, Scheme, SigningError
from mqsig.schemes.copies import side_by_side
from mqsig.schemes.keys import PublicKey, as_bytes

_ARRAYS = ArrayValues(FiniteField(2))
"""Serves every field, since it converts nothing."""


class MalformedSignature(ValueError):
    """No signer writes these bytes."""


def _vectors(field: FiniteField, codes: Codes) -> Any:
    vectors = list(map(field.vector, np.atleast_2d(codes)))
    return vectors if len(vectors) > 1 else vectors[0]


def _given_the_map(preimage: Callable[..., Any], P: QuadraticMap, name: str) -> Callable[..., Any]:
    try:
        inspect.signature(preimage).bind(None, P)
    except TypeError:
        raise TypeError(
            f"each message adds a linear term to the public map of {name}, "
            "so the function must take that map too: preimage(target, P)"
        ) from None
    return lambda target: preimage(target, P)


class HashAndSign(Scheme[P]):
    """Hash to a target, invert the public map there, and encode the preimage.

    `_target`, `_encode` and `_decode` work on arrays of codes of the field that signatures live
    in, and are by default the encoding's. The other methods work on `values`, which by default
    are those arrays too. A signature of several preimages has a row for each.
    """

    salt_bytes: Any = 0
    """A number, or a property if it depends on the parameters."""
    salt_first: ClassVar[bool] = False
    """Whether the salt comes before the point in a signature."""

    def _target(self, key: Any, message: bytes, salt: bytes) -> Codes:
        """Return the value that the public map must take. The key is either of the pair."""
        return self.encoding.target(key, message, salt)

    def _linear_term(self, message: bytes, salt: bytes) -> Codes | None:
        """Return what a message adds to the public map, as a row for each variable, if anything."""
        return None

    @abstractmethod
    def _invert(self, sk: Any, target: Any, message: bytes, salt: bytes) -> Any:
        """Return a preimage by the trapdoor, or raise SigningError in bounded time."""

    def _encode(self, point: Codes) -> bytes:
        """Return the signature, but for its salt."""
        return self.encoding.encode(point)

    def _decode(self, data: bytes) -> Codes:
        """Invert `_encode`, or raise ValueError."""
        return self.encoding.decode(data)

    def target(self, key: Any, message: bytes, salt: bytes = b"") -> Any:
        """Return the message's hash, as a vector."""
        return self._points.vector(self._target(key, message, salt))

    def signature(self, s: Any, salt: bytes = b"") -> bytes:
        """Return the bytes of a point and a salt."""
        return self._joined(self._encode(self._points.from_vector(s)), salt)

    def read_signature(self, signature: bytes) -> tuple[Any, bytes]:
        """Invert `signature`, or raise MalformedSignature, which makes `verify` say False."""
        if len(signature) != self._signature_bytes:
            raise MalformedSignature(f"a signature has {self._signature_bytes} bytes")
        data, salt = self._parted(signature)
        try:
            return self._points.vector(self._decode(data)), salt
        except ValueError as error:
            raise MalformedSignature(*error.args) from None

    def public_map(self, pk: Any) -> Callable[[Codes], Codes]:
        """Return the public map on rows of codes. Override it to use the key's structure."""
        return pk.quadratic_map

    def maps_to(self, pk: Any, s: Any, t: Any) -> bool:
        """Return whether the public map takes s to t."""
        return self.public_map(pk)(s[None])[0].tolist() == t.tolist()

    def map_for(self, pk: Any, message: bytes, salt: bytes = b"") -> QuadraticMap:
        """Return `pk.quadratic_map`, plus the linear term that some schemes hash from a message."""
        rows = self._linear_term(message, salt)
        return pk.quadratic_map if rows is None else pk.quadratic_map.plus_linear(rows.T)

    def sign_with(
        self,
        preimage: Callable[..., Any],
        pk: PublicKey,
        message: bytes,
        *,
        seed: int | None = None,
        rng: Rng | None = None,
    ) -> bytes | None:
        """Sign with any way to invert `pk.quadratic_map` in place of the secret key.

        `preimage` takes a Sage vector and returns one, or None if it finds none; the result
        is then None too. A signature is returned only if it verifies. Where the message adds a
        linear term, the call is `preimage(target, P)`, with the whole map P from `map_for`.
        """
        pk, message = self._own(pk, PublicKey), as_bytes("a message", message)
        field, salt = pk.quadratic_map.finite_field, self._salt(choose_rng("sign", seed, rng))
        target, points = self._target(pk, message, salt), []
        if (P := self.map_for(pk, message, salt)) is not pk.quadratic_map:
            preimage = _given_the_map(preimage, P, self.name)
        for row in np.atleast_2d(target):
            if (point := preimage(field.vector(row))) is None:
                return None
            points.append(field.codes(point))
        data = self._encode(np.array(points) if target.ndim == 2 else points[0])
        signature = self._joined(data, salt)
        if not self.verify(pk, message, signature):
            raise SigningError("the preimage function returned a point that is no preimage")
        return signature

    def target_of(self, pk: PublicKey, message: bytes, salt: bytes | None = None) -> Any:
        """Return the Sage vector that a message hashes to, or a list if it needs several preimages.

        Here and below, a salt that is not given is all zeros.

        >>> from mqsig import UOV
        >>> toy = UOV(q=31, n=8, m=3)
        >>> pk, sk = toy.keygen(seed=1)
        >>> point, salt = toy.point_of(pk, toy.sign(sk, b"m"))
        >>> pk.quadratic_map(point) == toy.target_of(pk, b"m", salt)
        True
        >>> toy.verify(pk, b"m", toy.signature_of(pk, -point, salt))
        True
        """
        pk, message = self._own(pk, PublicKey), as_bytes("a message", message)
        return _vectors(self._field_of(pk), self._targets(pk, message, self._given_salt(salt)))

    def point_of(self, pk: PublicKey, signature: bytes) -> tuple[Any, bytes]:
        """Return a signature's Sage vector, or its list of them, and its salt."""
        field = self._field_of(self._own(pk, PublicKey))
        s, salt = self.read_signature(as_bytes("a signature", signature))
        return _vectors(field, self._points.from_vector(s)), salt

    def signature_of(self, pk: PublicKey, point: Any, salt: bytes | None = None) -> bytes:
        """Invert `point_of`. The point may be any zero of `system_of`; only `verify` judges it."""
        pk, salt = self._own(pk, PublicKey), self._given_salt(salt)
        codes = self._shaped(pk, self._field_of(pk).codes(point))
        return self.signature(self._points.vector(codes), salt)

    def system_of(self, pk: PublicKey, message: bytes, salt: bytes | None = None) -> QuadraticMap:
        """Return the system that a forger must solve: P(x) - target, once for each preimage."""
        pk, message = self._own(pk, PublicKey), as_bytes("a message", message)
        salt = self._given_salt(salt)
        P, targets = self.map_for(pk, message, salt), self._targets(pk, message, salt)
        return self._system(P, np.atleast_2d(targets))

    def _targets(self, pk: Any, message: bytes, salt: bytes) -> Codes:
        return self._target(pk, message, salt)

    def _system(self, P: QuadraticMap, targets: Codes) -> QuadraticMap:
        unknowns = np.arange(len(targets) * P.n).reshape(-1, P.n)
        return QuadraticMap(P.finite_field, side_by_side(P, unknowns), P.backend) - targets.ravel()

    def _shaped(self, pk: Any, point: Codes) -> Codes:
        """Return a user's point as `_encode` takes it."""
        n = self._variables(pk)
        rows = self._target(pk, b"", bytes(self.salt_bytes)).shape[:-1]
        if point.shape not in ((size := n * prod(rows),), (*rows, n)):
            raise ValueError(f"a point has {size} coordinates; got the shape {point.shape}")
        return point.reshape(*rows, n)

    def _variables(self, pk: Any) -> int:
        if not hasattr(self, "encoding_class"):
            return pk.quadratic_map.n
        # The encoding knows, and writing out a large key's map takes long.
        return self._decode(bytes(self._signature_bytes - self.salt_bytes)).shape[-1]

    def _field_of(self, pk: Any) -> FiniteField:
        encoded = hasattr(self, "encoding_class")
        return self.encoding.point_values.field if encoded else pk.quadratic_map.finite_field

    def count_targets(self, pk: Any) -> int:
        """Return q^m, the number of values that the public map can be asked to take."""
        return self._field_of(pk).q ** self._target(pk, b"", bytes(self.salt_bytes)).shape[-1]

    def _given_salt(self, salt: bytes | None) -> bytes:
        salt = bytes(self.salt_bytes) if salt is None else as_bytes("a salt", salt)
        if len(salt) != self.salt_bytes:
            raise ValueError(f"a salt of {self.name} has {self.salt_bytes} bytes, not {len(salt)}")
        return salt

    def invert_any(self, sk: Any, target: Codes, rng: Rng) -> Codes:
        """Return a preimage of m values that are no hash of ours, as the SBP transform asks."""
        t = self._points.vector(target)
        return self._points.from_vector(self._invert(sk, t, target.tobytes(), self._salt(rng)))

    def claim(self, pk: Any, message: bytes, signature: bytes) -> tuple[Codes, Codes]:
        """Return a point, and the value that a valid signature says the public map takes there."""
        data, salt = self._parted(signature)
        return (s := self._decode(data)), self._value(pk, message, s, salt)

    def _value(self, pk: Any, message: bytes, s: Codes, salt: bytes) -> Codes:
        t, rows = self._target(pk, message, salt), self._linear_term(message, salt)
        if rows is None:
            return t
        return self.key_field.subtract(t, arithmetic(self.key_field).product(s[None], rows)[0])

    def _joined(self, data: bytes, salt: bytes) -> bytes:
        return salt + data if self.salt_first else data + salt

    def _parted(self, signature: bytes) -> tuple[bytes, bytes]:
        if self.salt_first:
            return signature[self.salt_bytes :], signature[: self.salt_bytes]
        salt_at = len(signature) - self.salt_bytes
        return signature[:salt_at], signature[salt_at:]

    @cached_property
    def _signature_bytes(self) -> int:
        return self.params.signature_bytes

    @cached_property
    def _points(self) -> ArrayValues:
        return self.encoding.point_values if self.values is not ArrayValues else _ARRAYS

    def _salt(self, rng: Rng) -> bytes:
        # Even an empty draw would move NIST's generator on.
        return rng(self.salt_bytes) if self.salt_bytes else b""

    def _sign(self, sk: Any, message: bytes, rng: Rng) -> bytes:
        salt = self._salt(rng)
        s = self._invert(sk, self.target(sk, message, salt), message, salt)
        return self.signature(s, salt)

    def _accepts(self, pk: Any, message: bytes, signature: bytes) -> bool:
        s, salt = self.read_signature(signature)
        return self.maps_to(pk, s, self.target(pk, message, salt))

    def _verify(self, pk: Any, signed: list[tuple[bytes, bytes]]) -> list[bool]:
        valid, claims = [False] * len(signed), []
        as_batch = len(signed) > 1 and self.values is ArrayValues
        for place, (message, signature) in enumerate(signed):
            try:
                if as_batch:
                    s, salt = self.read_signature(signature)
                    claims.append((place, s, self._value(pk, message, s, salt)))
                else:
                    valid[place] = bool(self._accepts(pk, message, signature))
            except MalformedSignature:
                continue
        if claims:
            places, points, targets = zip(*claims, strict=True)
            right = (self.public_map(pk)(np.array(points)) == np.array(targets)).all(axis=1)
            for place, verdict in zip(places, right.tolist(), strict=True):
                valid[place] = verdict
        return valid


class OnKernels(HashAndSign[Any]):
    """The first base of a fast class, which then overrides `public_map` and the signer's steps."""

    values: type = ArrayValues
    covers = staticmethod(has_kernel)
    maps_to = HashAndSign.maps_to

    @cached_property
    def _linear(self) -> Arithmetic:
        return arithmetic(self.key_field, "native")

    @cached_property
    def _extension(self) -> Any:
        """The key's field, extended by the encoding's `modulus`."""
        from mqsig.algebra.linear.kernels import KernelExtension  # it needs the compiled code

        return KernelExtension(self.key_field, self.encoding.modulus)
