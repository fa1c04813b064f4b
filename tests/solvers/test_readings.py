"""Text comes out as its author meant it, or is refused with both readings and an option."""

import json

import pytest

from mqsig import sage, solve
from mqsig.cli import main
from mqsig.solvers import export_system, read_system
from tests.helpers import DATA, variables

FILES = DATA / "systems"
BOOLEAN = [(0, 1, 1), (1, 0, 1)]
MAGMA_16 = "F := GF(16);\nP<x,y> := PolynomialRing(F,2);\n"


def points(given, **options):
    result = solve(given, all_solutions=True, **options)
    return sorted(tuple(result._system.field.codes(x).tolist()) for x in result.solutions)


@pytest.mark.parametrize(
    ("given", "options", "expected"),
    [
        (MAGMA_16 + "[ x + $.1, y + 1 ]", {}, [(2, 1)]),
        ("x + 1, y + z, x*z", {"field": 16}, [(1, 0, 0)]),
        ("[$.1 + F.1, $.2]", {"field": 4}, [(2, 0)]),
        ("[ x + $.1, y + 1 ]", {"field": 16}, [(2, 1)]),
        ("f = x+1\ng = y+2\nh = z+3", {"field": 7}, [(6, 5, 4)]),
        ("f1\t= x + 1\nf2\t= y + 2", {"field": 7}, [(6, 5)]),
        ("f1\xa0= x + 1\nf2\xa0= y + 2", {"field": 7}, [(6, 5)]),
        ("I\t:= ideal<P | x + 1, y + 2>;", {"field": 7}, [(6, 5)]),
        ("p0 = 1\np1 + p2\np1 - 2", {"field": 7}, [(1, 2, 5)]),
        ("x + y\n-x*y + 1;", {"field": 5}, [(2, 3), (3, 2)]),
        ("2*x + 3", {"field": 256, "integers": "multiples"}, []),
        ("2*x + 3", {"field": 256, "integers": "codes", "modulus": "0x11B"}, [(140,)]),
        ("(a^7)*x + 1", {"field": 256, "modulus": "0x11B"}, [(131,)]),
        ("(a^7)*x + 1", {"field": 256, "modulus": "conway"}, [(27,)]),
        (FILES / "header-commas.ms", {}, [(2, 3, 5), (4, 7, 10)]),
        (FILES / "header-commas.ms", {"field": 11}, [(2, 3, 5), (4, 7, 10)]),
        (FILES / "one-a-line.txt", {}, [(2, 3, 5), (12, 7, 4)]),
        ("x, y\n2^3\nx^3 + x + 1\ny + x^2", {}, [(2, 4), (4, 6), (6, 2)]),
        (FILES / "zmod.sage", {}, [(5, 2), (41, 38)]),
        ("P<x> := PolynomialRing(Integers(43)); [x - 50];", {}, [(7,)]),
        (FILES / "listed-constants.sage", {}, [(3, 4), (4, 3)]),
        ("c = [200]\nR.<x> = GF(256)[]\n[x - c[0]]", {"integers": "codes"}, [(200,)]),
        ("[x-1]", {"field": 7}, [(1,)]),
        (FILES / "singular-printed.txt", {"field": 7}, [(2, 3), (3, 4)]),
        (FILES / "singular-short.txt", {"field": 7, "variables": "x,y"}, [(1, 3)]),
        (FILES / "singular-ranges.sing", {}, [(2, 3, t) for t in range(5)]),
        (FILES / "singular-entries.sing", {}, BOOLEAN),
        (FILES / "sage-extension.sage", {}, [(2, 3), (3, 2)]),
        (FILES / "sage-extension.sage", {"field": 4}, [(2, 3), (3, 2)]),
        (FILES / "anf-comments.anf", {}, BOOLEAN),
        ((FILES / "anf-comments.anf").read_text(), {"field": 2}, BOOLEAN),
        (FILES / "anf-clauses.anf", {"field": 2}, BOOLEAN),
        ("c two\np anf 3 3\nx-1 2 0\n-1 3 0\n1 2 0", {}, [(1, 1, 1)]),
        ("ring r = (4, a), x, dp; ideal I; I[1] = a; I[2] = x;", {}, []),
        ("F := GF(4); w := F.1; P<x> := PolynomialRing(F); [x + w]", {}, [(2,)]),
        ("x\n2\nx^2 + x + 1", {"field": 4}, [(2,), (3,)]),
        ("K.<g> = GF(4); R.<x> = K[]; [x + g]", {"field": 16}, [(6,)]),  # g^5, by Conway's rule
        ("R.<x> = BooleanPolynomialRing(); [x^2 + x + 1]", {"field": 4}, []),
        ("P<x> := PolynomialRing(GF(3), 1); Variety(ideal<P | x^2 + 1>, GF(9));", {}, [(4,), (8,)]),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_the_authors_solutions(given, options, expected):
    assert points(given, **options) == expected


SAGE, SINGULAR = "R.<x,y> = GF(7)[]\n", "ring r = 7, (x, y), dp;\n"
MAGMA = "P<x,y> := PolynomialRing(GF(7), 2);\n"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x = y + 1\nx*y = 2", {}, "x - y - 1, x*y - 2"),
        ("x = 3, y = 4", {}, "x - 3, y - 4"),
        ("f = x + 1, g = y", {}, "x + 1, y"),
        ("f = x + 1\ng = f*y\nh = 0", {}, "x*y + y"),
        ("s = x + 1\nF = [s*y, x]", {}, "x*y + y, x"),
        ("left = x + 1\nright = y", {"variables": "x y"}, "x + 1, y"),
        ("J[1]=x*y\nJ[2]=0\nJ[3]=x-1", {}, "x*y, x - 1"),
        ("_[1]=x2y+3y\n-1\n_[2]=xy", {}, "x**2*y + 3*y - 1, x*y"),
        ("2x + 3xy2", {"variables": ["x", "y"]}, "2*x + 3*x*y**2"),
        ("x + y\n- x*y", {"lines": "joined"}, "x + y - x*y"),
        ("x + y\n- x*y", {"lines": "separate"}, "x + y, -x*y"),
        ("x + y\n-1;\nx*y;", {}, "x + y - 1, x*y"),
        ("+x +y\n+x*y", {}, "x + y, x*y"),
        ("x,\ny,\n3*x+1", {"format": "singular"}, "x, y, 3*x + 1"),
        ("x,\n3*y+1", {}, "x, 3*y + 1"),
        ("x,\n0,\ny+1", {}, "x, y + 1"),
        ("x^2^3 + y", {"format": "singular"}, "x**6 + y"),
        (SAGE + "x^2^3", {}, "x**8"),
        (SAGE + "[R.0 + 1, R.1]", {}, "x + 1, y"),
        (SAGE + "F = [x]\nF = F + [y]\nG = R.ideal(F).groebner_basis()\nprint(G)", {}, "x, y"),
        (SAGE + "F = [x, y]\nideal(F[1], F[0] + 1)", {}, "y, x + 1"),
        (SINGULAR + "ideal I = x^2^3, 2x^2, x2y, 1/2*x;", {}, "x**6, 4*x**2, x**2*y, 4*x"),
        (SINGULAR + "poly f = x\n-y; f; ideal I = f; I[2] = y; vdim(std(I));", {}, "x - y, y"),
        (SINGULAR + "poly f = x; poly g = 1; int n = 2;", {}, "x, 1"),
        (MAGMA + "I := ideal<P | x>;\nG := GroebnerBasis(I : Faugere := true);\nG;", {}, "x"),
    ],
)
def test_the_authors_polynomials(text, options, expected):
    x, y = variables(7, "x, y")
    assert read_system(text, field=7, **options) == eval(f"[{expected}]", {"x": x, "y": y})


