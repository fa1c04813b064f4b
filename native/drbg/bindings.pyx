# cython: language_level=3, auto_pickle=False
"""Many short requests to NIST's generator in one call."""

include "support.pxi"


cdef extern from "drbg.h" nogil:
    enum: MQ_DRBG_STATE
    mq_status mq_drbg(uint8_t *out, uint8_t *state, size_t size, size_t count, mq_level level,
                      mq_poll *poll)


def generate(bytes state not None, size_t size, size_t count):
    """Return the joined answers to `count` requests of `size` bytes, and the state after them."""
    if len(state) != MQ_DRBG_STATE:
        raise ValueError(f"the state must have {MQ_DRBG_STATE} bytes, not {len(state)}")
    cdef View out = View(bytearray(<object>size * <object>count)), after = View(bytearray(state))
    cdef mq_level level = chosen_level()
    cdef mq_poll poll = new_poll()
    cdef mq_status status
    with nogil:
        status = mq_drbg(<uint8_t *>out.buffer.buf, <uint8_t *>after.buffer.buf, size, count,
                         level, &poll)
    check(status)
    return bytes(out.array), bytes(after.array)
