# cython: language_level=3, auto_pickle=False
"""Packed bits: products, roots and multipoint evaluation in large binary fields, and GF(2) maps.

Every shape, type and value is checked here, because the kernels check nothing. They run
without the interpreter's lock and stop at Ctrl-C.
"""

include "support.pxi"

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

import numpy


cdef extern from "wide.h" nogil:
    enum: MQ_WIDE_WORDS, MQ_WIDE_LOW_WORDS

    ctypedef struct mq_wide:
        size_t n, words
        int twin

    mq_status mq_wide_init(mq_wide *f, size_t n, const uint64_t *low, mq_level level, int best)
    void mq_wide_multiply(const mq_wide *f, uint64_t *out, const uint64_t *a, const uint64_t *b)
    int mq_wide_trace(const mq_wide *f, const uint64_t *a)
    mq_status mq_wide_substitute(const mq_wide *f, uint64_t *out, const uint64_t *a, size_t rows,
                                 const uint64_t *c, size_t size, mq_poll *poll)
    mq_status mq_wide_solve(const mq_wide *f, uint64_t *a, size_t m, int *regular, mq_poll *poll)
    mq_status mq_wide_roots(const mq_wide *f, uint64_t *roots, size_t *count, const uint64_t *g,
                            size_t length, mq_poll *poll)


cdef extern from "narrow.h" nogil:
    ctypedef struct mq_narrow:
        unsigned k
        uint64_t modulus
        mq_level level

    ctypedef struct mq_batch:
        const mq_narrow *field
        uint32_t *rows
        unsigned levels
        size_t lanes

    mq_status mq_batch_evaluate(const mq_batch *p, uint32_t *out, const uint32_t *points,
                                size_t count, mq_poll *poll)
    mq_status mq_batch_change_basis(mq_batch *p, mq_poll *poll)
    mq_status mq_batch_transform(const mq_batch *p, uint32_t *out, const uint32_t *points,
                                 size_t count, mq_poll *poll)


cdef extern from "boolean_map.h" nogil:
    ctypedef struct mq_boolean_map:
        const uint8_t *planes
        size_t count, variables
        mq_level level

    void mq_boolean_map_evaluate(const mq_boolean_map *p, uint8_t *out, const uint8_t *x,
                                 uint32_t *work)


TWINS = ("portable", "pclmul", "vpclmul")


cdef View private_copy(array, dtype, int ndim):
    """The copy is contiguous, and no other thread can change it once it has been checked."""
    if not isinstance(array, numpy.ndarray) or array.dtype != dtype:
        raise TypeError(f"expected a numpy array of {numpy.dtype(dtype)}")
    if array.ndim != ndim:
        raise ValueError(f"expected an array with {ndim} axes, got {array.ndim}")
    return View(numpy.array(array, order="C"))


cdef inline uint64_t *words_of(View view) noexcept nogil:
    return <uint64_t *>view.buffer.buf


