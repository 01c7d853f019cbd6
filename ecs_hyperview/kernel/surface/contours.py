"""Marching squares: the lines along which a picture's alpha passes from clear to solid."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Bytes,
    Doubles,
    bytes_of,
    cclass,
    cfunc,
    doubles_of,
    floor,
)

SOLID = 128
"""Pixels whose alpha reaches this are solid."""
_SNAP = 256.0
"""Corners lie on this many parts of a pixel, so products of them are exact. No crossing rounds to
a pixel's centre, so no two rings touch."""


@final
@cclass
class Contours:
    """The rings about the solid pixels, closed through the centres of the outermost ones.

    The first pixel's centre is at (0, 0).
    """

    x: Doubles
    y: Doubles
    """The corners of every ring, end to end."""
    count: int
    starts: list[int]
    """Each ring's first corner, and then `count`."""
    hole_rows: list[int]
    """For each ring that is a hole, a row of pixels that passes through it."""
    width: int
    height: int
    corners: Any
    """(2, n): the array behind `x` and `y`."""
    _alpha: Bytes
    _seen: Bytes
    """For each solid pixel, whether a ring has passed its left side."""
    _arrays: Any

    def __init__(self, alpha: NDArray[np.uint8]) -> None:
        self.height, self.width = alpha.shape
        self._arrays = np.array(alpha, order="C"), np.zeros(alpha.shape, np.uint8)
        self._alpha, self._seen = bytes_of(self._arrays[0]), bytes_of(self._arrays[1])
        self.corners = np.empty((2, 2 * (self.width + 1) * (self.height + 1)))
        self.x, self.y = doubles_of(self.corners[0]), doubles_of(self.corners[1])
        self.count, self.starts, self.hole_rows = 0, [0], []
        for row in range(self.height):
            was_solid = False
            for at in range(row * self.width, (row + 1) * self.width):
                solid: bool = self._alpha[at] >= SOLID
                if solid and not was_solid and not self._seen[at]:
                    self._follow(at - row * self.width, row)
                was_solid = solid

    @cfunc
    def _at(self, column: int, row: int) -> int:
        """A pixel's alpha; -1 outside."""
        if 0 <= column < self.width and 0 <= row < self.height:
            return self._alpha[row * self.width + column]
        return -1

    @cfunc
    def _follow(self, first_column: int, first_row: int) -> None:
        """Walks round a ring by its solid pixels. (out_x, out_y) leads to the clear one beside."""
        column, row, first = first_column, first_row, self.count
        out_x = -1
        out_y = 0
        while not (out_x < 0 and self._seen[row * self.width + column]):
            if out_x < 0:
                self._seen[row * self.width + column] = 1
            own, clear = self._at(column, row), self._at(column + out_x, row + out_y)
            share = 0.0
            if clear >= 0:
                share = floor((own - SOLID + 0.5) / (own - clear) * _SNAP + 0.5) / _SNAP
            self._append(first, column + share * out_x, row + share * out_y)
            on_x, on_y = -out_y, out_x
            ahead = self._at(column + on_x, row + on_y)
            across = self._at(column + on_x + out_x, row + on_y + out_y)
            # Pixels that meet at a corner are joined if the mean of the four there is solid.
            if across >= SOLID and (ahead >= SOLID or own + clear + ahead + across > 4 * SOLID - 2):
                column, row, out_x, out_y = column + on_x + out_x, row + on_y + out_y, -on_x, -on_y
            elif ahead >= SOLID:
                column, row = column + on_x, row + on_y
            else:
                out_x, out_y = on_x, on_y
        self._close(first)

    @cfunc
    def _append(self, first: int, x: float, y: float) -> None:
        """Adds a corner, in place of the last if that would be left in a straight side."""
        last = self.count - 1
        if last >= first and self.x[last] == x and self.y[last] == y:
            return
        if last > first and self.side(last - 1, last, x, y) == 0:
            self.count = last
        self.x[self.count], self.y[self.count] = x, y
        self.count += 1

    @cfunc
    def _close(self, first: int) -> None:
        x, y = self.x, self.y
        self._append(first, x[first], y[first])
        self.count -= 1
        if self.side(self.count - 1, first, x[first + 1], y[first + 1]) == 0:
            self.count -= 1
            x[first], y[first] = x[self.count], y[self.count]
        twice_area = 0.0
        top, bottom = y[first], y[first]
        for corner in range(first + 1, self.count):
            twice_area += self.side(first, corner - 1, x[corner], y[corner])
            top, bottom = min(top, y[corner]), max(bottom, y[corner])
        if twice_area < 0:
            self.hole_rows.append(int(0.5 * (top + bottom) + 0.5))
        self.starts.append(self.count)

    @cfunc
    def side(self, start: int, end: int, x: float, y: float) -> float:
        """How far a point is to the right of the line between two corners, times its length."""
        from_x, from_y = self.x[start], self.y[start]
        return (self.x[end] - from_x) * (y - from_y) - (self.y[end] - from_y) * (x - from_x)
