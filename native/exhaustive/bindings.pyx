# cython: language_level=3, auto_pickle=False
"""Exhaustive search, one block of points a call.

Each class holds a checked copy of a system. Its `search` takes the points that agree with `start`
outside their lowest `width` digits, and returns the number of zeros and an array of at most
`capacity` of them. It runs without the interpreter's lock, on threads that Python never sees.
Callers keep the blocks short, so that Ctrl-C is seen between them.
"""

include "support.pxi"

from libc.stdint cimport uint16_t, uint64_t

import numpy


cdef extern from "search.h" nogil:
    enum:
        MQ_MAX_INNER, MQ_MIN_GRAY_WIDTH, MQ_MAX_WIDTH
        MQ_MAX_KEPT, MQ_MAX_SIEVE_DEGREE, MQ_MIN_SIEVE_WIDTH

    ctypedef struct mq_zeros:
        uint64_t *points
        size_t capacity
        uint64_t count

    ctypedef struct mq_quadrics:
        pass

    ctypedef struct mq_gray_system:
        const mq_quadrics *sieve
        const mq_quadrics *equations
        size_t words
        int inner

    ctypedef struct mq_sieve:
        const uint64_t *monomials
        const uint32_t *coefficients
        const mq_quadrics *equations
        size_t terms, words
        int searched, kept, degree, kept_degree

    ctypedef struct mq_sparse_system:
        uint32_t q, base
        const uint8_t *sum
        const uint8_t *product
        size_t n, m
        const uint16_t *exponents
        const uint16_t *coefficients
        const uint64_t *ends

    void mq_gray(mq_level level, const mq_gray_system *s, uint64_t start, int width,
                 mq_zeros *zeros)
    mq_status mq_crossbred(mq_level level, const mq_sieve *s, uint64_t start, int width,
                           mq_zeros *zeros)
    void mq_truth_tables(const uint64_t *monomials, const uint64_t *ends, size_t m, uint64_t start,
                         int width, mq_zeros *zeros)
    mq_status mq_odometer(const mq_sparse_system *s, uint64_t start, uint64_t count,
                          mq_zeros *zeros, mq_poll *poll)


MAX_INNER = MQ_MAX_INNER


cdef View own(array, dtype, int ndim):
    if not isinstance(array, numpy.ndarray) or array.dtype != dtype or array.ndim != ndim:
        raise TypeError(f"expected a numpy array of {numpy.dtype(dtype)} with {ndim} axes")
    return View(array.copy())


cdef View own_ends(ends, size_t terms):
    cdef View view = own(ends, numpy.uint64, 1)
    bounds = [0, *view.array.tolist()]
    if bounds[-1] != terms or bounds != sorted(set(bounds)):
        raise ValueError("the ends must rise strictly, up to the number of terms")
    return view


cdef View own_quadrics(forms, int least):
    cdef View view = own(forms, numpy.uint64, 3)
    forms = view.array
    if len(forms) < least or forms.shape[1:] != (65, 65) or (forms != forms.swapaxes(1, 2)).any():
        raise ValueError(f"expected at least {least} symmetric 65 x 65 arrays")
    return view


# One thread's part of a block: every `stride`-th of its smaller blocks, from its own number on.
cdef struct Share:
    void *searcher
    uint64_t start, size, stride, blocks
    int width
    mq_zeros zeros
    mq_poll *poll
    mq_status status


cdef void work(void *shares, size_t worker) noexcept nogil:
    cdef Share *share = <Share *>shares + worker
    cdef mq_zeros zeros = share.zeros  # on this thread's own cache line
    cdef uint64_t i = worker
    while i < share.blocks and share.status == MQ_OK:
        share.status = (<Searcher>share.searcher).run(
            share.start + i * share.size, share.width, share.size, &zeros, share.poll)
        i += share.stride
    share.zeros = zeros


