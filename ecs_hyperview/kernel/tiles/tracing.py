"""Connected-component labelling and contour tracing, over a block of square cells."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, floor, longs_of, whole

_OFF_GRID = 1e-6
"""Cells. A corner that is farther from a cell's corner is not on it."""


@final
@cclass
class CellTracer:
    """Each *piece* that it finds is (group, count of cells, corners in the scene).

    A piece has no hole and few corners: a patch of cells that would is cut between cells.
    """

    _side: int
    _most_corners: int
    _width: float
    _height: float
    _left: float
    _top: float
    """Of the block's first cell."""
    _stride: int
    _labels: Longs
    """The block within an empty border. Groups are negative, and patches positive."""
    _floors: Longs
    """The latest patch whose outer ring ran along the bottom of each cell."""
    _queue: Longs
    _label: int
    _pieces: list[Any]
    _arrays: Any

    def __init__(self, side: int, most_corners: int, width: float, height: float) -> None:
        self._side, self._most_corners, self._label = side, most_corners, 0
        self._width, self._height, self._stride = width, height, side + 2
        self._arrays = np.zeros((3, side + 2, side + 2), np.int64)
        self._labels, self._floors = longs_of(self._arrays[0]), longs_of(self._arrays[1])
        self._queue = longs_of(self._arrays[2])

    def trace(self, groups: Any, left: float, top: float) -> list[Any]:
        """Returns the pieces of a block of group numbers, in which 0 is empty."""
        rows: int = groups.shape[0]
        columns: int = groups.shape[1]
        self._arrays[0, 1 : rows + 1, 1 : columns + 1] = -groups.astype(np.int64)
        self._left, self._top, self._pieces = left, top, []
        for row in range(1, rows + 1):
            for cell in range(row * self._stride + 1, row * self._stride + columns + 1):
                if self._labels[cell] < 0:
                    self._take_patch(cell, -self._labels[cell], 1, 1, columns + 1, rows + 1)
        return self._pieces

    def dig(self, points: Any, left: float, top: float, x: float, y: float) -> list[Any] | None:
        """Returns the pieces of a polygon, less the cell whose top left is at (x, y).

        Its points are from (left, top). Returns None unless it is made of whole cells.
        """
        count: int = len(points)
        if not 4 <= count <= self._side * self._side // 2:
            return None
        corners, side = self._queue, self._side
        first_x, first_y, last_x, last_y = side, side, -side, -side
        for i in range(count):
            across: float = points[i][0]
            down: float = points[i][1]
            across, down = (across + left - x) / self._width, (down + top - y) / self._height
            if not (_is_near_whole(across, side) and _is_near_whole(down, side)):
                return None
            column, row = whole(floor(across + 0.5)), whole(floor(down + 0.5))
            corners[2 * i], corners[2 * i + 1] = column, row
            first_x, last_x = min(first_x, column), max(last_x, column)
            first_y, last_y = min(first_y, row), max(last_y, row)
        columns, rows = last_x - first_x, last_y - first_y
        if max(columns, rows) > side or not self._fill(count, first_x, first_y, columns, rows):
            return None
        if first_x <= 0 < last_x and first_y <= 0 < last_y:
            self._labels[(1 - first_y) * self._stride + 1 - first_x] = 0
        self._left, self._top = x + first_x * self._width, y + first_y * self._height
        self._pieces = []
        self._take_patches(-1, 1, 1, 1, columns + 1, rows + 1)
        return self._pieces

    @cfunc
    def _fill(self, count: int, left: int, top: int, columns: int, rows: int) -> bool:
        """Gives group 1 to the cells inside the corners in the queue, if no side is slanted."""
        labels, corners, stride = self._labels, self._queue, self._stride
        for row in range(1, rows + 1):
            for cell in range(row * stride, row * stride + columns + 2):
                labels[cell] = 0
        is_square = True
        for i in range(count):
            x, y, j = corners[2 * i], corners[2 * i + 1], 2 * ((i + 1) % count)
            if x != corners[j]:
                is_square = is_square and y == corners[j + 1]
                continue
            for row in range(min(y, corners[j + 1]), max(y, corners[j + 1])):
                labels[(row - top + 1) * stride + x - left + 1] ^= -1
        for row in range(1, rows + 1):
            for cell in range(row * stride + 1, row * stride + columns + 2):
                labels[cell] ^= labels[cell - 1]
        return is_square

    @cfunc
    def _take_patches(
        self, label: int, group: int, left: int, top: int, right: int, bottom: int
    ) -> None:
        for row in range(top, bottom):
            for cell in range(row * self._stride + left, row * self._stride + right):
                if self._labels[cell] == label:
                    self._take_patch(cell, group, left, top, right, bottom)

    @cfunc
    def _take_patch(
        self, start: int, group: int, left: int, top: int, right: int, bottom: int
    ) -> None:
        """Takes the cells that are joined to the first one of a box, short of right and bottom."""
        labels, queue, stride = self._labels, self._queue, self._stride
        self._label += 1
        old, label = labels[start], self._label
        labels[start], queue[0] = label, start
        count, done = 1, 0
        first_x, last_x, first_y, last_y = right, left, start // stride, top
        while done < count:
            cell = queue[done]
            done += 1
            row = cell // stride
            column = cell - row * stride
            first_x, last_x, last_y = min(first_x, column), max(last_x, column), max(last_y, row)
            if column > left and labels[cell - 1] == old:
                labels[cell - 1], queue[count], count = label, cell - 1, count + 1
            if column + 1 < right and labels[cell + 1] == old:
                labels[cell + 1], queue[count], count = label, cell + 1, count + 1
            if row > top and labels[cell - stride] == old:
                labels[cell - stride], queue[count], count = label, cell - stride, count + 1
            if row + 1 < bottom and labels[cell + stride] == old:
                labels[cell + stride], queue[count], count = label, cell + stride, count + 1
        corners = self._outer_ring(start, label, None)
        right, bottom = last_x + 1, last_y + 1
        level = self._middle_hole(count, label, first_y + bottom)
        if not level and corners <= self._most_corners:
            points: list[Any] = []
            self._outer_ring(start, label, points)
            self._pieces.append((group, count, tuple(points)))
        elif level or right - first_x <= bottom - first_y:
            # A level cut opens a hole and leaves no joint in the floor.
            level = level or (first_y + bottom) // 2
            self._take_patches(label, group, first_x, first_y, right, level)
            self._take_patches(label, group, first_x, level, right, bottom)
        else:
            self._take_patches(label, group, first_x, first_y, (first_x + right) // 2, bottom)
            self._take_patches(label, group, (first_x + right) // 2, first_y, right, bottom)

    @cfunc
    def _middle_hole(self, count: int, label: int, twice_middle: int) -> int:
        """A top row of the hole nearest to the middle of the patch in the queue, or 0."""
        best = 0
        for i in range(count):
            cell = self._queue[i]
            if self._labels[cell + self._stride] != label and self._floors[cell] != label:
                row = cell // self._stride + 1
                if not best or abs(2 * row - twice_middle) < abs(2 * best - twice_middle):
                    best = row
        return best

    @cfunc
    def _outer_ring(self, start: int, label: int, points: list[Any] | None) -> int:
        """Goes clockwise from the top left of a patch's first cell, and counts its corners.

        Where two cells meet only at a corner it crosses to the other, so it never touches itself.
        """
        labels, stride = self._labels, self._stride
        cell, ahead, outward, corners = start, 1, -stride, 0
        column, row = start % stride - 1, start // stride - 1
        has_turned = True
        while True:
            if has_turned:
                if corners and cell == start and ahead == 1:
                    return corners
                corners += 1
                if points is not None:
                    x, y = self._left + column * self._width, self._top + row * self._height
                    points.append((x, y))
            if ahead == -1:
                self._floors[cell] = label
            if abs(ahead) == 1:
                column += ahead
            else:
                row += 1 if ahead > 0 else -1
            has_turned = True
            if labels[cell + ahead + outward] == label:
                cell, ahead, outward = cell + ahead + outward, outward, -ahead
            elif labels[cell + ahead] == label:
                cell, has_turned = cell + ahead, False
            else:
                ahead, outward = -outward, ahead


@cfunc
def _is_near_whole(cells: float, most: int) -> bool:
    return abs(cells) <= most + 0.5 and abs(cells - floor(cells + 0.5)) < _OFF_GRID
