from libc.stdint cimport uint8_t, uint32_t


cdef extern from "status.h" nogil:
    ctypedef enum mq_status:
        MQ_OK, MQ_INTERRUPTED, MQ_NO_MEMORY, MQ_MEMORY_LIMIT, MQ_TOO_LARGE, MQ_NOT_A_FIELD

    ctypedef struct mq_poll:
        int (*should_stop)(void *) noexcept nogil
        void *owner
        size_t work


cdef extern from "cpu.h" nogil:
    ctypedef enum mq_level:
        MQ_LEVELS

    const char **mq_level_names
    int mq_has_level(mq_level level)
    mq_level mq_chosen_level()


cdef extern from "threads.h" nogil:
    enum: MQ_MAX_THREADS

    void mq_run_threads(size_t workers, void (*job)(void *, size_t) noexcept nogil, void *data)


cdef extern from "field.h" nogil:
    ctypedef struct mq_field:
        uint32_t p, q
        size_t width
        mq_level level

    mq_status mq_field_init(mq_field *f, uint32_t p, uint32_t modulus, mq_level level)
    int mq_in_range(const mq_field *f, const void *x, size_t length)
