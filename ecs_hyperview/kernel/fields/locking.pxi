# locking.py in C. The GIL guards these variables, so the lock itself is taken only once a second
# thread has to wait.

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
cdef long long _lock_waiters = 0
cdef bint _lock_is_taken = False

if _lock == NULL:
    raise MemoryError


cdef int lock_worlds() except -1:
    global _lock_owner, _lock_depth, _lock_waiters, _lock_is_taken
    cdef unsigned long thread = hv_thread()
    cdef int result
    while _lock_owner != thread if _lock_depth else _lock_waiters:
        if not (_lock_is_taken or _lock_waiters):  # On behalf of the owner, who will release it.
            _lock_is_taken = hv_try_lock(_lock, 0, 0) == hv_acquired
        _lock_waiters += 1
        with nogil:
            result = hv_try_lock(_lock, -1, 1)
        _lock_waiters -= 1
        if result == hv_acquired:
            _lock_is_taken = True
            break
        PyErr_CheckSignals()
    _lock_owner = thread
    _lock_depth += 1
    return 0


cdef void unlock_worlds() noexcept:
    global _lock_depth, _lock_is_taken
    _lock_depth -= 1
    if _lock_depth == 0 and _lock_is_taken:
        _lock_is_taken = False
        hv_unlock(_lock)
