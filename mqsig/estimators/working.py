"""A cost that remembers how it was computed: a sum of terms, each a product of named factors.

Attacks compute their time with these values alone, so an explanation cannot differ from a cost.
"""

from collections.abc import Mapping
from functools import cached_property
from math import inf, log2
from typing import Any, TypeAlias

from mqsig.estimators import expressions

Term: TypeAlias = tuple[tuple["Formula", Mapping[str, Any]], ...]


def log2_sum(*terms: float) -> float:
    """Return log2(2^a + 2^b + ...)."""
    top = max(terms)
    return top + log2(sum(2 ** (term - top) for term in terms)) if -inf < top < inf else top


class Work:
    """An amount of work. Amounts can be added, multiplied and compared."""

    __slots__ = "log2", "terms"

    def __init__(self, log2: float, terms: tuple[Term, ...]) -> None:
        self.log2, self.terms = log2, terms

    def __mul__(self, other: "Work") -> "Work":
        return Work(self.log2 + other.log2, tuple([a + b for a in self.terms for b in other.terms]))

    def __add__(self, other: "Work") -> "Work":
        if not (self.terms and other.terms):
            return self if self.terms else other
        return Work(log2_sum(self.log2, other.log2), self.terms + other.terms)

    def __lt__(self, other: "Work") -> bool:
        return self.log2 < other.log2

    def root(self) -> "Work":
        """Return the square root of a number of trials, which is what Grover's search takes."""
        (term,) = self.terms
        return Work(self.log2 / 2, (tuple((formula.root, at) for formula, at in term),))


NOTHING, ONE = Work(-inf, ()), Work(0.0, ((),))


class Formula:
    """A product of factors, each with a name, and the meanings of their symbols.

    Calling it with the symbols' values gives a `Work`. It may be given more symbols than its
    factors use, such as a degree, and an explanation lists those too. `system` describes the
    equations that are solved. `own` says that the step is this project's, which marks any cost
    that includes it.

    >>> guesses = Formula({"guesses": "q^k"}, k="the unknowns that are guessed")
    >>> (guesses(q=16, k=3) + guesses(q=2, k=12)).log2
    13.0
    """

    def __init__(
        self, factors: Mapping[str, str], /, system: str = "", *, own: str = "", **meanings: str
    ) -> None:
        self.factors, self.system, self.own = factors, system, own
        self.meanings = {
            "q": "the size of the field",
            "omega": "the exponent of dense linear algebra",
            **meanings,
        }

    @cached_property
    def logarithms(self) -> list[expressions.Reading]:
        return [expressions.logarithm(text) for text in self.factors.values()]

    @cached_property
    def root(self) -> "Formula":
        roots = {f"{name}, by Grover's search": f"sqrt({x})" for name, x in self.factors.items()}
        return Formula(roots, self.system, own=self.own, **self.meanings)

    def __call__(self, **values: Any) -> Work:
        total = 0.0
        for logarithm in self.logarithms:
            total += logarithm(values)
        return Work(total, (((self, values),),))
