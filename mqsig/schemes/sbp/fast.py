"""The SBP transform on the native kernels and on whole words."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from mqsig.algebra.fields.binary import GF2, binary_field, read_bits, to_integer
from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.linear.backends import arithmetic, has_native_arithmetic
from mqsig.algebra.values import ArrayValues
from mqsig.schemes.sbp.scheme import SBP, OuterScheme

_add = np.bitwise_xor.reduce


class FastOuterScheme(OuterScheme[Any]):
    values = ArrayValues
    covers = staticmethod(has_native_arithmetic)

    @cached_property
    def _kernels(self) -> tuple[Any, ...]:
        from mqsig._native import binary

        K = binary.NarrowField(to_integer(binary_field(self.params.k).modulus))
        upper = ~np.tri(self.params.w, k=-1, dtype=bool)
        return partial(binary.Polynomials, K), arithmetic(GF2, "native").product, upper

    def macs(self, coefficients: Codes, many: bool = False) -> Callable[[Codes], Codes]:
        return self._kernels[0](coefficients, many).evaluate

    def combinations(self, sk: Any, t: Codes) -> Codes:
        P = np.frombuffer(sk.equations, np.uint64).reshape(self.params.m, -1)
        return read_bits(np.array([_add(P[row == 1]) for row in t]), len(t), self.params.N)

    def satisfied(self, R: Codes, s: Codes, t: Codes, d: Codes) -> bool:
        # The general evaluator is built for hundreds of equations, and these are one or two.
        _, product, upper = self._kernels
        Q, columns = np.zeros(upper.shape, np.uint8), []
        for row in R:
            Q[upper] = row[1:]
            columns.append(_add(product(s, Q) & s, axis=1) ^ row[0])
        return self.is_combination(np.array(columns).T, t, d)

    def is_combination(self, values: Codes, t: Codes, V: Codes) -> bool:
        return np.array_equal(values.T, [_add(V * row, axis=1) for row in t])


class FastSBP(FastOuterScheme, SBP):
    __doc__ = SBP.__doc__
