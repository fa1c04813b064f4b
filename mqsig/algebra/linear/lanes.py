"""The native echelon form, which F4 uses too: packed, threaded, and with its memory counted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np

from mqsig._native import f4
from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.linear.echelon import Echelon, Multiples
from mqsig.runtime.cpu import cpu_setting
from mqsig.runtime.limits import Budget, default_threads


@cache
def _lane_field(p: int, modulus: tuple[int, ...], cpu: str) -> f4.Field:
    return f4.Field(p, modulus)


def lane_field(field: FiniteField) -> f4.Field:
    """Return the field as F4 and this echelon form take it."""
    return _lane_field(field.p, field.modulus, cpu_setting())


class LaneEchelon(Echelon):
    """For primes below 2^16, and extensions of up to 256 elements."""

    def __init__(
        self, field: FiniteField, columns: int, budget: Budget, threads: int | None = None
    ) -> None:
        super().__init__(field, columns)
        self.budget, threads = budget, min(threads or default_threads(), f4.MAX_THREADS)
        with self._limited():
            memory = int(min(budget.memory_bytes, 2**62))
            self._form = f4.Echelon(lane_field(field), columns, threads, memory, budget.check)

    @contextmanager
    def _limited(self) -> Iterator[None]:
        try:
            yield
        except f4.MemoryLimit:
            raise self.budget.out_of_memory() from None

    def add(self, parts: Sequence[Multiples]) -> None:
        places = [x.places.astype(np.int32, copy=False) for x in parts]
        with self._limited():
            self._form.add([x.codes for x in parts], places)
        self.free = self._form.free_columns()

    def _tails(self, first: int, rows: int, columns: int) -> Codes:
        with self._limited():
            return self._form.tails(first, rows, columns)


def packed_echelon(field: FiniteField, A: Codes) -> tuple[Codes, list[int]]:
    """Return the reduced form of a whole matrix, and its pivots."""
    form = LaneEchelon(field, A.shape[1], Budget())
    form.add_rows(A)
    return np.pad(form.rows(), ((0, len(A) - form.rank), (0, 0))), form.pivots.tolist()
