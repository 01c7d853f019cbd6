"""A search of a roadmap outward from a goal, whose tree all walkers to that goal can share."""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc, whole
from ecs_hyperview.kernel.navigation.open_list import OpenList
from ecs_hyperview.kernel.navigation.roadmap.graph import (
    NODE_MARK,
    NODE_PAID,
    NODE_PARENT,
    NODE_REALS,
    NODE_WHOLES,
    Roadmap,
)
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls

SEES_GOAL, STOPS_SHORT = -1, -2
"""The parent of a root of the tree."""
_SHORTFALL_PRICE = 1e5
"""A pixel by which a route stops short of its goal counts as so many pixels of walking."""
_KEYS_PER_PIXEL = 8.0


@final
@cclass
class RouteQuery:
    """What a search is for. With the walls, it decides every step that the search takes."""

    x: float
    y: float
    entity: int
    """The goal if it is an entity, which is then no obstacle to the last leg; or 0."""
    reach: float
    """How far that entity's shape goes from its centre."""
    confined: bool
    """Whether to keep inside the levels."""
    left: float
    top: float
    right: float
    bottom: float
    """The box round the walkers, at which the search aims."""


@final
@cclass
class GoalSearch:
    """A* that can pause.

    Every node is also a root at a high price for its distance from the goal, so where the goal
    cannot be reached, the tree leads to the nearest place that can. Those roots are added ring
    by ring, as the search comes to their price.
    """

    roadmap: Roadmap
    work: int
    """How much it has done: a count that a cold roadmap does not change."""
    _walls: StillWalls
    _query: RouteQuery
    _open: OpenList
    _ring: int
    _x: float
    _y: float
    """The goal, or the nearest point of the grid."""
    _ring_key: float
    """No root in the next ring has a lower key."""

    def __init__(self, walls: StillWalls) -> None:
        self._walls, self._open = walls, OpenList()

    @cfunc
    def begin(self, roadmap: Roadmap, query: RouteQuery) -> None:
        grid = roadmap.grid
        self.roadmap, self._query, self.work = roadmap, query, 0
        self._ring, self._ring_key = 0, 0.0
        self._x = min(max(query.x, grid.left), grid.left + grid.columns * grid.width)
        self._y = min(max(query.y, grid.top), grid.top + grid.rows * grid.height)
        roadmap.mark += 2
        self._open.clear()

    @cfunc
    def has_closed(self, node: int) -> bool:
        return self.roadmap.wholes[node * NODE_WHOLES + NODE_MARK] > self.roadmap.mark

    @cfunc
    def advance(self) -> bool:
        """Takes one step, unless there is none left."""
        key = self._open.next_key()
        if key >= self._ring_key:
            if self._ring_key == INFINITY:
                return False
            self._add_ring()
            return True
        roadmap, node = self.roadmap, self._open.pop()
        self.work += 1
        if self.has_closed(node):
            return True
        roadmap.wholes[node * NODE_WHOLES + NODE_MARK] += 1
        first, end = roadmap.links_of(node)
        x, y = roadmap.x_of(node), roadmap.y_of(node)
        paid = roadmap.reals[node * NODE_REALS + NODE_PAID]
        self.work += 1 + end - first
        for link in range(first, end):
            other = roadmap.links[link]
            if not self.has_closed(other):
                length = norm(roadmap.x_of(other) - x, roadmap.y_of(other) - y)
                self._offer(other, node, paid + length)
        return True

    @cfunc
    def _offer(self, node: int, parent: int, paid: float) -> None:
        roadmap, query = self.roadmap, self._query
        mark = roadmap.wholes[node * NODE_WHOLES + NODE_MARK]
        if mark == roadmap.mark and paid >= roadmap.reals[node * NODE_REALS + NODE_PAID]:
            return
        x, y = roadmap.x_of(node), roadmap.y_of(node)
        if query.confined and not self._walls.in_area(x, y):
            return
        roadmap.wholes[node * NODE_WHOLES + NODE_MARK] = roadmap.mark
        roadmap.wholes[node * NODE_WHOLES + NODE_PARENT] = parent
        roadmap.reals[node * NODE_REALS + NODE_PAID] = paid
        x, y = max(query.left - x, x - query.right, 0.0), max(query.top - y, y - query.bottom, 0.0)
        # The octile distance, which is what the links between the centres of cells add up to.
        rest = max(x, y) + 0.41421356 * min(x, y)
        self._open.push(node, (paid + rest) * _KEYS_PER_PIXEL)

    @cfunc
    def _add_ring(self) -> None:
        grid, footprint, ring = self.roadmap.grid, self.roadmap.footprint, self._ring
        column, row = grid.column_at(self._x), grid.row_at(self._y)
        cell = min(grid.width, grid.height)
        reach = self._query.reach + max(footprint.half_x, footprint.half_y)
        near = 1 + whole(min(reach / cell, 64.0))
        for down in range(max(-ring, -row), min(ring + 1, grid.rows - row)):
            across = -ring
            while across <= ring:
                first, end = self.roadmap.nodes_in(column + across, row + down)
                self.work += 2
                for node in range(first, end):
                    self._add_root(node, ring <= near)
                across += 1 if abs(down) == ring else 2 * ring
        self._ring += 1
        if ring > max(grid.columns, grid.rows):
            self._ring_key = INFINITY
        elif ring >= near:
            self._ring_key = ring * cell * _SHORTFALL_PRICE * _KEYS_PER_PIXEL

    @cfunc
    def _add_root(self, node: int, is_near: bool) -> None:
        roadmap, query = self.roadmap, self._query
        if self.has_closed(node):
            return
        x, y = roadmap.x_of(node), roadmap.y_of(node)
        apart = norm(self._x - x, self._y - y)
        self.work += 4
        if is_near and roadmap.grid.is_clear(
            roadmap.footprint, 1.0, x, y, query.x - x, query.y - y, query.entity
        ):
            self._offer(node, SEES_GOAL, apart)
        else:
            self._offer(node, STOPS_SHORT, (1 + apart) * _SHORTFALL_PRICE)
