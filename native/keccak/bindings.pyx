# cython: language_level=3, auto_pickle=False
"""Keccak sponges on the rows of an array, four at a time with AVX2."""

include "support.pxi"
include "octets.pxi"


cdef extern from "sponge.h" nogil:
    enum: MQ_SPONGE_MAX_RATE

    ctypedef struct mq_sponge:
        size_t rate
        uint8_t suffix

    mq_status mq_sponge_rows(mq_sponge sponge, uint8_t *out, size_t wanted, const uint8_t *rows,
                             size_t length, size_t count, mq_level level, mq_poll *poll)


def sponge_rows(rows, size_t rate, uint8_t suffix, size_t wanted):
    """Return `wanted` bytes of the sponge of each row. The rate counts bytes."""
    if not 0 < rate <= MQ_SPONGE_MAX_RATE or rate % 8:
        raise ValueError(f"the rate must be a multiple of 8 up to {MQ_SPONGE_MAX_RATE}")
    if not 0 < suffix < 128:
        raise ValueError("the suffix must be from 1 to 127")
    cdef View x = read_octets(rows, 2)
    cdef View out = View(numpy.empty((x.size(0), wanted), UINT8))
    cdef mq_sponge sponge = mq_sponge(rate, suffix)
    cdef mq_level level = chosen_level()
    cdef mq_poll poll = new_poll()
    cdef mq_status status
    with nogil:
        status = mq_sponge_rows(sponge, <uint8_t *>out.buffer.buf, wanted,
                                <uint8_t *>x.buffer.buf, x.size(1), x.size(0), level, &poll)
    check(status)
    return out.array
