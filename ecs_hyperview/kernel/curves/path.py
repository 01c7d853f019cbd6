"""Cubic curves as a fine polyline, looked up by arc length."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    ceil,
    cfunc,
    cinline,
    doubles_of,
    isfinite,
    longs_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.curves.cubics import TINY, chord, norm

FLATNESS = 0.01
"""Pixels. How far a polyline may stray from its curve."""
TURN = 0.02
"""Radians. About how much one line of a polyline may turn from the one before."""
MAX_LINES_EACH = 512
"""The most lines that stand for one cubic curve."""
MAX_LINES = 1_000_000
"""About the most lines in one polyline. A longer path is followed less finely."""
NEARBY = 16
"""How many corners are tried one by one from a follower's last, before all are searched."""


@final
@cclass
class Path:
    """Keeps only how far along each corner is. Its place is worked out from its curve."""

    key: Any
    """What it was made from, for whoever shares it."""
    length: float
    closed: bool
    has_depth: bool
    """Whether its points were given with a z."""
    _arrays: tuple[Any, ...]
    _controls: Doubles
    _curve_count: int
    _firsts: Longs
    """Each curve's first corner, and then the path's last."""
    _distances: Doubles
    """Of each corner, from the start."""
    _last_line: int
    """The corner that starts the last line with any length."""

    def __init__(self, controls: NDArray[np.float64], has_depth: bool = False) -> None:
        """It keeps the controls, which must be C-contiguous."""
        count: int = len(controls) // 3
        self._controls = doubles_of(controls)
        is_good: bool = count > 0 and controls.shape == (3 * count + 1, 3)
        for index in range(9 * count + 3 if is_good else 0):
            is_good = is_good and isfinite(self._controls[index])
        if not is_good:
            raise ValueError("a path needs 3k + 1 finite controls of (x, y, z)")
        firsts = np.empty(count + 1, np.int64)
        self._firsts = longs_of(firsts)
        self._firsts[0] = 0
        self._curve_count, self.has_depth, self.key = count, has_depth, None
        most = max(min(MAX_LINES_EACH, MAX_LINES // count), 1)
        for curve in range(count):
            self._firsts[curve + 1] = self._firsts[curve] + self._lines_for(curve, most)
        distances = np.zeros(self._firsts[count] + 1)
        self._arrays, self._distances = (controls, firsts, distances), doubles_of(distances)
        self._measure()

    def at(self, distance: float) -> tuple[tuple[float, float, float], tuple[float, float, float]]:
        """The place and the direction at a distance along it, or at the nearer end."""
        along = min(max(distance, 0.0), self.length)
        x, y, z, way_x, way_y, way_z = self.beyond(self.corner_at(along, 0), along)
        return (x, y, z), (way_x, way_y, way_z)

    @cfunc
    def corner_at(self, distance: float, guess: int) -> int:
        """The last corner that is not past a distance. `guess` is any corner."""
        distances, stop = self._distances, self._firsts[self._curve_count] + 1
        # Memory is the cost here, so look no further from the guess than is needed.
        for _ in range(NEARBY):
            if guess > 0 and distances[guess] > distance:
                guess -= 1
            elif guess + 1 < stop and distances[guess + 1] <= distance:
                guess += 1
            else:
                return guess
        low, high = 0, stop
        while high - low > 1:
            middle = (low + high) >> 1
            if distances[middle] <= distance:
                low = middle
            else:
                high = middle
        return low

    @cfunc
    def beyond(
        self, corner: int, distance: float
    ) -> tuple[float, float, float, float, float, float]:
        """The place at a distance that lies on a corner's line, and that line's direction."""
        line = min(corner, self._last_line)
        curve = self._curve_of(line)
        x, y, z = self._place(curve, line)
        to_x, to_y, to_z = self._place(curve, line + 1)
        size = max(norm(to_x - x, to_y - y, to_z - z), TINY)
        way_x, way_y, way_z = (to_x - x) / size, (to_y - y) / size, (to_z - z) / size
        if corner > line:
            x, y, z = to_x, to_y, to_z
        further = distance - self._distances[corner]
        return x + way_x * further, y + way_y * further, z + way_z * further, way_x, way_y, way_z

    @cfunc
    def _measure(self) -> None:
        controls, distances, length, last_line = self._controls, self._distances, 0.0, 0
        start_x, start_y, start_z = self._place(0, 0)
        x, y, z = start_x, start_y, start_z
        for curve in range(self._curve_count):
            first, stop = self._firsts[curve], self._firsts[curve + 1]
            for line in range(first, stop):
                to_x, to_y, to_z = _corner_of(controls, 9 * curve, line + 1 - first, stop - first)
                if to_x != x or to_y != y or to_z != z:
                    length += norm(to_x - x, to_y - y, to_z - z)
                    last_line = line
                distances[line + 1] = length
                x, y, z = to_x, to_y, to_z
        self.length, self._last_line = length, last_line
        self.closed = x == start_x and y == start_y and z == start_z

    @cfunc
    def _lines_for(self, curve: int, most: int) -> int:
        """How many lines keep within FLATNESS and TURN of a curve."""
        ax, ay, az = chord(self._controls, 3 * curve)
        bx, by, bz = chord(self._controls, 3 * curve + 1)
        cx, cy, cz = chord(self._controls, 3 * curve + 2)
        a, b, c = norm(ax, ay, az), norm(bx, by, bz), norm(cx, cy, cz)
        if a == 0 and c == 0:
            return 1
        bend = max(norm(bx - ax, by - ay, bz - az), norm(cx - bx, cy - by, cz - bz))
        a, b, c = max(a, TINY), max(b, TINY), max(c, TINY)
        turn = norm(bx / b - ax / a, by / b - ay / a, bz / b - az / a)
        turn += norm(cx / c - bx / b, cy / c - by / b, cz / c - bz / b)
        wanted = max(sqrt(0.75 * bend / FLATNESS), turn / TURN)
        return max(whole(ceil(wanted)), 1) if wanted < most else most

    @cfunc
    def _curve_of(self, line: int) -> int:
        low, high = 0, self._curve_count
        while high - low > 1:
            middle = (low + high) >> 1
            if self._firsts[middle] <= line:
                low = middle
            else:
                high = middle
        return low

    @cfunc
    def _place(self, curve: int, corner: int) -> tuple[float, float, float]:
        """Where one of a curve's corners is, which may be its very end."""
        first = self._firsts[curve]
        return _corner_of(
            self._controls, 9 * curve, corner - first, self._firsts[curve + 1] - first
        )


@cinline
def _corner_of(controls: Doubles, at: int, corner: int, lines: int) -> tuple[float, float, float]:
    if corner >= lines:
        return controls[at + 9], controls[at + 10], controls[at + 11]
    done: float = corner
    t = done / lines
    return _cubic(controls, at, t), _cubic(controls, at + 1, t), _cubic(controls, at + 2, t)


@cinline
def _cubic(controls: Doubles, at: int, t: float) -> float:
    # Offsets from the start, so that a coordinate which does not vary stays exact.
    a = controls[at]
    b, c, d = controls[at + 3] - a, controls[at + 6] - a, controls[at + 9] - a
    return a + t * (3 * (1 - t) * ((1 - t) * b + t * c) + t * t * d)
