"""Douglas and Peucker's simplifier, held back wherever one ring would come to cross another."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Bytes, Longs, bytes_of, cclass, cfunc, longs_of
from ecs_hyperview.kernel.surface.contours import Contours

TOLERANCE = 0.6
"""Pixels. How far the surface may stray: enough to smooth the stairs of a hard edge."""
_FLAT = 12
"""Pixels. A level or upright edge of this length stays exactly where it is."""
_TOUCH = 1e-6
"""Pixels. A corner that is nearer to a line lies on it."""


@final
@cclass
class Smoother:
    """Chooses the corners that are kept."""

    _rings: Contours
    _kept: Bytes
    _downward: Longs
    """The corners, from the top down."""
    _first: int
    _size: int
    """The ring in hand. A *place* in it may run on past its end."""
    _arrays: Any

    def __init__(self, rings: Contours) -> None:
        order = rings.corners[1, : rings.count].argsort().astype(np.int64, copy=False)
        self._rings, self._arrays = rings, (np.zeros(rings.count, np.uint8), order)
        self._kept, self._downward = bytes_of(self._arrays[0]), longs_of(order)
        self._first = self._size = 0

    @cfunc
    def corners_of(self, first: int, end: int, left: float, top: float) -> list[Any]:
        """Three or more of one ring's corners, shifted by (left, top)."""
        self._first, self._size = first, end - first
        pins = self._pins()
        pins.append(pins[0] + self._size)
        for pin in range(len(pins) - 1):
            self._kept[self._corner(pins[pin])] = 1
            self._thin(pins[pin], pins[pin + 1])
        corners = []
        for corner in range(first, end):
            if self._kept[corner]:
                corners.append((left + self._rings.x[corner], top + self._rings.y[corner]))
        return corners

    @cfunc
    def _corner(self, place: int) -> int:
        return self._first + (place if place < self._size else place - self._size)

    @cfunc
    def _pins(self) -> list[int]:
        """The places that must stay: on the border, or at an end of a flat edge."""
        rings, size = self._rings, self._size
        pins = []
        for place in range(size):
            x, y = rings.x[self._first + place], rings.y[self._first + place]
            inner: bool = 0 < x < rings.width - 1 and 0 < y < rings.height - 1
            if not inner or self._is_flat(place) or self._is_flat(place + size - 1):
                pins.append(place)
        return pins if len(pins) >= 3 else sorted({*pins, 0, size // 3, 2 * size // 3})

    @cfunc
    def _is_flat(self, place: int) -> bool:
        rings, start, end = self._rings, self._corner(place), self._corner(place + 1)
        wide, tall = abs(rings.x[end] - rings.x[start]), abs(rings.y[end] - rings.y[start])
        return min(wide, tall) == 0 and max(wide, tall) >= _FLAT

    @cfunc
    def _thin(self, start: int, end: int) -> None:
        """Keeps those between two places that a straight line cannot stand for."""
        while end - start > 1:
            farthest, most = start, -1.0
            for place in range(start + 1, end):
                squared = self._stray(start, end, self._corner(place))
                if squared > most:
                    farthest, most = place, squared
            if most <= TOLERANCE * TOLERANCE and not self._is_barred(start, end):
                return
            self._kept[self._corner(farthest)] = 1
            # Only the shorter part recurs, so a long spiral needs no deep stack.
            if farthest - start < end - farthest:
                self._thin(start, farthest)
                start = farthest
            else:
                self._thin(farthest, end)
                end = farthest

    @cfunc
    def _stray(self, start: int, end: int, corner: int) -> float:
        """The square of a corner's distance from the line between two places."""
        x, y, a, b = self._rings.x, self._rings.y, self._corner(start), self._corner(end)
        dx, dy, px, py = x[b] - x[a], y[b] - y[a], x[corner] - x[a], y[corner] - y[a]
        along = min(max((px * dx + py * dy) / (dx * dx + dy * dy), 0.0), 1.0)
        return (px - along * dx) * (px - along * dx) + (py - along * dy) * (py - along * dy)

    @cfunc
    def _is_barred(self, start: int, end: int) -> bool:
        """Whether a straight line would close a notch in the border, or pass another corner."""
        rings, a, b = self._rings, self._corner(start), self._corner(end)
        left, right = min(rings.x[a], rings.x[b]), max(rings.x[a], rings.x[b])
        top, bottom = min(rings.y[a], rings.y[b]), max(rings.y[a], rings.y[b])
        if right == 0 or bottom == 0 or left == rings.width - 1 or top == rings.height - 1:
            return True
        for index in range(self._first_below(top - TOLERANCE), rings.count):
            other = self._downward[index]
            if rings.y[other] > bottom + TOLERANCE:
                break
            place = other - self._first
            own: bool = 0 <= place < self._size and (
                start <= place <= end or start <= place + self._size <= end
            )
            squared = self._stray(start, end, other)
            if own or squared > TOLERANCE * TOLERANCE:
                continue
            if squared < _TOUCH * _TOUCH or self._encloses(
                start, end, rings.x[other], rings.y[other]
            ):
                return True
        return False

    @cfunc
    def _first_below(self, y: float) -> int:
        low = 0
        high = self._rings.count
        while low < high:
            middle = (low + high) >> 1
            if self._rings.y[self._downward[middle]] < y:
                low = middle + 1
            else:
                high = middle
        return low

    @cfunc
    def _encloses(self, start: int, end: int, x: float, y: float) -> bool:
        rings, a = self._rings, self._corner(end)
        inside = False
        for place in range(start, end + 1):
            b = self._corner(place)
            falls: bool = rings.y[b] > y
            if (rings.y[a] > y) != falls and (rings.side(a, b, x, y) > 0) == falls:
                inside = not inside
            a = b
        return inside