FOREIGN = "line 1, .*formats that are read are .*singular"


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        ("2*x + 3", {"field": 256}, 'integers="multiples"` or `integers="codes"'),
        ("2*x + 3", {"field": 256, "integers": "codes"}, "`modulus="),
        ("20*x", {"field": 16, "integers": "codes"}, "no code of GF"),
        ("(a^7)*x + 1", {"field": 256}, r"x\^2 \+ 1, as in Sage.*x \+ 1, as in mqsig.*`modulus="),
        ("g*x + y", {"field": 16}, "g may be a variable or the generator.*`generator="),
        ("z8^2*x + y", {"field": 16}, "z8 may be a variable or the generator"),
        ("(z^2 + 1)*x + y", {"field": 16}, "z may be a variable or the generator"),
        ("$.1*$.2 + 1", {"field": 16}, "may be a variable or the generator"),
        ("P := PolynomialRing(GF(4), 2); [$.1*$.2];", {}, "may be a variable or the generator"),
        (MAGMA_16 + "[$.1*$.2]", {}, r"\$.2 is not among"),
        (FILES / "singular-short.txt", {"field": 7}, "short notation.*variables=.x,y"),
        (FILES / "singular-short.txt", {"field": 7, "format": "singular"}, "short notation"),
        (FILES / "macaulay2.m2", {}, FOREIGN),
        (FILES / "macaulay2.m2", {"field": 11}, FOREIGN),
        (FILES / "oscar.jl", {}, FOREIGN),
        ("x^2^3", {"field": 7}, "x.6 to Singular and x.8 to Sage.*`format="),
        ("2x^3 + 1", {"field": 7, "variables": "x"}, "to Singular, and 2.x.3 on paper"),
        ("r = x + 1\ns = y", {"field": 7}, "unknown r, or give the name r.*`variables="),
        ("f = x + y\nx = 1", {"field": 7}, "unknown f, or give the name f"),
        ("p = 3\np*x - 1", {"field": 7}, "unknown p, or give the name p"),
        ("[f = x + 1, g = y]", {"field": 7}, "f may be a variable, or a polynomial's name"),
        ("x = 1\n[x + y]", {"field": 7}, "unknown x, or give the name x"),
        ("x + y\n- x*y", {"field": 7}, 'lines="joined"` or `lines="separate"'),
        ("x + y, x\n-y", {"field": 7}, "`lines="),
        ("x*y + xy", {"field": 7}, "the product x.y"),
        ("x1x2 + 3*x3", {"field": 7}, "the product x1.x2"),
        ("x^2 + xy", {"field": 7}, "the product x.y"),
        ("Equations\nx*y + 1", {"field": 7}, "a word of another kind"),
        ("sqrt(2)*x + 1", {"field": 7}, "a function's value"),
        ("K(3)*x + 1", {"field": 7}, "a function's value"),
        ("x*y + 1 mod 7", {"field": 7}, "not 'mod'"),
        ("c\nx1 + x2", {"field": 2}, 'format="anf"` or `format="sage"'),
        ("x\nx + 1", {"field": 2}, "may belong to a header"),
        ("x, y;\nx*y - 1;", {"field": 7}, "may belong to a header"),
        ("x*y - 1\nx + y\n2", {"field": 7}, "may belong to a header"),
        ("n = 2\nm = 2\nx*y - 1", {"field": 7}, "unknown n, or give the name n"),
        ("x, y\n7\nx*y - 1\n-y + 2", {}, "`lines="),
        (SAGE + "v = [x, y]\nf = x*y - 1", {}, "more than one system"),
        ("R.<x> = Zmod(42)[]; [x]", {}, "modulo 42 are no field"),
        ("R.<x> = Zmod(4)[]; [x]", {"field": 4}, "modulo 4 are no field"),
        ("ring r = (integer, 4), x, dp; poly f = x;", {}, "modulo 4 are no field"),
        ("c = 1/2\n" + SAGE + "[x - c]", {}, "only integers and lists of them"),
        ("p cnf 2 2\nx 1 2 0", {}, "clause 2 of 2"),
        ("p cnf 2 1\nx 1 3 0", {}, "numbered 1 to 2"),
        (SAGE + "(x^2 - 1) // (x - 1)", {}, "divides in Sage"),
        (SAGE + "z = 1\nx + y", {}, "an unknown, a parameter or a constant"),
        (SAGE + "G = ideal(x, y).groebner_basis()\n[G[0]]", {}, "answer to a command"),
        (SAGE + "ideal(x, y).variety(QQbar)", {}, "expected a finite field"),
        (SAGE + "[x]", {"variables": "y, x"}, "its own variables"),
        (MAGMA + "x := y + 1;", {}, "cannot be defined"),
        (SINGULAR + "poly f = (3 + 4)/2*x;", {}, "round this quotient"),
        ("ring r = (7, a), x, dp; poly f = a*x;", {}, "needs its minpoly"),
        (SINGULAR + "ideal I = x, y; I[1];", {}, "more than one system"),
        ("_[1]=x\n_[1]=y", {"field": 7}, "defined again"),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_two_readings_are_refused_with_the_cause(given, options, cause):
    with pytest.raises(ValueError, match=cause):
        read_system(given, **options)


