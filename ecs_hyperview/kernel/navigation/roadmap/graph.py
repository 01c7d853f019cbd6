"""The places where one footprint can stand, linked where it can walk straight between them."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    ceil,
    cfunc,
    doubles_of,
    floor,
    longs_of,
    whole,
)
from ecs_hyperview.kernel.navigation.roadmap.segments import GRAZE, Footprint, Segment
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import WallGrid

NODE_X, NODE_Y, NODE_PAID, NODE_REALS = range(4)
NODE_MARK, NODE_PARENT, NODE_LINKS, NODE_LINKS_END, NODE_WHOLES = range(5)
"""A node's fields. Its paid, mark and parent are the search's. Its links are -1 until found."""
_MOST_IN_CELL = 15
_COUNT_BITS = 4
_SAMPLE_SPACING = 0.9
"""Cells. So two samples in a row are in cells that touch."""


@final
@cclass
class Roadmap:
    """A cache, filled cell by cell as searches come to them.

    A cell's nodes are its centre, and samples of the line along which the footprint slides on each
    wall. So a gap that it fits has nodes in it, however the gap lies among the cells.
    """

    grid: WallGrid
    footprint: Footprint
    reals: Doubles
    wholes: Longs
    links: Longs
    """The nodes that each node is linked to, in runs."""
    mark: int
    """That of the latest search."""
    _runs: Longs
    """By cell, its first node and how many it has in one number; 0 until they are found."""
    _nodes: int
    _linked: int
    _dropped: int
    _node_room: int
    _link_room: int
    _arrays: list[Any]

    def __init__(self, grid: WallGrid, footprint: Footprint) -> None:
        self.grid, self.footprint, self.mark = grid, footprint, 0
        self._nodes, self._linked, self._dropped = 1, 0, 0
        self._node_room, self._link_room = 256, 1024
        self._arrays = [
            np.zeros(self._node_room * NODE_REALS),
            np.zeros(self._node_room * NODE_WHOLES, np.int64),
            np.zeros(self._link_room, np.int64),
            np.zeros(grid.columns * grid.rows, np.int64),
        ]
        self._point()

    @cfunc
    def x_of(self, node: int) -> float:
        return self.reals[node * NODE_REALS + NODE_X]

    @cfunc
    def y_of(self, node: int) -> float:
        return self.reals[node * NODE_REALS + NODE_Y]

    @cfunc
    def is_littered(self) -> bool:
        """Whether edits have left so much of its arrays unused that it is better made anew."""
        return self._dropped > 4096 + self._nodes // 2

    @cfunc
    def nodes_in(self, column: int, row: int) -> tuple[int, int]:
        """The first node of a cell, and the one after its last. It may move the arrays."""
        grid = self.grid
        if not (0 <= column < grid.columns and 0 <= row < grid.rows):
            return 0, 0
        cell = row * grid.columns + column
        if not self._runs[cell]:
            first = self._nodes
            self._find_nodes(column, row)
            self._runs[cell] = (first << _COUNT_BITS) + self._nodes - first
        first = self._runs[cell] >> _COUNT_BITS
        return first, first + (self._runs[cell] & _MOST_IN_CELL)

    @cfunc
    def links_of(self, node: int) -> tuple[int, int]:
        """The run of `links` that is a node's. It may move the arrays."""
        at = node * NODE_WHOLES
        if self.wholes[at + NODE_LINKS] < 0:
            start = self._linked
            self._find_links(node)
            self.wholes[at + NODE_LINKS], self.wholes[at + NODE_LINKS_END] = start, self._linked
        return self.wholes[at + NODE_LINKS], self.wholes[at + NODE_LINKS_END]

    @cfunc
    def forget_near(self, segment: Segment) -> None:
        """Drops the nodes that a segment may have made or barred, and the links of those beside."""
        grid = self.grid
        reach = 2 * (self.footprint.half_x + self.footprint.half_y)
        left = grid.column_at(min(segment.x, segment.end_x) - reach)
        right = grid.column_at(max(segment.x, segment.end_x) + reach)
        top = grid.row_at(min(segment.y, segment.end_y) - reach)
        bottom = grid.row_at(max(segment.y, segment.end_y) + reach)
        for row in range(max(top - 1, 0), min(bottom + 2, grid.rows)):
            for column in range(max(left - 1, 0), min(right + 2, grid.columns)):
                run = self._runs[row * grid.columns + column]
                for node in range(run >> _COUNT_BITS, (run >> _COUNT_BITS) + (run & _MOST_IN_CELL)):
                    self._dropped += self.wholes[node * NODE_WHOLES + NODE_LINKS] >= 0
                    self.wholes[node * NODE_WHOLES + NODE_LINKS] = -1
                if left <= column <= right and top <= row <= bottom:
                    self._runs[row * grid.columns + column] = 0

    @cfunc
    def _find_nodes(self, column: int, row: int) -> None:
        segment: Segment
        grid, footprint, first = self.grid, self.footprint, self._nodes
        if first + _MOST_IN_CELL > self._node_room:
            self._node_room *= 2
            self._double(0)
            self._double(1)
        x, y = grid.left + (column + 0.5) * grid.width, grid.top + (row + 0.5) * grid.height
        reach = footprint.half_x + footprint.half_y
        grid.gather(footprint, x, y, 0.5 * grid.width + reach, 0.5 * grid.height + reach)
        grid.sort_found()
        if self._passes(x, y, 0.0, 0.0):
            self._add(x, y)
        first = self._nodes
        fits_cell: bool = 2 * footprint.half_x <= grid.width and 2 * footprint.half_y <= grid.height
        for segment in grid.found:
            # The centres of cells are enough to pass between walls that lie on the cells' borders.
            if not (fits_cell and self._is_on_borders(segment)):
                self._sample(segment, column, row, x, y, first)

    @cfunc
    def _is_on_borders(self, segment: Segment) -> bool:
        grid = self.grid
        return (
            segment.along_x * segment.along_y == 0
            and _is_whole(segment.x - grid.left, grid.width)
            and _is_whole(segment.end_x - grid.left, grid.width)
            and _is_whole(segment.y - grid.top, grid.height)
            and _is_whole(segment.end_y - grid.top, grid.height)
        )

    @cfunc
    def _sample(
        self, segment: Segment, column: int, row: int, x: float, y: float, first: int
    ) -> None:
        """Adds the samples in the cell about (x, y). They reach past the segment's corners."""
        grid, ux, uy = self.grid, segment.along_x, segment.along_y
        out, past = self.footprint.support(uy, ux), self.footprint.support(ux, uy)
        start_x, start_y = segment.x + out * uy - past * ux, segment.y - out * ux - past * uy
        cell, length = min(grid.width, grid.height), segment.length + 2 * past
        steps = ceil(length / (_SAMPLE_SPACING * cell))
        spacing, middle = length / steps, (x - start_x) * ux + (y - start_y) * uy
        span = 0.5 * (grid.width + grid.height)
        # The many short edges of a curve would crowd the cell.
        apart = 0.25 * cell if segment.length < 0.25 * cell else GRAZE
        last = whole(min((middle + span) / spacing + 1, steps))
        for i in range(whole(max((middle - span) / spacing, 0.0)), last + 1):
            x, y = start_x + i * spacing * ux, start_y + i * spacing * uy
            if self._nodes - first == _MOST_IN_CELL - 1:
                return
            if grid.column_at(x) != column or grid.row_at(y) != row:
                continue
            is_new = True
            for node in range(first, self._nodes):
                is_new = is_new and abs(self.x_of(node) - x) + abs(self.y_of(node) - y) > apart
            if is_new and self._passes(x, y, 0.0, 0.0):
                self._add(x, y)

    @cfunc
    def _find_links(self, node: int) -> None:
        grid, x, y = self.grid, self.x_of(node), self.y_of(node)
        column, row = grid.column_at(x), grid.row_at(y)
        # Finding nodes gathers segments too, so it must be over before these are gathered.
        for around in range(9):
            self.nodes_in(column + around % 3 - 1, row + around // 3 - 1)
        if self._linked + 9 * _MOST_IN_CELL > self._link_room:
            self._link_room *= 2
            self._double(2)
        middle_x = grid.left + (column + 0.5) * grid.width
        middle_y = grid.top + (row + 0.5) * grid.height
        grid.gather(self.footprint, middle_x, middle_y, 1.5 * grid.width, 1.5 * grid.height)
        for around in range(9):
            first, end = self.nodes_in(column + around % 3 - 1, row + around // 3 - 1)
            for other in range(first, end):
                if other != node and self._passes(x, y, self.x_of(other) - x, self.y_of(other) - y):
                    self.links[self._linked] = other
                    self._linked += 1

    @cfunc
    def _passes(self, x: float, y: float, dx: float, dy: float) -> bool:
        """Whether a move meets none of the segments that were last gathered."""
        segment: Segment
        for segment in self.grid.found:
            if segment.blocks(self.footprint, 1.0, x, y, dx, dy):
                return False
        return True

    @cfunc
    def _add(self, x: float, y: float) -> None:
        node = self._nodes
        self.reals[node * NODE_REALS + NODE_X], self.reals[node * NODE_REALS + NODE_Y] = x, y
        self.wholes[node * NODE_WHOLES + NODE_MARK] = 0
        self.wholes[node * NODE_WHOLES + NODE_LINKS] = -1
        self._nodes += 1

    @cfunc
    def _double(self, which: int) -> None:
        old = self._arrays[which]
        self._arrays[which] = np.empty(2 * len(old), old.dtype)
        self._arrays[which][: len(old)] = old
        self._point()

    @cfunc
    def _point(self) -> None:
        self.reals, self.wholes = doubles_of(self._arrays[0]), longs_of(self._arrays[1])
        self.links, self._runs = longs_of(self._arrays[2]), longs_of(self._arrays[3])


@cfunc
def _is_whole(length: float, cell: float) -> bool:
    return abs(length - cell * floor(length / cell + 0.5)) < 0.5 * GRAZE
