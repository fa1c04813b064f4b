"""Ranks in three groups of variables, against Sage's own matrices."""

from math import prod

import pytest

from mqsig import sage
from mqsig.solvers import macaulay_ranks
from tests.helpers import variables


def system(q):
    """Return three groups, and random forms of each multi-degree, as SNOVA's lifted key has."""
    x = variables(q, "a, b, c, d, e, f, g")
    groups, K = [x[0:6:3], x[1:6:3], (x[2], x[5], x[6])], x[0].base_ring()
    sage.set_random_seed(1)
    pairs = [(0, 1), (0, 2), (1, 2), (1, 2), (2, 2)]
    terms = ([u * v for u in groups[i] for v in groups[j]] for i, j in pairs)
    return groups, [sum(K.random_element() * u for u in monomials) for monomials in terms]


def test_the_ranks_are_sages():
    groups, forms = system(31)
    ranks = macaulay_ranks(forms, (2, 1, 2), split=groups)
    assert ranks == macaulay_ranks(forms, [2, 1, 2], split=[["a", "d"], range(1, 6, 3)])
    assert len(ranks) == 3 * 2 * 3
    for d, rows, columns, rank, _ in ranks:
        every = prod(sum(group) ** e for group, e in zip(groups, d, strict=True)).monomials()
        multiples = [u // f.lm() * f for f in forms for u in every if f.lm().divides(u)]
        A = sage.matrix([[f.monomial_coefficient(u) for u in every] for f in multiples])
        assert (rows, columns, rank) == (len(multiples), len(every), A.rank())


@pytest.mark.parametrize("field_equations", ["none", "q"])
def test_the_prediction_is_right_for_a_regular_sequence(field_equations):
    x = variables(2, "x0, x1, x2, x3, x4, x5")
    forms = [x[0] * x[2], x[3] * x[4]] if field_equations == "none" else [x[0], x[2], x[4]]
    ranks = macaulay_ranks(forms, (3, 3, 3), split=2, field_equations=field_equations)
    assert [row.predicted for row in ranks] == [row.rank for row in ranks]
    assert any(0 < row.rank < row.columns for row in ranks)


@pytest.mark.parametrize(
    ("degree", "split", "cause"),
    [
        ((1, 1, 1), [2, 2, 3], "split into 3 lists"),
        ((1, 1), [3, 3], "names the variable d twice"),
        ((1, 1, 1), [[0], [1], [2]], "the variable d in no group"),
        ((1, 1, 1), [[0], [7]], "numbered 0 to 6"),
        ((1, 1, 1), 4, "each group must take some"),
        ((1, 1, 1), 2, "mixes the multi-degrees"),
        ((99, 99, 99), 2, "65536 multi-degrees"),
    ],
)
def test_bad_groups(degree, split, cause):
    with pytest.raises(ValueError, match=cause):
        macaulay_ranks(system(31)[1], degree, split=split)
