"""Hilbert functions and Macaulay ranks, against Sage's own."""

import pickle
from math import comb

import pytest

from mqsig import LimitReached, QuadraticMap, lab, sage
from mqsig.solvers import degree_of_regularity, hilbert_function, macaulay_matrix, macaulay_ranks
from tests.helpers import variables


@pytest.mark.parametrize(("q", "field_equations"), [(31, "none"), (2, "q"), (3, "q"), (16, "none")])
def test_the_hilbert_function_counts_sages_standard_monomials(q, field_equations):
    x = variables(q, "u, v, w, z")
    f, g = QuadraticMap.random(q, n=4, m=2, seed=1).polynomials(x[0].parent())
    system = [f, g, x[0] * x[1] * x[2] + x[3], x[0] * x[1] + 1]
    equations = [y**q - y for y in x if field_equations == "q"]
    tops = [h.homogeneous_components()[h.degree()] for h in (h.reduce(equations) for h in system)]
    ideal = f.parent().ideal(tops + [y**q for y in x if field_equations == "q"])
    expected = [len(ideal.normal_basis(d)) for d in range(7)]
    assert hilbert_function(system, 6, field_equations=field_equations) == expected


def test_a_random_system_meets_the_prediction_and_shows_as_a_table(tmp_path):
    F = QuadraticMap.random(65521, n=5, m=5, seed=1)
    found, ranks = hilbert_function(F, 7), macaulay_ranks(F, 7)
    assert found == found.predicted == [comb(5, d) for d in range(8)]
    assert [x.rank for x in ranks] == [x.predicted for x in ranks]
    assert ranks[4][:3] == (4, 5 * 15, 70)
    assert "semi-regular" in found._repr_html_()
    assert "predicted" in ranks._repr_html_()
    assert pickle.loads(pickle.dumps((found, ranks))) == (found, ranks)
    ranks.save(tmp_path, "ranks")
    assert (tmp_path / "ranks.csv").read_text().splitlines()[3] == "2,5,15,5,5"


def test_affine_ranks_are_the_textbooks():
    system = QuadraticMap.random(7, n=3, m=4, seed=1).polynomials()
    for found in macaulay_ranks(system, 4, homogeneous=False)[2:]:
        A = macaulay_matrix(system, found.degree)[0]
        assert (found.rows, found.columns, found.rank) == (*A.dimensions(), A.rank())


def test_bilinear_ranks_are_sages():
    u, x, v, y, z = variables(31, "u, x, v, y, z")
    system = [u * x + v * y + 1, u * z + 2 * v * x + y, u * y + v * z]
    ranks = macaulay_ranks(system, (3, 2), split=[u, v])
    assert ranks == macaulay_ranks(system, (3, 2), split=["u", 2])
    tops = [f.homogeneous_components()[2] for f in system]
    for (a, b), rows, columns, rank, _ in ranks:
        first = ((u + v) ** (a - 1) * (x + y + z) ** (b - 1)).monomials() if a and b else []
        multiples = [w * f for w in first for f in tops]
        A = sage.Sequence(multiples).coefficients_monomials()[0] if first else sage.matrix([])
        assert (rows, columns, rank) == (len(multiples), (a + 1) * comb(b + 2, 2), A.rank())
    assert [x.predicted for x in ranks if x.degree[1] == 1] == [0, 3, 6, 9]


@pytest.mark.parametrize(
    ("degree", "options", "cause"),
    [
        (-1, {}, "at least 0"),
        (10**6, {}, "at most 255"),
        ((1, 1), {}, "both"),
        (2, {"split": 1}, "both"),
        ((1, 1), {"split": 3}, "not all"),
        ((1, 1), {"split": ["t"]}, "variable"),
        ((1, 1), {"split": 1}, "mixes the bi-degrees"),
    ],
)
def test_bad_input(degree, options, cause):
    with pytest.raises(ValueError, match=cause):
        macaulay_ranks(QuadraticMap.random(31, n=3, m=3, seed=1), degree, **options)


def test_a_limit_names_the_degree():
    with pytest.raises(LimitReached, match=r"memory limit .* at degree 4"):
        hilbert_function(QuadraticMap.random(31, n=20, m=20, seed=1), 9, memory=0.01)


def test_a_boolean_matrix_takes_a_bit_for_each_entry():
    F = QuadraticMap.random(2, n=30, m=30, seed=1)
    found = hilbert_function(F, 4, field_equations="q", memory=0.3)
    assert found == found.predicted == [1, 30, 405, 3160, 14820]


@pytest.mark.slow
def test_both_are_measurements(tmp_path):
    grid = {"q": [31], "n": [4], "m": [4], "degree": [3]}
    random = lab.run(lab.Experiment(measure="macaulay-ranks", grid=grid), tmp_path / "a", jobs=1)
    assert random.summary()[0]["rank_mean"] == 16
    grid = {"q": [31], "n": [10], "m": [4], "degree": [2]}
    keyed = lab.Experiment(measure="hilbert-function", family="uov", grid=grid)
    assert lab.run(keyed, tmp_path / "b", jobs=1).summary()[0]["dimension_mean"] == 6


def test_a_boolean_ring_brings_its_field_equations():
    a, b, c, _ = sage.BooleanPolynomialRing(4, "x").gens()
    assert hilbert_function([a * b + c], 4) == [1, 4, 5, 2, 0]


def test_polynomials_are_reduced_by_the_field_equations_first():
    for _, y, z in variables(2, "x, y, z"), sage.BooleanPolynomialRing(3, "x").gens():
        system, options = [y**2 + 1, y * z + 1, z**2 + z], {"field_equations": "q"}
        assert hilbert_function(system, 3, **options) == [1, 2, 1, 0]
        assert [x.rank for x in macaulay_ranks(system, 3, **options)] == [0, 1, 2, 1]
    x, y = variables(3, "x, y")
    assert degree_of_regularity([x**3 + y, y**3 - x], field_equations="q") == 1


def test_a_vector_of_polynomials_is_a_system():
    x, y = variables(7, "x, y")
    assert hilbert_function(sage.vector([x * y, x * x]), 3) == [1, 2, 1, 1]


def test_a_limit_names_its_degree_once():
    with pytest.raises(LimitReached, match=r"reached at degree \d+$"):
        hilbert_function(QuadraticMap.random(31, n=30, m=30, seed=1), 9, memory=0.01)
