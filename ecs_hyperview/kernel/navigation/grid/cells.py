"""A grid's costs, and where its cells lie in the scene."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of, whole


@final
@cclass
class CostCells:
    """The costs inside a border of walls, so that a cell's neighbours need no check of bounds.

    A *spot* is a position in cells from the border's top left, so the first real cell is (1, 1).
    """

    array: Any
    """The costs without the border. After a write to it, raise `version`."""
    version: int
    costs: Doubles
    columns: int
    rows: int
    stride: int
    left: float
    top: float
    width: float
    height: float

    def __init__(
        self, costs: NDArray[np.float64], left: float, top: float, width: float, height: float
    ) -> None:
        self.rows, self.columns = costs.shape
        self.stride, self.version = self.columns + 2, 0
        bordered = np.zeros((self.rows + 2, self.stride))
        self.costs, self.array = doubles_of(bordered), bordered[1:-1, 1:-1]
        self.array[:] = costs
        self.left, self.top, self.width, self.height = left, top, width, height

    def cell_at(self, x: float, y: float) -> int:
        """The number of the cell at a scene point, or -1 outside."""
        x, y = (x - self.left) / self.width, (y - self.top) / self.height
        if 0 <= x < self.columns and 0 <= y < self.rows:
            return (whole(y) + 1) * self.stride + whole(x) + 1
        return -1

    @cfunc
    def point(self, x: float, y: float) -> object:
        """The scene point of a spot."""
        return self.left + (x - 1) * self.width, self.top + (y - 1) * self.height

    def points(self, spots: NDArray[np.float64]) -> list[Any]:
        """The scene points of spots, N by 2."""
        items = doubles_of(spots)
        count: int = len(spots)
        return [self.point(items[2 * i], items[2 * i + 1]) for i in range(count)]
