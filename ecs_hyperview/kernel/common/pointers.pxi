# The views of native.py, as bare pointers.

ctypedef double* Doubles
ctypedef long long* Longs
ctypedef unsigned long long* Masks
ctypedef unsigned char* Bytes


cdef inline Doubles doubles_of(object array) except? NULL:
    return <Doubles> _start(array, "d", 8, "float64")


cdef inline Longs longs_of(object array) except? NULL:
    return <Longs> _start(array, "lq", 8, "int64")


cdef inline Masks masks_of(object array) except? NULL:
    return <Masks> _start(array, "LQ", 8, "uint64")


cdef inline Bytes bytes_of(object array) except? NULL:
    return <Bytes> _start(array, "B?", 1, "uint8")
