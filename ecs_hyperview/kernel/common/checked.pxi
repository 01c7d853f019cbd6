# The views of native.py, with their bounds checked.

ctypedef double[::1] Doubles
ctypedef long long[::1] Longs
ctypedef unsigned long long[::1] Masks
ctypedef unsigned char[::1] Bytes


cdef Doubles doubles_of(object array):
    _start(array, "d", 8, "float64")
    return array.reshape(-1)


cdef Longs longs_of(object array):
    _start(array, "lq", 8, "int64")
    return array.reshape(-1)


cdef Masks masks_of(object array):
    _start(array, "LQ", 8, "uint64")
    return array.reshape(-1)


cdef Bytes bytes_of(object array):
    _start(array, "B?", 1, "uint8")
    return array.reshape(-1).view("B")
