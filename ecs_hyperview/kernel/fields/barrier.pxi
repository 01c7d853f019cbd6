# barrier.py in C.
#
# A guarded field is still a member descriptor, the only kind whose reads the interpreter inlines.
# It is flagged read-only, so that no write is inlined, and the setter of all member descriptors is
# wrapped to let such writes through and report them. A `__setattr__` on the class would not do:
# `object.__setattr__` skips it, or before Python 3.13 refuses to run at all.

from cpython.mem cimport PyMem_Realloc
from cpython.weakref cimport PyWeakref_NewRef

cdef extern from *:
    """
    typedef struct { PyMemberDef member; Py_ssize_t field; } HvGuard;
    typedef struct { size_t address; PyObject *links; long long row; } HvLink;
    typedef int (*HvReport)(HvLink *, PyObject *part, Py_ssize_t, PyObject *before, PyObject *value);

    static descrsetfunc hv_usual_setter;
    static HvReport hv_report;

    /* An open-addressed multimap with linear probing, never more than half full. */
    static HvLink *hv_links;
    static size_t hv_link_mask, hv_link_count;

    /* Neighbours in a page of memory stay neighbours, since loops meet them one after another. */
    static inline size_t hv_home(size_t address) {
        size_t page = (size_t)(((unsigned long long)(address >> 12) * 0x9E3779B97F4A7C15ULL) >> 32);
        return (page + ((address >> 5) & 127)) & hv_link_mask;
    }

    /* The next link of this address, or with `after` NULL the first. */
    static inline HvLink *hv_find(size_t address, HvLink *after) {
        size_t at;
        if (hv_link_count == 0) return NULL;
        at = after ? ((size_t)(after - hv_links) + 1) & hv_link_mask : hv_home(address);
        for (; hv_links[at].address; at = (at + 1) & hv_link_mask)
            if (hv_links[at].address == address) return hv_links + at;
        return NULL;
    }

    static void hv_place(HvLink link) {
        size_t at = hv_home(link.address);
        while (hv_links[at].address) at = (at + 1) & hv_link_mask;
        hv_links[at] = link;
    }

    static int hv_link(size_t address, PyObject *links, long long row) {
        HvLink link = {address, links, row};
        if (2 * (hv_link_count + 1) > hv_link_mask) {
            HvLink *old = hv_links;
            size_t at, old_size = old ? hv_link_mask + 1 : 0, size = old ? 2 * old_size : 1024;
            HvLink *larger = (HvLink *)PyMem_Calloc(size, sizeof(HvLink));
            if (larger == NULL) { PyErr_NoMemory(); return -1; }
            hv_links = larger;
            hv_link_mask = size - 1;
            for (at = 0; at < old_size; at++) if (old[at].address) hv_place(old[at]);
            PyMem_Free(old);
        }
        hv_place(link);
        hv_link_count++;
        return 0;
    }

    /* Backward-shift deletion: later links move up, so that no probe stops at the gap. */
    static void hv_unlink(size_t address, PyObject *links, long long row) {
        HvLink *link = hv_find(address, NULL);
        size_t gap, at;
        while (link && (link->links != links || link->row != row)) link = hv_find(address, link);
        if (link == NULL) return;
        gap = (size_t)(link - hv_links);
        for (at = (gap + 1) & hv_link_mask; hv_links[at].address; at = (at + 1) & hv_link_mask) {
            size_t probes = (at - hv_home(hv_links[at].address)) & hv_link_mask;
            if (probes >= ((at - gap) & hv_link_mask)) { hv_links[gap] = hv_links[at]; gap = at; }
        }
        hv_links[gap].address = 0;
        hv_link_count--;
    }

    static int hv_setter(PyObject *descriptor, PyObject *part, PyObject *value) {
        PyMemberDef *member = ((PyMemberDescrObject *)descriptor)->d_member;
        PyObject **slot, *before;
        HvLink *link;
        int result = 0;
        if (member->doc != hv_guarded || !PyObject_TypeCheck(part, PyDescr_TYPE(descriptor)))
            return hv_usual_setter(descriptor, part, value);
        slot = hv_slot(part, member->offset);
        before = *slot;
        if (before == value) {
            if (value == NULL) PyErr_SetString(PyExc_AttributeError, member->name);
            return value ? 0 : -1;
        }
        Py_XINCREF(value);
        *slot = value;
        if ((link = hv_find((size_t)part, NULL)))
            result = hv_report(link, part, ((HvGuard *)member)->field, before, value);
        Py_XDECREF(before);
        return result;
    }

    /* A guarded twin of a slot's descriptor. Its few bytes of definition are never freed. */
    static PyObject *hv_guard(PyObject *kind, PyObject *slot, Py_ssize_t field, HvReport report) {
        HvGuard *guard = (HvGuard *)PyMem_Malloc(sizeof(HvGuard));
        if (guard == NULL) return PyErr_NoMemory();
        guard->member = *((PyMemberDescrObject *)slot)->d_member;
        guard->member.flags = READONLY;
        guard->member.doc = hv_guarded;
        guard->field = field;
        if (hv_usual_setter == NULL) {
            hv_report = report;
            hv_usual_setter = PyMemberDescr_Type.tp_descr_set;
            PyMemberDescr_Type.tp_descr_set = hv_setter;
        }
        return PyDescr_NewMember((PyTypeObject *)kind, &guard->member);
    }

    /* What a weak reference refers to, or None. One that is being freed has no references. */
    static inline PyObject *hv_referent(PyObject *weak) {
        PyObject *found = ((PyWeakReference *)weak)->wr_object;
        return Py_REFCNT(found) > 0 ? found : Py_None;
    }
    """
    ctypedef struct HvLink:
        PyObject* links
        long long row
    ctypedef int (*HvReport)(HvLink*, PyObject*, Py_ssize_t, PyObject*, PyObject*) except -1
    HvLink* hv_find(size_t address, HvLink* after)
    int hv_link(size_t address, PyObject* links, long long row) except -1
    void hv_unlink(size_t address, PyObject* links, long long row)
    object hv_guard(object kind, object slot, Py_ssize_t field, HvReport report)
    PyObject* hv_referent(object weak)


