"""Linear consequences of quadratic equations, by MutantXL (Ding, Buchmann et al. 2008).

This needs no solution to be rational, or isolated, and works over odd fields of any size.
"""

from math import comb
from typing import Any

import numpy as np

from mqsig.algebra.linear.backends import empty_echelon
from mqsig.algebra.linear.echelon import Multiples
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.runtime.limits import Budget
from mqsig.solvers.macaulay.matrix import Columns, monomials

WORKING_COPIES = 8


def linear_consequences(F: QuadraticMap, degree: int, wanted: int, budget: Budget) -> Any:
    """Return a Sage matrix [A | b] for which F(x) = 0 implies A x + b = 0.

    It starts from F, and multiplies by the variables whatever has less than the given degree,
    until there are `wanted` independent linear equations or nothing new turns up.

    >>> from mqsig.sage import GF, PolynomialRing
    >>> x, y = PolynomialRing(GF(7), "x, y").gens()
    >>> F = QuadraticMap.from_polynomials([x**2 - 2, x * y - 4, y**2 - 1])
    >>> linear_consequences(F, 3, 1, Budget())  # x = 4 y
    [1 3 0]
    """
    K, n, columns = F.finite_field, F.n, comb(F.n + degree, degree)
    # The basis is largest at half rank, and the mutants of one round can be as many again.
    budget.check(WORKING_COPIES * columns**2 // 4 * K.degree * 2)
    every, low = Columns(monomials(n, range(degree + 1))), columns - comb(n + degree - 1, n)
    shifts = every.products(np.eye(n, dtype=int), every.exponents[low:])
    form, linear, multiplied = empty_echelon(K, columns, budget), columns - n - 1, np.arange(0)
    parts = [Multiples(F.forms.T, every.places(np.array([F.monomials()])))]
    while parts:
        for part in parts:
            form.add([part])
            if np.count_nonzero(form.pivots >= linear) >= wanted:
                return K.matrix(form.rows(linear))
        pivots = form.pivots[form.pivots >= low]
        mutants, multiplied = form.rows(low)[~np.isin(pivots, multiplied)], pivots
        parts = [Multiples(mutants, places[None]) for places in shifts if len(mutants)]
    return K.matrix(form.rows(linear))
