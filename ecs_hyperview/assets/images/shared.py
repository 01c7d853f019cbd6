"""The pictures of files, shared by all scenes, so that the next need not decode them again."""

import hashlib
import os
import sys
import time
import weakref
from collections import OrderedDict
from functools import lru_cache
from pathlib import Path

from ecs_hyperview.assets.picture import Picture

KEPT_BYTES = 64 * 2**20
"""The latest pictures stay for this much, even if no scene has them."""

SETTLED_NANOSECONDS = 50_000_000
"""A write so long after the last has a later change time, on a disk that keeps parts of seconds."""

Key = tuple[str, bytes]


def key_of(path: Path, status: os.stat_result) -> Key:
    """By content, since a file's time and size can stay the same through a change.

    Linux and macOS also keep a change time that no program can put back, which spares reading.
    """
    changed = status.st_ctime_ns
    is_settled = changed % 10**9 and time.time_ns() - changed > SETTLED_NANOSECONDS
    if is_settled and sys.platform in ("linux", "darwin"):
        return _remembered(str(path), status.st_size, status.st_ino, status.st_mtime_ns, changed)
    return _hashed(str(path), status.st_size)


def _hashed(name: str, size: int, *_: int) -> Key:
    with open(name, "rb", buffering=0) as file:
        return name, hashlib.sha256(file.read(size + 1)).digest()


_remembered = lru_cache(maxsize=4096)(_hashed)


class SharedPictures:
    def __init__(self) -> None:
        self._living = weakref.WeakValueDictionary[Key, Picture]()
        self._kept = OrderedDict[str, Picture]()
        self._bytes = 0

    def get(self, key: Key) -> Picture | None:
        if (picture := self._living.get(key)) is not None:
            self._keep(key[0], picture)
        return picture

    def put(self, key: Key, picture: Picture) -> None:
        self._living[key] = picture
        self._keep(key[0], picture)

    def _keep(self, path: str, picture: Picture) -> None:
        if self._kept.get(path) is picture:
            self._kept.move_to_end(path)
            return
        if (old := self._kept.pop(path, None)) is not None:
            self._bytes -= old.pixels.nbytes
        if picture.pixels.nbytes <= KEPT_BYTES:
            self._kept[path] = picture
            self._bytes += picture.pixels.nbytes
        while self._bytes > KEPT_BYTES and self._kept:
            self._bytes -= self._kept.popitem(last=False)[1].pixels.nbytes


SHARED = SharedPictures()
