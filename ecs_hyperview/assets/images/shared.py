"""The pictures of files, shared by all scenes, so that the next need not decode them again."""

import hashlib
import weakref
from collections import OrderedDict
from pathlib import Path

from ecs_hyperview.assets.picture import Picture

KEPT_BYTES = 64 * 2**20
"""The latest pictures stay for this much, even if no scene has them."""

Key = tuple[str, bytes]


def key_of(path: Path, size: int) -> Key | None:
    """By content, since a file's time and size can stay the same through a change.

    None if it cannot be read, or is not of that size.
    """
    try:
        with open(name := str(path), "rb", buffering=0) as file:
            data = file.read(size + 1)
    except OSError:
        return None
    return (name, hashlib.sha256(data).digest()) if len(data) == size else None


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
