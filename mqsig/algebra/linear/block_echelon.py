"""The echelon form over fields that the native one lacks, with most of its work in products.

Rows are arrays of coordinates over GF(p), of the shape (rows, degree, columns). They are never
codes, which past 64 bits would be Python's integers.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.linear.arithmetic import Arithmetic
from mqsig.algebra.linear.echelon import Echelon, Multiples
from mqsig.runtime.limits import Budget

KERNEL_BLOCK, OTHER_BLOCK = 48, 512
"""Rows at a time. Sage must convert the whole form for each block, so it gets large ones."""


class BlockEchelon(Echelon):
    def __init__(self, linear: Arithmetic, columns: int, budget: Budget) -> None:
        super().__init__(K := linear.field, columns)
        self.linear, self.budget, self.base = linear, budget, FiniteField(K.p)
        self._kernels: Any = getattr(linear, "extension", None)
        self._found = np.zeros(0, np.intp)  # the pivots, in the order of the rows below
        self._rest = np.zeros((0, K.degree, columns), self.base.dtype)  # in the free columns

    def add(self, parts: Sequence[Multiples]) -> None:
        rows, size = self._written(parts), KERNEL_BLOCK if self._kernels else OTHER_BLOCK
        while len(self.free) and (block := list(islice(rows, size))):
            self.budget.check(4 * self._rest.nbytes)
            self._add_block(np.array(block))

    def _tails(self, first: int, rows: int, columns: int) -> Codes:
        return self._codes(self._rest[self._found.argsort()[first : first + rows], :, :columns])

    def _written(self, parts: Sequence[Multiples]) -> Iterator[Codes]:
        for codes, places in parts:
            digits = self.field.digits(codes).swapaxes(1, 2)
            for targets in np.array(places):
                rows = np.zeros((*digits.shape[:2], self.columns), self.base.dtype)
                while len(left := np.flatnonzero(targets >= 0)):  # a column can come again
                    at, first = np.unique(targets[left], return_index=True)
                    rows[..., at] = self.base.add(rows[..., at], digits[..., left[first]])
                    targets[left[first]] = -1
                yield from rows

    def _add_block(self, rows: Codes) -> None:
        rest = self._subtract(rows.take(self.free, 2), rows.take(self._found, 2), self._rest)
        reduced, new = self._echelon(rest)
        if new:
            kept, old = np.delete(np.arange(len(self.free)), new), self._rest
            tails = reduced[: len(new)].take(kept, 2)
            cleared = self._subtract(old.take(kept, 2), old.take(new, 2), tails)
            self._rest = np.concatenate([cleared, tails])
            self._found, self.free = np.append(self._found, self.free[new]), self.free[kept]

    def _codes(self, rows: Codes) -> Codes:
        return self.field.from_digits(rows.swapaxes(1, 2))

    def _subtract(self, C: Codes, A: Codes, B: Codes) -> Codes:
        """Return C - A B."""
        if not (A.size and B.size):
            return C
        A, c = self.base.negative(A), self.field.degree
        if self._kernels:
            left = self._kernels.multiples(A.swapaxes(1, 2)).transpose(0, 3, 1, 2)
            AB = self._kernels.base.product(left.reshape(len(A) * c, -1), B.reshape(len(B) * c, -1))
            return self.base.add(C, AB.reshape(C.shape))
        AB = self.linear.product(self._codes(A), self._codes(B))
        return self.base.add(C, self.field.digits(AB).swapaxes(1, 2))

    def _echelon(self, rows: Codes) -> tuple[Codes, list[int]]:
        if self._kernels:
            reduced, pivots = self._kernels.echelon(rows.swapaxes(1, 2))
            return reduced.swapaxes(1, 2), pivots
        reduced, pivots = self.linear.echelon(self._codes(rows))
        return self.field.digits(reduced).swapaxes(1, 2), pivots
