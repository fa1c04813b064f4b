"""MQQ-SIG, whose key falls in polynomial time."""

from mqsig.estimators.formula import KEY_RECOVERY, CostFormula
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.models import product
from mqsig.estimators.optimiser import NotApplicable, Optimiser, system_bits
from mqsig.estimators.working import Formula
from mqsig.params.families.mqq import MQQSIGParameters

_N = "the variables of the forms"
_KERNELS = Formula({"linear algebra": "n^4"}, "linear systems in {n} unknowns over GF(2)", n=_N)
_MINRANK = Formula({"MinRank problems": "n^10"}, "MinRank on {n} x {n} binary matrices", n=_N)


def linear(best: Optimiser, p: MQQSIGParameters) -> None:
    """The polar matrices of the public key have common kernels that show the blocks of the map.

    The attack finds at most eight of them by linear algebra.
    """
    if p.central_map != "alternating":
        raise NotApplicable("needs the alternating central map, in which a block keeps its role")
    best.offer(_KERNELS(n=p.n) * product(best.model, 2), system_bits(2, p.n, p.m))


def good_keys(best: Optimiser, p: MQQSIGParameters) -> None:
    """The central map is triangular, so some combinations of the forms have a low rank.

    The attack recovers one variable at a time, each by a simultaneous MinRank problem.
    """
    best.offer(_MINRANK(n=p.n) * product(best.model, 2), system_bits(2, p.n, p.m))


def attacks(p: MQQSIGParameters) -> list[CostFormula]:
    """Return the generic forgeries and the two key recoveries."""
    constant, source = (
        "The bound is asymptotic, and we take its constant as 1.",
        "Faugère et al. 2015",
    )
    minrank = CostFormula("mqq-minrank", KEY_RECOVERY, source, good_keys, (p,), kind="minrank")
    return [
        *forgeries(2, p.n, p.m, p.preimages),
        minrank.unconfirmed(constant),
        CostFormula("mqq-linear", KEY_RECOVERY, "this project", linear, (p,)).own(constant),
    ]
