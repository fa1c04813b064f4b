# What every module's bindings share: the CPU level, Ctrl-C, status codes and array memory.

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_Occurred

from runtime cimport *


cdef extern from "Python.h":
    # Declared without `except`, so that the exception waits until the kernel has cleaned up.
    int check_signals "PyErr_CheckSignals" ()


cdef int should_stop(void *owner) noexcept nogil:
    with gil:
        return check_signals()


cdef inline mq_poll new_poll() noexcept:
    return mq_poll(should_stop, NULL, 0)


cdef inline list level_names():
    return [mq_level_names[i].decode() for i in range(<int>MQ_LEVELS) if mq_has_level(<mq_level>i)]


cdef mq_level chosen_level() except MQ_LEVELS:
    cdef mq_level level = mq_chosen_level()
    if level == MQ_LEVELS:
        raise ValueError(f"on this processor, MQSIG_CPU must be auto, {' or '.join(level_names())}")
    return level


cdef int check(mq_status status) except -1:
    if status == MQ_INTERRUPTED and PyErr_Occurred():
        return -1
    if status == MQ_NO_MEMORY:
        raise MemoryError("a native kernel could not get its working memory")
    if status != MQ_OK:
        raise ValueError("not a field: p must be a prime below 2^16, and the modulus irreducible")
    return 0


@cython.final
@cython.internal
cdef class View:
    """The memory of a C-contiguous array, held for as long as this object lives."""

    cdef Py_buffer buffer
    cdef readonly object array

    def __cinit__(self, array):
        PyObject_GetBuffer(array, &self.buffer, PyBUF_C_CONTIGUOUS)
        self.array = array

    def __dealloc__(self):
        PyBuffer_Release(&self.buffer)

    cdef inline size_t size(self, int axis) noexcept nogil:
        return <size_t>self.buffer.shape[axis]
