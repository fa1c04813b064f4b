"""Rainbow. Each attack finds one vector y of O2, or one form of the first layer.

The n x m matrix L_y, of the rows P'(e_i, y), is linear in y and has rank at most o2 on O2.
"""

from functools import partial
from itertools import islice
from math import comb, log2

from mqsig.estimators.degrees import series
from mqsig.estimators.families import uov
from mqsig.estimators.formula import KEY_RECOVERY, CostFormula
from mqsig.estimators.generic import mq
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.generic.minrank import offer_support_minors
from mqsig.estimators.models import bits, product, repeated
from mqsig.estimators.optimiser import Optimiser, if_any, system_bits
from mqsig.estimators.working import ONE, Formula, Work
from mqsig.params.families.rainbow import RainbowParameters

_GOOD_X = Formula({"guesses of x": "q - 1"})


def simple(best: Optimiser, p: RainbowParameters) -> None:
    """For about one x in q - 1, the kernel of y -> P'(x, y) meets the second layer's oil space.

    The attack guesses x and solves P(y) = 0 on that kernel. In characteristic 2 the kernel holds
    x itself, which takes one unknown and one equation away.
    """
    uov.ends_with_the_key(best, p.q, p.n, p.m)
    even = 1 - p.q % 2
    mq.solve_planted(best, p.q, max(p.v1 - 1 - even, 1), p.m - even, _GOOD_X(q=p.q))


_RANK = Formula({"combining the matrices": "Z"}, Z="the entries of all the matrices")


def _minrank(
    best: Optimiser,
    p: RainbowParameters,
    shape: tuple[int, int],
    K: int,
    R: int,
    luck: Work = ONE,
    quadratics: int = 0,
) -> None:
    """Find the combination of rank R of K + 1 matrices, guessing what does not fit the memory."""
    uov.ends_with_the_key(best, p.q, p.n, p.m)
    for g in best.until_it_fits(K + 1):
        trials = luck * uov.GUESSED_COORDINATES(q=p.q, g=g)
        if not best.affords(trials.log2):
            return
        offer_support_minors(
            best, p.q, shape, K - g, R, trials, shown=if_any(guessed=g), quadratics=quadratics
        )
    if best.found is None:  # even one matrix has too many minors: guess all, and take ranks
        each = _RANK(Z=(K + 1) * shape[0] * shape[1]) * product(best.model, p.q)
        trials = luck * uov.GUESSED_COORDINATES(q=p.q, g=K)
        best.offer(repeated(best.model, trials, each), 0, guessed=K)


def combined(best: Optimiser, p: RainbowParameters) -> None:
    """The attack guesses x as the simple attack does.

    In the kernel of y -> P'(x, y), it then seeks a y whose matrix of the P'(e_i, y) has rank o2.
    """
    _minrank(best, p, (p.n - 1, p.m), p.v1 - 1, p.o2, luck=_GOOD_X(q=p.q))


def rectangular_minrank(best: Optimiser, p: RainbowParameters) -> None:
    """For y in the second layer's oil space, the matrix of the P'(e_i, y) has rank at most o2.

    The attack solves that MinRank problem by support minors, together with P(y) = 0.
    """
    _minrank(best, p, (p.n, p.m), p.n - p.o2, p.o2, quadratics=p.m)


def minrank(best: Optimiser, p: RainbowParameters) -> None:
    """Any o2 + 1 public forms have a combination in the first layer, of rank at most n - o2.

    The attack finds it by support minors.
    """
    _minrank(best, p, (p.n, p.n), p.o2, p.n - p.o2)


_COMBINATIONS = Formula({"combinations": "q^o2"}, o2="the size of the second layer")
_ONE_RANK = Formula({"computing a rank": "n^3 / 6"}, n="the variables of the forms")


def highrank(best: Optimiser, p: RainbowParameters) -> None:
    """One combination of the public forms in q^o2 lies in the first layer.

    The attack draws combinations until one shows this by its lower rank.
    """
    each = _ONE_RANK(n=p.n) * product(best.model, p.q)
    time = repeated(best.model, _COMBINATIONS(q=p.q, o2=p.o2), each)
    best.offer(time, system_bits(p.q, p.n, p.m))


