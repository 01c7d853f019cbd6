"""Shortest paths over a grid of costs."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point: TypeAlias = tuple[float, float]

_TIE_BREAK = 1 + 1e-9
"""Overstates the distance left by a hair, so that one of many equal paths is followed, not all."""


class Grid:
    """Cells that cost more or less to cross. Every position is in scene pixels.

    `costs` is rows of numbers, where 0 is a wall. `origin` is the top left of the first cell.
    """

    def __init__(
        self,
        costs: ArrayLike,
        tile_size: float | Sequence[float] = 1.0,
        *,
        origin: Sequence[float] = (0.0, 0.0),
    ) -> None:
        self._costs = _checked(costs)
        self._cheapest: float | None = None
        self._width, self._height = map(float, np.broadcast_to(tile_size, 2))
        self._left, self._top = map(float, origin)
        if not (0 < self._width < math.inf and 0 < self._height < math.inf):
            raise ValueError(f"Grid tile_size must be above 0, not {tile_size}")
        if not math.isfinite(self._left + self._top):
            raise ValueError(f"Grid origin must be finite, not {origin}")

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """Returns the column and row at a point. They may lie outside the grid."""
        if not math.isfinite(x + y):
            raise ValueError(f"A point on a Grid must be finite, not {(x, y)}")
        return (
            math.floor((x - self._left) / self._width),
            math.floor((y - self._top) / self._height),
        )

    def center(self, x: float, y: float) -> Point:
        """Returns the centre of the cell at a point."""
        return self._center(*self.cell(x, y))

    def cost(self, x: float, y: float) -> float:
        """Returns what it costs to enter the cell at a point: 0 for a wall, or outside."""
        column, row = self.cell(x, y)
        return float(self._costs[row, column]) if self._inside(column, row) else 0.0

    def walkable(self, x: float, y: float) -> bool:
        """Returns whether a path may cross the cell at a point."""
        return self.cost(x, y) > 0

    def set_cost(self, x: float, y: float, cost: float) -> None:
        """Changes the cell at a point. A cost of 0 blocks it."""
        column, row = self.cell(x, y)
        if not self._inside(column, row):
            raise ValueError(f"The point {(x, y)} is outside the Grid")
        self._costs[row, column] = _checked([[cost]]).item()
        self._cheapest = None

    def path(
        self, start: Sequence[float], goal: Sequence[float], *, diagonal: bool = False
    ) -> list[Point] | None:
        """Returns the centres of the cells on a cheapest path, both ends included, or `None`.

        A diagonal step costs the square root of 2 times more, and never cuts a wall's corner.
        The start may be in a wall, so that a walker can leave a cell that was blocked under it.
        """
        from pathfinding.core.diagonal_movement import DiagonalMovement
        from pathfinding.core.grid import Grid as Graph
        from pathfinding.core.node import GridNode
        from pathfinding.finder.a_star import AStarFinder

        first, last = self.cell(*start), self.cell(*goal)
        if not self._inside(*first) or not self.walkable(*goal):
            return None
        if self._cheapest is None:
            self._cheapest = float(self._costs.min(where=self._costs > 0, initial=math.inf))
        per_step = self._cheapest * _TIE_BREAK

        def node(column: int, row: int) -> Any:
            cost = float(self._costs[row, column])
            return GridNode(x=column, y=row, walkable=cost > 0, weight=cost)

        def distance(across: int, down: int) -> float:
            saved = (2 - math.sqrt(2)) * min(across, down) if diagonal else 0
            return (across + down - saved) * per_step

        # The library would build a node for every cell, which takes seconds on a large map.
        graph = Graph(width=1, height=1)
        graph.height, graph.width = self._costs.shape
        graph.nodes = _OnDemand(lambda row: _OnDemand(lambda column: node(column, row)))
        moves = DiagonalMovement.only_when_no_obstacle if diagonal else DiagonalMovement.never
        finder = AStarFinder(heuristic=distance, diagonal_movement=moves)
        nodes, _ = finder.find_path(graph.node(*first), graph.node(*last), graph)
        return [self._center(each.x, each.y) for each in nodes] or None

    def save_state(self) -> NDArray[np.float64]:
        """Returns the costs, so that a Grid that is a resource is saved with its scene."""
        return self._costs.copy()

    def load_state(self, data: ArrayLike) -> None:
        """Takes back what `save_state` returned."""
        self._costs, self._cheapest = _checked(data), None

    def _inside(self, column: int, row: int) -> bool:
        return bool(0 <= row < self._costs.shape[0] and 0 <= column < self._costs.shape[1])

    def _center(self, column: int, row: int) -> Point:
        return self._left + (column + 0.5) * self._width, self._top + (row + 0.5) * self._height


class _OnDemand(dict[int, Any]):
    def __init__(self, make: Callable[[int], Any]) -> None:
        self._make = make

    def __missing__(self, key: int) -> Any:
        value = self[key] = self._make(key)
        return value


def _checked(costs: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.array(costs, np.float64)
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.ndim != 2 or not array.size:
        raise ValueError("Grid costs must be rows of numbers, all of one length")
    if not np.all((array >= 0) & (array < math.inf)):
        raise ValueError("A Grid cost must be finite and not negative; use 0 for a wall")
    return array
