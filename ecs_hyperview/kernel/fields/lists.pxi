# lists.py in C. Items only change places here, so nothing is released, and no Python code runs.

from libc.string cimport memmove

cdef extern from *:
    """
    #define hv_references_to(items, index) Py_REFCNT(PyTuple_GET_ITEM(items, index))
    #define hv_resize(items, size) Py_SET_SIZE((PyVarObject *)(items), size)
    """
    Py_ssize_t references "hv_references_to" (tuple items, Py_ssize_t index)
    void hv_resize(list items, Py_ssize_t size)


cdef int _require_indices(list rows, Py_ssize_t gap, Py_ssize_t stop) except -1:
    cdef Py_ssize_t row, least = 0
    for row in rows:
        if not least <= row < stop:
            raise RuntimeError("the lists of a table are to be read only, but one was changed")
        least = row + gap
    return 0


cdef int drop_rows(list items, list rows, list dropped) except -1:
    cdef Py_ssize_t index, row, stop, count = len(rows), size = len(items)
    _require_indices(rows, 1, size)
    for row in rows:
        dropped.append(items[row])
    cdef PyObject** cells = hv_items(items)
    for index in range(count):
        row = rows[index]
        stop = rows[index + 1] if index + 1 < count else size
        hv_release(cells[row])
        memmove(cells + row - index, cells + row + 1, (stop - row - 1) * sizeof(PyObject*))
    hv_resize(items, size - count)
    return 0


cdef int insert_rows(list items, list rows, list values) except -1:
    cdef Py_ssize_t index, row, stop = len(items)
    _require_indices(rows, 0, stop + 1 if len(rows) == len(values) else 0)
    items.extend(values)
    cdef PyObject** cells = hv_items(items)
    for index in range(len(rows) - 1, -1, -1):
        row = rows[index]
        memmove(cells + row + index + 1, cells + row, (stop - row) * sizeof(PyObject*))
        cells[row + index] = hv_items(values)[index]
        stop = row
    return 0