@cython.internal
cdef class Searcher:
    cdef object base
    cdef int narrowest, n

    cdef mq_status run(self, uint64_t start, int width, uint64_t count, mq_zeros *zeros,
                       mq_poll *poll) noexcept nogil:
        return MQ_OK

    def search(self, uint64_t start, int width, size_t capacity, int threads=1):
        if not self.narrowest <= width <= min(self.n, MQ_MAX_WIDTH):
            raise ValueError(f"no block has the width {width}")
        size, blocks = self.base ** <object>width, 1
        if start % size or start >= self.base ** <object>self.n:
            raise ValueError(f"no block of width {width} starts at {start}")
        if not 1 <= threads <= MQ_MAX_THREADS:
            raise ValueError(f"the threads must number 1 to {MQ_MAX_THREADS}")
        while blocks < 8 * (threads - 1) and width > self.narrowest and size > 4096 * self.base:
            size, blocks, width = size // self.base, blocks * self.base, width - 1

        cdef View points = View(numpy.empty((threads, capacity), numpy.uint64))
        cdef mq_poll poll = new_poll()
        cdef Share shares[MQ_MAX_THREADS]
        cdef int t
        for t in range(threads):
            shares[t].searcher, shares[t].poll = <void *>self, &poll if t == 0 else NULL
            shares[t].start, shares[t].size, shares[t].width = start, size, width
            shares[t].stride, shares[t].blocks = threads, blocks
            shares[t].zeros = mq_zeros(<uint64_t *>points.buffer.buf + t * capacity, capacity, 0)
            shares[t].status = MQ_OK
        with nogil:
            mq_run_threads(threads, work, shares)
        count, kept = 0, []
        for t in range(threads):
            check(shares[t].status)
            count += shares[t].zeros.count
            kept.append(points.array[t, :min(shares[t].zeros.count, capacity)])
        return count, numpy.concatenate(kept)[:capacity]


@cython.final
cdef class Gray(Searcher):
    """Boolean quadratic equations as 65 x 65 arrays of words: the sieve, and then the others."""

    cdef View forms
    cdef mq_gray_system system
    cdef mq_level level

    def __cinit__(self, forms, int inner):
        self.forms = own_quadrics(forms, 2)
        forms = self.forms.array
        if not 1 <= inner <= MQ_MAX_INNER or numpy.triu(forms[0, :inner, :inner], 1).any():
            raise ValueError(f"the sieve must be linear in 1 to {MQ_MAX_INNER} inner variables")
        cdef const mq_quadrics *sieve = <const mq_quadrics *>self.forms.buffer.buf
        self.system = mq_gray_system(sieve, sieve + 1, len(forms) - 1, inner)
        self.base, self.narrowest, self.n, self.level = 2, MQ_MIN_GRAY_WIDTH, 64, chosen_level()

    cdef mq_status run(self, uint64_t start, int width, uint64_t count, mq_zeros *zeros,
                       mq_poll *poll) noexcept nogil:
        mq_gray(self.level, &self.system, start, width, zeros)
        return MQ_OK


