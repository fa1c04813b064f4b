"""The cost tables on the schemes' pages: our figures, and the published ones in brackets.

A published figure must be within one bit of ours, or of ours under the convention that the page
names for that attack.
"""

import re
from math import log2

import pytest

from mqsig import estimate, search
from mqsig.params.problems import resolve
from tests.estimators.recomputed import gates, support_minors
from tests.helpers import ROOT


def cost(name, attack, **options):
    return estimate(name, attacks=[attack], **options).best.log2_time


def unscaled(name, p):
    return cost(name, "collision", pin={"collision": {"rescaled": "no"} if p.round == 2 else {}})


def claw(name, p):
    """One attempt, with m sums for an evaluation and 2^17 gates for a hash."""
    return 1 + (log2(p.m * log2(p.q)) + p.m * log2(p.q) + 17) / 2


def older_kipnis_shamir(name, p):
    Q = p.q**p.ell
    return (p.V - p.M - 1) * log2(Q) + 4 * log2(p.M) + gates(Q)


CONVENTIONS = {
    ("mayo", "collision"): unscaled,
    ("qr-uov", "collision"): claw,
    ("qr-uov", "kipnis-shamir"): older_kipnis_shamir,
    ("qr-uov", "pxl"): lambda name, p: cost(name, "pxl", omega=2.37),
    ("snova", "kipnis-shamir"): lambda name, p: p.ell * (p.v - p.o) * log2(p.q) + gates(p.q),
    ("snova", "reconciliation"): lambda name, p: cost(name, "reconciliation") + log2(p.q),
    ("snova", "low-rank-forgery"): lambda name, p: (
        cost(name, "low-rank-forgery", pin={"low-rank-forgery": {"solver": "fxl"}}) - log2(p.q)
    ),
    ("rainbow", "rainbow-combined"): lambda name, p: (
        log2(p.q - 1) + support_minors(p.q, p.n - p.m, p.n, p.m, p.o2)
    ),
    ("rainbow", "rectangular-minrank"): lambda name, p: support_minors(
        p.q, p.n - p.o2 + 1, p.n - 1, p.m, p.o2, quadratics=p.m
    ),
    ("rainbow", "minrank"): lambda name, p: cost(name, "minrank", gates="1"),
}
UNEXPLAINED = {
    "qr-uov": [
        ("QR-UOV-31-3-165-60", "pxl"),
        ("QR-UOV-31-10-600-70", "hashimoto"),
        ("QR-UOV-7-10-740-100", "hashimoto"),
    ],
    "rainbow": [("Rainbow-III", "minrank")],
}
"""The published figures that the pages say we cannot explain."""


def cells(family):
    page = (ROOT / "docs" / "schemes" / f"{family}.md").read_text(encoding="utf-8")
    for line in page.partition("## Costs")[2].splitlines():
        names = re.findall(r"`(.*?)`", line)
        if line.startswith(("| Set |", "| Attack |")):
            heading, by_set = names, line.startswith("| Set |")
        elif line.startswith("| `"):
            for column, cell in zip(heading, line.split("|")[2:], strict=False):
                if found := re.fullmatch(r" ([\d.]+)(?: \(([\d.]+)\))? ", cell):
                    yield *((names[0], column) if by_set else (column, names[0])), *found.groups()


@pytest.mark.parametrize("family", ["mayo", "qr-uov", "snova", "rainbow"])
@pytest.mark.slow
def test_the_pages_figures_are_ours_and_agree_with_the_published_ones(family):
    table, wrong = list(cells(family)), []
    assert sum(bool(published) for *_, published in table) >= 18
    for name, attack, shown, published in table:
        ours = time = cost(name, attack)
        if published and (family, attack) in CONVENTIONS:
            time = CONVENTIONS[family, attack](name, resolve(name).params)
        assert f"{ours:.1f}" == shown, (name, attack)
        if published and abs(time - float(published)) > 1:
            wrong.append((name, attack))
    assert wrong == UNEXPLAINED.get(family, [])


def test_rainbow_i_is_far_below_its_level():
    best = estimate("Rainbow-I").best
    assert (best.name, best.mark) == ("rainbow-simple", "unconfirmed")
    assert best.log2_time < 75


def test_a_short_digest_caps_mayo():
    long, short = (estimate(f"mayo:q=16,n=154,m=142,o=12,k=12,level={x}").best for x in (5, 1))
    assert (long.log2_time, short.log2_time, short.name) == (273.5, 145.5, "digest-collision")


@pytest.mark.parametrize("family", ["mayo:k=0", "qr-uov:ell=0"])
def test_a_search_refuses_a_zero_that_it_would_divide_by(family):
    with pytest.raises(ValueError, match="must be at least 1"):
        search(family, 50)
