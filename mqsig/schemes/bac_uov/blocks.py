"""Matrices over R = GF(q)[z]/(z^ell - 1), and the block matrices over GF(q) that they stand for.

A matrix over R is an array (rows, columns, ell) of coefficients, constant term first. Further
axes ride along. M(A)^T H(B) M(C) = H(A^T B C), which is why the public key keeps its shape.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.values import SageValues
from mqsig.runtime.limits import reserve


def H(A: Codes) -> Codes:
    """Replace each entry p by the anti-circulant block for which a^T H b = [z^(ell-1)] p a b.

    >>> H(np.array([[[1, 2, 3]]])).tolist()
    [[3, 2, 1], [2, 1, 3], [1, 3, 2]]
    """
    i = np.arange(A.shape[2])
    return _expand(A, -1 - i[:, None] - i)


def M(A: Codes) -> Codes:
    """Replace each entry p by the circulant block that multiplies by p.

    >>> M(np.array([[[1, 2, 3]]])).tolist()
    [[1, 3, 2], [2, 1, 3], [3, 2, 1]]
    """
    i = np.arange(A.shape[2])
    return _expand(A, i[:, None] - i)


def _expand(A: Codes, index: Codes) -> Codes:
    rows, columns, ell, *rest = A.shape
    reserve(2 * ell * A.nbytes)
    return A[:, :, index % ell].swapaxes(1, 2).reshape(rows * ell, columns * ell, *rest)


class BlockValues(SageValues):
    """Sage matrices with their blocks written out: circulant in one, anti-circulant in a batch."""

    def matrix(self, codes: Codes) -> Any:
        return super().matrix(M(codes))

    def from_matrix(self, A: Any, /) -> Codes:
        first_columns = super().from_matrix(A)[:, :: self.block]
        return first_columns.reshape(-1, self.block, first_columns.shape[1]).swapaxes(1, 2)

    def _unstack(self, batch: Codes) -> Iterable[Any]:
        return (self.field.matrix(H(A)) for A in np.moveaxis(batch, -1, 0))

    def _stack(self, matrices: Any) -> Codes:
        first_rows = super()._stack([A[:: self.block] for A in matrices])
        return first_rows.reshape(len(first_rows), -1, self.block, len(matrices))[:, :, ::-1]
