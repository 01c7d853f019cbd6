# natives.py in C.


cdef const unsigned char* channels_of(object pixels) except? NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(pixels, &view, PyBUF_C_CONTIGUOUS)
    cdef const unsigned char* start = <const unsigned char*> view.buf
    cdef bint fits = view.itemsize == 1
    PyBuffer_Release(&view)
    if not fits:
        raise ValueError("the kernel needs a C-contiguous array of uint8")
    return start
