"""Where a run's recording keeps the files that the game has read."""

import hashlib
import os
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

IN_MEMORY_BYTES = 4 * 2**20


class HeldFiles(Sequence[bytes]):
    """Each content once, in order. Past a few megabytes they go to a private temporary file."""

    def __init__(self) -> None:
        self._items: list[bytes | tuple[int, int]] = []
        """A content, or its offset and length in the temporary file."""
        self._places: dict[bytes, int] = {}
        self._total = 0
        self._overflow: IO[bytes] | None = None

    def add(self, content: bytes) -> int:
        """Returns its place."""
        place = self._places.setdefault(hashlib.sha256(content).digest(), len(self._items))
        if place == len(self._items):
            self._items.append(content)
            self._total += len(content)
            if self._total > IN_MEMORY_BYTES:
                with suppress(OSError):  # A full disk must not fail the game's load.
                    self._items[place] = self._put_away(content)
        return place

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, place: Any) -> Any:
        item = self._items[place]
        if isinstance(item, bytes):
            return item
        assert self._overflow is not None
        self._overflow.seek(item[0])
        return self._overflow.read(item[1])

    def _put_away(self, content: bytes) -> tuple[int, int]:
        if self._overflow is None:
            import tempfile  # On first use.

            self._overflow = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._overflow.close)
        offset = self._overflow.seek(0, os.SEEK_END)
        if self._overflow.write(content) != len(content):
            raise OSError("the disk is full")
        return offset, len(content)
