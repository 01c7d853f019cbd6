# lazy_bytes.py in C. The view is that of the bytes themselves, which it keeps alive.


cdef class LazyBytes:
    def __getbuffer__(self, Py_buffer* view, int flags):
        PyObject_GetBuffer(self.__bytes__(), view, flags)
