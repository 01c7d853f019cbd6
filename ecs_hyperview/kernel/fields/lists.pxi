# lists.py in C. In an edit items only change places, so nothing is freed, and no Python code runs.

from libc.string cimport memmove

cdef extern from *:
    """
    #define hv_references_to(items, index) Py_REFCNT(PyTuple_GET_ITEM(items, index))
    #define hv_resize(items, size) Py_SET_SIZE((PyVarObject *)(items), size)

    /* Recycles its tuple, as `zip` does. */
    static PyObject *hv_row_across(PyObject *lists, Py_ssize_t count, Py_ssize_t row, PyObject *spare) {
        PyObject *result = PyList_GET_ITEM(spare, 0), *items, *before;
        Py_ssize_t at;
        if (result != Py_None && Py_REFCNT(result) == 1) {
            Py_INCREF(result);
        } else {
            if ((result = PyTuple_New(count)) == NULL) return NULL;
            Py_INCREF(result);
            PyList_SetItem(spare, 0, result);
        }
        for (at = 0; at < count; at++) {
            items = PyTuple_GET_ITEM(lists, at);
            if (row >= PyList_GET_SIZE(items)) { Py_DECREF(result); Py_RETURN_NONE; }
            if (row + 8 < PyList_GET_SIZE(items)) hv_prefetch(PyList_GET_ITEM(items, row + 8));
            before = PyTuple_GET_ITEM(result, at);
            ((PyTupleObject *)result)->ob_item[at] = Py_NewRef(PyList_GET_ITEM(items, row));
            Py_XDECREF(before);
        }
    #if PY_VERSION_HEX >= 0x030E0000
        ((PyTupleObject *)result)->ob_hash = -1;
    #endif
        if (!PyObject_GC_IsTracked(result)) PyObject_GC_Track(result);
        return result;
    }
    """
    object row_across "hv_row_across" (tuple lists, Py_ssize_t count, Py_ssize_t row, list spare)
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
