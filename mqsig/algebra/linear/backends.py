"""The choice between Sage and the native core."""

import warnings
from functools import cache

from mqsig.algebra.fields.finite import FiniteField
from mqsig.algebra.linear.arithmetic import Arithmetic, SageArithmetic, WordArithmetic
from mqsig.runtime.checks import choice

BACKENDS = ("auto", "native", "sage")


def has_kernel(field: FiniteField) -> bool:
    """Return whether the kernels compute in the field directly."""
    return field.q <= 256 if field.p == 2 else field.degree == 1 and field.p < 2**16


def has_native_arithmetic(field: FiniteField) -> bool:
    """Return whether they do so at least through coordinates over the prime field."""
    return field.p < 2**16 and field.q <= 2**128


@cache
def core_is_built() -> bool:
    """Return whether the native modules can be imported, and warn once if not."""
    try:
        import mqsig._native.core  # noqa: F401
    except ImportError as error:
        warnings.warn(f"mqsig's native core is missing, so Sage is used: {error}", stacklevel=1)
        return False
    return True


def choose_backend(backend: str, field: FiniteField, covered: bool) -> str:
    """Return "native" or "sage", given whether the native code covers the field."""
    if choice("backend", backend, BACKENDS) == "sage":
        return backend
    if covered and core_is_built():
        return "native"
    if backend == "native":
        reason = "is not built" if covered else f"does not cover {field}"
        raise ValueError(f"the native core {reason}; use the sage or auto backend")
    return "sage"


def kernel_cpu() -> str | None:
    """Return the level that the kernels run at, such as "avx2", or None without the core."""
    linear = arithmetic(FiniteField(2))
    return linear.kernels.cpu if hasattr(linear, "kernels") else None


def arithmetic(field: FiniteField, backend: str = "auto") -> Arithmetic:
    """Return linear algebra over the field."""
    if backend == "auto" and field.degree == 1 and 2**16 < field.p < 2**32:
        return WordArithmetic(field)
    if choose_backend(backend, field, has_native_arithmetic(field)) == "sage":
        return SageArithmetic(field)
    from mqsig.algebra.linear.kernels import ExtensionArithmetic, KernelArithmetic

    return KernelArithmetic(field) if has_kernel(field) else ExtensionArithmetic(field)