@cython.final
cdef class WideField:
    """GF(2)[x]/(modulus) of degree 2 to 576. An element is 64-bit words along the last axis.

    Bit i of the modulus is its coefficient of x^i. Its second term is below x^192, and at most
    half way up. `best` is the last of TWINS that may run, if the level allows it.
    """

    cdef mq_wide field

    def __cinit__(self, modulus, best="vpclmul"):
        if type(modulus) is not int or modulus < 4 or modulus.bit_length() > 64 * MQ_WIDE_WORDS + 1:
            raise ValueError(f"the modulus must have a degree from 2 to {64 * MQ_WIDE_WORDS}")
        n = modulus.bit_length() - 1
        low = modulus ^ (1 << n)
        if low.bit_length() > min(64 * MQ_WIDE_LOW_WORDS, (n + 3) // 2):
            raise ValueError("the modulus's second term must be below x^192, and half way up")
        cdef uint64_t words[MQ_WIDE_LOW_WORDS]
        for i in range(MQ_WIDE_LOW_WORDS):
            words[i] = low >> (64 * i) & 0xFFFFFFFFFFFFFFFF
        if mq_wide_init(&self.field, n, words, chosen_level(), TWINS.index(best)) != MQ_OK:
            raise ValueError("not a field: the modulus is reducible")

    @property
    def cpu(self):
        """Which of TWINS runs."""
        return TWINS[self.field.twin]

    cdef View read(self, array, int ndim):
        cdef View view = private_copy(array, numpy.uint64, ndim)
        cdef size_t i, W = self.field.words
        if view.size(ndim - 1) != W:
            raise ValueError(f"an element has {W} words, not {view.size(ndim - 1)}")
        for i in range(<size_t>view.buffer.len // (8 * W)):
            if words_of(view)[i * W + W - 1] >> ((self.field.n - 1) % 64) > 1:
                raise ValueError(f"an element is outside GF(2^{self.field.n})")
        return view

    def multiply(self, left, right):
        """Return the products of two lists of elements, one by one."""
        cdef View a = self.read(left, 2), b = self.read(right, 2)
        if a.size(0) != b.size(0):
            raise ValueError(f"the lists differ in length: {a.size(0)} and {b.size(0)}")
        cdef size_t i, W = self.field.words
        cdef uint64_t *x = words_of(a)
        with nogil:
            for i in range(a.size(0)):
                mq_wide_multiply(&self.field, x + i * W, x + i * W, words_of(b) + i * W)
                if i % 65536 == 65535 and should_stop(NULL):
                    with gil:
                        check(MQ_INTERRUPTED)
        return a.array

    def trace(self, element):
        """Return the trace down to GF(2)."""
        return mq_wide_trace(&self.field, words_of(self.read(element, 1)))

    def solve(self, system):
        """Return x with L x = t, given [L | t], or None if L is singular."""
        cdef View a = self.read(system, 3)
        if a.size(1) != a.size(0) + 1:
            raise ValueError(f"{a.size(0)} equations need one more column, not {a.size(1)}")
        cdef int regular = 0
        cdef mq_poll poll = new_poll()
        cdef mq_status status
        with nogil:
            status = mq_wide_solve(&self.field, words_of(a), a.size(0), &regular, &poll)
        check(status)
        return a.array[:, -1].copy() if regular else None

    def substitute(self, A, C):
        """Return the upper triangle, row by row, of the quadratic form x -> (x A) C (x A)^T."""
        cdef View a = self.read(A, 3), c = self.read(C, 3)
        if not 0 < a.size(1) == c.size(0) == c.size(1):
            raise ValueError(f"C must be square and as wide as A, not {c.array.shape[:2]}")
        rows = int(a.size(0))
        cdef View out = View(numpy.empty((rows * (rows + 1) // 2, self.field.words), numpy.uint64))
        cdef mq_poll poll = new_poll()
        cdef mq_status status
        with nogil:
            status = mq_wide_substitute(&self.field, words_of(out), words_of(a), a.size(0),
                                        words_of(c), c.size(0), &poll)
        check(status)
        return out.array

    def roots(self, coefficients):
        """Return the distinct roots of a polynomial listed from its constant term up, unsorted."""
        cdef View g = self.read(coefficients, 2)
        if not g.array.any():
            raise ValueError("every element is a root of the zero polynomial")
        cdef View out = View(numpy.empty_like(g.array))
        cdef size_t count = 0
        cdef mq_poll poll = new_poll()
        cdef mq_status status
        with nogil:
            status = mq_wide_roots(&self.field, words_of(out), &count, words_of(g), g.size(0),
                                   &poll)
        check(status)
        return out.array[:count].copy()


@cython.final
cdef class NarrowField:
    """GF(2)[z]/(modulus) of degree 2 to 32, with a modulus as for WideField. Codes are uint32."""

    cdef mq_narrow field

    def __cinit__(self, modulus):
        WideField(modulus)  # checks it
        if modulus.bit_length() > 33:
            raise ValueError("the modulus must have a degree from 2 to 32")
        self.field = mq_narrow(modulus.bit_length() - 1, modulus, chosen_level())

    cdef View read(self, array, int ndim):
        cdef View view = private_copy(array, numpy.uint32, ndim)
        if int(view.array.max(initial=0)) >> self.field.k:
            raise ValueError(f"a code is outside GF(2^{self.field.k})")
        return view


@cython.final
cdef class Polynomials:
    """The columns of an array, as polynomials listed from their constant terms up.

    With `many`, prepare them for the additive FFT, which pays from some hundreds of points.
    """

    cdef NarrowField field
    cdef View rows
    cdef mq_batch batch
    cdef bint transformed

    def __cinit__(self, NarrowField field not None, coefficients, bint many=False):
        given = field.read(coefficients, 2).array
        if not given.size:
            raise ValueError("expected at least one polynomial, and one coefficient")
        cdef unsigned levels = int(len(given) - 1).bit_length()
        self.field = field
        self.rows = View(numpy.zeros((<size_t>1 << levels, given.shape[1]), numpy.uint32))
        self.rows.array[:len(given)] = given
        self.batch = mq_batch(&field.field, <uint32_t *>self.rows.buffer.buf, levels,
                              self.rows.size(1))
        self.transformed = many and levels <= field.field.k
        cdef mq_poll poll = new_poll()
        cdef mq_status status
        if self.transformed:
            with nogil:
                status = mq_batch_change_basis(&self.batch, &poll)
            check(status)

    def evaluate(self, points):
        """Return a row of values for each point. The FFT is fastest on sorted points."""
        cdef View z = self.field.read(points, 1)
        cdef View out = View(numpy.empty((z.size(0), self.batch.lanes), numpy.uint32))
        cdef uint32_t *values = <uint32_t *>out.buffer.buf
        cdef uint32_t *at = <uint32_t *>z.buffer.buf
        cdef mq_poll poll = new_poll()
        cdef mq_status status
        with nogil:
            if self.transformed:
                status = mq_batch_transform(&self.batch, values, at, z.size(0), &poll)
            else:
                status = mq_batch_evaluate(&self.batch, values, at, z.size(0), &poll)
        check(status)
        return out.array


@cython.final
cdef class BooleanMap:
    """Quadratic equations over GF(2), eight to a byte, with a row for each monomial.

    The monomials are 1, x_0, x_0 x_1, ..., x_1, x_1 x_2, ... Bits fill a byte from its low end.
    """

    cdef View memory
    cdef mq_boolean_map map
    cdef size_t width

    def __cinit__(self, rows, variables):
        rows = private_copy(rows, numpy.uint8, 2).array
        length, width = rows.shape
        if variables < 1 or length != 1 + variables * (variables + 1) // 2:
            raise ValueError(f"{variables} variables do not give {length} monomials")
        count = -(-width // 32)
        self.memory = View(numpy.zeros(32 * (count * length + 1), numpy.uint8))
        cdef uint8_t *start = <uint8_t *>self.memory.buffer.buf
        cdef size_t skip = (32 - <size_t>start % 32) % 32  # so that no row spans two cache lines
        planes = self.memory.array[skip:skip + 32 * count * length].reshape(count, length, 32)
        for i in range(count):
            planes[i, :, :width - 32 * i] = rows[:, 32 * i:32 * i + 32]
        self.map, self.width = mq_boolean_map(start + skip, count, variables, chosen_level()), width

    def evaluate(self, bytes point not None):
        """Return the values at a point, packed as a row is."""
        cdef size_t w = self.map.variables
        cdef const uint8_t *x = point
        if <size_t>len(point) != (w + 7) // 8 or x[(w - 1) // 8] >> ((w - 1) % 8) > 1:
            raise ValueError(f"a point has {w} bits, padded with zeros to a byte")
        cdef uint32_t *work = <uint32_t *>malloc(4 * w + 32 * self.map.count)
        check(MQ_OK if work else MQ_NO_MEMORY)
        try:
            with nogil:
                mq_boolean_map_evaluate(&self.map, <uint8_t *>(work + w), x, work)
            return (<char *>(work + w))[:self.width]
        finally:
            free(work)
