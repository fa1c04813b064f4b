# cython: language_level=3, auto_pickle=False
"""The solver of small square quadratic systems, on numpy arrays of field codes."""

include "support.pxi"

import numpy


cdef extern from "square.h" nogil:
    enum: MQ_MAX_UNKNOWNS

    ctypedef struct mq_staircase:
        size_t n, dimension

    mq_status mq_staircase_init(mq_staircase *s, size_t n)
    void mq_staircase_free(mq_staircase *s)
    mq_status mq_solve_square(const mq_field *f, const mq_staircase *s, const void *forms,
                              void *solutions, int *count, mq_poll *poll)


@cython.final
cdef class Solver:
    """For n quadratic equations in n unknowns over GF(p), with p an odd prime below 2^16."""

    cdef mq_field field
    cdef mq_staircase staircase
    cdef object dtype

    def __cinit__(self, uint32_t p, size_t n):
        if p == 2:
            raise ValueError("the characteristic must be odd")
        if not 1 <= n <= MQ_MAX_UNKNOWNS:
            raise ValueError(f"expected 1 to {MQ_MAX_UNKNOWNS} unknowns, got {n}")
        check(mq_field_init(&self.field, p, 0, chosen_level()))
        check(mq_staircase_init(&self.staircase, n))
        self.dtype = numpy.dtype(numpy.uint8 if self.field.width == 1 else numpy.uint16)

    def __dealloc__(self):
        mq_staircase_free(&self.staircase)

    def solve(self, forms):
        """Return all the solutions by increasing last coordinate, or None for a special system.

        Each column of `forms` is the upper triangle of a quadratic form in (x, 1).
        """
        cdef size_t n = self.staircase.n, terms = (n + 1) * (n + 2) // 2
        if not isinstance(forms, numpy.ndarray) or forms.dtype != self.dtype:
            raise TypeError(f"expected a numpy array of {self.dtype} codes")
        if forms.shape != (terms, n):
            raise ValueError(f"expected the shape {(terms, n)}, got {forms.shape}")
        cdef View given = View(forms.copy())
        if not mq_in_range(&self.field, given.buffer.buf, terms * n):
            raise ValueError(f"a code is outside the field of {self.field.q} elements")
        cdef View found = View(numpy.empty((self.staircase.dimension, n), self.dtype))
        cdef mq_poll poll = new_poll()
        cdef mq_status status
        cdef int count = -1
        with nogil:
            status = mq_solve_square(&self.field, &self.staircase, given.buffer.buf,
                                     found.buffer.buf, &count, &poll)
        check(status)
        return None if count < 0 else found.array[:count]
