# For bindings whose arrays hold plain bytes. Include support.pxi first.

import numpy

cdef object UINT8 = numpy.dtype(numpy.uint8)


cdef View read_octets(array, int ndim):
    if not isinstance(array, numpy.ndarray) or array.dtype != UINT8:
        raise TypeError("expected a numpy array of uint8")
    if array.ndim != ndim:
        raise ValueError(f"expected an array with {ndim} axes, got {array.ndim}")
    return View(numpy.ascontiguousarray(array))
