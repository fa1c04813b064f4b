"""An echelon form that grows by rows, which are never all written out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mqsig.algebra.fields.finite import Codes, FiniteField


class Multiples(NamedTuple):
    """The rows of `codes`, once for each row of `places`, which gives their entries' columns.

    Entries in one column add up, and the place -1 leaves an entry out. In a Macaulay matrix the
    codes are some polynomials, and a row of places is where one multiplier sends their terms.
    """

    codes: Codes
    places: Codes


class Echelon(ABC):
    """The reduced row echelon form of all the rows added so far. `empty_echelon` makes one.

    >>> from mqsig.algebra.linear.backends import empty_echelon
    >>> from mqsig.runtime.limits import Budget
    >>> form = empty_echelon(K := FiniteField(7), 3, Budget())
    >>> form.add([Multiples(K.array([[1, 5]]), np.array([[0, 1], [1, 2]]))])  # x^2 - 2x and x - 2
    >>> form.rank, form.pivots.tolist(), form.kernel().tolist()
    (2, [0, 1], [[4, 2, 1]])
    """

    def __init__(self, field: FiniteField, columns: int) -> None:
        self.field, self.columns = field, columns
        self.free: Codes = np.arange(columns)
        """The columns without a pivot, rising."""

    @abstractmethod
    def add(self, parts: Sequence[Multiples]) -> None:
        """Add rows. One call with many is quicker than many calls."""

    @abstractmethod
    def _tails(self, first: int, rows: int, columns: int) -> Codes:
        """Return so many rows from `first` on, in so many of the first free columns."""

    def add_rows(self, rows: Codes) -> None:
        self.add([Multiples(rows, np.arange(self.columns)[None])])

    @property
    def rank(self) -> int:
        return self.columns - len(self.free)

    @property
    def pivots(self) -> Codes:
        """The pivot column of each row, rising."""
        return np.delete(np.arange(self.columns), self.free)

    def rows(self, start: int = 0, most: int | None = None) -> Codes:
        """Return the first rows that are zero before the column `start`, from that column on."""
        first = int(np.searchsorted(pivots := self.pivots, start))
        pivots, skipped = pivots[first:][:most], int(np.searchsorted(self.free, start))
        rows = np.zeros((len(pivots), self.columns - start), self.field.dtype)
        tails = self._tails(first, len(pivots), len(self.free))
        rows[:, self.free[skipped:] - start] = tails[:, skipped:]
        rows[range(len(pivots)), pivots - start] = 1
        return rows

    def kernel(self, most: int | None = None) -> Codes:
        """Return a basis of the right kernel, or its first vectors: a row for each free column."""
        free = self.free[:most]
        basis = np.zeros((len(free), self.columns), self.field.dtype)
        basis[range(len(free)), free] = 1
        basis[:, self.pivots] = self.field.negative(self._tails(0, self.rank, len(free)).T)
        return basis
