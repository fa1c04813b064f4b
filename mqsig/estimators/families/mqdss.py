"""MQDSS: its key is a random system, and its signature a proof in many rounds."""

from collections.abc import Iterator
from functools import partial
from math import inf, log2
from typing import NamedTuple

from mqsig.estimators.formula import FORGERY, KEY_RECOVERY, CostFormula
from mqsig.estimators.generic import direct
from mqsig.estimators.models import hash_call, repeated
from mqsig.estimators.optimiser import NotApplicable, Optimiser
from mqsig.estimators.working import Formula, log2_sum
from mqsig.params.families.mqdss import MQDSSParameters

_formula = partial(
    Formula,
    r="the number of rounds",
    k="the rounds in which the first challenge is guessed rightly",
    b="minus the log2 of the chance that a cheating prover passes one round",
    f="minus the log2 of the chance of k or more right guesses among r, each with chance 1/q",
    L="the bits of the seed",
)
_ALL_ROUNDS = _formula({"hashes until every round is passed": "2^(r * b)"})
_FIRST = _formula({"hashes for the first challenge": "2^f"})
_SECOND = _formula({"hashes for the second challenge": "2^(r - k)"})
_SEEDS = _formula({"seeds": "2^L"})


def round_bits(q: int, passes: int) -> float:
    """Return -log2 of the chance that a cheating prover passes one round."""
    return log2(3 / 2 if passes == 3 else 2 * q / (q + 1))


def soundness(best: Optimiser, p: MQDSSParameters) -> None:
    """A prover without the key can answer some of the challenges of each round.

    The forger hashes new commitments until all the challenges are of that kind.
    """
    hashes = _ALL_ROUNDS(r=p.rounds, b=round_bits(p.q, p.passes))
    time = repeated(best.model, hashes, hash_call(best.model))
    best.offer(time, log2(8 * p.signature_bytes), log2_hashes=round(hashes.log2, 1))


def kales_zaverucha(best: Optimiser, p: MQDSSParameters) -> None:
    """The forger hashes until its guess of the first challenge is right in k rounds.

    It then hashes until the second challenge suits it in the other rounds, so the two costs add.
    """
    if p.passes == 3:
        raise NotApplicable("needs two challenges, and the 3-pass scheme has one")
    model, each = best.model, hash_call(best.model)
    for grinding in grindings(p.q, p.rounds):
        k, *steps = grinding
        if best.affords(max(steps)):
            time = repeated(model, _FIRST(q=p.q, f=grinding.log2_first), each)
            time += repeated(model, _SECOND(r=p.rounds, k=k), each)
            hashes = round(grinding.log2_hashes, 1)
            best.offer(time, log2(8 * p.signature_bytes), k=k, log2_hashes=hashes)


def seed_search(best: Optimiser, p: MQDSSParameters) -> None:
    """The secret vector is expanded from a seed. The attack tries every seed."""
    if p.passes == 3:
        raise NotApplicable("the 3-pass scheme's secret vector has no seed")
    time = repeated(best.model, _SEEDS(L=8 * p.seed_bytes), hash_call(best.model))
    best.offer(time, log2(8 * p.seed_bytes))


def attacks(p: MQDSSParameters) -> list[CostFormula]:
    """Return the attacks on the key and on the proof."""
    row = partial(CostFormula, arguments=(p,), algebraic=False)
    return [
        *direct.attacks(KEY_RECOVERY, p.q, p.n, p.m),
        row("seed-search", KEY_RECOVERY, "generic", seed_search).own(
            "It charges one hash for each seed."
        ),
        row("soundness", FORGERY, "Chen et al. 2016", soundness),
        row("kales-zaverucha", FORGERY, "Kales and Zaverucha 2020", kales_zaverucha),
    ]


class Grinding(NamedTuple):
    """Hash until k of the guessed first challenges are right, then until r - k bits are."""

    k: int
    log2_first: float
    log2_second: float

    @property
    def log2_hashes(self) -> float:
        return log2_sum(self.log2_first, self.log2_second)


def grindings(q: int, r: int) -> Iterator[Grinding]:
    """Yield the cost of each k, from r down to 0."""
    exactly, at_least = -r * log2(q), -inf  # log2 of the chance of k right guesses
    for k in range(r, -1, -1):
        at_least = log2_sum(at_least, exactly)
        yield Grinding(k, max(-at_least, 0.0), r - k)
        exactly += log2(q - 1) + log2(max(k, 1) / (r - k + 1))


def cheapest_grinding(q: int, r: int) -> Grinding:
    """Return the k with the fewest hash calls.

    >>> best = cheapest_grinding(31, 40)
    >>> best.k, round(best.log2_hashes, 1)
    (11, 29.1)
    """
    return min(grindings(q, r), key=lambda grinding: grinding.log2_hashes)
