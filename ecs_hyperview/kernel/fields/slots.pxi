# slots.py in C. Nothing here trusts an object: its class is checked before each look at its slots,
# and a loop releases only floats and ints, since releasing anything else can run Python code.

from cpython.buffer cimport PyBUF_RECORDS, PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from cpython.dict cimport PyDict_Next
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject, PyObject_GenericSetAttr, PyTypeObject
from cpython.type cimport PyType_Check
from libc.string cimport memcmp, strcmp

cdef extern from "Python.h":
    # Cython's own declaration takes any object, which newer C compilers refuse.
    object PyType_GenericAlloc(PyTypeObject* kind, Py_ssize_t items)

cdef extern from *:
    """
    #include "structmember.h"

    /* The `doc` by which a member that has the write barrier is known. */
    static const char hv_guarded[] = "";

    /* Where `kind` keeps the field that this descriptor stands for, or 0 if it is no plain slot. */
    static Py_ssize_t hv_offset(PyObject *kind, PyObject *descriptor) {
        PyTypeObject *type = (PyTypeObject *)kind;
        PyMemberDef *member;
        if (type->tp_getattro != PyObject_GenericGetAttr) return 0;
        if (!Py_IS_TYPE(descriptor, &PyMemberDescr_Type)) return 0;
        if (!PyType_IsSubtype(type, PyDescr_TYPE(descriptor))) return 0;
        member = ((PyMemberDescrObject *)descriptor)->d_member;
        if (member->type != T_OBJECT_EX) return 0;
        return member->flags == 0 || member->doc == hv_guarded ? member->offset : 0;
    }

    /* Whether the value is a float, or an int that a float holds exactly; and then which. */
    static inline int hv_number(PyObject *value, double *number) {
        long long whole;
        int overflow;
        if (value == NULL) return 0;
        if (PyFloat_CheckExact(value)) {
            *number = PyFloat_AS_DOUBLE(value);
            return 1;
        }
        if (!PyLong_CheckExact(value)) return 0;
        whole = PyLong_AsLongLongAndOverflow(value, &overflow);
        *number = (double)whole;
        return !overflow && whole <= (1LL << 53) && whole >= -(1LL << 53);
    }

    #define hv_sets_plainly(kind) (((PyTypeObject *)(kind))->tp_setattro == PyObject_GenericSetAttr)
    #define hv_is(part, kind) ((PyObject *)Py_TYPE(part) == (kind))
    #define hv_slot(part, offset) ((PyObject **)((char *)(part) + (offset)))
    #define hv_items(list) (((PyListObject *)(list))->ob_item)
    #define hv_refill(value, number) (((PyFloatObject *)(value))->ob_fval = (number))
    #if defined(__GNUC__)
    #define hv_prefetch(address) __builtin_prefetch(address)
    #else
    #define hv_prefetch(address)
    #endif
    """
    double hv_nan "Py_NAN"
    Py_ssize_t hv_offset(object kind, object descriptor)
    bint hv_number(PyObject* value, double* number)
    bint hv_sets_plainly(object kind)
    bint hv_is(PyObject* part, PyObject* kind)
    PyObject** hv_slot(PyObject* part, Py_ssize_t offset)
    PyObject** hv_items(object items)
    void hv_refill(PyObject* value, double number)
    void hv_prefetch(void* address)
    bint hv_is_float "PyFloat_CheckExact" (PyObject* value)
    double hv_float_of "PyFloat_AS_DOUBLE" (PyObject* value)
    PyObject* hv_new_float "PyFloat_FromDouble" (double number) except NULL
    Py_ssize_t hv_references "Py_REFCNT" (PyObject* value)
    void hv_hold "Py_INCREF" (PyObject* value)
    void hv_release "Py_DECREF" (PyObject* value)

# Rows. Components lie scattered in memory, so each is asked for this long before it is needed.
cdef enum:
    LOOK_AHEAD = 8

Arrays = object
cdef object DELETED = object()

cdef enum:
    MOST_TARGETS = 8

# A column of numbers, and the slot that it goes to.
cdef struct Target:
    Py_ssize_t offset
    char* start
    Py_ssize_t stride
    double least
    double most
    long long bit

cdef enum:
    SAME, STORED, DECLINED


cdef object _class_attribute(kind, name):
    for base in kind.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]


