"""MAYO: a forgery solves the whipped map, and a key recovery works on the small base map."""

from dataclasses import replace
from functools import partial
from math import comb, log2

from mqsig.estimators.families import uov
from mqsig.estimators.formula import FORGERY, CostFormula
from mqsig.estimators.generic import direct, mq
from mqsig.estimators.generic.collisions import forgeries
from mqsig.estimators.generic.guessing import refuse_under_a_paper
from mqsig.estimators.generic.partitions import Chain
from mqsig.estimators.models import hash_call, product
from mqsig.estimators.optimiser import NotApplicable, Optimiser, linear_algebra, system_bits
from mqsig.estimators.working import Formula, Work
from mqsig.params.families.mayo import MAYOParameters

_BIRTHDAY = Formula({"messages that are hashed": "2^(L / 2)"}, L="the bits of a digest")


def digest_collision(best: Optimiser, p: MAYOParameters) -> None:
    """MAYO hashes the message before it adds the salt.

    So two messages with the same digest share their signatures, and the attack finds such a pair.
    """
    best.offer(_BIRTHDAY(L=8 * p.digest_bytes) * hash_call(best.model), log2(16 * p.digest_bytes))


_formula = partial(
    Formula,
    a="the directions that are added to the 2k that the whipping gives",
    t="the dimension of the space in which a run ends, 2k + a for MAYO's k",
    r="the output dimensions in which the map is quadratic on that space",
    w="the output dimensions in which it is not linear there",
    h="the equations that are left for the ending",
    e="the bits of a field element",
    x="the binary linear equations of an ending, e(w - r)",
    y="the bits that the first elimination leaves free",
)
_RUNS = _formula({"runs until the ending succeeds": "q^(h - t)"})
_FIRST = _formula(
    {"elimination over the field": "max(h - w, 1) * t * min(max(h - w, 1), t)^(omega - 2)"}
)
_SECOND = _formula(
    {
        "chance of the second stage": "q^min(t - (h - w), 0)",
        "binary elimination": "x * y * min(x, y)^(omega - 2)",
    }
)
_THIRD = _formula({"chance of the third stage": "q^min(t - (h - w), 0) * 2^min(y - x, 0)"})


def _ending(best: Optimiser, q: int, t: int, r: int, w: int, h: int) -> Work:
    """Return the mean cost of the last h equations, if each linear system has full rank."""
    model, e = best.model, q.bit_length() - 1
    x, y = e * (w - r), e * max(t - (h - w), 0)
    at = {"q": q, "t": t, "h": h, "w": w, "r": r, "omega": model.omega}
    work = _FIRST(**at) * product(model, q)
    if x and y:
        work += _SECOND(**at, e=e, x=x, y=y)
    left = min(y - x, e * r)
    if left > 0 and (cost := best.step(mq.solve_any, 2, left, e * r, pinned=False)):
        work += _THIRD(**at, x=x, y=y) * cost.work
    return work


def _spaces(p: MAYOParameters) -> list[tuple[int, int, int, int]]:
    """Return each a, with the dimensions t, r and w that it gives."""
    n, m, k = p.n, p.m, p.k
    if p.round == 2:
        most = max(min(n - 2, 2 * (n - m) - 4), 0)
        ranks = ((a, 2 * a + comb(a, 2)) for a in range(most + 1))
        return [(a, 2 * k + a, r, 2 * k + a + r) for a, r in ranks]
    if n - m < 2:
        raise NotApplicable("in round 3 it needs n >= m + 2")
    ranks = ((a, k * a - comb(a, 2)) for a in range(k + 1 if n - m >= 3 else 1))
    return [(a, 2 * k + a, r, min(m, 3 * k + 2 * a + r)) for a, r in ranks]


def geometric_forgery(best: Optimiser, p: MAYOParameters) -> None:
    """Whipping gives a space on which most of MAYO's equations are linear, over the field or GF(2).

    The attack solves some equations by the partition method, and ends in that space by linear
    algebra. In round 2 it also takes d targets at once; putting a guess in is not charged.
    """
    q, m = p.q, p.m
    refuse_under_a_paper(best.model)
    if q % 2:
        raise NotApplicable("needs characteristic 2")
    best.always(time=linear_algebra(best.model, q, p.w, m), memory=system_bits(q, p.n, m))
    winner = None
    # The best chains have about M^2 / 2 spare unknowns, so those come first and rule out the rest.
    choices = sorted(
        (abs(p.w - t * M - M * M // 2), -a, M, t, r, w)
        for a, t, r, w in _spaces(p)
        if a == best.pins.get("a", a)
        for M in range(1, m - w + 1)
    )
    for _, minus_a, M, t, r, w in choices:
        if not best.affords((m - M - t) * log2(q) - log2(m * q)):
            continue
        unknowns = p.w - t * M
        for d in best.over("d", range(m - w - M if p.round == 2 else 0, -1, -1)):
            h, a = m - d - M, -minus_a
            runs = direct.restarts(q, d) * _RUNS(q=q, a=a, h=h, t=t)
            room, spare = unknowns - t + 1, unknowns - (m - d) + 1
            chain = Chain(best, q, M, room, spare, trials=runs, charges_guesses=False)
            if spare < 1 or not chain.may_win():  # fewer targets only make the ending cheaper
                break
            ending = _ending(best, q, t, r, w, h)
            if best.affords(runs.log2, ending.log2):
                chain = replace(chain, ending=ending, shown={"d": d, "a": a, "h": h})
                before = best.found
                chain.offer()
                winner = winner if best.found is before else chain
    if winner:
        winner.polish()


def attacks(p: MAYOParameters) -> list[CostFormula]:
    """Return the forgeries in kn variables, and UOV's key recoveries in n."""
    row = partial(CostFormula, arguments=(p,))
    return [
        *forgeries(p.q, p.w, p.m, homogeneous=p.round == 2),
        row(
            "digest-collision",
            FORGERY,
            "generic",
            digest_collision,
            kind="collision",
            algebraic=False,
        ).own("It is the birthday bound, at the model's gates for a hash."),
        row("geometric-forgery", FORGERY, "Ostuzzi 2026", geometric_forgery).unconfirmed(
            "The source has q = 16 alone.", p.q != 16
        ),
        *uov.small_oil_recoveries(*p.oil_shape),
    ]
