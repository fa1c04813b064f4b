# cython: language_level=3, auto_pickle=False
"""Many short requests to NIST's generator in one call, and long AES streams."""

include "support.pxi"

from cpython.bytes cimport PyBytes_FromStringAndSize


cdef extern from "drbg.h" nogil:
    enum: MQ_DRBG_STATE
    mq_status mq_drbg(uint8_t *out, uint8_t *state, size_t size, size_t count, mq_level level,
                      mq_poll *poll)
    mq_status mq_counter_streams(uint8_t *out, const uint8_t *key, const uint8_t *ivs, size_t count,
                                 size_t length, mq_level level, int *done, mq_poll *poll)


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


def counter_streams(bytes key not None, bytes ivs not None, size_t length):
    """Return `length` bytes for each IV, joined, or None if the processor has no AES.

    Block j of a stream is AES-128 of its IV XOR j, for j a big-endian number.
    """
    if len(key) != 16 or len(ivs) % 16:
        raise ValueError("the key and each IV must have 16 bytes")
    cdef size_t count = len(ivs) // 16
    cdef bytes out = PyBytes_FromStringAndSize(NULL, <object>length * <object>count)
    cdef uint8_t *to = out
    cdef const uint8_t *secret = key
    cdef const uint8_t *starts = ivs
    cdef mq_level level = chosen_level()
    cdef int done = 0
    cdef mq_poll poll = new_poll()
    cdef mq_status status
    with nogil:
        status = mq_counter_streams(to, secret, starts, count, length, level, &done, &poll)
    check(status)
    return out if done else None
