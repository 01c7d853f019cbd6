# locking.py in C. The GIL guards the owner and the depth, so only the outermost call takes the lock.

from cpython.exc cimport PyErr_CheckSignals

cdef extern from "pythread.h":
    void* hv_new_lock "PyThread_allocate_lock" ()
    int hv_try_lock "PyThread_acquire_lock_timed" (void* lock, long long micros, int breaks) nogil
    void hv_unlock "PyThread_release_lock" (void* lock)
    unsigned long hv_thread "PyThread_get_thread_ident" ()
    int hv_acquired "PY_LOCK_ACQUIRED"

cdef void* _lock = hv_new_lock()
cdef unsigned long _lock_owner = 0
cdef long long _lock_depth = 0

if _lock == NULL:
    raise MemoryError


cdef int lock_worlds() except -1:
    global _lock_owner, _lock_depth
    cdef unsigned long thread = hv_thread()
    cdef int result
    if _lock_depth == 0 or _lock_owner != thread:
        result = hv_try_lock(_lock, 0, 0)
        while result != hv_acquired:
            with nogil:
                result = hv_try_lock(_lock, -1, 1)
            if result != hv_acquired:
                PyErr_CheckSignals()
        _lock_owner = thread
    _lock_depth += 1
    return 0


cdef void unlock_worlds() noexcept:
    global _lock_depth
    _lock_depth -= 1
    if _lock_depth == 0:
        hv_unlock(_lock)
