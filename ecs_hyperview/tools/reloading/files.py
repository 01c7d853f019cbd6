"""Notices saved files, however the editor saves them."""

import functools
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from ecs_hyperview.assets.images.cache import Stamp, stamp

SETTLE_SECONDS = 0.06
"""How long a changed file must stay as it is, since an editor may write it in several parts."""
EMPTY_SETTLE_SECONDS = 2.0
"""The same for an empty file, which is most likely about to be filled."""
DATA_SUFFIXES = (
    *(".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".world", ".ldtk", ".ldtkl"),
    *(".toml", ".json", ".txt", ".csv", ".yaml", ".yml", ".xml", ".ini", ".po"),
)
_READ: ContextVar[dict[str, bool] | None] = ContextVar("read", default=None)


class WatchedFiles:
    """Files, each with the content that the game has of it."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[Stamp, bytes | None]] = {}
        self._changing: dict[Path, tuple[Stamp, float]] = {}

    def add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self._known:
                self._known[path] = stamp(path), _content(path)

    def discard(self, path: Path) -> None:
        self._known.pop(path, None)
        self._changing.pop(path, None)

    def saved(self, now: float) -> list[Path]:
        """Those with a new content, once none is still being written. `now` is in seconds."""
        for path, (known, _) in self._known.items():
            if (seen := stamp(path)) in (known, None):  # One that is gone is being replaced.
                self._changing.pop(path, None)
            elif path not in self._changing or self._changing[path][0] != seen:
                wait = SETTLE_SECONDS if seen and seen[1] else EMPTY_SETTLE_SECONDS
                self._changing[path] = seen, now + wait
        if any(now < due for _, due in self._changing.values()):
            return []
        new = {path: (seen, _content(path)) for path, (seen, _) in self._changing.items()}
        new = {path: it for path, it in new.items() if it[1] is not None}
        changed = [path for path, it in new.items() if it[1] != self._known[path][1]]
        self._known |= new
        self._changing.clear()
        return changed


@contextmanager
def noting_data_files(opened: dict[str, bool]) -> Iterator[None]:
    """Puts in `opened` each map or other data file that is opened, with whether it is written."""
    _listen()
    token = _READ.set(opened)
    try:
        yield
    finally:
        _READ.reset(token)


@functools.cache
def _listen() -> None:
    """A game may read its levels by any means, and all of them pass here."""

    def hear(event: str, args: tuple[Any, ...]) -> None:
        if event != "open" or (opened := _READ.get()) is None or isinstance(args[0], int):
            return
        if (name := os.fsdecode(args[0])).lower().endswith(DATA_SUFFIXES):
            name, writes = os.path.abspath(name), args[2] & (os.O_WRONLY | os.O_RDWR)
            opened[name] = opened.get(name, False) or bool(writes)

    sys.addaudithook(hear)


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None
