"""MAYO on the native kernels. A power of z is a shift, so each sum is reduced modulo f once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.linear.arithmetic import solve_echelon
from mqsig.schemes.hash_and_sign import OnKernels
from mqsig.schemes.keys import per_key
from mqsig.schemes.mayo.scheme import MAYO
from mqsig.schemes.uov.fast import complete


class FastMAYO(OnKernels, MAYO):
    __doc__ = MAYO.__doc__

    def complete(self, O: Codes, P1: Codes, P2: Codes) -> tuple[Codes, Codes]:
        return complete(self._linear, O, P1, P2)

    def preimage(self, sk: Any, t: Codes, W: Codes, r: Codes, Lambda: Any = None) -> Codes | None:
        oil, P1, times_L, times_O = self._signer(sk)
        K, (k, o, m) = self.key_field, (len(W), len(oil), len(t))
        M = times_L(W).reshape(k, o, m)
        if Lambda is not None:
            M[0] = K.add(M[0], self._linear.product(oil, Lambda.T))
        # For each column of the M_j, and each i, the sum over j.
        A = self._emulsified(M.swapaxes(0, 1), self._rows, self._shifts)
        system = np.empty((m, k * o + 1), K.dtype)
        system[:, :-1] = A.reshape(o, k, m).T.reshape(m, -1)
        system[:, -1] = K.subtract(t, self._whipped(P1, W, Lambda))
        reduced, pivots = self._linear.echelon(system)
        if len(pivots) < m or pivots[-1] == k * o:
            return None
        X = solve_echelon(self._linear, reduced[:, :-1], pivots, reduced[:, -1], r.take)
        X = X.reshape(k, o)
        return np.concatenate([K.add(W, times_O(X)), X], axis=1).ravel()

    def maps_to(self, pk: Any, s: Codes, t: Codes, Lambda: Any = None) -> bool:
        value = self._whipped(pk.forms, s.reshape(self.params.k, -1), Lambda)
        return value.tolist() == t.tolist()

    def _whipped(self, P: Codes, S: Codes, Lambda: Any) -> Codes:
        zero = np.zeros((*S.T.shape, self.params.m), S.dtype)
        half = self._linear.add_triangle_product(zero, P, S.T, transposed=False)  # (P_a s_i)_j
        if Lambda is not None:  # E_i0 multiplies both Lambda s_i and the s_i P_a s_0
            half[:, 0] = self.key_field.add(half[:, 0], Lambda.T[: len(half)])
        U = self._linear.product(S, half).reshape(1, len(S) ** 2, -1)
        return self._emulsified(U, self._pairs, self._shifts.reshape(1, -1))[0]

    def _verify(self, pk: Any, signed: list[tuple[bytes, bytes]]) -> list[bool]:
        # The k points of one signature are batch enough, and the whipped map is never written out.
        verify = super()._verify
        return [verify(pk, [one])[0] for one in signed]

    def _emulsified(self, U: Codes, rows: Codes, shifts: Codes) -> Codes:
        """Return a row for each c and i: the sum over j of U[c, rows[i, j]] times a power of z."""
        K, (count, terms, m), length = self.key_field, U.shape, len(self.encoding.powers)
        padded = np.zeros((count, terms, 2 * length - m), U.dtype)
        padded[..., length - m : length] = U
        strides = *padded.strides, U.itemsize
        windows = np.ndarray((count, terms, length - m + 1, length), U.dtype, padded, 0, strides)
        shifted = windows[:, rows, shifts]
        if K.p == 2:
            return self._reduce(np.bitwise_xor.reduce(shifted, 2).reshape(-1, length))
        return self._reduce(K.array(shifted.sum(2, np.uint64) % K.p).reshape(-1, length))

    @cached_property
    def _shifts(self) -> Codes:
        """Where each window starts, for the highest power of z at 0."""
        Z = np.array(self.params.exponents)
        return Z.max() - Z

    @cached_property
    def _rows(self) -> Codes:
        return np.indices(self._shifts.shape)[1]

    @cached_property
    def _pairs(self) -> Codes:
        return np.arange(self._shifts.size)[None]

    @cached_property
    def _reduce(self) -> Callable[[Codes], Codes]:
        return self._linear.multiplier(self.encoding.powers)

    @per_key
    def _signer(self, sk: Any) -> tuple[Any, ...]:
        (O, P1, L), multiplier = sk.parts, self._linear.multiplier
        oil = np.hstack([O.T, np.eye(self.params.o, dtype=O.dtype)])
        return oil, P1, multiplier(L.reshape(len(L), -1)), multiplier(O.T)