@cython.final
cdef class Slots:
    cdef readonly object kind
    cdef readonly tuple names
    cdef Py_ssize_t width
    cdef Py_ssize_t* offsets
    cdef bint readable, writable

    def __cinit__(self, kind, tuple names not None):
        cdef Py_ssize_t field
        if not PyType_Check(kind):
            raise TypeError(f"{kind!r} is not a class")
        self.kind, self.names, self.width = kind, names, len(names)
        self.offsets = <Py_ssize_t*> PyMem_Calloc(self.width + 1, sizeof(Py_ssize_t))
        if self.offsets == NULL:
            raise MemoryError
        self.readable = True
        for field in range(self.width):
            self.offsets[field] = hv_offset(kind, _class_attribute(kind, names[field]))
            if self.offsets[field] == 0:
                self.readable = False
        self.writable = hv_sets_plainly(kind)

    def __dealloc__(self):
        PyMem_Free(self.offsets)

    cdef inline object allocate(self):
        return PyType_GenericAlloc(<PyTypeObject*> self.kind, 0)

    cdef inline bint fits(self, PyObject* part) noexcept:
        return self.readable and hv_is(part, <PyObject*> self.kind)

    cdef inline bint has_slot(self, object part, Py_ssize_t field) noexcept:
        return hv_is(<PyObject*> part, <PyObject*> self.kind) and self.offsets[field]

    cdef inline object get(self, object part, Py_ssize_t field):
        if not self.has_slot(part, field):
            return self._look_up(part, field)
        cdef PyObject* value = hv_slot(<PyObject*> part, self.offsets[field])[0]
        return DELETED if value == NULL else <object> value

    cdef object _look_up(self, object part, Py_ssize_t field):
        return getattr(part, self.names[field], DELETED)

    cdef inline double number(self, object part, Py_ssize_t field) noexcept:
        cdef double number = 0
        if self.has_slot(part, field):
            if hv_number(hv_slot(<PyObject*> part, self.offsets[field])[0], &number):
                return number
        return hv_nan

    cdef inline bint has(self, object part, Py_ssize_t field, long long place) noexcept:
        return self.has_slot(part, field) and place == (
            <long long> <size_t> hv_slot(<PyObject*> part, self.offsets[field])[0]
        )

    cdef inline int set(self, object part, Py_ssize_t field, object value) except -1:
        return PyObject_GenericSetAttr(part, self.names[field], value)

    cdef inline int put(self, object part, Py_ssize_t field, object value) except -1:
        if not (self.writable and self.has_slot(part, field)):
            setattr(part, self.names[field], value)
            return 0
        cdef PyObject** slot = hv_slot(<PyObject*> part, self.offsets[field])
        cdef PyObject* before = slot[0]
        hv_hold(<PyObject*> value)
        slot[0] = <PyObject*> value
        if before != NULL:
            hv_release(before)
        return 0

    cdef inline Bits unlike(self, object part, list values) noexcept:
        cdef Py_ssize_t field
        cdef Bits mask = 0
        cdef PyObject** wanted = hv_items(values)
        if not self.fits(<PyObject*> part) or len(values) != self.width:
            return ~mask
        for field in range(self.width):
            if hv_slot(<PyObject*> part, self.offsets[field])[0] != wanted[field]:
                mask |= (<Bits> 1) << min(field, 62)
        return mask

    cdef inline int store(self, object part, Py_ssize_t field, double number, bint exact) except -1:
        cdef double before = 0
        if not (self.writable and self.has_slot(part, field)):
            return DECLINED
        cdef PyObject** slot = hv_slot(<PyObject*> part, self.offsets[field])
        cdef PyObject* value = slot[0]
        if not hv_number(value, &before):
            return DECLINED
        if _same_bits(number, before) and (hv_is_float(value) or not exact):
            return SAME
        if hv_references(value) == 1 and hv_is_float(value):
            # The slot alone refers to this float, so nobody can see it change.
            hv_refill(value, number)
        else:
            slot[0] = hv_new_float(number)
            hv_release(value)
        return STORED

    cdef long long refill(
        self, list parts, Longs rows, long long start, long long stop, Columns columns,
        Doubles limits, Longs changed,
    ) except -1:
        cdef Target targets[MOST_TARGETS]
        cdef Py_ssize_t field, n, count = 0
        cdef long long index, row, bits
        cdef size_t size = min(len(parts), columns.rows)
        cdef PyObject** items = hv_items(parts)
        cdef PyObject* kind = <PyObject*> self.kind
        cdef PyObject* part
        cdef PyObject* value
        cdef double number
        if not (self.readable and self.writable) or self.width > MOST_TARGETS:
            return start
        for field in range(self.width):
            if columns.has(field):
                targets[count] = Target(
                    self.offsets[field], <char*> columns.views[field].buf,
                    columns.views[field].strides[0], limits[2 * field], limits[2 * field + 1],
                    1 << field,
                )
                count += 1
        for index in range(start, stop):
            if index + 3 * LOOK_AHEAD < stop and count:
                row = rows[index + 3 * LOOK_AHEAD]
                if <size_t> row < size:
                    hv_prefetch(items[row])
                    hv_prefetch(hv_slot(items[row], targets[0].offset))
                    hv_prefetch(hv_slot(items[row], targets[count - 1].offset))
                row = rows[index + LOOK_AHEAD]
                if <size_t> row < size and hv_is(items[row], kind):
                    for n in range(count):
                        hv_prefetch(hv_slot(items[row], targets[n].offset)[0])
            row = rows[index]
            if <size_t> row >= size or not hv_is(items[row], kind):
                return index
            part, bits = items[row], 0
            for n in range(count):
                value = hv_slot(part, targets[n].offset)[0]
                number = (<double*> (targets[n].start + row * targets[n].stride))[0]
                if value == NULL or not hv_is_float(value):
                    break
                if _same_bits(number, hv_float_of(value)):
                    continue
                if hv_references(value) != 1 or not targets[n].least <= number <= targets[n].most:
                    break
                hv_refill(value, number)
                bits |= targets[n].bit
            else:
                changed[index] = bits
                continue
            changed[index] = bits
            return index
        return stop

    cdef inline void fetch(self, list parts, long long near, long long far) noexcept:
        cdef Py_ssize_t field
        if 0 <= far < len(parts):
            _fetch(hv_items(parts)[far])
        if 0 <= near < len(parts) and self.fits(hv_items(parts)[near]):
            for field in range(self.width):
                hv_prefetch(hv_slot(hv_items(parts)[near], self.offsets[field])[0])