_BIDEGREE = Formula(
    {
        "block Wiedemann": "3",
        "row weight": "Y * L",
        "columns squared": "(C(Y - 1 + a, a) * C(L - 1 + b, b))^2",
    },
    "{M} quadratic equations in {Y} unknowns, and {E} bilinear ones in those and {L} more",
    Y="the unknowns of the oil vector",
    L="the unknowns of the combination of the forms",
    M="the quadratic equations",
    E="the bilinear equations",
    a="the degree in the oil vector",
    b="the degree in the combination",
)


def _with_a_combination(
    best: Optimiser, p: RainbowParameters, Y: int, M: int, E: int, luck: Work = ONE
) -> None:
    """Linearise at degree a in a vector and b in a combination (Perlner and Smith-Tone 2020)."""
    uov.ends_with_the_key(best, p.q, p.n, p.m)
    h = list(islice(series(Y, {2: M}, None), p.n + 1))
    for g in best.until_it_fits(p.o2 + 1):
        L, trials = p.o2 + 1 - g, luck * uov.GUESSED_COORDINATES(q=p.q, g=g)
        for b in best.over("b", range(1, p.n + 1)):
            weights = [(-1) ** j * comb(E, j) * comb(L - 1 + b - j, b - j) for j in range(b + 1)]
            for a in best.over("a", range(1, p.n + 1)):
                U = log2(comb(Y - 1 + a, a) * comb(L - 1 + b, b))
                if not best.may_accept(best.least(trials.log2, 2 * U), bits(p.q, 1 + U)):
                    break
                if sum(w * x for w, x in zip(weights, h[a::-1], strict=False)) <= 1:
                    each = _BIDEGREE(Y=Y, L=L, M=M, E=E, a=a, b=b) * product(best.model, p.q)
                    time = repeated(best.model, trials, each)
                    best.offer(time, bits(p.q, 1 + U), a=a, b=b, **if_any(guessed=g))
                    break
            if a == 1:  # a higher b only costs more
                break


def band_separation(best: Optimiser, p: RainbowParameters) -> None:
    """The attack seeks a vector of the second layer's oil space and a form of the first layer.

    The polar form of that form vanishes on that vector, which adds bilinear equations to P(y) = 0.
    """
    _with_a_combination(best, p, p.n - p.o2 + 1, p.m, p.n - 1)


def layered_intersection(best: Optimiser, p: RainbowParameters) -> None:
    """This is the intersection attack on the second layer's oil space, with two forms.

    It seeks a form of the first layer at the same time, as band separation does.
    """
    shared = min(3 * p.o2 - p.n, p.o2)
    luck = uov.MEETING(q=p.q, i=shared)
    _with_a_combination(best, p, p.n - max(shared - 1, 0), 3 * p.m - 2, 2 * p.n - 1, luck)


def attacks(p: RainbowParameters) -> list[CostFormula]:
    """Return the designers' attacks, those on the UOV key whose oil is O2, and Beullens's."""
    row = partial(CostFormula, arguments=(p,), kind="minrank")
    layered = "It assumes forms that are random but for O2, and the first layer's are not."
    recalled = "The figures that it was compared with are not from the paper itself."
    return [
        *forgeries(p.q, p.n, p.m, homogeneous=True),
        *(x.unconfirmed(layered) for x in uov.recoveries(*p.oil_shape) if x.kind != "minrank"),
        row("highrank", KEY_RECOVERY, "the Rainbow submission", highrank),
        row("minrank", KEY_RECOVERY, "Bardet et al. 2020", minrank).unconfirmed(
            "The submission's figures seem to count products, and we could not check that."
        ),
        row("band-separation", KEY_RECOVERY, "Ding et al. 2008", band_separation, kind="family"),
        row("rectangular-minrank", KEY_RECOVERY, "Beullens 2021", rectangular_minrank),
        row(
            "layered-intersection",
            KEY_RECOVERY,
            "Beullens 2021",
            layered_intersection,
            kind="intersection",
        ).unconfirmed("We counted its equations from the idea, without the paper."),
        row("rainbow-simple", KEY_RECOVERY, "Beullens 2022", simple, kind="family").unconfirmed(
            recalled
        ),
        row("rainbow-combined", KEY_RECOVERY, "Beullens 2022", combined).unconfirmed(recalled),
    ]
