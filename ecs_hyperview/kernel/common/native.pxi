# native.py in C. The types of the views are in pointers.pxi, or in checked.pxi.

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS,
    PyBUF_FORMAT,
    PyBUF_WRITABLE,
    PyBuffer_Release,
    PyObject_GetBuffer,
)
from libc.math cimport INFINITY, ceil, floor, isfinite, sqrt
from libc.string cimport strchr

ctypedef unsigned long long Bits

cdef extern from *:
    # An attribute that is a bool. It takes one byte where a bint takes four.
    ctypedef bint Flag "_Bool"


cdef void* _start(object array, const char* formats, Py_ssize_t size, str name) except? NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | PyBUF_WRITABLE)
    cdef void* start = view.buf
    cdef bint fits = view.itemsize == size and strchr(formats, view.format[0]) != NULL
    PyBuffer_Release(&view)
    if not fits:
        raise ValueError(f"the kernel needs a writable, C-contiguous array of {name}")
    return start


cdef inline long long whole(double value) noexcept:
    return <long long> value
