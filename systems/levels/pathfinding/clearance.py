"""Smooth paths for a body of any size."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ecs_hyperview.kernel.navigation.grid.astar import GridSearch
from ecs_hyperview.kernel.navigation.grid.cells import CostCells
from ecs_hyperview.kernel.navigation.grid.lines import straighten

_SLACK = 1e-6
"""Cells. A body is taken to reach this much less far, so that it fits a gap of its own width."""


def span_of(half: float) -> int:
    """Returns the width of the narrowest gap that a body fits. Both are in cells."""
    return max(math.ceil(2 * (half - _SLACK)), 1)


class Blocks:
    """The grid as a wide body sees it: a cell for each block of cells that it can stand on.

    A block costs as much as its dearest cell, and is a wall if any of them is.
    """

    def __init__(self, cells: CostCells, span: tuple[int, int]) -> None:
        self._span, self._source = span, cells
        if span == (1, 1):
            self.cells = cells
        else:
            costs = np.where(cells.array > 0, cells.array, math.inf)
            for axis, size in enumerate(span[::-1]):
                costs = sliding_window_view(costs, size, axis).max(axis=-1)
            left = cells.left + (span[0] - 1) / 2 * cells.width
            top = cells.top + (span[1] - 1) / 2 * cells.height
            costs[costs == math.inf] = 0
            self.cells = CostCells(costs, left, top, cells.width, cells.height)
        self.search = GridSearch(self.cells)

    def smooth_path(
        self, start: int, goal: int, diagonal: bool, half: tuple[float, float]
    ) -> NDArray[np.float64] | None:
        """Returns the spots of a path between two cells, for a box of this half size in cells."""
        half_x, half_y = (
            min(reach - (span - 1) / 2, 0.5 - _SLACK)
            for reach, span in zip(half, self._span, strict=True)
        )
        if self._span == (1, 1):
            spots = self.search.find(start, goal, diagonal)
        else:
            (first, lead), (last, tail) = self._stand(start), self._stand(goal)
            if (spots := self.search.find(first, last, diagonal)) is not None:
                spots = np.concatenate([lead, spots, tail])
        if spots is None:
            return None
        spots = straighten(self.cells, spots, half_x, half_y)
        return spots[:1] if start == goal else spots

    def _stand(self, cell: int) -> tuple[int, NDArray[np.float64]]:
        """The nearest block over a cell, open if any is; and the cell's spot, if the body fits."""
        (across, down), costs = self._span, self.cells.array
        row, column = divmod(cell, self._source.stride)
        x, y = column - (across - 1) / 2, row - (down - 1) / 2
        blocks = [
            (not costs[j - 1, i - 1], (i - x) * (i - x) + (j - y) * (j - y), j, i)
            for j in range(max(row - down + 1, 1), min(row, self.cells.rows) + 1)
            for i in range(max(column - across + 1, 1), min(column, self.cells.columns) + 1)
        ]
        under = sum(not closed and apart < 1 for closed, apart, _, _ in blocks)
        fits = under == (2 - across % 2) * (2 - down % 2)
        _, _, j, i = min(blocks)
        return j * self.cells.stride + i, np.full((int(fits), 2), (x + 0.5, y + 0.5))
