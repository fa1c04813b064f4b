"""Key recovery on SNOVA over GF(q^ell), where its key splits into ell conjugate blocks."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import combinations, combinations_with_replacement, product
from math import comb, log2
from typing import Any

import numpy as np

from mqsig.estimators import models
from mqsig.estimators.generic import schur
from mqsig.estimators.generic.guessing import retried
from mqsig.estimators.optimiser import NotApplicable, Optimiser, if_any, log2_comb, system_bits
from mqsig.estimators.working import Formula
from mqsig.params.families.snova import SNOVAParameters

MAX_SOLVED_MULTIDEGREES = 2**17

Towers = tuple[int, int]
"""Where the divided powers end, within a block and for a pair of blocks. 0 stands for never."""
ALL, PLAIN = (0, 0), (2, 2)
VARIANTS = {"merz-ran": ALL} | {
    f"li-tao-{r}{s}": (2 << r, 2 << s) for r, s in product(range(2), repeat=2)
}

_formula = partial(
    Formula,
    Q="the size of the extension field, q^ell",
    u="the unknowns of each block that are left",
    k="the unknowns of each block that are guessed",
    D="the degree in each block",
    v="the vinegar dimensions of each block that are left",
    g="the vinegar dimensions of each block that are guessed",
    A="the oil dimensions that each block keeps",
    a="the oil dimensions that are kept in all",
    w="the mean number of terms in a row",
)


def key_bits(p: SNOVAParameters) -> float:
    return system_bits(p.q, p.rows, p.m1)


@lru_cache(maxsize=64)
def _relations(ell: int, top: int, m1: int, towers: Towers) -> Any:
    """Return the forms' factor in a Hilbert series, up to the degree `top` in each block.

    With all divided powers, it is the product of (1 - t_i t_j)^m1 over all i and j.
    """
    exact = ell <= 3  # few blocks reach high degrees, where more digits cancel than a float has
    G = np.zeros((top + 1,) * ell, object if exact else float)
    G[(0,) * ell] = 1
    for i, j in combinations_with_replacement(range(ell), 2):
        before, step = G.copy(), np.bincount([i, j], minlength=ell)
        factors = schur.relations(m1 * (1 + (i != j)), towers[i != j], top)
        for e in range(1, top // step.max() + 1):
            source = before[tuple(slice(top + 1 - e * s) for s in step)]
            G[tuple(slice(e * s, None) for s in step)] += np.array(factors[e], G.dtype) * source
    return G


@lru_cache(maxsize=64)
def _falling(ell: int, top: int) -> Any:
    """Return the falling tuples of ell numbers up to `top`, the most uneven first."""
    return np.array(list(combinations_with_replacement(range(top, -1, -1), ell)))


@lru_cache(maxsize=2**8)
def solving_degrees(ell: int, m1: int) -> list[tuple[int, tuple[int, ...]]]:
    """Return for each number of unknowns a block the degrees at which XL has the fewest columns.

    XL works where `_relations` over prod (1 - t_i)^(unknowns + 1) is not positive.
    """
    top = min(m1 * ell // 2 + 2, int(MAX_SOLVED_MULTIDEGREES ** (1 / ell)) - 1)
    degrees, H, found = _falling(ell, top), _relations(ell, top, m1, ALL), []
    for unknowns in range(m1 * ell):
        for axis in range(ell):
            H = H.cumsum(axis)
        if not len(solved := degrees[H[tuple(degrees.T)] <= 0]):
            break
        columns = np.array([log2_comb(unknowns + d, d) for d in range(top + 1)])[solved].sum(1)
        found.append((unknowns, tuple(solved[columns.argmin()].tolist())))
    return found


_GUESSES = _formula({"guesses": "Q^k"})
_XL = _formula(
    {"block Wiedemann": "3", "row weight": "(u + 1)^2", "columns squared": "N^2"},
    "bilinear equations between blocks of {u} unknowns over GF({Q}), at the degrees {D}",
    N="the columns: the product of C(u + d, d) over the degrees d",
)


def block_reconciliation(best: Optimiser, p: SNOVAParameters) -> None:
    """The attack solves for one oil vector over GF(q^ell), by XL with a degree for each block.

    The blocks are conjugate, so one guess fixes an unknown of each.
    """
    best.always(memory=key_bits(p))
    Q, model = p.q**p.ell, best.model
    for u, degrees in solving_degrees(p.ell, p.m1)[: p.v + 1]:
        N, D = schur.columns(u, degrees), "+".join(map(str, degrees))
        each = _XL(Q=Q, u=u, N=N, D=D) * models.product(model, Q)
        time = models.repeated(model, _GUESSES(Q=Q, k=p.v - u), each)
        best.offer(time, models.bits(Q, 1 + log2(N)), k=p.v - u, D=D)


@lru_cache(maxsize=2**12)
def wedge_shapes(v: int, o: int, ell: int, m1: int, towers: Towers) -> list[tuple[int, ...]]:
    """Return ways to keep o_i oil dimensions of block i that leave only the key in the kernel.

    Its dimension is predicted as the coefficient of prod t_i^o_i in `_relations` times
    prod (1 + t_i)^(v + o_i). For each total, we keep the way that has the fewest columns.

    >>> wedge_shapes(24, 5, 4, 5, PLAIN)
    [(5, 5, 5, 5)]
    """
    kernel = _relations(ell, o, m1, towers)
    counts = [[comb(v + k, k - d) if d <= k else 0 for k in range(o + 1)] for d in range(o + 1)]
    for _ in range(ell):
        kernel = np.tensordot(kernel, np.array(counts, kernel.dtype), (0, 0))
    ways, shapes = _falling(ell, o), dict[int, tuple[int, ...]]()
    for kept in ways[kernel[tuple(ways.T)] <= 1].tolist():
        total = sum(kept)
        # With fewer conditions than this, other spaces would be oil too.
        if total and m1 * (total**2 - sum(comb(k + 1, 2) for k in kept)) >= v * total:
            shapes.setdefault(total, tuple(kept))
    return list(shapes.values())


def _row_weight(v: int, kept: tuple[int, ...], towers: Towers) -> float:
    within, across = (tower or 2 * kept[0] for tower in towers)
    rows = [
        (schur.moved(v, a, -s), comb(v + s, s))
        for a in kept
        for s in schur.powers(2, 2, min(a, within))
    ]
    rows += [
        (2 * schur.moved(v, a, -s) * schur.moved(v, b, -s), comb(v + s, s) ** 2)
        for a, b in combinations(kept, 2)
        for s in schur.powers(2, 1, min(b, across // 2))
    ]
    return schur.mean_weight(rows)


_SURVIVING = _formula({"draws until the oil survives": "Q^(a * g)"})
_OF_WEDGES = {
    "system": "a linear system over GF({Q}) in products of Plücker coordinates, of the shape {A}",
    "N": "the product of C(v + a, a) over the entries a of the shape",
}
_WEDGE = _formula(
    {"block Wiedemann": "3", "row weight": "(v + 1)^2", "columns squared": "N^2"}, **_OF_WEDGES
)
_DIVIDED = _formula(
    {"block Wiedemann": "3", "row weight": "w", "columns squared": "N^2"}, **_OF_WEDGES
)


def _guesses(best: Optimiser, p: SNOVAParameters) -> Iterator[int]:
    if p.q % 2:
        raise NotApplicable("needs characteristic 2")
    best.always(memory=key_bits(p))
    return (g for g in best.until_it_fits(p.v) if best.affords(2 * g * p.ell * log2(p.q)))


def _offer_wedges(best: Optimiser, p: SNOVAParameters, g: int, variant: str = "") -> None:
    Q, v, model, towers = p.q**p.ell, p.v - g, best.model, VARIANTS.get(variant, PLAIN)
    for kept in wedge_shapes(v, p.o, p.ell, p.m1, towers):
        N, A, tries = (
            schur.columns(v, kept),
            "+".join(map(str, kept)),
            _SURVIVING(Q=Q, a=sum(kept), g=g),
        )
        if not best.affords(tries.log2, 2 * log2(N)):
            continue
        at = {"Q": Q, "v": v, "N": N, "A": A}
        matrix = _DIVIDED(**at, w=_row_weight(v, kept, towers)) if variant else _WEDGE(**at)
        time = retried(model, Q, p.v + p.o, p.m1, tries, matrix * models.product(model, Q))
        shown = ({"variant": variant} if variant else {}) | if_any(guessed=g)
        best.offer(time, models.bits(Q, 1 + log2(N)), o=A, **shown)


def block_wedge(best: Optimiser, p: SNOVAParameters) -> None:
    """This is the wedge attack on the product of the blocks' Plücker coordinates.

    If its linear system has other solutions, it guesses vinegar dimensions until it does not.
    """
    for g in _guesses(best, p):
        _offer_wedges(best, p, g)


def divided_powers(best: Optimiser, p: SNOVAParameters) -> None:
    """This is the wedge attack on all blocks, with the divided powers of the forms as further rows.

    It then needs fewer oil dimensions. Li and Tao 2026 leave out the densest of those rows.
    """
    for g in _guesses(best, p):
        for variant in best.over("variant", VARIANTS):
            _offer_wedges(best, p, g, variant)