# Outside the garbage collector, which would otherwise empty it while links still point to it.
@cython.final
@cython.no_gc
cdef class Links:
    cdef bint shared
    cdef long long found
    cdef object journal
    cdef size_t* addresses
    cdef long long size

    def __cinit__(self, journal):
        self.journal = PyWeakref_NewRef(journal, None)

    def __dealloc__(self):
        cdef long long row
        for row in range(self.size):
            self.unlink(row)
        PyMem_Free(self.addresses)

    cdef int link(self, object part, long long row) except -1:
        cdef size_t place = <size_t> <PyObject*> part
        cdef size_t* larger
        cdef long long later, size = 2 * row + 16
        if row >= self.size:
            larger = <size_t*> PyMem_Realloc(self.addresses, size * sizeof(size_t))
            if larger == NULL:
                raise MemoryError
            for later in range(self.size, size):
                larger[later] = 0
            self.addresses, self.size = larger, size
        cdef HvLink* other = hv_find(place, NULL)
        while other != NULL:
            (<Links> other.links).shared = self.shared = True
            other = hv_find(place, other)
        hv_link(place, <PyObject*> self, row)
        self.addresses[row] = place
        return 0

    cdef void unlink(self, long long row) noexcept:
        if 0 <= row < self.size and self.addresses[row]:
            hv_unlink(self.addresses[row], <PyObject*> self, row)
            self.addresses[row] = 0


cdef inline Journal holder(object part, long long skipped):
    cdef size_t place = <size_t> <PyObject*> part
    cdef HvLink* link = hv_find(place, NULL)
    cdef PyObject* journal
    while link != NULL:
        journal = hv_referent((<Links> link.links).journal)
        if journal != <PyObject*> None:
            if skipped == 0:
                (<Links> link.links).found = link.row
                return <Journal> journal
            skipped -= 1
        link = hv_find(place, link)
    return None


cdef int _report(
    HvLink* link, PyObject* part, Py_ssize_t field, PyObject* before, PyObject* value
) except -1:
    cdef Journal journal
    cdef PyObject* found = hv_referent((<Links> link.links).journal)
    old = DELETED if before == NULL else <object> before
    new = DELETED if value == NULL else <object> value
    if (<Links> link.links).shared:
        journal = holder(<object> part, 0)
        if journal is not None:
            journal.written(<object> part, field, old, new)
    elif found != <PyObject*> None:
        journal = <Journal> found
        journal.record(link.row, field, old, new)
    return 0


cdef bint guard(object kind, str name, Py_ssize_t field) except -1:
    slot = _class_attribute(kind, name)
    if hv_offset(kind, slot) == 0:
        return False
    setattr(kind, name, hv_guard(kind, slot, field, _report))
    return True
