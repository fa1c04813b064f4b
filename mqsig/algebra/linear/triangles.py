"""Upper-triangular matrices, stored row by row along an array's first axis.

Further axes ride along, so one call handles all m matrices of a key.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.runtime.limits import reserve


@lru_cache(maxsize=64)
def upper_indices(n: int) -> tuple[Any, Any]:
    """Return the rows and the columns of the positions (i, j) with i <= j, i slowest."""
    rows, columns = np.triu_indices(n)
    return rows, columns


def to_square(upper: Codes, n: int) -> Codes:
    """Return the n x n matrices with zeros below the diagonal."""
    reserve(2 * upper.nbytes)
    square = np.zeros((n, n, *upper.shape[1:]), upper.dtype)
    square[upper_indices(n)] = upper
    return square


def symmetric(upper: Codes, n: int) -> Codes:
    """Return the symmetric n x n matrices that have these upper triangles."""
    square = to_square(upper, n)
    square[upper_indices(n)[::-1]] = upper
    return square


def fold(field: FiniteField, square: Codes) -> Codes:
    """Return the upper triangle that has the same quadratic form as a square matrix."""
    reserve(2 * square.nbytes)
    i, j = upper_indices(len(square))
    below = square[j, i]
    below[i == j] = 0
    return field.add(square[i, j], below)
