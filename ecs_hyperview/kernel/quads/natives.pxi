# natives.py in C.

from libc.math cimport cos, sin


cdef inline float* singles_of(object array) except? NULL:
    return <float*> _start(array, b"f", 4, "float32")
