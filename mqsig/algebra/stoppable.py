"""Sage's long matrix operations, under a limit."""

from collections.abc import Callable
from typing import TypeVar

from mqsig.algebra.fields.finite import FiniteField
from mqsig.runtime import processes
from mqsig.runtime.limits import Budget, enforced_budgets

T = TypeVar("T")
LONG_PRODUCTS = 2**21
"""Sage's generic matrices take about a third of a second for so many products in a prime field."""


def stoppable(field: FiniteField, products: int, operation: Callable[[], T]) -> T:
    """Return what an operation on Sage matrices gives, which takes about that many products.

    Nothing can interrupt such an operation. So a long one runs in a child, which a limit can kill.
    """
    fast = field.q <= 2**16 if field.p == 2 else field.degree == 1 and field.p < 2**23
    budgets = enforced_budgets()
    if fast or not budgets or products * min(field.degree, 4) ** 2 < LONG_PRODUCTS:
        return operation()
    return processes.call("Sage", operation, min(budgets, key=Budget.seconds_left))
