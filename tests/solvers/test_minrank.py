"""The four modellings against brute force and one another, and Support Minors' count."""

import pickle
from itertools import product
from math import comb

import pytest

from mqsig import LimitReached, MinRank, estimate, sage, solve
from mqsig.runtime.limits import Budget
from mqsig.solvers import export_system, macaulay_ranks
from mqsig.solvers.minrank.linearised import Linearised
from mqsig.solvers.minrank.plans import MODELLINGS


def by_brute_force(problem):
    M0, *others = problem.matrices
    points = product(problem.field, repeat=len(others))
    return {
        x
        for x in points
        if sum(map(sage.prod, zip(x, others, strict=True)), M0).rank() <= problem.rank
    }


@pytest.mark.parametrize("modelling", ["auto", *MODELLINGS])
@pytest.mark.parametrize(
    ("q", "rows", "cols", "k", "r"),
    [
        (2, 5, 5, 6, 2),
        (2, 4, 4, 4, 2),
        (3, 4, 6, 4, 2),
        (4, 5, 4, 3, 2),
        (7, 3, 3, 1, 2),
        (9, 4, 4, 2, 1),
        (5, 3, 3, 2, 0),
        (3, 3, 3, 3, 2),
    ],
)
def test_every_modelling_finds_what_brute_force_finds(modelling, q, rows, cols, k, r):
    problem = MinRank.random(q, rows=rows, cols=cols, k=k, r=r, seed=1)
    expected = by_brute_force(problem)
    assert tuple(problem.planted) in expected
    assert (
        set(map(tuple, solve(problem, modelling=modelling, all_solutions=True).solutions))
        == expected
    )


@pytest.mark.parametrize("modelling", MODELLINGS)
def test_no_solution_and_degenerate_matrices(modelling):
    problem = MinRank.random(5, rows=5, cols=5, k=3, r=2, seed=2)
    M0, M1, *_ = matrices = problem.matrices
    none = MinRank(matrices, rank=1)
    assert not by_brute_force(none)
    result = solve(none, modelling=modelling)
    assert (result.solutions, result.complete) == ([], "minors" in modelling)
    for odd in [*matrices, M1, 0 * M1], [0 * M0, *matrices], [M.augment(0 * M) for M in matrices]:
        (x,) = solve(MinRank(odd, rank=2), modelling=modelling).solutions
        assert MinRank(odd, rank=2)(x).rank() <= 2


@pytest.mark.parametrize("q", [31, 256, 3**7, 2**31 - 1, 2**61 - 1])
def test_larger_fields_as_the_user_built_them(q):
    K = sage.GF(q, "w")
    made = MinRank.random(K, rows=5, cols=5, k=4, r=2, seed=1)
    for modelling in "auto", "support-minors", "minors":
        (x,) = solve(MinRank(made.matrices, rank=2), modelling=modelling).solutions
        assert x == made.planted
        assert x.base_ring() is K


@pytest.mark.parametrize(("k", "rows", "c", "r"), [(7, 6, 5, 3), (8, 7, 5, 2)])
def test_the_ranks_of_support_minors_are_those_of_bardet_et_al(k, rows, c, r):
    def kernel(b):
        return sum(
            (-1) ** i * comb(c, r + i) * comb(rows + i - 1, i) * comb(k + b - i - 1, b - i)
            for i in range(b + 1)
        )

    planted = MinRank.random(31, rows=rows, cols=c, k=k - 1, r=r, seed=1).pencil
    found = [Linearised(planted, c, b, Budget()).kernel()[0] for b in (1, 2, 3)]
    assert found == [max(kernel(b), 1) for b in (1, 2, 3)]
    equations = MinRank.random(31, rows=rows, cols=c, k=k, r=r, seed=1).system("support-minors")
    left = {x.degree: x.columns - x.rank for x in macaulay_ranks(equations, (3, 1), split=k)}
    assert [left[b, 1] for b in (1, 2, 3)] == [max(kernel(b), 0) for b in (1, 2, 3)]


