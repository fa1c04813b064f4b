"""Field lifting: a key over K, with signatures over E = K[y]/(g) (Beullens and Preneel 2017)."""

from functools import cached_property
from typing import Any

from mqsig import sage
from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.fields.moduli import finite_field, standard_modulus
from mqsig.algebra.linear.backends import arithmetic


class Lifting:
    """The extension of degree r of a field, with the basis 1, y, ..., y^(r-1).

    Sage has no towers of finite fields. So E is always an extension of the prime field, and
    where K is one too, a change of basis leads from coordinates over K to E's own.
    """

    def __init__(self, base: FiniteField, r: int, modulus: tuple[int, ...] | None = None) -> None:
        self.base, self.r = base, r
        self.modulus = modulus or standard_modulus(base, r)
        own = modulus and base.degree == 1
        self.field = FiniteField(base.p, self.modulus) if own else finite_field(base.q**r)
        self._tower = base.degree > 1 and r > 1

    @cached_property
    def embedding(self) -> Any:
        """The map from K into E, in Sage."""
        K, E = self.base.sage, self.field.sage
        return K.hom([self.least_root(K.modulus().list())]) if self._tower else E.coerce_map_from(K)

    @cached_property
    def basis(self) -> Any:
        """The Sage vector (1, y, ..., y^(r-1))."""
        E = self.field.sage
        g = [self.embedding(self.base.element(c)) for c in self.modulus]
        y = self.least_root(g) if self._tower else E.gen()
        return sage.vector(E, [y**i for i in range(self.r)])

    def lift(self, matrix: Any) -> Any:
        """Return a Sage matrix over K as one over E."""
        return matrix.apply_map(self.embedding, self.field.sage)

    def coordinates(self, x: Any) -> Any:
        """Return the Sage matrix X over K for which a vector over E is `lift(X) * basis`."""
        return self.base.matrix(self.to_coordinates(self.field.codes(x)))

    def join(self, s: Any) -> Any:
        """Return the Sage vector over E whose coordinates, r at a time, are a vector over K."""
        return self.field.vector(self.to_codes(self.base.codes(s).reshape(-1, self.r)))

    def split(self, s: Any) -> Any:
        """Invert `join`."""
        return sage.vector(self.coordinates(s).list())

    def embed(self, codes: Codes) -> Codes:
        """Return codes of K as codes of E. They may stay in K's narrower array type."""
        if not self._tower:
            return codes
        return self._change(self.base.digits(codes), self._basis_digits[: self.base.degree])

    def to_codes(self, coordinates: Codes) -> Codes:
        """Return codes of E, from coordinates over K along the last axis."""
        digits = self.base.digits(coordinates).reshape(*coordinates.shape[:-1], self.field.degree)
        if self._tower:
            return self._change(digits, self._basis_digits)
        return self.field.from_digits(digits)

    def to_coordinates(self, codes: Codes) -> Codes:
        """Invert `to_codes`."""
        if self._tower:
            codes = self._change(self.field.digits(codes), self._inverse_digits)
        digits = self.field.digits(codes).reshape(*codes.shape, self.r, self.base.degree)
        return self.base.from_digits(digits)

    def least_root(self, coefficients: list[Any]) -> Any:
        """Return the root in E with the least code."""
        E = self.field
        return E.element(E.roots(dict(enumerate(map(E.code, coefficients))))[0])

    @cached_property
    def _basis_digits(self) -> Codes:
        a = self.embedding(self.base.sage.gen())
        products = [y * a**i for y in self.basis for i in range(self.base.degree)]
        return self.field.digits(self.field.codes(products))

    @cached_property
    def _inverse_digits(self) -> Codes:
        prime_field = FiniteField(self.base.p)
        return prime_field.codes(prime_field.matrix(self._basis_digits).inverse())

    def _change(self, digits: Codes, matrix: Codes) -> Codes:
        changed = arithmetic(FiniteField(self.base.p)).product(
            digits.reshape(-1, len(matrix)), matrix
        )
        return self.field.from_digits(changed).reshape(digits.shape[:-1])
