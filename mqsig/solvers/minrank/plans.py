"""For each modelling, the guesses and sizes that should solve a problem soonest here."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from math import comb, log2
from typing import NamedTuple, TypeAlias

from mqsig.estimators.generic import minrank
from mqsig.estimators.generic.determinantal import MAX_RANK, numerator
from mqsig.estimators.models import CostModel
from mqsig.estimators.optimiser import NotApplicable, Optimiser, log2_comb
from mqsig.estimators.working import log2_sum
from mqsig.params.problems import MinRankProblem
from mqsig.solvers.minrank.modellings import WORKING_COPIES

MODELLINGS = ("kernel-search", "kipnis-shamir", "minors", "support-minors")
LOG2_HOPELESS = 20
LOG2_TRIAL_GATES = 34.5
"""A trial costs us a millisecond however small its matrix, which the estimator should know."""


class Plan(NamedTuple):
    """Guess g kernel vectors and l coefficients, and solve what is left by the modelling."""

    log2_seconds: float
    modelling: str
    transposed: bool
    g: int
    l: int
    sizes: dict[str, int]


Ways: TypeAlias = Iterator[tuple[float, int, int, dict[str, int]]]
"""Each is the log2 seconds of one trial, g, l, and the sizes."""


def _kernel_search(p: MinRankProblem, log2_memory: float) -> Ways:
    for g in range(min(-(-p.k // p.rows), p.cols - p.r) + 1):
        left = max(p.k - g * p.rows, 0)
        yield -14.5 if left else -17, g, left, {}


def _support_minors(p: MinRankProblem, log2_memory: float) -> Ways:
    best = Optimiser(CostModel(max_memory=log2_memory), {"method": "dense"})
    try:
        minrank.support_minors(best, p, LOG2_TRIAL_GATES)
        g, l, b, c = (int(best.result().parameters[name]) for name in "gldc")
    except NotApplicable:
        return
    k = p.k - g * p.rows - l
    rows, width = p.rows * comb(c, p.r + 1) * comb(k + b - 1, k), comb(c, p.r) * comb(k + b, b)
    yield (
        log2_sum(-10, log2(rows * width) - 27, log2(rows * width**2) - 38),
        g,
        l,
        {"columns": c, "b": b},
    )


def _minors(p: MinRankProblem, log2_memory: float) -> Ways:
    """A basis costs about the cube of the number of standard monomials."""
    width = comb(p.k + p.r + 1, p.r + 1)
    for c in range(min(p.r + p.k // (p.rows - p.r) + 1, p.cols), p.cols + 1):
        count = comb(p.rows, p.r + 1) * comb(c, p.r + 1)
        rank = min(count, width)
        terms = rank * (width - rank + 1)
        if log2(max(WORKING_COPIES * count * width, count * width + 100 * terms)) > log2_memory:
            continue
        forming = count * width * (2**12 + rank) + 2**18 * terms
        if p.r <= MAX_RANK and log2(forming) < 38 + LOG2_HOPELESS:
            surplus, series = (p.rows - p.r) * (c - p.r) - p.k, numerator(p.rows, c, p.r, 32)
            h = (
                sum((-1) ** i * comb(surplus, i) * series[d - i] for i in range(d + 1))
                for d in range(32)
            )
            forming += 8 * sum(takewhile(lambda x: x > 0, h)) ** 3
        yield log2_sum(-8, log2(forming) - 38), 0, 0, {"columns": c}
        if count >= 2 * width:
            return


def _kipnis_shamir(p: MinRankProblem, log2_memory: float) -> Ways:
    """F4 ends about one degree above that at which Support Minors works on the same columns."""

    def left(c: int, b: int) -> int:
        return sum(
            (-1) ** i * comb(c, p.r + i) * comb(p.rows + i - 1, i) * comb(p.k + b - i, p.k)
            for i in range(b + 1)
        )

    most = p.cols - p.r
    for vectors in range(min(p.k // (p.rows - p.r) + 1, most), most + 1):
        b = next((b for b in range(1, p.r + 2) if left(p.r + vectors, b) <= 1), p.r + 2)
        D = max(b + 1, min(p.r + 2, 4))
        yield (
            log2_sum(-8, 2.2 * log2_comb(p.k + p.r * vectors + D, D) - 32),
            0,
            0,
            {"kernel_vectors": vectors},
        )


_WAYS = dict(
    zip(MODELLINGS, (_kernel_search, _kipnis_shamir, _minors, _support_minors), strict=True)
)


@lru_cache(maxsize=256)
def plans(p: MinRankProblem, modelling: str, log2_memory: int) -> list[Plan]:
    """Return one modelling's plans, or all for "auto", quickest first, within 2^log2_memory bytes.

    The rates were measured over GF(31), on one core with AVX2. They only have to rank the plans.
    """
    flipped = MinRankProblem(q=p.q, rows=p.cols, cols=p.rows, k=p.k, r=p.r)
    found = [
        Plan(each + (g * p.r + l) * log2(p.q), name, problem is flipped, g, l, sizes)
        for name, way in _WAYS.items()
        if modelling in ("auto", name)
        for problem in ([p] if p.rows == p.cols else [p, flipped])
        for each, g, l, sizes in way(problem, log2_memory)
    ]
    return sorted(found, key=lambda plan: plan.log2_seconds)
