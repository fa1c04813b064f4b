"""The native core's implementation of linear algebra on codes."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mqsig._native import core, f4
from mqsig.algebra.fields.finite import Codes, FiniteField
from mqsig.algebra.linear.arithmetic import Arithmetic, Evaluator
from mqsig.runtime.cpu import cpu_setting

PLAIN_ROWS = 256


@cache
def _kernel_field(p: int, modulus: tuple[int, ...], cpu: str) -> core.Field:
    bits = sum(c << i for i, c in enumerate(modulus)) if p == 2 else 0
    return core.Field(p, bits)


@cache
def _lane_field(p: int, modulus: tuple[int, ...], cpu: str) -> f4.Field:
    return f4.Field(p, modulus)


def lane_field(field: FiniteField) -> f4.Field:
    """Return the field as F4 and the native echelon form take it."""
    return _lane_field(field.p, field.modulus, cpu_setting())


class KernelArithmetic(Arithmetic):
    """GF(2^k) for k <= 8 and GF(p) for p < 2^16, which the kernels compute in directly."""

    def __init__(self, field: FiniteField) -> None:
        super().__init__(field)
        self.kernels = _kernel_field(field.p, field.modulus, cpu_setting())

    def multiplier(self, B: Codes) -> Callable[[Codes], Codes]:
        return core.Packed(self.kernels, B).multiply

    def echelon(self, A: Codes) -> tuple[Codes, list[int]]:
        if min(A.shape) <= 2 * PLAIN_ROWS:
            return self.kernels.echelon(A)
        pivots, free, tails = self._by_halves(A)
        reduced, order = np.zeros_like(A), np.argsort(pivots)
        beside = np.hstack([np.eye(len(pivots), dtype=A.dtype), tails[order]])
        reduced[: len(pivots)] = beside.take(np.argsort(np.append(pivots[order], free)), 1)
        return reduced, pivots[order].tolist()

    def _by_halves(self, A: Codes) -> tuple[Codes, Codes, Codes]:
        """Return the pivots, the other columns, and the echelon form in those.

        Reducing each half of the rows by the other leaves nearly all the work to products.
        """
        if len(A) <= PLAIN_ROWS or not A.size:
            reduced, found = self.kernels.echelon(A)
            free = np.delete(np.arange(A.shape[1]), found)
            return np.array(found, int), free, reduced[: len(found)].take(free, 1)
        top, bottom = np.array_split(A, 2)
        pivots, free, tails = self._by_halves(top)
        more, left, lower = self._by_halves(self._cleared(bottom, pivots, free, tails))
        upper = self._cleared(tails, more, left, lower)
        return np.append(pivots, free[more]), free[left], np.vstack([upper, lower])

    def _cleared(self, A: Codes, pivots: Codes, free: Codes, tails: Codes) -> Codes:
        if not (A.size and tails.size):
            return A.take(free, 1)
        minus_one = self.field.array([self.field.p - 1])
        return self.add_scaled(A.take(free, 1), minus_one, self.product(A.take(pivots, 1), tails))

    def add_scaled(self, Y: Codes, a: Codes, X: Codes) -> Codes:
        return self.kernels.add_scaled(Y, a, X)

    def add_triangle_product(self, C: Codes, upper: Codes, B: Codes, transposed: bool) -> Codes:
        return self.kernels.add_triangle_product(C, upper, B, transposed)

    def evaluator(self, forms: Codes, n: int) -> Evaluator:
        return core.Packed(self.kernels, forms).evaluate


class KernelExtension:
    """K[y]/(g) over such a field K. An element is its r coordinates, along the last axis."""

    def __init__(self, field: FiniteField, modulus: tuple[int, ...]) -> None:
        self.base = KernelArithmetic(field)
        self.low_terms = field.array(modulus[:-1])
        r = self.degree = len(self.low_terms)
        companion = np.eye(r, k=1, dtype=field.dtype)
        companion[-1] = field.negative(self.low_terms)
        powers = [np.eye(r, dtype=field.dtype)]
        while len(powers) < r:
            powers.append(self.base.product(powers[-1], companion))
        self._times_powers = self.base.multiplier(np.hstack(powers))

    def multiples(self, x: Codes) -> Codes:
        """Return x, x y, ..., x y^(r-1) along a new last but one axis."""
        return self._times_powers(x.reshape(-1, self.degree)).reshape(*x.shape, self.degree)

    def echelon(self, A: Codes) -> tuple[Codes, list[int]]:
        return self.base.kernels.echelon(A, self.low_terms)


class ExtensionArithmetic(Arithmetic):
    """Any other GF(p^k) with p < 2^16, by products of coordinates over GF(p)."""

    def __init__(self, field: FiniteField) -> None:
        super().__init__(field)
        self.extension = KernelExtension(FiniteField(field.p), field.modulus)

    def multiplier(self, B: Codes) -> Callable[[Codes], Codes]:
        field, base = self.field, self.extension.base
        rows, columns = B.shape
        # A lifted key has entries in GF(p), so one coordinate of each is enough.
        lifted = int(B.max(initial=0)) < field.p
        digits = base.field.array(B)[..., None] if lifted else field.digits(B)
        k, used = field.degree, digits.shape[2]
        times_B = base.multiplier(digits.swapaxes(1, 2).reshape(rows * used, columns))

        def multiply(A: Codes) -> Codes:
            a = field.digits(A)
            multiples = a[:, :, None] if lifted else self.extension.multiples(a)
            C = times_B(np.moveaxis(multiples, 3, 1).reshape(len(A) * k, rows * used))
            return field.from_digits(C.reshape(len(A), k, columns).swapaxes(1, 2))

        return multiply

    def echelon(self, A: Codes) -> tuple[Codes, list[int]]:
        reduced, pivots = self.extension.echelon(self.field.digits(A))
        return self.field.from_digits(reduced), pivots
