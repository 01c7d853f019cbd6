"""A uniform grid of the walls' segments.

No answer depends on the order in which segments came, so a grid that has followed many edits
answers as one that a load has just made.
"""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, cinline, longs_of, whole
from ecs_hyperview.kernel.navigation.roadmap.segments import Footprint, Segment

BLOCK_CELLS = 8
"""The side of the squares of cells that have a checksum each."""
_MODULUS = 2147483647
_FARTHEST = 1e9
"""Pixels. A longer move is cut short, so that its arithmetic stays exact enough."""


@final
@cclass
class WallGrid:
    """A place outside belongs to the nearest cell."""

    left: float
    top: float
    width: float
    height: float
    """Of a cell."""
    columns: int
    rows: int
    checksums: Any
    """Of the segments in each block. They show where the walls differ from those of a save."""
    found: list[Segment]
    """What `gather` found."""
    swept: int
    """How many cells the latest `is_clear` looked at."""
    _buckets: list[Any]
    _around: Longs
    """By cell, how many entries it and the eight cells round it have."""
    _counts: Any
    _sums: Longs
    _stamp: int
    _per_x: float
    _per_y: float

    def __init__(
        self, left: float, top: float, width: float, height: float, columns: int, rows: int
    ) -> None:
        self.left, self.top, self.width, self.height = left, top, width, height
        self.columns, self.rows, self._per_x, self._per_y = columns, rows, 1 / width, 1 / height
        self._buckets, self.found, self._stamp, self.swept = [None] * (columns * rows), [], 0, 0
        self.checksums = np.zeros((rows // BLOCK_CELLS, columns // BLOCK_CELLS), np.int64)
        self._counts = np.zeros(columns * rows, np.int64)
        self._sums, self._around = longs_of(self.checksums), longs_of(self._counts)

    @cfunc
    def column_at(self, x: float) -> int:
        return whole(min(max((x - self.left) * self._per_x, 0.0), self.columns - 1.0))

    @cfunc
    def row_at(self, y: float) -> int:
        return whole(min(max((y - self.top) * self._per_y, 0.0), self.rows - 1.0))

    @cfunc
    def enter(self, segment: Segment, sign: int) -> None:
        """Adds a segment or, if `sign` is -1, takes it out."""
        x, y = segment.x, segment.y
        dx, dy = segment.end_x - x, segment.end_y - y
        checksum = _mixed(_mixed(_mixed(_mixed(1, x), y), dx), dy)
        checksum = _mixed(checksum, 0.0 + segment.flags % 65521)
        checksum = _mixed(checksum, 0.0 + segment.mask % 65521)
        segment.stamp = 0
        for column in range(self.column_at(min(x, x + dx)), self.column_at(max(x, x + dx)) + 1):
            first, last = _rows_of(self, column, x, y, 1 / dx if dx else 0.0, dy, 0.0, 0.0)
            for row in range(first, last + 1):
                cell = row * self.columns + column
                block = row // BLOCK_CELLS * (self.columns // BLOCK_CELLS) + column // BLOCK_CELLS
                self._sums[block] += sign * checksum
                for y_near in range(max(row - 1, 0), min(row + 2, self.rows)):
                    for x_near in range(max(column - 1, 0), min(column + 2, self.columns)):
                        self._around[y_near * self.columns + x_near] += sign
                bucket: list[Segment] | None = self._buckets[cell]
                if bucket is None:
                    self._buckets[cell] = [segment]
                elif sign > 0:
                    bucket.append(segment)
                elif len(bucket) > 1:
                    bucket.remove(segment)
                else:
                    self._buckets[cell] = None

    @cfunc
    def is_clear(
        self,
        footprint: Footprint,
        scale: float,
        x: float,
        y: float,
        dx: float,
        dy: float,
        besides: int,
    ) -> bool:
        """Whether a scaled footprint can move so far, and meet no wall but that one entity."""
        segment: Segment
        if abs(dx) + abs(dy) > _FARTHEST:
            share = _FARTHEST / (abs(dx) + abs(dy))
            dx, dy = dx * share, dy * share
        half_x, half_y = scale * footprint.half_x, scale * footprint.half_y
        way = 1 if dx >= 0 else -1
        column, end = self.column_at(x - way * half_x), self.column_at(x + dx + way * half_x)
        self._stamp += 1
        self.swept, per_dx = 0, 1 / dx if dx else 0.0
        while column != end + way:
            first, last = _rows_of(self, column, x, y, per_dx, dy, half_x, half_y)
            self.swept += last + 1 - first
            for row in range(first, last + 1):
                bucket: list[Segment] | None = self._buckets[row * self.columns + column]
                if bucket is None:
                    continue
                for segment in bucket:
                    if segment.stamp != self._stamp:
                        segment.stamp = self._stamp
                        if (
                            segment.blocks(footprint, scale, x, y, dx, dy)
                            and segment.entity != besides
                            and segment.stops(footprint)
                        ):
                            return False
            column += way
        return True

    @cfunc
    def is_open(
        self, footprint: Footprint, x: float, y: float, half_x: float, half_y: float
    ) -> bool:
        """Whether one glance shows that a footprint meets no wall from anywhere in a box."""
        return (
            half_x + footprint.half_x <= self.width
            and half_y + footprint.half_y <= self.height
            and not self._around[self.row_at(y) * self.columns + self.column_at(x)]
        )

    @cfunc
    def gather(
        self, footprint: Footprint, x: float, y: float, half_x: float, half_y: float
    ) -> None:
        """Finds, in no order, the segments that a footprint may meet from anywhere in a box."""
        segment: Segment
        found = self.found
        if found:
            found.clear()
        if self.is_open(footprint, x, y, half_x, half_y):
            return
        half_x, half_y = half_x + footprint.half_x, half_y + footprint.half_y
        first, last = self.column_at(x - half_x), self.column_at(x + half_x)
        self._stamp += 1
        for row in range(self.row_at(y - half_y), self.row_at(y + half_y) + 1):
            for column in range(first, last + 1):
                bucket: list[Segment] | None = self._buckets[row * self.columns + column]
                if bucket is None:
                    continue
                for segment in bucket:
                    if segment.meets_box(x, y, half_x, half_y) and segment.stamp != self._stamp:
                        segment.stamp = self._stamp
                        if segment.stops(footprint):
                            found.append(segment)

    @cfunc
    def sort_found(self) -> None:
        """Puts what `gather` found in an order that does not depend on the grid's past."""
        found = self.found
        for place in range(1, len(found)):
            segment: Segment = found[place]
            at = place
            while at and segment.precedes(found[at - 1]):
                found[at] = found[at - 1]
                at -= 1
            found[at] = segment

    @cfunc
    def is_inside(self, footprint: Footprint, x: float, y: float) -> bool:
        """Whether a point lies in a wall, by its winding number."""
        segment: Segment
        winding, row = 0, self.row_at(y)
        self._stamp += 1
        for column in range(self.column_at(x), self.columns):
            for segment in self._buckets[row * self.columns + column] or ():
                if segment.stamp == self._stamp or not segment.stops(footprint):
                    continue
                segment.stamp = self._stamp
                if (segment.y <= y) != (segment.end_y <= y) and (
                    segment.x + (y - segment.y) * segment.along_x / segment.along_y > x
                ):
                    winding += 1 if segment.along_y > 0 else -1
        return winding != 0


@cinline
def _rows_of(
    grid: WallGrid,
    column: int,
    x: float,
    y: float,
    per_dx: float,
    dy: float,
    half_x: float,
    half_y: float,
) -> tuple[int, int]:
    """The first and the last row that a moving box covers in a column. `per_dx` is 1 / dx, or 0."""
    enters, leaves = 0.0, 1.0
    if per_dx:
        middle = grid.left + (column + 0.5) * grid.width - x
        enters = min(max((middle - 0.5 * grid.width - half_x) * per_dx, 0.0), 1.0)
        leaves = min(max((middle + 0.5 * grid.width + half_x) * per_dx, 0.0), 1.0)
    return (
        grid.row_at(y + min(enters * dy, leaves * dy) - half_y),
        grid.row_at(y + max(enters * dy, leaves * dy) + half_y),
    )


@cfunc
def _mixed(checksum: int, value: float) -> int:
    return (checksum * 48271 + whole(min(abs(64 * value + 0.25), 1e15))) % _MODULUS
