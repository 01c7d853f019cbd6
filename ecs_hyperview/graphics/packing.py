"""Hands out and takes back the rectangles of one atlas page, by shelf packing."""

import bisect
from typing import NamedTuple

SHELF_STEP = 8
"""Texels. Shelf heights are multiples of this, so that pictures of like height share a shelf."""


class Spans:
    """The free stretches of a line, merged as they come back."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._free = [(0, length)]

    @property
    def unused(self) -> bool:
        return self._free == [(0, self._length)]

    def take(self, length: int) -> int | None:
        """The start of the first stretch that fits, or None."""
        for position, (start, end) in enumerate(self._free):
            if end - start >= length:
                self._free[position] = start + length, end
                if end - start == length:
                    del self._free[position]
                return start
        return None

    def give(self, start: int, length: int) -> None:
        end = start + length
        first = last = bisect.bisect(self._free, (start, end))
        if last < len(self._free) and self._free[last][0] == end:
            end = self._free[last][1]
            last += 1
        if first > 0 and self._free[first - 1][1] == start:
            first -= 1
            start = self._free[first][0]
        self._free[first:last] = [(start, end)]


class Slot(NamedTuple):
    """A rectangle of a page, in texels."""

    x: int
    y: int
    width: int
    height: int


class Shelves:
    """A square page, cut into shelves as needed. An emptied shelf can be cut again."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._rows = Spans(size)
        self._shelves: dict[int, dict[int, Spans]] = {}

    @property
    def unused(self) -> bool:
        return self._rows.unused

    def take(self, width: int, height: int) -> Slot | None:
        """A free rectangle of this size, or None if there is no room."""
        tall = _shelf_height(height)
        shelves = self._shelves.setdefault(tall, {})
        for y, shelf in shelves.items():
            if (x := shelf.take(width)) is not None:
                return Slot(x, y, width, height)
        if width > self._size or (top := self._rows.take(tall)) is None:
            return None
        shelves[top] = Spans(self._size)
        shelves[top].take(width)
        return Slot(0, top, width, height)

    def give(self, slot: Slot) -> None:
        tall = _shelf_height(slot.height)
        shelf = self._shelves[tall][slot.y]
        shelf.give(slot.x, slot.width)
        if shelf.unused:
            del self._shelves[tall][slot.y]
            self._rows.give(slot.y, tall)


def _shelf_height(height: int) -> int:
    return -(-height // SHELF_STEP) * SHELF_STEP
