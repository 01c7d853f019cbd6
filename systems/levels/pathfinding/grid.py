"""Paths and sight over a grid of costs."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.systems.levels.pathfinding.sight import can_see, straighten, visible_cells

Point: TypeAlias = tuple[float, float]

_TIE_BREAK = 1 + 1e-9
"""Overstates the distance left by a hair, so that one of many equal paths is followed, not all."""


class Grid:
    """Cells that cost more or less to cross. Every position is in scene pixels.

    `costs` is rows of numbers, where 0 is a wall. `origin` is the top left of the first cell.
    """

    # For a Grid that a load makes from a save that holds its costs alone.
    _width = _height = 1.0
    _left = _top = 0.0

    def __init__(
        self,
        costs: ArrayLike,
        tile_size: float | Sequence[float] = 1.0,
        *,
        origin: Sequence[float] = (0.0, 0.0),
    ) -> None:
        checked = _checked(costs)
        width, height = map(float, np.broadcast_to(tile_size, 2))
        left, top = map(float, origin)
        if not (0 < width < math.inf and 0 < height < math.inf):
            raise ValueError(f"Grid tile_size must be above 0, not {tile_size}")
        if not math.isfinite(left + top):
            raise ValueError(f"Grid origin must be finite, not {origin}")
        self._costs = checked
        self._cheapest: float | None = None
        self._width, self._height, self._left, self._top = width, height, left, top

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
        self,
        start: Sequence[float],
        goal: Sequence[float],
        *,
        diagonal: bool = False,
        smooth: bool = False,
        radius: float = 0.0,
    ) -> list[Point] | None:
        """Returns the centres of the cells on a cheapest path, both ends included, or `None`.

        A diagonal step costs the square root of 2 times more, and never cuts a wall's corner.
        The start may be in a wall, so that a walker can leave a cell that was blocked under it.
        `smooth` keeps only the corners that a body needs, if it reaches `radius` to each side.
        """
        from pathfinding.core.diagonal_movement import DiagonalMovement
        from pathfinding.core.grid import Grid as Graph
        from pathfinding.core.node import GridNode
        from pathfinding.finder.a_star import AStarFinder

        if not 0 <= radius < math.inf:
            raise ValueError(f"A Grid path's radius must be finite and not negative, not {radius}")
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
        spots = [(each.x + 0.5, each.y + 0.5) for each in nodes]
        if smooth and spots:
            spots = straighten(self._costs, spots, (radius / self._width, radius / self._height))
        return [self._center(int(x), int(y)) for x, y in spots] or None

    def line_of_sight(self, start: Sequence[float], goal: Sequence[float]) -> bool:
        """Returns whether no wall lies between two points. Their own cells do not count."""
        if not (self._inside(*self.cell(*start)) and self._inside(*self.cell(*goal))):
            return False
        return can_see(self._costs, self._spot(*start), self._spot(*goal))

    def field_of_view(self, eye: Sequence[float], radius: float = math.inf) -> list[Point]:
        """Returns the centres of the cells seen from the centre of a cell, row by row.

        They include the walls that close the view, and lie within `radius` pixels.
        """
        if not radius >= 0:
            raise ValueError(f"A Grid's field of view needs a radius of 0 or more, not {radius}")
        column, row = self.cell(*eye)
        if not self._inside(column, row):
            return []
        depth = int(min(radius / min(self._width, self._height), max(self._costs.shape)))
        seen = sorted((y, x) for x, y in visible_cells(self._costs, column, row, depth))
        return [
            self._center(x, y)
            for y, x in seen
            if math.hypot((x - column) * self._width, (y - row) * self._height) <= radius
        ]

    def save_state(self) -> dict[str, Any]:
        """Returns the costs and their place, so that a Grid that is a resource is saved."""
        return {
            "costs": self._costs.copy(),
            "origin": (self._left, self._top),
            "tile_size": (self._width, self._height),
        }

    def load_state(self, data: Any) -> None:
        """Takes back what `save_state` returned, or the costs alone, as early saves hold them."""
        if isinstance(data, dict):
            Grid.__init__(self, data["costs"], data["tile_size"], origin=data["origin"])
        else:
            self._costs, self._cheapest = _checked(data), None

    def _spot(self, x: float, y: float) -> Point:
        return (x - self._left) / self._width, (y - self._top) / self._height

    def _inside(self, column: int, row: int) -> bool:
        return bool(0 <= row < self._costs.shape[0] and 0 <= column < self._costs.shape[1])

    def _center(self, column: int, row: int) -> Point:
        return self._left + (column + 0.5) * self._width, self._top + (row + 0.5) * self._height


def set_costs(
    grid: Grid, columns: NDArray[np.intp], rows: NDArray[np.intp], costs: NDArray[np.float64]
) -> None:
    """Gives n cells their costs. Any that lie outside the grid are skipped."""
    own, grid._cheapest = grid._costs, None  # noqa: SLF001  (It is no part of Grid's interface.)
    inside = (rows < own.shape[0]) & (columns < own.shape[1])
    own[rows[inside], columns[inside]] = _checked([costs])[0, inside]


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
