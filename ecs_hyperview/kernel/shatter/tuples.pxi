# tuples.py in C.

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)


cdef inline object untracked(object numbers):
    PyObject_GC_UnTrack(<void*> numbers)
    return numbers
