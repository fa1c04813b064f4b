"""The quotient ring K = F[x]/(f) over F = GF(q). It is a field, since f is irreducible.

In arrays, an element of K is its ell coefficients along the last axis, constant term first.
"""

from functools import cached_property
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.fields.lifting import Lifting
from mqsig.algebra.fields.moduli import finite_field
from mqsig.algebra.linear.backends import arithmetic
from mqsig.algebra.linear.triangles import symmetric, upper_indices
from mqsig.algebra.values import ArrayValues, Matrices
from mqsig.params.families.qr_uov import TRINOMIALS


class QuotientRing(Lifting):
    """K, with the basis 1, x, ..., x^(ell-1), and the linear form lambda from K to F.

    >>> ring = QuotientRing(31, 3)
    >>> ring.field.sage.modulus()
    x^3 + 30*x + 30
    >>> x = ring.basis[1]
    >>> ring.linear_form([1, x, x**3]), ring.split([x**3])
    ((1, 0, 1), (1, 1, 0))
    """

    def __init__(self, q: int, ell: int) -> None:
        c, e = TRINOMIALS.get((q, ell), (0, 1))
        f = (q - 1, *[0] * (e - 1), q - c, *[0] * (ell - e - 1), 1) if c else None
        super().__init__(finite_field(q), ell, f)
        self._coefficient = e - 1

    def linear_form(self, a: Any) -> Any:
        """Return the Sage vector of lambda(a_i). For f = x^ell - c x^e - 1, that is a_i[e - 1]."""
        return self.coordinates(a).column(self._coefficient)

    @cached_property
    def _powers(self) -> Codes:
        return arithmetic(self.base).powers(self.modulus, 3 * self.r - 2)

    @cached_property
    def products(self) -> Codes:
        """Entry (a, b, c) is the coefficient of x^c in x^a x^b."""
        return self._powers[np.indices([self.r] * 2).sum(0)]

    @cached_property
    def hankel(self) -> Codes:
        """Entry (a, b, c) is lambda(x^a x^b x^c)."""
        return self._powers[np.indices([self.r] * 3).sum(0), self._coefficient]

    def blocks(self, A: Codes) -> Codes:
        """Return the matrix over F that acts on coefficients as A does on columns over K."""
        multiples = arithmetic(self.base).product(A.reshape(-1, self.r), self.products)
        return multiples.reshape(*A.shape, -1).transpose(0, 3, 1, 2).reshape(len(A) * self.r, -1)


class RingValues(ArrayValues):
    """Converts matrices over K to and from Sage. A triangle stands for a symmetric matrix."""

    def __init__(self, ring: QuotientRing) -> None:
        super().__init__(ring.base)
        self.ring = ring

    def matrix(self, codes: Codes) -> Any:
        return self.ring.field.matrix(self.ring.to_codes(codes))

    def matrices(self, codes: Codes) -> Any:
        return Matrices.of(codes, map(self.matrix, np.moveaxis(codes, 2, 0)))

    def triangles(self, batch: Codes, n: int) -> Any:
        return Matrices.of(batch, self.matrices(symmetric(batch, n)))

    def from_matrix(self, A: Any, /) -> Codes:
        return self.ring.to_coordinates(self.ring.field.codes(A))

    def from_matrices(self, A: Any, /) -> Codes:
        return A.batch if isinstance(A, Matrices) else np.stack(list(map(self.from_matrix, A)), 2)

    def from_triangles(self, A: Any, /) -> Codes:
        if isinstance(A, Matrices):
            return A.batch
        return self.from_matrices(A)[upper_indices(A[0].nrows())]
