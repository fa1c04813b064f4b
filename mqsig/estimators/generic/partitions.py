"""Spare unknowns split a system into a chain of small ones (Ostuzzi 2026)."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import lru_cache, partial
from itertools import accumulate
from math import comb, inf, log2

from mqsig.estimators.generic import mq
from mqsig.estimators.models import product, repeated
from mqsig.estimators.optimiser import Cost, Optimiser, Value
from mqsig.estimators.working import NOTHING, ONE, Formula, Work

_formula = partial(
    Formula,
    k="the unknowns that are guessed before the first block",
    B="the equations that are solved in blocks",
    p="the number of blocks",
    b0="the equations that are left after the guesses and the blocks",
    l="the equations among the last b0 that become linear",
    c="the number of blocks that have the size of this term's system",
    F="the sum of f^2 + 2f(k + B + b0 - f) over the steps, where f values are known before a step",
)
_GUESSES = _formula({"guesses": "q^k"})
_PREPARING = _formula({"systems that prepare the change of variables": "b0"})
_BLOCKS = _formula({"blocks": "c"})
_CHECKING = _formula({"checking the last equations": "max(k, 1)"})
_PUTTING_IN = _formula({"putting a guess in": "F"})
_CHOICE = _formula({})


@lru_cache(maxsize=2**16)
def equal_blocks(B: int, room: int) -> tuple[int, ...]:
    """Split B into the most blocks whose products, taken in pairs, add up to at most `room`.

    >>> equal_blocks(7, 0), equal_blocks(7, 16), equal_blocks(3, 99)
    ((7,), (3, 2, 2), (1, 1, 1))
    """

    def pairs(p: int) -> int:
        size, larger = divmod(B, p)
        return comb(B, 2) - p * comb(size, 2) - larger * size

    p = bisect_right(range(1, B + 1), room, key=pairs)
    size, larger = divmod(B, p or 1)
    return (size + 1,) * larger + (size,) * (p - larger)


@dataclass
class Chain:
    """The ways to solve M equations as M = k + B + b0, of which l <= b0 become linear.

    They need b0 (B + l + 1) <= `room`, and b0 B + P <= `spare`, for the P of `equal_blocks`.
    The chain is run `trials` times, and each run that succeeds is followed by an `ending`.
    """

    best: Optimiser
    q: int
    M: int
    room: int
    spare: int
    _: KW_ONLY
    trials: Work = ONE
    ending: Work = NOTHING
    charges_guesses: bool = True
    shown: Mapping[str, Value] = field(default_factory=dict)
    thorough: bool = False
    """Whether Crossbred is costed too."""

    def offer(self) -> None:
        """Offer the best way for each number of guesses."""
        best = self.best
        gates = product(best.model, self.q).log2
        for k in best.over("k", range(self.M)):
            if not best.affords(self.trials.log2 + k * log2(self.q), gates):
                break
            self.offer_with(k)

    def polish(self, k: int | None = None) -> None:
        """Try Crossbred too, which takes long to cost: at this k, or else at the best one's."""
        if k is None and self.best.found:
            k = int(self.best.found.parameters["k"])
        if k is not None and k < self.M and self.best.time > -inf:
            replace(self, thorough=True).offer_with(k)

    def may_win(self, k: int | None = None, gain: float = 0) -> bool:
        """Return whether some way, if it were cheaper by so many bits, would beat the best."""
        probe = self.best.probe(gain)
        chain = replace(self, best=probe)
        chain.offer() if k is None else chain.offer_with(k)
        self.best.too_large |= probe.too_large
        return probe.found is not None

    def offer_with(self, k: int) -> None:
        """Offer the best way that guesses k unknowns."""
        best, left, trials = self.best, self.M - k, self.trials.log2 + k * log2(self.q)
        gates = product(best.model, self.q).log2
        if not best.affords(trials, log2(self._putting_in(k, ())) + gates):
            return
        ways = sorted(
            (b0 - l, b0, l)
            for b0 in best.over("b0", range(1, left + 1))
            if b0 * (left - b0) <= self.spare
            and (l := min(b0, self.room // b0 - (left - b0) - 1)) >= 0
        )
        large_block = large_last = inf  # the least sizes that are known to cost too much
        for least, b0, most in ways:
            if least >= large_last:
                return
            B = left - b0
            blocks = equal_blocks(B, self.spare - b0 * B)
            size = max(blocks, default=0)
            if size >= large_block or not self._square(size, trials):
                large_block = min(large_block, size)
                continue
            if not best.affords(trials, log2(self._putting_in(k, blocks)) + gates):
                continue
            for l in best.over("l", range(most, -1, -1)):
                if not (last := self._last(b0 - l, k)):
                    large_last = min(large_last, b0 - l)
                    break
                if first := self._square(B + l, 0):
                    self._offer_one(k, blocks, b0, l, first, last)
                    if first.time + log2(b0) < best.least(trials, last.time) - 10:
                        break  # a smaller l would save nothing there, and enlarge the last system

    def _putting_in(self, k: int, blocks: tuple[int, ...]) -> int:
        """Count the products that put known values into the blocks and the last system."""
        known = accumulate(blocks, initial=k)
        return self.charges_guesses * sum(f * (2 * self.M - f) for f in known) or 1

    def _square(self, n: int, trials: float) -> Cost | None:
        """A smaller system of a round size is costed once, and rules most large ones out."""
        smaller = n - n % 16
        return self._within(smaller, smaller, trials) and self._within(n, n, trials)

    def _last(self, n: int, k: int) -> Cost | None:
        """Guessing k unknowns first is no better than leaving the whole system to the solver."""
        trials = self.trials.log2
        if k and n and not self._within(n + k, n + k, trials, gain=0.01):
            return None
        return self._within(n, n + k, trials + k * log2(self.q))

    def _within(self, n: int, m: int, trials: float, gain: float = 0) -> Cost | None:
        """Return the cost of a system, unless solving it 2^trials times cannot beat the best."""
        best, q = self.best, self.q
        if n == 0:
            return Cost(NOTHING, 0, {})
        cost = best.step(mq.solve_quickly, q, n, m, pinned=False)
        gain_of_others = mq.gain_of_solving_well(best.model, q, n) + 8 * self.thorough
        if not cost or best.affords(trials, cost.time - gain_of_others):
            solver = mq.solve_any if self.thorough else mq.solve_well
            cost = best.step(solver, q, n, m, pinned=False)
        return cost if cost and best.affords(trials, cost.time + gain) else None

    def _offer_one(
        self, k: int, blocks: tuple[int, ...], b0: int, l: int, first: Cost, last: Cost
    ) -> None:
        best, q, gates = self.best, self.q, product(self.best.model, self.q)
        trials = self.trials * _GUESSES(q=q, k=k)
        each = last.work if l < b0 else _CHECKING(k=k) * gates
        memory = max(first.memory, last.memory)
        for size in sorted(set(blocks)):
            if not (cost := self._within(size, size, trials.log2)):
                return
            each += _BLOCKS(c=blocks.count(size)) * cost.work
            memory = max(memory, cost.memory)
        if self.charges_guesses:
            each += _PUTTING_IN(F=self._putting_in(k, blocks)) * gates
        sizes = {"k": k, "B": sum(blocks), "p": len(blocks), "b0": b0, "l": l}
        work = repeated(best.model, trials, each) + _PREPARING(b0=b0) * first.work
        if self.ending.terms:
            work += repeated(best.model, self.trials, self.ending)
        best.offer(_CHOICE(**sizes) * work, memory, **self.shown, **sizes)
