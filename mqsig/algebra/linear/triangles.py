"""Upper-triangular matrices, stored row by row along an array's first axis.

Further axes ride along, so one call handles all m matrices of a key.
"""

from functools import cache, lru_cache
from math import prod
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


@cache
def _native_join() -> Any:
    from mqsig.algebra.linear.backends import core_is_built  # which imports this module

    if not core_is_built():
        return None
    from mqsig._native import bitfields

    return bitfields.join


def join(P1: Codes, P2: Codes, P3: Codes) -> Codes:
    """Return the upper triangle of [[P1, P2], [0, P3]], given those of P1 and P3."""
    v = len(P2)
    reserve(P1.nbytes + P2.nbytes + P3.nbytes)
    if P1.dtype == P2.dtype == P3.dtype == np.uint8 and (kernel := _native_join()):
        entry = P1.shape[1:]
        if len(entry) == 1:
            return kernel(P1, P2, P3)
        flat = (P.reshape(*P.shape[: P.ndim - len(entry)], prod(entry)) for P in (P1, P2, P3))
        return (joined := kernel(*flat)).reshape(len(joined), *entry)
    rows = np.split(P1, np.cumsum(np.arange(v, 1, -1)))
    return np.concatenate([part for pair in zip(rows, P2, strict=True) for part in pair] + [P3])
