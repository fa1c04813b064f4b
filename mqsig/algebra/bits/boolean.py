"""Quadratic equations over GF(2) in GeMSS's order of monomials, where x^2 is x.

That order is 1, x0, x0 x1, ..., x0 x(w-1), x1, x1 x2, ...: the constant, and then an upper
triangle whose diagonal is the linear part. An array has a column for each equation.
"""

from math import isqrt

import numpy as np

from mqsig.algebra.fields.binary import GF2
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.linear.triangles import upper_indices
from mqsig.algebra.quadratic import QuadraticMap
from mqsig.runtime.limits import reserve


def variable_count(equations: Codes) -> int:
    """Return w, from the 1 + w (w + 1) / 2 monomials."""
    return isqrt(2 * len(equations) - 2)


def diagonal(w: int) -> Codes:
    """Return the places of x0, ..., x(w-1) among the monomials."""
    r = np.arange(w)
    return 1 + r * w - r * (r - 1) // 2


def to_map(equations: Codes, backend: str) -> QuadraticMap:
    """Return the equations as polynomials without squares."""
    reserve(equations.nbytes)
    w = variable_count(equations)
    linear = upper_indices(w + 1)[1] == w
    forms = np.empty((len(linear), equations.shape[1]), np.uint8)
    forms[~linear] = equations[1:]
    forms[linear] = equations[[*diagonal(w), 0]]
    forms[diagonal(w + 1)[:-1] - 1] = 0
    return QuadraticMap(GF2, forms, backend)


def from_map(P: QuadraticMap) -> Codes:
    """Invert `to_map`, for any map over GF(2)."""
    linear = upper_indices(P.n + 1)[1] == P.n
    equations = np.concatenate([P.forms[-1:], P.forms[~linear]])
    equations[diagonal(P.n)] ^= P.forms[linear][:-1]
    return equations
