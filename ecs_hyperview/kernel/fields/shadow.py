"""Rows of components, each with room for the values last seen in its fields."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, longs_of

UNSEEN = object()
"""Marks a row that has not been read yet."""


@cclass
class Shadow:
    """The rows of a FieldReader. They cannot be edited while it is `_busy` reading or writing."""

    parts: list[Any]
    """Each row's component, or None for an empty row. Others only read it."""
    _width: int
    _seen: list[Any]
    """A block for each row: its fields' values, then None, UNSEEN or a list of their Contents."""
    _count: int
    _start_array: NDArray[np.int64]
    _starts: Longs
    """Where each row's block starts. Blocks stay put, so that shifting rows is cheap."""
    _spare: list[int]
    _busy: bool

    def __init__(self, width: int) -> None:
        self.parts, self._seen, self._spare = [], [], []
        self._width, self._count, self._busy = width, 0, False
        self._start_array = np.zeros(8, np.int64)
        self._starts = longs_of(self._start_array)

    def __len__(self) -> int:
        return len(self.parts)

    def insert(self, row: int, part: object) -> None:
        """Adds a row before this one, as a list does."""
        self._require_row(row, self._count + 1)
        if not self._spare:
            self._spare.append(len(self._seen))
            self._seen += [None] * self._width + [UNSEEN]
        if self._count == len(self._start_array):
            self._start_array = np.tile(self._start_array, 2)
            self._starts = longs_of(self._start_array)
        starts = self._starts
        for later in range(self._count, row, -1):
            starts[later] = starts[later - 1]
        starts[row] = self._spare.pop()
        self._count += 1
        self.parts.insert(row, part)

    def delete(self, row: int) -> None:
        """Removes a row, as a list does."""
        self._require_row(row, self._count)
        starts = self._starts
        start = starts[row]
        self._count -= 1
        for later in range(row, self._count):
            starts[later] = starts[later + 1]
        released = [self.parts.pop(row), self._clear(start)]
        self._spare.append(start)
        if self._count == 0:
            self._seen, self._spare = [], []
        del released  # Last, since a finalizer may call this reader.

    def put(self, row: int, part: object) -> None:
        """Gives a row another component, or None. The row just past the end is added."""
        if row == self._count:
            self.insert(row, part)
        else:
            self._require_row(row, self._count)
            released = [self.parts[row], self._clear(self._starts[row])]
            self.parts[row] = part
            del released

    def swap(self, this: int, that: int) -> None:
        """Exchanges two rows, which is no change to either."""
        self._require_row(this, self._count)
        self._require_row(that, self._count)
        self.parts[this], self.parts[that] = self.parts[that], self.parts[this]
        self._starts[this], self._starts[that] = self._starts[that], self._starts[this]

    @cfunc
    def _clear(self, start: int) -> list[Any]:
        """Empties a block, and returns what it held."""
        held = self._seen[start : start + self._width + 1]
        for field in range(self._width):
            self._seen[start + field] = None
        self._seen[start + self._width] = UNSEEN
        return held

    @cfunc
    def _require_idle(self) -> None:
        if self._busy:
            raise RuntimeError("a field's value called back into the world while it was being read")

    @cfunc
    def _require_row(self, row: int, stop: int) -> None:
        self._require_idle()
        if not 0 <= row < stop:
            raise IndexError(f"there is no row {row} among {self._count}")
