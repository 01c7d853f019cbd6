"""Connected-component labelling, which tells at once that there is no path."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, longs_of
from ecs_hyperview.kernel.navigation.grid.cells import CostCells


@final
@cclass
class Regions:
    """A union-find forest over the open cells. No diagonal cuts a corner, so sides alone join."""

    _cells: CostCells
    _parents: Longs
    _version: int
    _array: Any

    def __init__(self, cells: CostCells) -> None:
        self._cells, self._version = cells, -1
        self._array = np.empty((cells.rows + 2) * cells.stride, np.int64)
        self._parents = longs_of(self._array)

    @cfunc
    def is_current(self) -> bool:
        return self._version == self._cells.version

    @cfunc
    def part(self, start: int, goal: int) -> bool:
        """Whether walls part an open goal from the start, which may itself be a wall."""
        if not self.is_current():
            self._label()
        costs, stride, region = self._cells.costs, self._cells.stride, self._root(goal)
        for way in range(-1, 2):
            if costs[start + way] and self._root(start + way) == region:
                return False
            if costs[start + way * stride] and self._root(start + way * stride) == region:
                return False
        return True

    @cfunc
    def _label(self) -> None:
        cells, parents = self._cells, self._parents
        costs, stride = cells.costs, cells.stride
        root = 0
        for cell in range(stride, (cells.rows + 1) * stride):
            if not costs[cell]:
                continue
            if not costs[cell - 1]:
                root = self._root(cell - stride) if costs[cell - stride] else cell
            elif costs[cell - stride] and not costs[cell - stride - 1]:
                above = self._root(cell - stride)
                parents[max(root, above)] = min(root, above)
                root = min(root, above)
            parents[cell] = root
        self._version = cells.version

    @cfunc
    def _root(self, cell: int) -> int:
        parents = self._parents
        while parents[cell] != cell:
            parents[cell] = parents[parents[cell]]
            cell = parents[cell]
        return cell