@cython.final
cdef class Columns:
    cdef Py_buffer* views
    cdef long long count, rows

    def __cinit__(self, arrays, Py_ssize_t count, Py_ssize_t rows, bint writable):
        cdef Py_ssize_t column
        cdef Py_buffer* view
        if len(arrays) != count:
            raise ValueError(f"got {len(arrays)} arrays for {count} fields")
        self.views = <Py_buffer*> PyMem_Calloc(count + 1, sizeof(Py_buffer))
        if self.views == NULL:
            raise MemoryError
        self.count, self.rows = count, rows
        for column in range(count):
            array, view = arrays[column], self.views + column
            if array is not None:
                PyObject_GetBuffer(array, view, PyBUF_RECORDS if writable else PyBUF_RECORDS_RO)
                if strcmp(view.format, "d") != 0 or view.ndim != 1 or view.shape[0] < rows:
                    raise ValueError(f"a column must be a flat array of {rows} or more float64")

    def __dealloc__(self):
        cdef Py_ssize_t column
        for column in range(self.count):
            PyBuffer_Release(self.views + column)
        PyMem_Free(self.views)

    cdef inline bint has(self, Py_ssize_t column) noexcept:
        return self.views[column].buf != NULL

    cdef inline double* cell(self, Py_ssize_t column, Py_ssize_t row) noexcept:
        return <double*> (<char*> self.views[column].buf + row * self.views[column].strides[0])

    cdef inline double get(self, Py_ssize_t column, Py_ssize_t row) noexcept:
        return self.cell(column, row)[0]

    cdef inline void set(self, Py_ssize_t column, Py_ssize_t row, double value) noexcept:
        if self.has(column):
            self.cell(column, row)[0] = value


cdef inline bint _same_bits(double a, double b) noexcept:
    return memcmp(&a, &b, sizeof(double)) == 0


cdef inline bint same_items(list these, list those) noexcept:
    cdef Py_ssize_t count = len(these)
    return count == len(those) and (
        count == 0 or memcmp(hv_items(these), hv_items(those), count * sizeof(PyObject*)) == 0
    )


cdef inline bint same_entries(dict entries, list items, Py_ssize_t start) noexcept:
    cdef Py_ssize_t place, position = 0, count = len(entries)
    cdef PyObject* key
    cdef PyObject* value
    if start + 2 * count > len(items):
        return False
    for place in range(start, start + count):
        PyDict_Next(entries, &position, &key, &value)
        if key != hv_items(items)[place] or value != hv_items(items)[place + count]:
            return False
    return True


cdef inline void fetch_item(list items, long long place) noexcept:
    if 0 <= place < len(items):
        _fetch(hv_items(items)[place])


cdef inline bint is_item(list items, long long place, object value) noexcept:
    return 0 <= place < len(items) and hv_items(items)[place] == <PyObject*> value


cdef inline bint is_plain_number(object value) noexcept:
    cdef double number = 0
    return hv_number(<PyObject*> value, &number)


cdef inline double plain_number(object value) noexcept:
    cdef double number = 0
    return number if hv_number(<PyObject*> value, &number) else hv_nan


cdef inline long long address(object value) noexcept:
    return <long long> <size_t> <PyObject*> value


cdef inline void _fetch(void* start) noexcept:
    hv_prefetch(start)
    hv_prefetch(<char*> start + 64)
    hv_prefetch(<char*> start + 128)
