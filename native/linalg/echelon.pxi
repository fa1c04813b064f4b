# Fields in lanes, computations under limits, and the echelon form. Include support.pxi first.

import numpy


cdef extern from "multiples.h" nogil:
    ctypedef struct mq_lanes:
        mq_field base
        uint32_t q

    ctypedef struct mq_context:
        size_t memory_limit, threads, peak
        mq_poll poll
        mq_status status

    ctypedef struct mq_echelon:
        size_t columns, rank
        uint32_t *live

    ctypedef struct mq_multiples:
        const void *codes
        const uint32_t *places
        size_t rows, terms, count

    mq_status mq_lanes_init(mq_lanes *f, uint32_t p, const uint32_t *modulus, size_t degree,
                            mq_level level)
    void mq_free_all(mq_context *c)
    mq_status mq_start_echelon(mq_echelon *e, mq_context *c, const mq_lanes *f, size_t columns)
    mq_status mq_add_multiples(mq_echelon *e, const mq_multiples *parts, size_t count, size_t width)
    mq_status mq_read_tails(mq_echelon *e, void *out, size_t width, size_t first, size_t rows,
                            size_t cols)


class MemoryLimit(MemoryError):
    """The next allocation would have passed the computation's limit."""


@cython.final
cdef class Field:
    """GF(p)[a] / (modulus): a prime field below 2^16, or an extension of up to 256 elements."""

    cdef mq_lanes field

    def __cinit__(self, uint32_t p, modulus):
        cdef uint32_t low[8]
        cdef size_t degree = len(modulus) - 1 if 2 <= len(modulus) <= 9 and modulus[-1] == 1 else 0
        for i in range(degree):
            low[i] = modulus[i]
        check(mq_lanes_init(&self.field, p, low, degree, chosen_level()))

    @property
    def cpu(self):
        """The level that its kernels run at."""
        return mq_level_names[<int>self.field.base.level].decode()


cdef int ask_owner(void *owner) noexcept nogil:
    with gil:
        return should_stop(NULL) or (<Computation>owner).must_stop()


@cython.internal
cdef class Computation:
    """What holds counted memory and threads, and is stopped by an exception from its `poll`."""

    cdef mq_context context
    cdef Field field
    cdef object poll, error
    cdef bint busy

    cdef int begin(self, Field field, size_t threads, size_t memory, poll) except -1:
        if not 0 < threads <= MQ_MAX_THREADS:
            raise ValueError(f"the threads must number 1 to {MQ_MAX_THREADS}")
        self.field, self.poll = field, poll
        self.context.threads, self.context.memory_limit = threads, memory
        self.context.poll = mq_poll(ask_owner, <void *>self, 0)
        return 0

    def __dealloc__(self):
        mq_free_all(&self.context)

    cdef int ask(self) except -1:
        self.poll()
        return 0

    cdef int must_stop(self) noexcept:
        try:
            return self.ask()
        except BaseException as error:
            self.error = error
            return 1

    cdef int require_idle(self) except -1:
        if self.busy or self.context.status != MQ_OK:
            raise RuntimeError("this computation is in use, or was lost when it stopped")
        return 0

    cdef int enter(self) except -1:
        self.require_idle()
        self.busy = True
        return 0

    cdef int leave(self, mq_status status) except -1:
        self.busy = False
        if status == MQ_OK:
            return 0
        mq_free_all(&self.context)  # now, for a traceback keeps this object alive
        error, self.error = self.error, None
        if error is not None:
            raise error
        if status == MQ_INTERRUPTED:
            return check(status)
        if status == MQ_TOO_LARGE:
            raise OverflowError("a degree or a matrix is too large for the F4 engine")
        raise MemoryLimit if status == MQ_MEMORY_LIMIT else MemoryError

    @property
    def peak_bytes(self):
        return self.context.peak


@cython.final
cdef class Echelon(Computation):
    """The reduced row echelon form of all the rows that have been added.

    `poll` is called often, and stops the work by raising. After any failure the form is lost.
    """

    cdef mq_echelon echelon
    cdef object dtype

    def __cinit__(self, Field field not None, size_t columns, size_t threads, size_t memory, poll):
        if columns >= 2**31:
            raise OverflowError(f"an echelon form cannot have {columns} columns")
        self.begin(field, threads, memory, poll)
        narrow = field.field.base.p == 2 or field.field.q < 128
        self.dtype = numpy.dtype(numpy.uint8 if narrow else numpy.uint16)
        self.leave(mq_start_echelon(&self.echelon, &self.context, &field.field, columns))

    cdef tuple read_part(self, codes, places):
        for array, dtype in (codes, self.dtype), (places, numpy.dtype(numpy.int32)):
            if not isinstance(array, numpy.ndarray) or array.dtype != dtype or array.ndim != 2:
                raise TypeError(f"expected a numpy array of {dtype} with 2 axes")
        if codes.shape[1] != places.shape[1]:
            raise ValueError(f"codes of the shape {codes.shape} for places of {places.shape}")
        codes, places = numpy.require(codes, requirements="CA"), places.copy()
        if int(codes.max(initial=0)) >= self.field.field.q:
            raise ValueError(f"a code is outside the field of {self.field.field.q} elements")
        if places.min(initial=-1) < -1 or int(places.max(initial=-1)) >= int(self.echelon.columns):
            raise ValueError(f"a place is neither -1 nor one of the {self.echelon.columns} columns")
        places[places < 0] = self.echelon.columns
        return View(codes), View(places)

    def add(self, list codes not None, list places not None):
        """Add the rows of each matrix of codes, once for each row of its matrix of places.

        That row gives each code's column, or -1 to leave it out. Codes in one column add up.
        """
        views = [self.read_part(x, y) for x, y in zip(codes, places, strict=True)]
        cdef View room = View(numpy.empty((len(views), sizeof(mq_multiples)), numpy.uint8)), c, p
        cdef mq_multiples *parts = <mq_multiples *>room.buffer.buf
        cdef size_t count = 0, width = self.dtype.itemsize
        for c, p in views:
            if c.buffer.len and p.buffer.len:
                parts[count] = mq_multiples(c.buffer.buf, <const uint32_t *>p.buffer.buf,
                                            c.size(0), c.size(1), p.size(0))
                count += 1
        cdef mq_status status
        self.enter()
        with nogil:
            status = mq_add_multiples(&self.echelon, parts, count, width)
        self.leave(status)

    def free_columns(self):
        """Return the columns without a pivot, rising."""
        self.require_idle()
        cdef size_t j, count = self.echelon.columns - self.echelon.rank
        cdef View out = View(numpy.empty(count, numpy.intp))
        for j in range(count):
            (<Py_ssize_t *>out.buffer.buf)[j] = self.echelon.live[j]
        return out.array

    def tails(self, size_t first, size_t rows, size_t columns):
        """Return so many rows from `first` on, in so many of the first columns without a pivot."""
        cdef size_t rank = self.echelon.rank, width = self.dtype.itemsize
        if first > rank or rows > rank - first or columns > self.echelon.columns - rank:
            raise ValueError(f"the form has {rank} rows, and {self.echelon.columns} columns")
        cdef View out = View(numpy.zeros((rows, columns), self.dtype))
        cdef mq_status status
        self.enter()
        with nogil:
            status = mq_read_tails(&self.echelon, out.buffer.buf, width, first, rows, columns)
        self.leave(status)
        return out.array
