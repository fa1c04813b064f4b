"""VOX: m forms over K = GF(q^c), of which t are random and the rest vanish on the oil space."""

from collections.abc import Callable, Iterator
from functools import partial
from math import comb, log2

from mqsig.estimators.degrees import quadratic_degree
from mqsig.estimators.families import uov
from mqsig.estimators.formula import KEY_RECOVERY, CostFormula
from mqsig.estimators.generic import mq
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.generic.guessing import retried
from mqsig.estimators.generic.minrank import offer_support_minors
from mqsig.estimators.models import bits, product
from mqsig.estimators.optimiser import NotApplicable, Optimiser, if_any, system_bits
from mqsig.estimators.working import Formula, Work
from mqsig.params.families.vox import VOXParameters

_formula = partial(
    Formula,
    n="the variables of the forms",
    m="the number of forms",
    t="the random forms that are mixed into the key",
    l="the degree of the field in which the attack works, over the signature's field",
    s="the conjugates or oil vectors that are taken side by side",
    u="the unknowns of the system that is solved",
    g="the unknowns that are guessed",
    D="the degree of the Macaulay matrix",
    N="the columns: monomials of degree D in the unknowns that are not guessed",
)
_FREE_PAIRS = _formula({"pairs of forms until neither has a random part": "q^(2 * t)"})
_UNBALANCED = _formula({"pairs of those": "q^max(n - 2 * m, 0)"})
_SINGULAR = _formula(
    {
        "singular forms": "q^(max(n - 2 * m, 0) + t)",
        "trials to test a vector": "q^max(n - 3 * m + 2 * t + 2, 0)",
    }
)


def _offer_search(best: Optimiser, p: VOXParameters, trials: Work) -> None:
    best.offer(uov.eigenvector_search(best.model, p.q, p.n, trials), system_bits(p.q, p.n, p.m))


def kipnis_shamir(best: Optimiser, p: VOXParameters) -> None:
    """The attack seeks an oil vector among the eigenvectors of a quotient of two polar forms.

    In VOX, both forms must also be free of the t random ones.
    """
    _offer_search(best, p, _FREE_PAIRS(q=p.q, t=p.t) * _UNBALANCED(q=p.q, n=p.n, m=p.m))


def singular_points(best: Optimiser, p: VOXParameters) -> None:
    """The kernel of a singular form sometimes meets the oil space.

    This needs only one form without a random part, but testing a vector can be a search too.
    """
    _offer_search(best, p, _SINGULAR(q=p.q, n=p.n, m=p.m, t=p.t))


def intersection(best: Optimiser, p: VOXParameters) -> None:
    """The attack guesses two forms without a random part, and intersects their images of the oil.

    The t random forms take 3t dimensions from that intersection.
    """
    shared = min(3 * p.m - p.n - 3 * p.t, p.n - 1)
    luck = _FREE_PAIRS(q=p.q, t=p.t) * uov.MEETING(q=p.q, i=shared)
    mq.solve_planted(best, p.q, p.n - max(shared, 0), 3 * p.m - 2, luck)


def _subfields(best: Optimiser, p: VOXParameters) -> Iterator[tuple[int, int, int]]:
    """Yield each l that divides c, with the (o, v) of the same key over GF(q^l)."""
    for l in best.over("l", [l for l in range(p.c, 0, -1) if p.c % l == 0]):
        yield l, p.o * p.c // l, p.v * p.c // l


def _exposed(best: Optimiser, p: VOXParameters) -> list[tuple[int, int, int]]:
    """Return the subfields over which the t random forms have common zeros in the oil space."""
    best.always(memory=system_bits(p.q, p.n, p.m) - log2(p.c))
    return [(l, o, v) for l, o, v in _subfields(best, p) if p.t < o]


_GUESSES = _formula({"guesses": "q^g"})
_ZEROS = "{m} homogeneous quadratic equations in {u} unknowns over GF({q})"
_DENSE = _formula({"elimination": "N^omega"}, _ZEROS)
_SPARSE = _formula(
    {"block Wiedemann": "3", "row weight": "C(u - g + 1, 2)", "columns squared": "N^2"}, _ZEROS
)


def _common_zeros(best: Optimiser, q: int, n: int, m: int, **more: int) -> None:
    """Solve m equations in n unknowns, of which so many are guessed that fewer than m are left."""
    model = best.model
    for g in best.guesses("guessed", range(max(n - m + 1, 0), n), q):
        D = quadratic_degree(n - g, m, None)
        at = {"q": q, "u": n, "m": m, "g": g, "D": D, "N": (N := comb(n - g + D - 1, D))}
        for method, work, memory in (
            ("dense", _DENSE(**at, omega=model.omega), 2 * log2(N)),
            ("wiedemann", _SPARSE(**at), 1 + log2(N)),
        ):
            total = retried(model, q, n, m, _GUESSES(q=q, g=g, **more), work * product(model, q))
            best.offer(total, bits(q, memory), **more, D=D, method=method, **if_any(guessed=g))


