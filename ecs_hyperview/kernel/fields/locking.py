"""The reentrant lock of all worlds. The build puts locking.pxi in the place of this module."""

import threading

_LOCK = threading.RLock()


def lock_worlds() -> None:
    _LOCK.acquire()


def unlock_worlds() -> None:
    _LOCK.release()
