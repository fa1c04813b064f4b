"""Checks on the numbers and names that users give."""

import difflib
import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

MAX_FIELD_BITS = 1024


def integer(name: str, value: Any, minimum: int | None = None) -> int:
    """Return a Python, numpy or Sage integer as an `int`."""
    if isinstance(value, bool):
        raise TypeError(f"{name} must be an integer, not {value}")
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {quoted(value)}") from None
    if minimum is not None and number < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {number}")
    return number


def quoted(value: object) -> str:
    """Return a user's value on one short line, with control characters escaped."""
    text = repr(value)
    return text if len(text) <= 80 else text[:76] + " ..."


def unknown(
    kind: str, name: object, known: Iterable[str], hint: str = "", likely: Sequence[str] = ()
) -> ValueError:
    """Return the error for a name that is not among `known`, with the likeliest correction."""
    by_lower = {choice.lower(): choice for choice in known}
    close = difflib.get_close_matches(str(name)[:80].lower(), by_lower, n=1)
    likely = likely or [by_lower[match] for match in close]
    guess = f" (did you mean {' or '.join(likely)}?)" if likely else ""
    hint = hint or "choose from " + ", ".join(by_lower.values())
    return ValueError(f"unknown {kind} {quoted(name)}{guess}; {hint}")


def choice(kind: str, name: str, known: Iterable[str]) -> str:
    """Return `name` if it is one of `known`."""
    known = list(known)
    if name not in known:
        raise unknown(kind, name, known)
    return name


@lru_cache(maxsize=256)
def prime_power(q: int) -> tuple[int, int]:
    """Return (p, k) with p prime and q = p^k.

    >>> prime_power(243), prime_power(2**61 - 1)[1]
    ((3, 5), 1)
    """
    if q.bit_length() > MAX_FIELD_BITS:
        raise ValueError(f"the field size must be below 2^{MAX_FIELD_BITS}")
    for k in range(max(q, 0).bit_length() - 1, 0, -1):
        p = _root(q, k)
        if p**k == q and is_prime(p):
            return p, k
    raise ValueError(f"q = {q} is not a prime power, so no field has that size")


def _root(q: int, k: int) -> int:
    """Return the k-th root, rounded down, by Newton's method from above."""
    x = 1 << -(-q.bit_length() // k)
    while (better := ((k - 1) * x + q // x ** (k - 1)) // k) < x:
        x = better
    return x


def is_prime(p: int) -> bool:
    if p < 2**16:
        return p > 1 and all(p % d for d in range(2, min(p, 256)))
    from Crypto.Util.number import isPrime  # slow to import, and seldom needed

    return bool(isPrime(p, false_positive_prob=2**-80))
