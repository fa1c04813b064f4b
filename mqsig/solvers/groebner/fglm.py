"""A change of term order in dimension zero (Faugère, Gianni, Lazard and Mora 1993).

Singular's `fglm` is no use here: it returns polynomials outside the ideal under orders, such as
invlex, that rank the variables anew.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from heapq import heappop, heappush
from operator import le
from typing import Any

import numpy as np

from mqsig.algebra.fields.finite import Codes
from mqsig.algebra.linear.backends import empty_echelon
from mqsig.algebra.polynomials import Monomial, Polynomial
from mqsig.runtime.limits import Budget
from mqsig.solvers.groebner.quotient import Quotient, shift

AT_ONCE = 256


def quotient_dimension(leading: Collection[Monomial], most: int, budget: Budget) -> int:
    """Count the standard monomials of a reduced basis, but stop at one more than `most`.

    >>> quotient_dimension({(3, 0), (1, 1), (0, 2)}, 10, Budget())
    4
    """
    n = len(next(iter(leading)))
    standard = {(0,) * n: None}
    for i in range(n):
        queue = list(standard)  # each monomial comes after its divisors
        for u in queue:
            budget.check()
            w = shift(u, i)
            if w not in leading and all(shift(w, j, -1) in standard for j in range(i) if w[j]):
                standard[w] = None
                queue.append(w)
                if len(standard) > most:
                    return len(standard)
    return len(standard)


def change_order(ring: Quotient, key: Callable[[Monomial], Any]) -> Iterator[Polynomial]:
    """Yield the reduced basis under the order that `key` sorts by.

    The monomials are taken smallest first. One whose normal form depends on those before it
    leads an element of the basis, and any other is standard. Many are tried at once, as if all
    were standard: a multiple of one that is not proves dependent too.
    """
    field, linear, size, times = ring.field, ring.linear, len(ring.index), cache(ring.times)
    span = empty_echelon(field, size, ring.budget)
    forms: dict[Monomial, Codes] = {}
    standard: list[Monomial] = []
    leading: list[Monomial] = []

    def is_reducible(u: Monomial) -> bool:
        return any(all(map(le, w, u)) for w in leading)

    one = (0,) * ring.n
    queue = [(key(one), one, one, 0)]
    while queue:
        tried: list[Monomial] = []
        while queue and len(tried) <= min(AT_ONCE, size - span.rank):
            ring.budget.check(memory_bytes=6 * field.dtype.itemsize * size * len(forms))
            _, u, parent, i = heappop(queue)
            if u not in forms and not is_reducible(u):
                known = parent in ring.index
                forms[u] = ring.normal_form(u) if known else times(i)(forms[parent][None])[0]
                tried.append(u)
                for i in range(ring.n):
                    heappush(queue, (key(shift(u, i)), shift(u, i), u, i))
        new: list[int] = []
        if tried and span.rank < size:
            rows = np.array([forms[u] for u in tried])
            new = linear.echelon(linear.product(span.kernel(), rows.T))[1]
            span.add_rows(rows[new])
        for j, u in enumerate(tried):
            if j in new:
                standard.append(u)
            elif is_reducible(u):
                del forms[u]
            else:
                leading.append(u)
    reduced, _ = linear.echelon(np.array([forms[u] for u in standard + leading]).T)
    for u, tail in zip(leading, field.negative(reduced[:, size:].T).tolist(), strict=True):
        yield {w: c for w, c in zip(standard, tail, strict=True) if c} | {u: 1}