def direct_over_a_subfield(best: Optimiser, p: VOXParameters) -> None:
    """Over an extension field the key has few variables, and its common zeros lie in the oil space.

    The attack finds one by a Gröbner basis.
    """
    for l, _, v in _exposed(best, p):
        _common_zeros(best, p.q**l, v + p.t, p.m, l=l)


def stacked_direct(best: Optimiser, p: VOXParameters) -> None:
    """If o <= t, the key has no common zero over the largest extension field.

    The attack puts s conjugates of the key side by side, which have one once so > t.
    """
    if p.t < p.o:
        raise NotApplicable("needs o <= t; otherwise it is vox-direct")
    best.always(memory=system_bits(p.q, p.n, p.m) - log2(p.c))
    s = p.t // p.o + 1
    _common_zeros(best, p.q**p.c, s * p.v + p.t, p.m, s=s)


def _minrank(
    best: Optimiser, q: int, shape: tuple[int, int], K: int, R: int, /, **more: int
) -> None:
    for g in best.guesses("guessed", range(K + 1), q):
        trials, parameters = _GUESSES(q=q, g=g, **more), more | if_any(guessed=g)
        offer_support_minors(best, q, shape, K - g, R, trials, few_columns=True, shown=parameters)


def rectangular_minrank(best: Optimiser, p: VOXParameters) -> None:
    """For an oil vector x over an extension field, the rows x B_i have rank at most v + t.

    The attack solves that MinRank problem by support minors.
    """
    fields = [(l, o, v) for l, o, v in _exposed(best, p) if v + p.t < p.m]
    if not fields:
        raise NotApplicable("the rank drops only over a subfield with t < o and v + t < m")
    for l, o, v in fields:
        _minrank(best, p.q**l, (p.m, o + v), v, v + p.t, l=l)


def stacked_minrank(best: Optimiser, p: VOXParameters) -> None:
    """The matrices of s oil vectors, side by side, have rank at most sv + t.

    This gives a MinRank problem even where one vector gives none.
    """
    instances = [
        (l, s, (p.m, s * (o + v) - comb(s, 2)), s * v)
        for l, o, v in _subfields(best, p)
        for s in best.over("s", range(2, o + 1))
        if s * o - comb(s, 2) > p.t and s * v + p.t < p.m
    ]
    if not instances:
        raise NotApplicable("needs s >= 2 with so - s(s - 1)/2 > t and sv + t < m")
    best.always(memory=system_bits(p.q, p.n, p.m) - log2(p.c))
    for l, s, shape, K in instances:
        _minrank(best, p.q**l, shape, K, K + p.t, l=l, s=s)


def attacks(p: VOXParameters) -> list[CostFormula]:
    """Return the designers' attacks over GF(q), and those over the extension that broke it."""
    uov.check_size(p.n, p.m)

    def row(name: str, source: str, formula: Callable[..., None], kind: str) -> CostFormula:
        return CostFormula(name, KEY_RECOVERY, source, formula, (p,), kind=kind)

    over_q = [
        row("kipnis-shamir", "the VOX submission", kipnis_shamir, "kipnis-shamir").unconfirmed(
            "The number of trials is the designers', second-hand. The cost of one is UOV's."
        ),
        row("intersection", "Beullens 2021", intersection, "intersection").own(
            "The charge for the random forms is ours, and does not give the designers' figures."
        ),
        row("singular-points", "Pébereau 2024", singular_points, "kipnis-shamir").unconfirmed(
            "The number of trials is second-hand."
        ),
    ]
    return [
        *forgeries(p.q, p.n, p.m, homogeneous=True),
        *(over_q if p.t else uov.recoveries(p.q, p.n, p.m, p.m)),  # t = 0 is plain UOV
        row("vox-minrank", "Furue and Ikematsu 2023", rectangular_minrank, "minrank"),
        row("stacked-minrank", "Guo et al. 2024", stacked_minrank, "minrank").own(
            "We cost the problem as a generic instance of support minors."
        ),
        row("vox-direct", "Pébereau 2024", direct_over_a_subfield, "family").unconfirmed(
            "The degree is that of a semi-regular system, and no published cost confirms it."
        ),
        row("stacked-direct", "this project", stacked_direct, "family").own(
            "The degree is that of a semi-regular system."
        ),
    ]
