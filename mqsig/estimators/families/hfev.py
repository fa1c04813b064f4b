"""HFEv-, whose secret polynomial has low rank."""

from collections.abc import Iterator
from functools import partial
from math import comb, log2

from mqsig.estimators.degrees import ding_yang_bound, quadratic_degree
from mqsig.estimators.formula import FORGERY, KEY_RECOVERY, CostFormula
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.generic.guessing import guessing, on_a_system
from mqsig.estimators.models import product, repeated
from mqsig.estimators.optimiser import NotApplicable, Optimiser, Value, if_any, system_bits
from mqsig.estimators.working import Formula, Work
from mqsig.params.families.hfev import HFEvParameters


def _rank(p: HFEvParameters) -> int:
    return (p.D - 1).bit_length()


def direct_degree(p: HFEvParameters) -> int:
    """Return the degree that Gui's designers observed, unless a bound is lower."""
    observed = (_rank(p) + p.delta + p.v + 7) // 3
    return min(observed, _bound(p), quadratic_degree(p.m, p.m, 2))


def _bound(p: HFEvParameters) -> int:
    return int(ding_yang_bound(D=p.D, delta=p.delta, v=p.v))


_BASIS = on_a_system(
    {"elimination": "N^omega"},
    "{M} quadratic equations in {M} unknowns over GF(2), with the structure of HFEv-",
    N="the columns: square-free monomials of degree at most D in the unknowns that are left",
    B="the bound of Ding and Yang on the degree",
)


def direct(best: Optimiser, p: HFEvParameters) -> None:
    """A Gröbner basis of an HFEv- system is found at a lower degree than that of a random one.

    The degree is the one that Gui's designers observed. Guessed unknowns are not taken to lower it.
    """
    best.always(memory=system_bits(2, p.w, p.m))
    model, bound = best.model, _bound(p)
    for D in best.over("D", range(1, p.m + 2)) if "D" in best.pins else [direct_degree(p)]:
        for g in best.until_it_fits(p.m):
            N = sum(comb(p.m - g, i) for i in range(D + 1))
            each = _BASIS(M=p.m, N=N, omega=model.omega, D=D, B=bound) * product(model, 2)
            time = guessing(model, 2, p.m, p.m, g, each)
            best.offer(time, 2 * log2(N), D=D, bound=bound, **if_any(guessed=g))


_formula = partial(
    Formula,
    n="the degree of the extension field",
    g="the unknowns over GF(2^n) that are guessed",
    w="the unknowns over GF(2^n) that are left",
    d="the rank of the secret polynomial, which is about log2 D",
    N="the unknowns of the linear system, w C(2d + 1, d)",
)
_GUESSES = _formula({"guesses": "2^(n * g)"}, "MinRank of rank {d} in {w} unknowns over GF(2^{n})")
_MINORS = _formula({"elimination": "C(w + d + 1, d + 1)^omega"})
_DENSE = _formula({"Strassen's elimination": "7 * N^omega"})
_SPARSE = _formula(
    {"block Wiedemann": "3", "row weight": "(d + 1) * n * w", "columns squared": "N^2"}
)


def _guesses(best: Optimiser, p: HFEvParameters) -> Iterator[tuple[int, Work, dict[str, Value]]]:
    """Yield how many coordinates of u in GF(2^n)^w are left unknown, and what that costs."""
    best.always(memory=system_bits(2, p.w, p.m))
    for g in best.guesses("guessed", range(p.w), 2**p.n):
        trials = _GUESSES(n=p.n, g=g, w=p.w - g, d=_rank(p))
        yield p.w - g, trials, {"d": _rank(p)} | if_any(guessed=g)


def minors(best: Optimiser, p: HFEvParameters) -> None:
    """For some vector u over the extension field, the rows u P_i have a low rank d.

    The attack finds u from the minors of order d + 1. Minus and vinegar hardly slow it down.
    """
    d, model = _rank(p), best.model
    for w, trials, parameters in _guesses(best, p):
        each = _MINORS(w=w, d=d, omega=model.omega) * product(model, 2)
        best.offer(repeated(model, trials, each), 2 * log2(comb(w + d + 1, d + 1)), **parameters)


def support_minors(best: Optimiser, p: HFEvParameters) -> None:
    """For some vector u over the extension field, the rows u P_i have a low rank d.

    The attack finds u by support minors, on 2d + 1 of the rows.
    """
    d, model = _rank(p), best.model
    if p.m < 2 * d + 1:
        raise NotApplicable(f"needs 2d + 1 = {2 * d + 1} equations")
    for w, trials, parameters in _guesses(best, p):
        N = w * comb(2 * d + 1, d) if w > 1 else 2 * d + 1  # only a rank is left
        for method, work, memory in (
            ("dense", _DENSE(N=N, omega=model.omega), 2 * log2(N)),
            ("wiedemann", _SPARSE(d=d, n=p.n, w=w, N=N), log2(N * p.n)),
        ):
            total = repeated(model, trials, work * product(model, 2))
            best.offer(total, memory, **parameters, method=method)


def attacks(p: HFEvParameters) -> list[CostFormula]:
    """Return the generic forgeries, and the attacks on the key."""
    row = partial(CostFormula, arguments=(p,), kind="minrank")
    unit = "The formula is second-hand, and we charge each of its operations as a binary product."
    return [
        *forgeries(2, p.w, p.m, p.iterations),
        row("hfev-direct", FORGERY, "Ding and Yang 2013", direct, kind="direct").unconfirmed(
            "The degree is a rule of thumb that was fitted to small keys."
        ),
        row("hfev-minors", KEY_RECOVERY, "Tao, Petzoldt and Ding 2021", minors).unconfirmed(unit),
        row("hfev-minrank", KEY_RECOVERY, "Baena et al. 2022", support_minors).unconfirmed(unit),
    ]