@pytest.mark.parametrize(
    ("ring", "order"),
    [
        ("R.<x,y> = PolynomialRing(GF(31), order='lex')", "lex"),
        ("R.<x,y> = PolynomialRing(GF(31), order=TermOrder('invlex'))", "invlex"),
        ("P<x,y> := PolynomialRing(GF(31), 2);", "lex"),
        ('P<x,y> := PolynomialRing(GF(31), 2, "grevlex");', "degrevlex"),
        ("ring r = 31, (x, y), lp;", "lex"),
        ("ring r = 31, (x, y), (c, dp(1), dp);", "degrevlex(1),degrevlex(1)"),
        ("Polynomial ring of rank 2 over GF(31)\nOrder: Lexicographical\nVariables: x, y", "lex"),
    ],
)
def test_the_basis_has_the_order_that_the_text_declares(ring, order):
    x, y = sage.PolynomialRing(sage.GF(31), "x, y", order=order).gens()
    basis = solve(f"{ring}\n[x^2 - y, y^2 - x - 1]").basis()
    assert basis == list(x.parent().ideal(x**2 - y, y**2 - x - 1).groebner_basis())
    assert basis[0].parent() is x.parent()


@pytest.mark.parametrize("make", ["Zmod", "Integers"])
def test_sages_integers_modulo_a_prime_are_a_field(make, solver):
    x, y = sage.PolynomialRing(getattr(sage, make)(43), "x, y").gens()
    assert points([x * y - 10, x - y - 3], solver=solver) == [(5, 2), (41, 38)]
    with pytest.raises(ValueError, match="modulo 4 are no field"):
        solve(sage.PolynomialRing(getattr(sage, make)(4), "x, y").gens())


def test_text_that_is_taken_for_a_files_name_says_so():
    with pytest.raises(FileNotFoundError, match=r"'x-1' was taken for a file.*square brackets"):
        solve("x-1", field=7)


def test_a_call_without_the_readers_options_says_where_they_are():
    with pytest.raises(ValueError, match=r"`field=`.*read_system"):
        export_system("[x - 1]", "msolve")


def test_an_unknown_order_refuses_only_the_basis():
    result = solve('P<x,y> := PolynomialRing(GF(7), 2, "elim", 1); [x - 1, y - 2]')
    assert list(map(list, result.solutions)) == [[1, 2]]
    with pytest.raises(ValueError, match="term order"):
        result.basis()


def test_the_command_takes_each_option(tmp_path, capsys):
    (path := tmp_path / "system").write_text("left = 2*u + 3\nright = t\n- u")
    flags = "--field 16 --variables u,t --integers codes --lines joined --json"
    assert main(["solve", str(path), *flags.split()]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["variables"], result["solutions"]) == (["u", "t"], [[8, 8]])
