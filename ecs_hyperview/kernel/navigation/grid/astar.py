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


@final
@cclass
class GridSearch:
    """Its time follows the cells that it visits, since nothing is cleared between searches."""

    _cells: CostCells
    _regions: Regions
    _open: OpenList
    _paid: Doubles
    _marks: Longs
    """`_mark` for a cell that this search has opened, and one more once it is closed."""
    _mark: int
    _arrivals: Bytes
    """The step that led to each cell: 3 * (down + 1) + across + 1."""
    _cheapest: float
    _version: int
    _diagonal_saving: float
    _arrays: Any

    def __init__(self, cells: CostCells) -> None:
        count = (cells.rows + 2) * cells.stride
        self._cells, self._regions, self._open = cells, Regions(cells), OpenList()
        self._arrays = np.empty(count), np.zeros(count, np.int64), np.empty(count, np.uint8)
        self._paid, self._marks = doubles_of(self._arrays[0]), longs_of(self._arrays[1])
        self._arrivals = bytes_of(self._arrays[2])
        self._mark, self._version = 0, -1

    def find(self, start: int, goal: int, diagonal: bool) -> NDArray[np.float64] | None:
        """The spots in the middle of the cells on a cheapest path. The start may be a wall."""
        cells = self._cells
        costs, stride = cells.costs, cells.stride
        if not costs[goal] or (self._regions.is_current() and self._regions.part(start, goal)):
            return None
        self._begin(start, diagonal)
        goal_row = goal // stride
        goal_column = goal - goal_row * stride
        patience = cells.rows * cells.columns // _CELLS_PER_EXPANSION
        while True:
            here = self._open.pop()
            if here < 0:
                return None
            if here == goal:
                return self._trace(start, goal)
            if self._marks[here] != self._mark:
                continue
            self._marks[here] += 1
            patience -= 1
            if patience == 0 and self._regions.part(start, goal):
                return None
            row = here // stride
            x, y = here - row * stride - goal_column, row - goal_row
            for way in range(-1, 2, 2):
                self._relax(here, way, 0, x, y, 1.0)
                self._relax(here, 0, way, x, y, 1.0)
            if diagonal:
                for down in range(-1, 2, 2):
                    for across in range(-1, 2, 2):
                        if costs[here + across] and costs[here + down * stride]:
                            self._relax(here, across, down, x, y, _ROOT_2)

    @cfunc
    def _begin(self, start: int, diagonal: bool) -> None:
        cells = self._cells
        if self._version != cells.version:
            cheapest: float = INFINITY
            for cell in range((cells.rows + 2) * cells.stride):
                cost = cells.costs[cell]
                if cost < cheapest and cost:
                    cheapest = cost
            self._cheapest, self._version = cheapest, cells.version
        self._diagonal_saving = 2 - _ROOT_2 if diagonal else 0.0
        self._mark += 2
        self._marks[start], self._paid[start] = self._mark, 0.0
        self._open.clear()
        self._open.push(start, 0.0)

    @cfunc
    def _relax(self, here: int, across: int, down: int, x: int, y: int, length: float) -> None:
        """`x` and `y` are those of `here`, from the goal."""
        there = here + down * self._cells.stride + across
        cost, mark = self._cells.costs[there], self._marks[there]
        if not cost or mark > self._mark:
            return
        paid = self._paid[here] + length * (cost / self._cheapest)
        if mark == self._mark and paid >= self._paid[there]:
            return
        self._marks[there], self._paid[there] = self._mark, paid
        self._arrivals[there] = 3 * down + across + 4
        x, y = abs(x + across), abs(y + down)
        self._open.push(there, (paid + x + y - self._diagonal_saving * min(x, y)) * _KEYS_PER_STEP)

    @cfunc
    def _before(self, cell: int) -> int:
        arrival: int = self._arrivals[cell]
        return cell - (arrival // 3 - 1) * self._cells.stride - (arrival % 3 - 1)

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