@cython.final
cdef class Sieve(Searcher):
    """Crossbred's search of the first variables, for the values that may lead to a zero of `forms`.

    A monomial in those is a bit mask. Its row of `coefficients` has a word of 32 equations for
    each further variable, and one for the constant.
    """

    cdef View monomials, coefficients, forms
    cdef mq_sieve sieve
    cdef mq_level level

    def __cinit__(self, monomials, coefficients, forms, int searched):
        self.monomials = own(monomials, numpy.uint64, 1)
        self.coefficients = own(coefficients, numpy.uint32, 2)
        self.forms = own_quadrics(forms, 1)
        masks, (terms, count) = self.monomials.array.tolist(), self.coefficients.array.shape
        if terms != len(masks) or not 1 <= count - 1 <= MQ_MAX_KEPT:
            raise ValueError(f"expected a row for each monomial, of 2 to {MQ_MAX_KEPT + 1} words")
        if not MQ_MIN_SIEVE_WIDTH <= searched <= 65 - count or max(masks, default=0) >> searched:
            raise ValueError(f"expected {MQ_MIN_SIEVE_WIDTH} to {65 - count} searched variables")
        beside_kept = self.monomials.array[self.coefficients.array[:, :-1].any(axis=1)].tolist()
        degree = max(2, max(map(int.bit_count, masks), default=0))
        kept_degree = max(2, max(map(int.bit_count, beside_kept), default=0))
        if degree > MQ_MAX_SIEVE_DEGREE:
            raise ValueError(f"no monomial may have a degree above {MQ_MAX_SIEVE_DEGREE}")
        self.sieve = mq_sieve(
            <const uint64_t *>self.monomials.buffer.buf,
            <const uint32_t *>self.coefficients.buffer.buf,
            <const mq_quadrics *>self.forms.buffer.buf, terms, self.forms.size(0), searched,
            count - 1, degree, kept_degree)
        self.base, self.narrowest, self.n = 2, MQ_MIN_SIEVE_WIDTH, searched
        self.level = chosen_level()

    cdef mq_status run(self, uint64_t start, int width, uint64_t count, mq_zeros *zeros,
                       mq_poll *poll) noexcept nogil:
        return mq_crossbred(self.level, &self.sieve, start, width, zeros)


@cython.final
cdef class TruthTables(Searcher):
    """Boolean polynomials of any degree: their monomials as bit masks, and where each one ends."""

    cdef View monomials, ends

    def __cinit__(self, monomials, ends):
        self.monomials = own(monomials, numpy.uint64, 1)
        self.ends = own_ends(ends, self.monomials.size(0))
        self.base, self.n = 2, 64

    cdef mq_status run(self, uint64_t start, int width, uint64_t count, mq_zeros *zeros,
                       mq_poll *poll) noexcept nogil:
        mq_truth_tables(<const uint64_t *>self.monomials.buffer.buf,
                        <const uint64_t *>self.ends.buffer.buf, self.ends.size(0), start, width,
                        zeros)
        return MQ_OK


@cython.final
cdef class Odometer(Searcher):
    """Polynomials over GF(q), in variables that take the codes below `base`.

    `tables` holds the field's sums and products, or is None to compute modulo q.
    """

    cdef View exponents, coefficients, ends, tables
    cdef mq_sparse_system system

    def __cinit__(self, uint32_t q, uint32_t base, tables, exponents, coefficients, ends):
        self.exponents = own(exponents, numpy.uint16, 2)
        self.coefficients = own(coefficients, numpy.uint16, 1)
        terms, n = self.exponents.array.shape
        self.ends = own_ends(ends, terms)
        if not (2 <= base <= q <= 65536 and 1 <= n <= 64 and <object>base ** n <= 2**64):
            raise ValueError("expected at most 2^16 field elements and 2^64 points")
        if terms != self.coefficients.size(0) or terms * (n + 1) >= 2**32:
            raise ValueError("expected one coefficient a term, and fewer than 2^32 exponents")
        if self.coefficients.array.max(initial=0) >= q:
            raise ValueError(f"a code is outside the field of {q} elements")
        self.system = mq_sparse_system(
            q, base, NULL, NULL, n, self.ends.size(0),
            <const uint16_t *>self.exponents.buffer.buf,
            <const uint16_t *>self.coefficients.buffer.buf, <const uint64_t *>self.ends.buffer.buf)
        if tables is not None:
            self.tables = own(tables, numpy.uint8, 3)
            if self.tables.array.shape != (2, q, q) or self.tables.array.max() >= q:
                raise ValueError(f"expected two {q} x {q} tables of codes")
            self.system.sum = <const uint8_t *>self.tables.buffer.buf
            self.system.product = self.system.sum + q * q
        self.base, self.n = base, n

    cdef mq_status run(self, uint64_t start, int width, uint64_t count, mq_zeros *zeros,
                       mq_poll *poll) noexcept nogil:
        return mq_odometer(&self.system, start, count, zeros, poll)
