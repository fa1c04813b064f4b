"""The transform of Szepieniec, Beullens and Preneel 2017, which is DualModeMS's outer layer."""

from functools import partial
from math import exp, lgamma, log, log2

from mqsig.estimators.formula import FORGERY, CostFormula
from mqsig.estimators.models import hash_call, repeated
from mqsig.estimators.optimiser import NotApplicable, Optimiser
from mqsig.estimators.working import Formula, log2_sum
from mqsig.params.families.sbp import OuterParameters

_formula = partial(
    Formula,
    {"hashes until the forgery passes": "2^s"},
    alpha="the combinations of the inner equations that are checked",
    sigma="the inner signatures",
    tau="the points of the Merkle tree",
    theta="the points that are opened",
    R="the points on which a false combination agrees with the true one",
)
_GRINDING = _formula(s="minus the log2 of 2^(-alpha sigma) + (R / tau)^theta")


def _offer_grinding(best: Optimiser, p: OuterParameters, hashes: float, roots: float) -> None:
    tries = _GRINDING(s=hashes, alpha=p.alpha, sigma=p.sigma, tau=p.tau, theta=p.theta, R=roots)
    time = repeated(best.model, tries, hash_call(best.model))
    best.offer(time, log2(8 * p.signature_bytes), log2_hashes=round(hashes, 1))


def soundness(best: Optimiser, p: OuterParameters) -> None:
    """The verifier checks only a few combinations of the inner equations, at a few points.

    The forger hashes until wrong inner signatures pass, or a false combination survives.
    """
    _offer_grinding(best, p, p.soundness_bits(), p.degree)


def repeated_points(best: Optimiser, p: OuterParameters) -> None:
    """Points that are drawn from a seed repeat.

    The forger puts the roots of a false combination on those that were drawn most often.
    """
    if p.points != "seeded":
        raise NotApplicable("the points are distinct")
    rate, roots, covered = p.tau / 2**p.k, float(p.degree), 0.0
    for j in range(30, 0, -1):
        taken = min(roots, 2**p.k * exp(j * log(rate) - rate - lgamma(j + 1)))
        roots, covered = roots - taken, covered + j * taken
    openings = p.theta * log2(max(covered, 1) / p.tau)
    _offer_grinding(best, p, max(0, -log2_sum(openings, -p.alpha * p.sigma)), covered)


def attacks(p: OuterParameters) -> list[CostFormula]:
    """Return the attacks on the outer layer alone."""
    row = partial(CostFormula, arguments=(p,), algebraic=False)
    return [
        row(
            "sbp-soundness", FORGERY, "Szepieniec, Beullens and Preneel 2017", soundness
        ).unconfirmed("The bound is as DualModeMS's designers quote it."),
        row("sbp-repeated-points", FORGERY, "this project", repeated_points).own(
            "It takes the multiplicity of a point to be Poisson, as for an average key."
        ),
    ]
