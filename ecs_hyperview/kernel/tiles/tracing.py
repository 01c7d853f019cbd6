"""Connected-component labelling and contour tracing, over a block of square cells."""

from operator import itemgetter
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, floor, longs_of, whole

_OFF_GRID = 1e-6
"""Cells. A corner that is farther from a cell's corner is not on it."""
_MOST_SHARED = 8192
"""Outlines that are remembered, so that equal walls have the very same points."""


@final
@cclass
class CellTracer:
    """Each *piece* that it finds is (group, count of cells, shape).

    A shape is the left, top, width and height of a box, and the corners from its top left.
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
    _xs: Longs
    _ys: Longs
    """How many cells from the first each column and row of the labels begins."""
    _columns: Longs
    _rows: Longs
    """The inverse, for `edit`, by cells from the edited one plus `_side`."""
    _label: int
    _pieces: list[Any]
    _corners: list[Any]
    """The point of each corner of a cell, once it has been needed."""
    _outlines: dict[Any, Any]
    _arrays: Any

    def __init__(self, side: int, most_corners: int, width: float, height: float) -> None:
        self._side, self._most_corners, self._label = side, most_corners, 0
        self._width, self._height, self._stride = width, height, side + 2
        self._arrays = np.zeros((7, side + 2, side + 2), np.int64)
        self._labels, self._floors = longs_of(self._arrays[0]), longs_of(self._arrays[1])
        self._queue = longs_of(self._arrays[2])
        self._xs, self._ys = longs_of(self._arrays[3]), longs_of(self._arrays[4])
        self._columns, self._rows = longs_of(self._arrays[5]), longs_of(self._arrays[6])
        self._corners, self._outlines = [None] * (self._stride * self._stride), {}

    def trace(self, groups: Any, left: float, top: float) -> list[Any]:
        """Returns the pieces of a block of group numbers, in which 0 is empty."""
        rows: int = groups.shape[0]
        columns: int = groups.shape[1]
        self._arrays[0, 1 : rows + 1, 1 : columns + 1] = -groups.astype(np.int64)
        self._left, self._top, self._pieces = left, top, []
        for i in range(self._stride):
            self._xs[i] = self._ys[i] = i - 1
        for row in range(1, rows + 1):
            for cell in range(row * self._stride + 1, row * self._stride + columns + 1):
                if self._labels[cell] < 0:
                    self._take_patch(cell, -self._labels[cell], 1, 1, columns + 1, rows + 1)
        return self._pieces

    def edit(self, walls: list[Any], x: float, y: float, solid: bool) -> list[Any] | None:
        """Returns the shapes of some walls together, with or without a cell, the largest first.

        Each is (points, left, top), the points being from there. (x, y) is the cell's top left.
        Returns None unless they are made of whole cells. By coordinate compression, only the lines
        through corners part the labels, so a large plain wall takes no longer than a small one.
        """
        sides, most, count = self._queue, self._side, 0
        for i in range(2 * most + 1):
            self._columns[i] = self._rows[i] = 1 if most <= i <= most + 1 else 0
        for points, wall_left, wall_top in walls:
            left: float = wall_left
            top: float = wall_top
            corners: int = len(points)
            if corners < 4 or 3 * (count + corners) > most * most:
                return None
            column, row = 0, 0
            for i in range(corners + 1):
                across: float = points[i % corners][0]
                down: float = points[i % corners][1]
                across, down = (across + left - x) / self._width, (down + top - y) / self._height
                if not (_is_near_whole(across, most) and _is_near_whole(down, most)):
                    return None
                next_column = most + whole(floor(across + 0.5))
                next_row = most + whole(floor(down + 0.5))
                if i and next_row != row:
                    if next_column != column:
                        return None
                    sides[3 * count], sides[3 * count + 1] = column, min(row, next_row)
                    sides[3 * count + 2], count = max(row, next_row), count + 1
                column, row = next_column, next_row
                self._columns[column] = self._rows[row] = 1
        columns, rows = (
            _compress(self._columns, self._xs, most),
            _compress(self._rows, self._ys, most),
        )
        if max(self._xs[columns + 1] - self._xs[1], self._ys[rows + 1] - self._ys[1]) > most:
            return None
        self._fill(count, columns, rows)
        self._labels[self._rows[most] * self._stride + self._columns[most]] = -1 if solid else 0
        self._left, self._top = x, y
        self._pieces = []
        self._take_patches(-1, 1, 1, 1, columns + 1, rows + 1)
        if len(self._pieces) > 1:
            self._pieces.sort(key=itemgetter(1), reverse=True)
        return [piece[2] for piece in self._pieces]

    @cfunc
    def _fill(self, count: int, columns: int, rows: int) -> None:
        """Gives group 1 to the cells between the upright sides in the queue."""
        labels, sides, stride = self._labels, self._queue, self._stride
        for row in range(1, rows + 1):
            for cell in range(row * stride, row * stride + columns + 2):
                labels[cell] = 0
        for i in range(count):
            for row in range(self._rows[sides[3 * i + 1]], self._rows[sides[3 * i + 2]]):
                labels[row * stride + self._columns[sides[3 * i]]] ^= -1
        for row in range(1, rows + 1):
            inside = 0
            for cell in range(row * stride + 1, row * stride + columns + 2):
                inside ^= labels[cell]
                labels[cell] = inside

    @cfunc
    def _take_patches(
        self, label: int, group: int, left: int, top: int, right: int, bottom: int
    ) -> None:
        labels, stride = self._labels, self._stride
        for row in range(top, bottom):
            for cell in range(row * stride + left, row * stride + right):
                if labels[cell] == label:
                    self._take_patch(cell, group, left, top, right, bottom)

    @cfunc
    def _take_patch(
        self, start: int, group: int, left: int, top: int, right: int, bottom: int
    ) -> None:
        """Takes the cells that are joined to the first one of a box, short of right and bottom."""
        labels, queue, stride = self._labels, self._queue, self._stride
        self._label += 1
        old, label = labels[start], self._label
        first_x, last_x, first_y, last_y = right, left, start // stride, top
        # A scanline fill. The queue holds the first cell of each run that has been labelled.
        queue[0], runs, done, count = start, 1, 0, 0
        xs, ys = self._xs, self._ys
        self._label_run(start, old, first_y * stride + right)
        while done < runs:
            cell = queue[done]
            done += 1
            row = cell // stride
            first_x, last_y = min(first_x, cell - row * stride), max(last_y, row)
            end = cell
            while labels[end] == label:
                end += 1
            last_x = max(last_x, end - 1 - row * stride)
            count += (xs[end - row * stride] - xs[cell - row * stride]) * (ys[row + 1] - ys[row])
            for other in range(row - 1 if row > top else row + 1, min(row + 2, bottom), 2):
                for near in range(cell + (other - row) * stride, end + (other - row) * stride):
                    if labels[near] == old:
                        first = near
                        while first > other * stride + left and labels[first - 1] == old:
                            first -= 1
                        queue[runs], runs = first, runs + 1
                        self._label_run(first, old, other * stride + right)
        corners = self._outer_ring(start, label, 0, 0, None)
        right, bottom = last_x + 1, last_y + 1
        level = self._middle_hole(runs, label, ys[first_y] + ys[bottom])
        if not level and corners <= self._most_corners:
            points: list[Any] = []
            self._outer_ring(start, label, xs[first_x], ys[first_y], points)
            if len(self._outlines) > _MOST_SHARED:
                self._outlines.clear()
            outline = tuple(points)
            x, y = xs[first_x] * self._width, ys[first_y] * self._height
            width = (xs[right] - xs[first_x]) * self._width
            height = (ys[bottom] - ys[first_y]) * self._height
            shared = self._outlines.setdefault(outline, outline)
            self._pieces.append(
                (group, count, (self._left + x, self._top + y, width, height, shared))
            )
        elif level or right - first_x <= bottom - first_y:
            # A level cut opens a hole and leaves no joint in the floor.
            level = level or (first_y + bottom) // 2
            self._take_patches(label, group, first_x, first_y, right, level)
            self._take_patches(label, group, first_x, level, right, bottom)
        else:
            self._take_patches(label, group, first_x, first_y, (first_x + right) // 2, bottom)
            self._take_patches(label, group, (first_x + right) // 2, first_y, right, bottom)

    @cfunc
    def _label_run(self, first: int, old: int, end: int) -> None:
        """Gives the latest label to the cells from one on that have the old."""
        labels, label, cell = self._labels, self._label, first
        while cell < end and labels[cell] == old:
            labels[cell] = label
            cell += 1

    @cfunc
    def _middle_hole(self, runs: int, label: int, twice_middle: int) -> int:
        """A top row of the hole nearest to the middle of the patch in the queue, or 0."""
        labels, stride, best = self._labels, self._stride, 0
        for i in range(runs):
            cell = self._queue[i]
            while labels[cell] == label:
                if labels[cell + stride] != label and self._floors[cell] != label:
                    row = cell // stride + 1
                    apart = abs(2 * self._ys[row] - twice_middle)
                    if not best or apart < abs(2 * self._ys[best] - twice_middle):
                        best = row
                    break
                cell += 1
        return best

    @cfunc
    def _corner(self, column: int, row: int) -> object:
        place = row * self._stride + column
        if self._corners[place] is None:
            self._corners[place] = column * self._width, row * self._height
        return self._corners[place]

    @cfunc
    def _outer_ring(
        self, start: int, label: int, left: int, top: int, points: list[Any] | None
    ) -> int:
        """Goes clockwise from the top left of a patch's first cell, and counts its corners.

        Where two cells meet only at a corner it crosses to the other, so it never touches itself.
        The `points` are from a corner so many cells to the right and down.
        """
        labels, stride = self._labels, self._stride
        cell, ahead, outward, corners = start, 1, -stride, 0
        place, has_turned = start, True
        while True:
            if has_turned:
                if corners and cell == start and ahead == 1:
                    return corners
                corners += 1
                if points is not None:
                    x, y = self._xs[place % stride], self._ys[place // stride]
                    points.append(self._corner(x - left, y - top))
            if ahead == -1:
                self._floors[cell] = label
            place, has_turned = place + ahead, True
            if labels[cell + ahead + outward] == label:
                cell, ahead, outward = cell + ahead + outward, outward, -ahead
            elif labels[cell + ahead] == label:
                cell, has_turned = cell + ahead, False
            else:
                ahead, outward = -outward, ahead


@cfunc
def _compress(ranks: Longs, lines: Longs, most: int) -> int:
    """Numbers the marked lines from 1, lists their places, and returns the count of gaps."""
    count = 0
    for place in range(2 * most + 1):
        if ranks[place]:
            count += 1
            ranks[place], lines[count] = count, place - most
    return count - 1


@cfunc
def _is_near_whole(cells: float, most: int) -> bool:
    return abs(cells) <= most + 0.5 and abs(cells - floor(cells + 0.5)) < _OFF_GRID
