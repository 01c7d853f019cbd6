"""Hands out and takes back the rectangles of one atlas page, by shelf packing."""

import bisect
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc

SHELF_STEP = 8
"""Texels. Shelf heights are multiples of this, so that pictures of like height share a shelf."""


@final
@cclass
class Spans:
    """The free stretches of a line, merged as they come back."""

    _length: int
    _free: list[Any]

    def __init__(self, length: int) -> None:
        self._length = length
        self._free = [(0, length)]

    @cfunc
    def is_unused(self) -> bool:
        return self._free == [(0, self._length)]

    @cfunc
    def take(self, length: int) -> int:
        """The start of the first stretch that fits, or -1."""
        start: int
        end: int
        for position in range(len(self._free)):
            start, end = self._free[position]
            if end - start >= length:
                self._free[position] = start + length, end
                if end - start == length:
                    del self._free[position]
                return int(start)
        return -1

    @cfunc
    def give(self, start: int, length: int) -> None:
        end: int = start + length
        first: int = bisect.bisect(self._free, (start, end))
        last: int = first
        if last < len(self._free) and self._free[last][0] == end:
            end = self._free[last][1]
            last += 1
        if first > 0 and self._free[first - 1][1] == start:
            first -= 1
            start = self._free[first][0]
        self._free[first:last] = [(start, end)]


@final
@cclass
class Slot:
    """A rectangle of a page, in texels."""

    x: int
    y: int
    width: int
    height: int


@final
@cclass
class Shelves:
    """A square page, cut into shelves as needed. An emptied shelf can be cut again."""

    _size: int
    _rows: Spans
    _shelves: dict[int, dict[int, Any]]

    def __init__(self, size: int) -> None:
        self._size, self._rows, self._shelves = size, Spans(size), {}

    @property
    def unused(self) -> bool:
        return self._rows.is_unused()

    def take(self, width: int, height: int) -> Slot | None:
        """A free rectangle of this size, or None if there is no room."""
        tall = _shelf_height(height)
        shelves: dict[int, Any] = self._shelves.setdefault(tall, {})
        shelf: Spans
        for y, shelf in shelves.items():
            x = shelf.take(width)
            if x >= 0:
                return _slot(x, y, width, height)
        top = self._rows.take(tall) if width <= self._size else -1
        if top < 0:
            return None
        shelf = shelves[top] = Spans(self._size)
        return _slot(shelf.take(width), top, width, height)

    def give(self, slot: Slot) -> None:
        tall = _shelf_height(slot.height)
        shelf: Spans = self._shelves[tall][slot.y]
        shelf.give(slot.x, slot.width)
        if shelf.is_unused():
            del self._shelves[tall][slot.y]
            self._rows.give(slot.y, tall)


@cfunc
def _slot(x: int, y: int, width: int, height: int) -> Slot:
    slot: Slot = Slot.__new__(Slot)
    slot.x, slot.y, slot.width, slot.height = x, y, width, height
    return slot


@cfunc
def _shelf_height(height: int) -> int:
    return (height + SHELF_STEP - 1) // SHELF_STEP * SHELF_STEP
