"""A* over a grid of costs."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Bytes,
    Doubles,
    Longs,
    bytes_of,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
)
from ecs_hyperview.kernel.navigation.grid.cells import CostCells
from ecs_hyperview.kernel.navigation.grid.regions import Regions
from ecs_hyperview.kernel.navigation.open_list import OpenList

_ROOT_2 = 1.4142135623730951
_KEYS_PER_STEP = 16777216.0
"""Paths that differ by less than the cheapest cost divided by this are ties."""
_CELLS_PER_EXPANSION = 16
"""Labelling the regions costs about as much as expanding one cell in so many."""
_DEAREST = 1e280
"""Times the cheapest cost. No sum of these overflows."""
_CLOSED = -1.0
_WAYS = (-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)
_LOWEST_BITS = np.array([max((it & -it).bit_length() - 1, 0) for it in range(256)], np.uint8)


@final
@cclass
class GridSearch:
    """Its time follows the cells that it visits, since only those are cleared after a search."""

    _cells: CostCells
    _regions: Regions
    _open: OpenList
    _paid: Doubles
    """In cheapest costs. It is infinity until a cell is opened."""
    _arrivals: Bytes
    """The way that led to each cell."""
    _opened: Longs
    _count: int
    """The cells to clear."""
    _ways: Longs
    """For each, across, down, and what it adds to a cell's number."""
    _first_ways: Bytes
    """The lowest bit of each mask of ways."""
    _scale: float
    """1 over the cheapest cost."""
    _version: int
    _arrays: Any

    def __init__(self, cells: CostCells) -> None:
        count = (cells.rows + 2) * cells.stride
        self._cells, self._regions, self._open = cells, Regions(cells), OpenList()
        paid, arrivals = np.full(count, INFINITY), np.empty(count, np.uint8)
        ways = np.array([(x, y, y * cells.stride + x) for x, y in _WAYS], np.int64)
        opened = np.empty(count, np.int64)
        self._arrays, self._count, self._version = (paid, arrivals, ways, opened), 0, -1
        self._paid, self._arrivals = doubles_of(paid), bytes_of(arrivals)
        self._ways, self._opened = longs_of(ways), longs_of(opened)
        self._first_ways = bytes_of(_LOWEST_BITS)

    def find(self, start: int, goal: int, diagonal: bool) -> NDArray[np.float64] | None:
        """The spots in the middle of the cells on a cheapest path. The start may be a wall."""
        cells = self._cells
        costs, stride = cells.costs, cells.stride
        if not costs[goal] or (self._regions.is_current() and self._regions.part(start, goal)):
            return None
        self._begin(start)
        paid, ways, scale = self._paid, self._ways, self._scale
        saving: float = 2 - _ROOT_2 if diagonal else 0.0
        goal_row = goal // stride
        goal_column = goal - goal_row * stride
        patience = cells.rows * cells.columns // _CELLS_PER_EXPANSION
        while True:
            here = self._open.pop()
            if here < 0:
                return None
            if here == goal:
                return self._trace(start, goal)
            so_far = paid[here]
            if so_far == _CLOSED:
                continue
            paid[here] = _CLOSED
            patience -= 1
            if patience == 0 and self._regions.part(start, goal):
                return None
            # Which neighbours gain cannot be predicted, so a mask of them is made without a branch.
            gains: int = (
                _is_gain(costs, paid, here - 1, so_far, scale)
                | _is_gain(costs, paid, here - stride, so_far, scale) << 1
                | _is_gain(costs, paid, here + 1, so_far, scale) << 2
                | _is_gain(costs, paid, here + stride, so_far, scale) << 3
            )
            if diagonal:
                west, east = _is_open_cell(costs, here - 1), _is_open_cell(costs, here + 1)
                above, below, slant = here - stride, here + stride, scale * _ROOT_2
                gains |= _is_open_cell(costs, above) * (
                    (west & _is_gain(costs, paid, above - 1, so_far, slant)) << 4
                    | (east & _is_gain(costs, paid, above + 1, so_far, slant)) << 5
                ) | _is_open_cell(costs, below) * (
                    (west & _is_gain(costs, paid, below - 1, so_far, slant)) << 6
                    | (east & _is_gain(costs, paid, below + 1, so_far, slant)) << 7
                )
            row = here // stride
            while gains:
                way: int = self._first_ways[gains]
                gains &= gains - 1
                there = here + ways[3 * way + 2]
                if paid[there] == INFINITY:
                    self._opened[self._count] = there
                    self._count += 1
                offer = _offer(so_far, costs[there], scale if way < 4 else scale * _ROOT_2)
                paid[there], self._arrivals[there] = offer, way
                x = abs(here - row * stride + ways[3 * way] - goal_column)
                y = abs(row + ways[3 * way + 1] - goal_row)
                self._open.push(there, (offer + (x + y) - saving * min(x, y)) * _KEYS_PER_STEP)

    @cfunc
    def _begin(self, start: int) -> None:
        cells = self._cells
        if self._version != cells.version:
            # Costs sort as their bits do, and with 1 taken off, a wall's come last.
            place = (cells.array.view(np.uint64) - np.uint64(1)).argmin()
            cheapest: float = cells.array.item(place)
            self._scale, self._version = 1 / max(cheapest, 1 / _DEAREST), cells.version
        for i in range(self._count):
            self._paid[self._opened[i]] = INFINITY
        self._paid[start], self._opened[0], self._count = 0.0, start, 1
        self._open.clear()
        self._open.push(start, 0.0)

    @cfunc
    def _before(self, cell: int) -> int:
        way: int = self._arrivals[cell]
        return cell - self._ways[3 * way + 2]

    @cfunc
    def _trace(self, start: int, goal: int) -> NDArray[np.float64]:
        count, cell = 1, goal
        while cell != start:
            count, cell = count + 1, self._before(cell)
        spots = np.empty((count, 2))
        items, stride, cell = doubles_of(spots), self._cells.stride, goal
        for i in range(count - 1, -1, -1):
            items[2 * i], items[2 * i + 1] = cell % stride + 0.5, cell // stride + 0.5
            if i:
                cell = self._before(cell)
        return spots


@cinline
def _offer(so_far: float, cost: float, scale: float) -> float:
    return so_far + min(cost * scale, _DEAREST)


@cinline
def _is_open_cell(costs: Doubles, cell: int) -> int:
    return 1 if costs[cell] > 0 else 0


@cinline
def _is_gain(costs: Doubles, paid: Doubles, cell: int, so_far: float, scale: float) -> int:
    is_cheaper: int = 1 if _offer(so_far, costs[cell], scale) < paid[cell] else 0
    return is_cheaper & _is_open_cell(costs, cell)
