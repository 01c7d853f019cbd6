"""Paths and sight over a grid of costs."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.kernel.navigation.grid.cells import CostCells
from ecs_hyperview.kernel.navigation.grid.lines import can_see
from ecs_hyperview.kernel.navigation.grid.shadowcasting import Shadowcaster
from ecs_hyperview.systems.levels.pathfinding.clearance import Blocks, span_of

Point: TypeAlias = tuple[float, float]
CostEdits: TypeAlias = dict[tuple[int, int], float]
"""Costs by column and row."""
Pricing: TypeAlias = Callable[[NDArray[np.intp], NDArray[np.intp]], NDArray[np.float64]]
"""Gives the costs of cells, from their columns and rows."""


class Grid:
    """Cells that cost more or less to cross. Every position is in scene pixels.

    `costs` is rows of numbers, where 0 is a wall. `origin` is the top left of the first cell.
    """

    # For a Grid that a load makes from a save that holds its costs alone.
    _width = _height = 1.0
    _left = _top = 0.0
    _shadowcaster: Shadowcaster | None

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
        self._width, self._height, self._left, self._top = width, height, left, top
        self._take(checked)

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (type(self),), self.save_state()

    def __setstate__(self, state: Any) -> None:
        self.load_state(state)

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
        is_plain = type(cost) in (int, float) and 0 <= cost < 1e300
        cost = float(cost) if is_plain else _checked([[cost]]).item()
        self._costs[row, column] = self._edits[column, row] = cost
        self._changed()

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
        if not 0 <= radius < math.inf:
            raise ValueError(f"A Grid path's radius must be finite and not negative, not {radius}")
        first, last = self._number(*start), self._number(*goal)
        half = (radius / self._width, radius / self._height) if smooth else (0.0, 0.0)
        rows, columns = self._costs.shape
        if first < 0 or last < 0 or 2 * half[0] > columns + 1 or 2 * half[1] > rows + 1:
            return None
        span = span_of(half[0]), span_of(half[1])
        if span[0] > columns or span[1] > rows:
            return None
        if (blocks := self._blocks.get(span)) is None:
            blocks = self._blocks[span] = Blocks(self._cells, span)
        if smooth:
            spots = blocks.smooth_path(first, last, diagonal, half)
        else:
            spots = blocks.search.find(first, last, diagonal)
        return None if spots is None else blocks.cells.points(spots)

    def line_of_sight(self, start: Sequence[float], goal: Sequence[float]) -> bool:
        """Returns whether no wall lies between two points. Their own cells do not count."""
        (x, y), (end_x, end_y) = start, goal
        if not math.isfinite(x + y + end_x + end_y):
            self.cell(x, y)
            self.cell(end_x, end_y)
        return can_see(self._current() if self._outdated else self._cells, x, y, end_x, end_y)

    def field_of_view(self, eye: Sequence[float], radius: float = math.inf) -> list[Point]:
        """Returns the centres of the cells seen from the centre of a cell, row by row.

        They include the walls that close the view, and lie within `radius` pixels.
        """
        if not radius >= 0:
            raise ValueError(f"A Grid's field of view needs a radius of 0 or more, not {radius}")
        if (cell := self._number(*eye)) < 0:
            return []
        self._shadowcaster = self._shadowcaster or Shadowcaster(self._cells)
        return self._shadowcaster.view(cell, radius)

    def save_state(self) -> dict[str, Any]:
        """Returns the costs and their place, so that a Grid that is a resource is saved."""
        return {
            "costs": self._costs.copy(),
            "origin": (self._left, self._top),
            "tile_size": (self._width, self._height),
        }

    def load_state(self, data: Any) -> None:
        """Takes back what `save_state` returned. With no place, as in early saves, it stays."""
        if data["origin"] is not None:
            Grid.__init__(self, data["costs"], data["tile_size"], origin=data["origin"])
        else:
            self._take(_checked(data["costs"]))

    def _take(self, costs: NDArray[np.float64]) -> None:
        self._edits: CostEdits = {}
        """What `set_cost` has done, which a level saves for the grids that follow it."""
        self._cells = CostCells(costs, self._left, self._top, self._width, self._height)
        self._outdated: set[tuple[int, int]] = set()
        """The cells that its level has edited since it was last read."""
        self._pricing: Pricing | None = None
        self._blocks: dict[tuple[int, int], Blocks] = {}
        """By how many cells a body spans."""
        self._shadowcaster = None

    @property
    def _costs(self) -> NDArray[np.float64]:
        costs: NDArray[np.float64] = self._current().array
        return costs

    def _current(self) -> CostCells:
        if self._outdated and self._pricing:
            columns, rows = np.transpose(list(self._outdated))
            costs = self._pricing(columns, rows)
            self._outdated, self._pricing = set(), None
            set_costs(self, columns, rows, costs)
        return self._cells

    def _changed(self) -> None:
        self._cells.version += 1
        self._blocks = {span: it for span, it in self._blocks.items() if it.cells is self._cells}

    def _number(self, x: float, y: float) -> int:
        if (number := self._current().cell_at(x, y)) < 0:
            self.cell(x, y)  # It refuses a point that is not finite.
        return number

    def _inside(self, column: int, row: int) -> bool:
        return 0 <= row < self._cells.rows and 0 <= column < self._cells.columns

    def _center(self, column: int, row: int) -> Point:
        return self._left + (column + 0.5) * self._width, self._top + (row + 0.5) * self._height


def edits_of(grid: Grid) -> CostEdits:
    return grid._edits  # noqa: SLF001


def outdate(grid: Grid, cells: Iterable[tuple[int, int]], pricing: Pricing) -> None:
    grid._outdated.update(cells)  # noqa: SLF001
    grid._pricing = pricing  # noqa: SLF001


def set_costs(
    grid: Grid, columns: NDArray[np.intp], rows: NDArray[np.intp], costs: NDArray[np.float64]
) -> None:
    """Gives n cells their costs. Any that lie outside the grid are skipped."""
    own = grid._costs  # noqa: SLF001  (It is no part of Grid's interface.)
    inside = (rows < own.shape[0]) & (columns < own.shape[1])
    own[rows[inside], columns[inside]] = _checked([costs])[0, inside]
    grid._changed()  # noqa: SLF001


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
