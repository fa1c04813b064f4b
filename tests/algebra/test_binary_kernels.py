"""The kernels for large binary fields, each twin against Sage."""

import numpy as np
import pytest

from mqsig import sage
from mqsig._native.binary import TWINS, BooleanMap, NarrowField, Polynomials, WideField
from mqsig.algebra.bits import boolean
from mqsig.algebra.bits.packing import pack
from mqsig.algebra.fields.binary import GF2, binary_field, to_integer, to_words
from mqsig.algebra.linear.triangles import fold
from tests.helpers import random_array

DEGREES = [2, 3, 8, 63, 64, 65, 128, 174, 200, 266, 330, 402, 449, 544]


def twins(n):
    """Those that this processor has."""
    fields = (WideField(to_integer(binary_field(n).modulus), twin) for twin in TWINS)
    return {field.cpu: field for field in fields}.values()


def words(E, codes):
    return to_words(E.digits(codes))


@pytest.mark.parametrize("n", DEGREES)
def test_products_traces_and_substitution(n):
    E = binary_field(n)
    A, C = random_array(E, (4, 3), n).copy(), random_array(E, (3, 3), n)
    A[0] = 0, 1, E.q - 1
    elements = E.vector(A.ravel())
    products = E.codes([a * b for a, b in zip(elements, elements[::-1], strict=True)])
    Q = fold(E, E.codes(E.matrix(A) * E.matrix(C) * E.matrix(A).T))
    for field in twins(n):
        flat = words(E, A.ravel())
        assert np.array_equal(field.multiply(flat, flat[::-1]), words(E, products))
        assert list(map(field.trace, flat)) == [a.trace() for a in elements]
        assert np.array_equal(field.substitute(words(E, A), words(E, C)), words(E, Q))


@pytest.mark.parametrize("n", DEGREES)
@pytest.mark.slow
def test_roots(n):
    E = binary_field(n)
    X = sage.PolynomialRing(E.sage, "X").gen()
    a, b, c = E.vector(random_array(E, (3,), n))
    # X^2 + X + t has no root if t has trace 1.
    t = next(t for t in E.vector(random_array(E, (20,), n)) if t.trace())
    cases = {
        X**0: [],
        X**2 + X + t: [],
        t * X + t * a: [a],
        t * X**3 * (X + 1) * (X + a) ** 2 * (X + b) * (X + c) * (X**2 + X + t): [0, 1, a, b, c],
    }
    if n <= 8:
        cases[X**E.q + X] = list(E.sage)
    for field in twins(n):
        for G, roots in cases.items():
            found = field.roots(words(E, E.codes([*G.list(), 0])))
            expected = words(E, E.array(list({E.code(r) for r in roots}))) if roots else found[:0]
            assert sorted(found.tolist()) == sorted(expected.tolist())


@pytest.mark.parametrize(
    ("k", "length", "lanes"),
    [(2, 9, 1), (3, 8, 3), (8, 1, 2), (21, 37, 9), (22, 64, 8), (32, 5, 17)],
)
def test_evaluation_with_and_without_the_fft(k, length, lanes, cpu):
    K = binary_field(k)
    field = NarrowField(to_integer(K.modulus))
    coefficients = random_array(K, (length, lanes), k).astype(np.uint32)
    scattered = random_array(K, (20,), k).tolist()
    points = [*range(min(K.q, 70)), *sorted(scattered * 2), *scattered, K.q - 1]
    powers = sage.matrix([[K.element(z) ** j for j in range(length)] for z in points])
    expected = K.codes(powers * K.matrix(coefficients))
    for many in False, True:
        values = Polynomials(field, coefficients, many).evaluate(np.array(points, np.uint32))
        assert np.array_equal(values, expected)


@pytest.mark.parametrize(("w", "m"), [(1, 1), (8, 9), (21, 256), (13, 530)])
def test_packed_boolean_maps(w, m, cpu):
    equations = random_array(GF2, (1 + w * (w + 1) // 2, m), w)
    points = np.vstack([random_array(GF2, (6, w), m), [[0] * w, [1] * w]]).astype(np.uint8)
    P = BooleanMap(np.packbits(equations, axis=1, bitorder="little"), w)
    expected = boolean.to_map(equations, "auto")(points)
    assert [P.evaluate(pack(x, 1)) for x in points] == [pack(y, 1) for y in expected]


ONES = np.ones((2, 1), np.uint64)
CODES = np.ones((2, 1), np.uint32)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: WideField(3), "degree from 2"),
        (lambda: WideField(2**577 + 3), "degree from 2"),
        (lambda: WideField(0b10101), "reducible"),
        (lambda: WideField(0b1000101), "reducible"),
        (lambda: WideField(0b11001), "half way"),
        (lambda: NarrowField(2**63 + 3), "from 2 to 32"),
        (lambda: WideField(7).multiply(ONES, ONES[:1]), "differ in length"),
        (lambda: WideField(7).multiply(ONES, 4 * ONES), "outside"),
        (lambda: WideField(7).trace(ONES[:, 0]), "1 words"),
        (lambda: WideField(7).roots(0 * ONES), "zero polynomial"),
        (lambda: WideField(7).roots(CODES), "uint64"),
        (lambda: WideField(7).substitute(ONES[None], ONES[None]), "square"),
        (lambda: BooleanMap(np.ones((2, 1), np.uint8), 2), "monomials"),
        (lambda: BooleanMap(np.ones((2, 1), np.uint8), 1).evaluate(b""), "has 1 bits"),
        (lambda: BooleanMap(np.ones((2, 1), np.uint8), 1).evaluate(b"\2"), "padded with zeros"),
        (lambda: Polynomials(NarrowField(7), CODES[:0]), "at least one"),
        (lambda: Polynomials(NarrowField(7), CODES).evaluate(CODES), "axes"),
        (lambda: Polynomials(NarrowField(7), CODES).evaluate(4 * CODES[0]), "outside"),
    ],
)
def test_the_bindings_check_their_input(call, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        call()
