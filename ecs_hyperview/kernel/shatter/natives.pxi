# natives.py in C.

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)
    double PyComplex_RealAsDouble(object vector) except? -1
    double PyComplex_ImagAsDouble(object vector) except? -1


cdef inline object untracked(object numbers):
    PyObject_GC_UnTrack(<void*> numbers)
    return numbers


cdef inline (double, double) parts_of(object vector):
    return PyComplex_RealAsDouble(vector), PyComplex_ImagAsDouble(vector)
