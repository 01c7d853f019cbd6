# floats.py in C.

from libc.math cimport copysign
from libc.string cimport memcpy


cdef inline long long bits_of_float(double value) noexcept:
    cdef long long bits
    memcpy(&bits, &value, 8)
    return bits


cdef inline double float_of_bits(long long bits) noexcept:
    cdef double value
    memcpy(&value, &bits, 8)
    return value
