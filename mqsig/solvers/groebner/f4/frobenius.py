"""x^q - x in the quotient ring, by powers of a matrix in place of an F4 step of degree q.

Adding it to a zero-dimensional ideal drops the solutions whose x is outside the field: nearly all.
"""

from collections.abc import Callable

import numpy as np

from mqsig._native import f4
from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.linear.backends import arithmetic
from mqsig.algebra.polynomials import Monomial, Polynomial
from mqsig.runtime.limits import Budget
from mqsig.solvers.groebner.quotient import Multiplication

ROWS_AT_ONCE = 256
"""In a product of matrices, so that the time limit is checked between them."""


def _times(
    basis: f4.Basis, field: FiniteField, variable: int, budget: Budget
) -> tuple[list[Monomial], Multiplication]:
    """Return the standard monomials, of which 1 is first, and their multiplication by x."""
    standard = basis.standard_monomials()
    index = {tuple(u): i for i, u in enumerate(standard.tolist())}
    standard[:, variable] += 1
    targets = np.array([index.get(tuple(u), -1) for u in standard.tolist()])
    rows = int((targets < 0).sum())
    budget.check(memory_bytes=8 * field.degree * rows * len(index))
    support, forms = basis.normal_forms(standard[targets < 0], np.eye(rows, dtype=np.uint16))
    reduced = np.zeros((rows, len(index)), field.dtype)
    reduced[:, [index[tuple(u)] for u in support.tolist()]] = forms
    return list(index), Multiplication(field, targets, reduced)


def field_equation(
    basis: f4.Basis, field: FiniteField, variable: int, budget: Budget
) -> Polynomial:
    """Return the normal form of x^q - x, by the basis of a proper zero-dimensional ideal."""
    monomials, times_x = _times(basis, field, variable, budget)
    size = len(monomials)
    x = y = times_x(np.eye(1, size, dtype=field.dtype))
    times: Callable[[Codes], Codes] = times_x
    exponent, M = field.q - 1, None
    # Squaring the matrix costs as much as `size` products with a row, and halves their number.
    while exponent > 2 * size:
        budget.check(memory_bytes=8 * field.degree * size**2)
        M = times(np.eye(size, dtype=field.dtype)) if M is None else M
        y, exponent = times(y) if exponent % 2 else y, exponent // 2
        for first in range(0, size, ROWS_AT_ONCE):
            budget.check()
            M[first : first + ROWS_AT_ONCE] = times(M[first : first + ROWS_AT_ONCE])
        times = arithmetic(field).multiplier(M.copy())
    for _ in range(exponent):
        budget.check()
        y = times(y)
    codes = field.subtract(y, x)[0].tolist()
    return {u: c for u, c in zip(monomials, codes, strict=True) if c}