def test_the_systems_are_the_textbooks():
    problem = MinRank.random(31, rows=4, cols=5, k=3, r=2, seed=1)

    def generic(equations):
        ring = equations[0].parent()
        M0, *others = problem.matrices
        return ring, M0 + sum(x * M for x, M in zip(ring.gens(), others, strict=False))

    _, M = generic(minors := problem.system("minors"))
    assert sorted(minors) == sorted(M.minors(3))
    ring, M = generic(equations := problem.system("kipnis-shamir"))
    Y = sage.matrix(ring, 3, 2, ring.gens()[3:])
    assert equations == (sage.identity_matrix(ring, 3).augment(Y) * M.T).list()
    row_space = problem(problem.planted).row_space().basis_matrix()[:, :4]
    point = *problem.planted, *row_space.minors(2)
    assert {f(*point) for f in problem.system("support-minors", columns=4)} == {0}
    assert [f.degree() for f in problem.system("kernel-search", seed=1)] == [1] * 4


def test_it_is_costed_shown_and_pickled():
    problem = MinRank.random(31, rows=10, cols=10, k=15, r=3, seed=1)
    result = solve(problem, modelling="support-minors")
    row = estimate(problem, pin={"support-minors": {"method": "dense"}})["support-minors"]
    ours = [
        result.parameters.get(x, 0)
        for x in ("columns", "b", "guessed_vectors", "guessed_coefficients")
    ]
    assert ours == [row.parameters[x] for x in "cdgl"]
    assert "support-minors" in result._repr_html_()
    copy, again = pickle.loads(pickle.dumps((problem, result)))
    assert (copy.matrices, again.solutions) == (problem.matrices, [problem.planted])


def test_bad_input_and_limits():
    problem = MinRank.random(7, rows=3, cols=4, k=2, r=1, seed=1)
    A, B, _ = problem.matrices
    for call, cause in [
        (lambda: MinRank([A, B.T], rank=1), r"size \(3, 4\), but M1 has \(4, 3\)"),
        (lambda: MinRank([A, B.change_ring(sage.GF(49, "a"))], rank=1), "field"),
        (lambda: MinRank([A], rank=1), "one more"),
        (lambda: MinRank([A, B], rank=3), "from 0 to 2"),
        (lambda: MinRank([A, B], rank=-1), "from 0 to 2"),
        (lambda: problem([1]), "2 coordinates"),
        (lambda: problem.system("minors", columns=1), "from 2 to 4"),
        (lambda: solve(problem, modelling="minor"), "modelling"),
        (lambda: solve(problem, guess=1), "no option"),
        (lambda: solve("x - 1", field=7, modelling="minors"), "only for a MinRank"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    hard = MinRank.random(31, rows=15, cols=15, k=78, r=6, seed=1)
    for modelling in MODELLINGS:
        with pytest.raises(LimitReached):
            solve(hard, modelling=modelling, timeout=0.2, memory=1)


@pytest.mark.parametrize("modelling", MODELLINGS)
def test_dependent_matrices_and_solutions_of_lower_rank_are_all_listed(modelling):
    M0, A, B = MinRank.random(7, rows=4, cols=4, k=2, r=1, seed=1).matrices
    for matrices, r in ([M0, A, 2 * A, B], 1), ([0 * A] * 3, 1), ([M0, A, B], 3), ([0 * A, A], 3):
        problem = MinRank(matrices, rank=r)
        result = solve(problem, modelling=modelling, all_solutions=True)
        assert set(map(tuple, result.solutions)) == by_brute_force(problem)


@pytest.mark.parametrize("modelling", ["kipnis-shamir", "support-minors"])
@pytest.mark.parametrize("format", ["magma", "msolve", "sage", "singular"])
def test_an_export_keeps_the_names_of_the_unknowns(modelling, format):
    equations = MinRank.random(7, rows=3, cols=3, k=2, r=2, seed=1).system(modelling)
    names = ",".join(equations[0].parent().variable_names())
    assert names in export_system(equations, format)


def test_the_default_keeps_to_the_memory():
    problem = MinRank.random(31, rows=8, cols=8, k=12, r=3, seed=1)
    assert solve(problem).modelling == "minors"
    result = solve(problem, memory=0.03)
    assert (result.modelling, result.solutions) == ("kipnis-shamir", [problem.planted])
