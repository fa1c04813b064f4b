"""A polynomial over GF(q^n) as n quadratic forms over GF(q), as in Matsumoto-Imai and HFE."""

from typing import Any

from mqsig import sage
from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.fields.lifting import Lifting
from mqsig.algebra.fields.moduli import finite_field
from mqsig.algebra.linear.triangles import fold
from mqsig.runtime.checks import integer, quoted


class GivenLifting(Lifting):
    """A user's own field E over a subfield, with the powers of E's generator as its basis.

    `q` is the subfield's size, the subfield, or its embedding into E. None is the prime field.
    """

    def __init__(self, E: Any, q: Any) -> None:
        self.field, K = FiniteField.from_sage(E), q.domain() if hasattr(q, "codomain") else q
        if K is None or hasattr(K, "__index__"):
            self.base = finite_field(self.field.p if K is None else integer("q", K))
        else:
            self.base = FiniteField.from_sage(K)
        self.r, self._tower = extension_degree(self.base, self.field), self.base.degree > 1
        self.embedding = q if hasattr(q, "codomain") else embedding(self.base, self.field)
        if self.embedding.codomain() != self.field.sage:
            raise ValueError(f"q must embed a subfield into {E}, the field of the polynomial")
        self.basis = sage.vector(self.field.sage, self.field.sage.gen().powers(self.r))


def extension_degree(K: FiniteField, E: FiniteField) -> int:
    if K.p != E.p or E.degree % K.degree:
        raise ValueError(f"{K} is not a subfield of {E}")
    return E.degree // K.degree


def embedding(K: FiniteField, E: FiniteField) -> Any:
    """Return Sage's own map from a field into an extension, or ours if Sage knows none."""
    extension_degree(K, E)
    if (known := E.sage.coerce_map_from(K.sage)) is not None:
        return known
    return K.sage.hom([E.element(K.embedding(E)(K.p))])  # p is the generator's code


def conjugates(lifting: Lifting, powers: Any) -> Any:
    """Return the Sage matrix M for which x M lists the X^(q^i), where X has the coordinates x."""
    q, n = lifting.base.q, lifting.r
    return sage.matrix(
        lifting.field.sage, n, len(powers), [b**q ** (i % n) for b in lifting.basis for i in powers]
    )


def descend(lifting: Lifting, M: Any, C: Any) -> Codes:
    """Return the forms over the small field that are the coordinates of z C z, for z = (x M, 1)."""
    E = lifting.field
    M = sage.block_diagonal_matrix(M, sage.identity_matrix(E.sage, 1), subdivide=False)
    return lifting.to_coordinates(fold(E, E.codes(M * C * M.T)))


def univariate_forms(f: Any, q: Any) -> tuple[FiniteField, Codes]:
    """Return the field and the forms of `QuadraticMap.from_univariate`."""
    if not (hasattr(f, "variables") and f.parent().ngens() == 1):
        raise TypeError(f"expected a Sage polynomial in one variable, not {quoted(f)}")
    f = f if hasattr(f, "shift") else f.univariate_polynomial()
    lifting = GivenLifting(f.base_ring(), q)
    terms = [(_powers_of_q(e, lifting.base.q), c) for e, c in f.dict().items()]
    powers = sorted({i for exponents, _ in terms for i in exponents})
    C = sage.zero_matrix(lifting.field.sage, len(powers) + 1)
    for exponents, c in terms:
        i, j, *_ = *map(powers.index, exponents), -1, -1  # the last entry of z is 1
        C[i, j] = c
    return lifting.base, descend(lifting, conjugates(lifting, powers), C)


def _powers_of_q(exponent: int, q: int) -> list[int]:
    """Return [i, j] for the exponent q^i + q^j, [i] for q^i, and [] for 0."""
    digits = sage.Integer(exponent).digits(q)
    if (weight := sum(digits)) > 2:
        raise ValueError(
            f"the exponent {exponent} has {q}-weight {weight}, so its term is not quadratic over "
            f"GF({q}): the digits of each exponent in base {q} must add up to at most 2"
        )
    return [i for i, digit in enumerate(digits) for _ in range(digit)]
