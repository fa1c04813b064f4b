"""The search for a cost formula's best parameters. Plain numbers that are costs are log2."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from math import comb, inf, log2
from typing import Any, TypeAlias

from mqsig.estimators import models
from mqsig.estimators.models import CostModel
from mqsig.estimators.working import NOTHING, ONE, Formula, Work

Value: TypeAlias = int | float | str

_SYSTEM = Formula(
    {},
    "{M} quadratic equations in {u} unknowns over GF({q})",
    u="the unknowns of the system that is solved",
    M="the equations of the system that is solved",
)
_CHANGE = Formula(
    {"changing the variables": "m * n^omega"},
    n="the variables of the forms",
    m="the number of forms",
)


class NotApplicable(Exception):
    """The attack has no cost here, for the reason given."""


@dataclass(frozen=True)
class Cost:
    """Work before the charge for memory access, memory in bits, and what reaches them."""

    work: Work
    memory: float
    parameters: Mapping[str, Value]

    @property
    def time(self) -> float:
        return self.work.log2


def log2_comb(n: int, k: int) -> float:
    """Return log2 of a binomial coefficient, counting 0 as 1."""
    return log2(comb(n, k) or 1)


def system_bits(q: int, n: int, m: int) -> float:
    """Return the memory of m quadratic forms in n variables, which any attack on them needs."""
    return models.bits(q, log2(m * n * n))


def linear_algebra(model: CostModel, q: int, n: int, m: int) -> Work:
    """Return the cost of changing the variables of those forms."""
    return _CHANGE(n=n, m=m, omega=model.omega) * models.product(model, q)


def if_any(**counts: float) -> dict[str, Value]:
    """Return the parameters that are not zero: most attacks neither guess nor repeat."""
    return {name: round(count, 1) for name, count in counts.items() if count}


class Optimiser:
    """Keeps the cheapest of the costs that a formula offers, within the pins and the memory.

    With a `level`, it only asks whether some cost is below that, and stops at the first.
    """

    def __init__(
        self, model: CostModel, pins: Mapping[str, Value], level: float | None = None
    ) -> None:
        self.model, self.pins = model, pins
        self._overhead, self._floor, self._fitted = NOTHING, 0.0, False
        self._access, self._bare = 0.0, inf
        self._any_will_do = level is not None
        self.time = inf if level is None else level
        """The time to beat, memory access included. A formula skips what cannot beat it."""
        self.found: Cost | None = None
        self.too_large = False

    def always(self, *, time: Work = NOTHING, memory: float = 0.0) -> None:
        """Declare time that every offer adds, and memory that every offer needs at least."""
        self._overhead, self._floor = time, memory
        self._access, self._bare = models.access(self.model, memory).log2, inf

    def over(self, name: str, values: Iterable[Any]) -> Iterable[Any]:
        """Return the values of a parameter to try: all, unless it is pinned."""
        return [x for x in values if x == self.pins[name]] if name in self.pins else values

    def guesses(self, name: str, values: range, q: int) -> Iterator[int]:
        """Yield rising k, until q^k guesses alone cost more than the best."""
        return takewhile(lambda k: self.affords(k * log2(q)), self.over(name, values))

    def until_it_fits(self, most: int) -> Iterator[int]:
        """Yield rising numbers of unknowns to guess, until one fits. Dear memory takes all."""
        dear = self.model.memory_access != "free"
        return takewhile(lambda _: dear or not self._fitted, self.over("guessed", range(most)))

    def least(self, trials: float, each: float = 0) -> float:
        """Return a lower bound on the cost of 2^trials trials at 2^each."""
        if not self.model.quantum:
            return trials + each
        grover, depth = trials / 2 + each, self.model.max_depth
        return grover if depth is None else min(max(grover, 2 * grover - depth), trials + each)

    def affords(self, trials: float, each: float = 0) -> bool:
        """Return whether 2^trials trials at 2^each could beat the best so far."""
        return self.least(trials, each) + self._access < min(self.time, self._bare)

    def rival(self) -> "Optimiser":
        """Return an optimiser for another formula, which has the best so far to beat."""
        rival = Optimiser(self.model, self.pins)
        rival.always(memory=self._floor)
        rival.time = self.time
        return rival

    def probe(self, gain: float) -> "Optimiser":
        """Return an optimiser that asks whether a cost comes within so many bits of the best."""
        probe = Optimiser(self.model, {}, level=min(self.time, self._bare) + gain)
        probe.always(memory=self._floor)
        return probe

    def fits(self, memory: float) -> bool:
        """Return whether the model allows that much memory."""
        if self.model.max_memory is not None and memory > self.model.max_memory:
            self.too_large = True
            return False
        return True

    def may_accept(self, time: float, memory: float) -> bool:
        """Return whether this cost fits the memory and beats the best so far."""
        return self.fits(memory) and time + models.access(self.model, memory).log2 < self.time

    def offer(self, work: Work, memory: float, /, **parameters: Value) -> None:
        """Consider one choice of the parameters."""
        memory = float(max(memory, self._floor))
        if any(parameters.get(name, x) != x for name, x in self.pins.items()):
            return
        self._fitted |= self.fits(memory)
        if work.log2 >= self.time:
            return
        bare, work = work.log2, max(work + self._overhead, ONE)
        if self.may_accept(work.log2, memory):
            self.found = Cost(work, memory, parameters)
            time = work.log2 + models.access(self.model, memory).log2
            self.time = -inf if self._any_will_do else time
            if self.model.memory_access == "free":  # then the overhead plays no part in the choice
                self._bare = bare

    def step(
        self, solver: "SystemCost", q: int, n: int, m: int, pinned: bool = True, named: bool = True
    ) -> Cost | None:
        """Return the best cost of solving a system on the way, or None if none is allowed.

        An explanation names that system, unless the solver only passes it on to another.
        """
        pins = tuple(self.pins.items()) if pinned else ()
        inner = _solved(solver, q, n, m, self.model, pins, named)
        self.too_large |= inner.too_large
        return inner.found

    def result(self) -> Cost:
        """Return the best offer, or raise NotApplicable."""
        if self.found is not None:
            return self.found
        pins = " ".join(f"{name}={value}" for name, value in self.pins.items())
        where = f" with {pins}" if pins else ""
        if self.too_large:
            raise NotApplicable(f"needs more than 2^{self.model.max_memory:g} bits{where}")
        raise NotApplicable(f"no parameters are admissible{where or ' at this size'}")


SystemCost: TypeAlias = Callable[[Optimiser, int, int, int], None]
"""A formula for a system over GF(q) with n unknowns and m equations."""


@lru_cache(maxsize=2**16)
def _solved(
    solver: SystemCost,
    q: int,
    n: int,
    m: int,
    model: CostModel,
    pins: tuple[tuple[str, Value], ...],
    named: bool,
) -> Optimiser:
    best = Optimiser(model, dict(pins))
    best.always(memory=system_bits(q, n, m))
    solver(best, q, n, m)
    if named and (cost := best.found):
        best.found = Cost(_SYSTEM(q=q, u=n, M=m) * cost.work, cost.memory, cost.parameters)
    return best
