"""The field of view from the middle of a cell, by symmetric shadowcasting."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Bytes,
    Doubles,
    bytes_of,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.navigation.grid.cells import CostCells

_MOST_KEPT = 65536
"""Centres are kept, up to so many, since making them takes longer than seeing."""
_RUN = 16
"""Centres are made so many at a time along a row, to lie in memory as they are listed."""


@final
@cclass
class Shadowcaster:
    """Sweeps each quarter of the view line by line, keeping the ranges of slopes that are lit."""

    _cells: CostCells
    _seen: Bytes
    _lit: Doubles
    _next_lit: Doubles
    """Each range is its least and its greatest slope."""
    _depth: int
    """How many lines the light has reached."""
    _clear: int
    """How many lines on each side of the eye are too far from any wall to lose light."""
    _centers: dict[Any, Any]
    """By row, a list with None for each centre that has not been made."""
    _kept: int
    _middles: list[Any]
    """The x of each column's centres."""
    _arrays: Any

    def __init__(self, cells: CostCells) -> None:
        self._cells, self._centers, self._kept = cells, {}, 0
        self._middles = (cells.left + (np.arange(cells.stride) - 0.5) * cells.width).tolist()
        self._arrays = (
            np.zeros((cells.rows + 2) * cells.stride, np.uint8),
            np.zeros((2, 8 * (cells.rows + cells.columns + 4))),
        )
        self._seen = bytes_of(self._arrays[0])
        self._lit, self._next_lit = doubles_of(self._arrays[1][0]), doubles_of(self._arrays[1][1])

    def view(self, eye: int, radius: float) -> list[Any]:
        """The centres of the open cells in sight and of the walls that close the view, by rows."""
        cells, seen = self._cells, self._seen
        stride = cells.stride
        column, row = eye % stride, eye // stride
        across = whole(min(radius / cells.width + 1, cells.columns + 0.0))
        down = whole(min(radius / cells.height + 1, cells.rows + 0.0))
        left, right = min(across, column - 1), min(across, cells.columns - column)
        above, below = min(down, row - 1), min(down, cells.rows - row)
        clear = max(self._nearest_wall(eye, left, right, above, below) - 2, 0)
        self._clear = self._depth = clear
        for y in range(-min(above, clear), min(below, clear) + 1):
            start = eye + y * stride
            for x in range(start - min(left, clear), start + min(right, clear) + 1):
                seen[x] = 1
        self._cast(eye, -stride, 1, above, left, right)
        self._cast(eye, stride, 1, below, left, right)
        self._cast(eye, -1, stride, left, above, below)
        self._cast(eye, 1, stride, right, above, below)
        found: list[Any] = []
        depth, reach = self._depth, 0
        for y in range(-min(above, depth), min(below, depth) + 1):
            dy, start = y * cells.height, (row + y) * stride
            while reach < depth and _distance((reach + 1) * cells.width, dy) <= radius:
                reach += 1
            while reach >= 0 and _distance(reach * cells.width, dy) > radius:
                reach -= 1
            self._collect(found, row + y, column - min(left, reach), column + min(right, reach))
            for x in range(column - min(left, depth), column + min(right, depth) + 1):
                seen[start + x] = 0
        if self._kept > _MOST_KEPT:
            self._centers, self._kept = {}, 0
        return found

    @cfunc
    def _collect(self, found: list[Any], row: int, first: int, last: int) -> None:
        """Appends the centres of the cells that were seen in part of a row."""
        cells, seen = self._cells, self._seen
        start = row * cells.stride
        y: object = cells.top + (row - 0.5) * cells.height
        centers: list[Any] | None = self._centers.get(row)
        if centers is None:
            centers = self._centers[row] = [None] * cells.stride
            self._kept += cells.stride // 16
        for x in range(first, last + 1):
            if seen[start + x]:
                if centers[x] is None:
                    for near in range(x - x % _RUN, min(x - x % _RUN + _RUN, cells.stride)):
                        centers[near] = self._middles[near], y
                    self._kept += _RUN
                found.append(centers[x])

    @cfunc
    def _nearest_wall(self, eye: int, left: int, right: int, above: int, below: int) -> int:
        """Its Chebyshev distance, among so many cells to each side. With none, one beyond them."""
        costs, stride = self._cells.costs, self._cells.stride
        best: int = max(max(left, right), max(above, below)) + 2
        far = 0
        while far < best:
            for side in range(-1 if 0 < far <= above else 1, 2 if far <= below else 0, 2):
                middle = eye + side * far * stride
                first, last = -min(left, best), min(right, best)
                # Most cells are open, and a product of four tells so with one test.
                while first + 3 <= last and _product(costs, middle + first) > 0:
                    first += 4
                for x in range(first, last + 1):
                    if not costs[middle + x]:
                        best = min(best, max(far, abs(x)))
            far += 1
        return best

    @cfunc
    def _cast(self, eye: int, ahead: int, aside: int, lines: int, before: int, after: int) -> None:
        """One quarter, which has so many lines, and so many cells before and after its axis."""
        costs, seen, lit, next_lit = self._cells.costs, self._seen, self._lit, self._next_lit
        lit[0] = -1.0 if before and not costs[eye - aside] else -2.0
        lit[1] = 1.0 if after and not costs[eye + aside] else 2.0
        count = 1
        for far in range(self._clear + 1, lines + 1):
            middle, kept = eye + far * ahead, 0
            for i in range(count):
                low, high = lit[2 * i], lit[2 * i + 1]
                first = max(whole(low * far) - 2, -far - 1, -before)
                last = min(whole(high * far) + 2, far + 1, after)
                start = low
                for side in range(first, last + 1):
                    if costs[middle + side * aside]:
                        continue
                    least = (side - 0.5) / (far + 0.5 if side > 0 else far - 0.5)
                    most = (side + 0.5) / (far + 0.5 if side < 0 else far - 0.5)
                    if least < high and low < most:
                        if abs(side) <= far:
                            seen[middle + side * aside] = 1
                        kept = _keep_range(next_lit, kept, start, least)
                        start = max(start, most)
                kept = _keep_range(next_lit, kept, start, high)
            for i in range(kept):
                first = max(_first_lit(next_lit[2 * i], far), -far, -before)
                last = min(-_first_lit(-next_lit[2 * i + 1], far), far, after)
                for side in range(first, last + 1):
                    seen[middle + side * aside] = 1
            lit, next_lit, count = next_lit, lit, kept
            self._depth = max(self._depth, far)
            if not count:
                return


@cinline
def _product(costs: Doubles, first: int) -> float:
    return (costs[first] * costs[first + 1]) * (costs[first + 2] * costs[first + 3])


@cfunc
def _distance(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@cfunc
def _keep_range(ranges: Doubles, count: int, low: float, high: float) -> int:
    if low >= high or low > 1 or high < -1:
        return count
    ranges[2 * count], ranges[2 * count + 1] = low, high
    return count + 1


@cinline
def _first_lit(slope: float, far: int) -> int:
    """The first cell of a line whose middle has at least this slope."""
    side = whole(slope * far)
    return side if side / far >= slope else side + 1
