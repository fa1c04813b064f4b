"""SNOVA: a UOV key of m1 ell^2 forms over GF(q), which splits into ell blocks over GF(q^ell)."""

from collections.abc import Callable
from functools import partial

from mqsig.estimators.families import snova_blocks as blocks
from mqsig.estimators.families import uov
from mqsig.estimators.formula import FORGERY, KEY_RECOVERY, CostFormula
from mqsig.estimators.generic import direct, mq
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.generic.guessing import retried
from mqsig.estimators.models import product, repeated
from mqsig.estimators.optimiser import Optimiser
from mqsig.estimators.working import Formula
from mqsig.params.families.snova import SNOVAParameters

MAX_BLOCKS, MAX_MULTIDEGREES = 8, 2**20

_formula = partial(
    Formula,
    d="the defect in rank that is sought",
    E="the equations of the public map",
    F="the forms of the key, m1 ell^2",
    s="by how many the quadratic equations outnumber the unknowns",
)
_CHOICES = _formula({"choices until the rank drops": "q^(d * (d + max(E, F) - min(E, F)))"})
_RANK = _formula({"computing a rank": "E^omega"})
_DRAWS = _formula({"draws until there is a solution": "q^s"})


def low_rank_forgery(best: Optimiser, p: SNOVAParameters) -> None:
    """The attack makes each column of the signature an affine function of one column.

    The quadratic part is then a matrix times the key's forms, and every equation beyond the rank
    of that matrix is linear. It searches for a choice that lowers the rank by d.
    """
    forms, model = p.m1 * p.ell**2, best.model
    for d in best.over("defect", range(min(p.m, forms))):
        if d * (d + abs(p.m - forms)) > p.ell * (p.r - 1):  # the matrix has no more parameters
            return
        each = _RANK(E=p.m, omega=model.omega) * product(model, p.q)
        search = repeated(model, _CHOICES(q=p.q, d=d, E=p.m, F=forms), each)
        best.always(time=search, memory=blocks.key_bits(p))
        rank = min(p.m, forms) - d
        unknowns = p.rows - p.m + rank
        if unknowns >= rank:
            if cost := direct.reduced(best, p.q, unknowns, rank, mq.solve_best):
                best.offer(cost.work, cost.memory, defect=d, **cost.parameters)
        elif cost := best.step(mq.solve_best, p.q, max(unknowns, 1), rank):
            time = retried(model, p.q, p.rows, forms, _DRAWS(q=p.q, s=rank - unknowns), cost.work)
            best.offer(time, cost.memory, defect=d, **cost.parameters)


def intersection(best: Optimiser, p: SNOVAParameters) -> None:
    """The attack seeks a point in the images of the oil space under two forms.

    SNOVA's forms are bilinear, so each gives four equations where UOV's give three.
    """
    best.always(memory=blocks.key_bits(p))
    shared = min(2 * p.o - p.v, p.v) * p.ell
    luck = uov.MEETING(q=p.q, i=shared)
    mq.solve_planted(best, p.q, p.rows - max(shared, 0), (4 * p.m1 * p.ell - 2) * p.ell, luck)


def lifted_reconciliation(best: Optimiser, p: SNOVAParameters) -> None:
    """Over GF(q^ell), one block of the key is m1 bilinear forms with an oil space of their own.

    The attack solves for j of its oil vectors at once.
    """
    best.always(memory=blocks.key_bits(p))
    for j in best.over("j", range(1, min(p.o, -(-p.v // p.m1)) + 1)):
        mq.solve_planted(best, p.q**p.ell, j * p.v, j * j * p.m1, uov.VECTORS(j=j), j=j)


def attacks(p: SNOVAParameters) -> list[CostFormula]:
    """Return the forgeries, and the key recoveries over both fields.

    UOV's wedge and truncated rings are left out: their authors withdrew their figures for SNOVA.
    """
    if p.ell > MAX_BLOCKS or (p.o + 1) ** p.ell > MAX_MULTIDEGREES:
        raise ValueError(
            f"too large to estimate: the limits are ell = {MAX_BLOCKS} "
            f"and (o + 1)^ell = {MAX_MULTIDEGREES}"
        )

    def row(name: str, source: str, formula: Callable[..., None], kind: str) -> CostFormula:
        return CostFormula(name, KEY_RECOVERY, source, formula, (p,), kind=kind)

    nakamura, cabarcas = "Nakamura, Tani and Furue 2024", "Cabarcas et al. 2024"
    return [
        *forgeries(p.q, p.n, p.m, homogeneous=True),
        CostFormula("low-rank-forgery", FORGERY, "Beullens 2024", low_rank_forgery, (p,)).own(
            "We take the rank to drop as often as that of a random matrix does."
        ),
        *uov.classic_recoveries(*p.oil_shape),
        row("intersection", "the SNOVA submission", intersection, "intersection"),
        row("lifted-reconciliation", nakamura, lifted_reconciliation, "reconciliation"),
        row("block-reconciliation", cabarcas, blocks.block_reconciliation, "reconciliation"),
        row("block-wedge", "Bros et al. 2026", blocks.block_wedge, "wedge"),
        row("divided-powers", "Merz and Ran 2026", blocks.divided_powers, "wedge").unconfirmed(
            "Published figures confirm its ranks and row weights only for ell = 2.", p.ell > 2
        ),
    ]
