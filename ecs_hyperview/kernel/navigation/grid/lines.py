"""Straight lines over a grid of costs: lines of sight, and the smoothing of paths."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, Doubles, cfunc, doubles_of, sqrt, whole
from ecs_hyperview.kernel.navigation.grid.cells import CostCells

_HAIR = 1e-9
"""Cells. A line that passes this near to a corner goes through it."""
_LEFT_SIDE, _RIGHT_SIDE, _BOTH_SIDES = 1, 2, 3


def can_see(cells: CostCells, x: float, y: float, end_x: float, end_y: float) -> bool:
    """Whether two scene points are inside, and no wall lies between them but in their own cells.

    The line may graze walls' corners on one of its sides, but not on both.
    """
    x, y = (x - cells.left) / cells.width, (y - cells.top) / cells.height
    end_x, end_y = (end_x - cells.left) / cells.width, (end_y - cells.top) / cells.height
    if not (0 <= x < cells.columns and 0 <= y < cells.rows):
        return False
    if not (0 <= end_x < cells.columns and 0 <= end_y < cells.rows):
        return False
    return _traverse(cells, x + 1, y + 1, end_x + 1, end_y + 1, True)[0] != _BOTH_SIDES


def straighten(
    cells: CostCells, spots: NDArray[np.float64], half_x: float, half_y: float
) -> NDArray[np.float64]:
    """Drops each spot that a box can pass by in a line at no more cost, which is string pulling.

    The box is smaller than a cell. `spots` is overwritten.
    """
    path = doubles_of(spots)
    count: int = _keep_turns(path, len(spots))
    prices = np.zeros(count)
    paid = doubles_of(prices)
    while True:
        for i in range(1, count):
            paid[i] = paid[i - 1] + _price(cells, path, i - 1, i)
        here, kept = 0, 1
        while here < count - 1:
            # Doubling and halving the leap keeps a long staircase from costing its length squared.
            reached, leap = here + 1, 1
            while leap:
                there = min(reached + leap, count - 1)
                if (
                    there > reached
                    and _box_passes(cells, path, here, there, half_x, half_y)
                    and _price(cells, path, here, there) <= (paid[there] - paid[here]) * (1 + _HAIR)
                ):
                    reached, leap = there, leap * 2
                else:
                    leap //= 2
            path[2 * kept], path[2 * kept + 1] = path[2 * reached], path[2 * reached + 1]
            here, kept = reached, kept + 1
        if kept == count:
            return spots[:count]
        count = kept


@cfunc
def _keep_turns(path: Doubles, count: int) -> int:
    kept = 1
    last_x, last_y = path[0], path[1]
    for i in range(1, count):
        x, y = path[2 * i], path[2 * i + 1]
        if i == count - 1 or x - last_x != path[2 * i + 2] - x or y - last_y != path[2 * i + 3] - y:
            path[2 * kept], path[2 * kept + 1] = x, y
            kept += 1
        last_x, last_y = x, y
    return kept


@cfunc
def _price(cells: CostCells, path: Doubles, a: int, b: int) -> float:
    return _traverse(cells, path[2 * a], path[2 * a + 1], path[2 * b], path[2 * b + 1], False)[1]


@cfunc
def _box_passes(
    cells: CostCells, path: Doubles, a: int, b: int, half_x: float, half_y: float
) -> bool:
    """The box's two outermost corners bound all that it sweeps."""
    x, y, end_x, end_y = path[2 * a], path[2 * a + 1], path[2 * b], path[2 * b + 1]
    if (end_x - x) * (end_y - y) > 0:
        half_y = -half_y
    for side in range(-1, 2, 2):
        dx, dy = side * half_x, side * half_y
        if _traverse(cells, x + dx, y + dy, end_x + dx, end_y + dy, True)[0]:
            return False
    return True


@cfunc
def _traverse(
    cells: CostCells, x: float, y: float, end_x: float, end_y: float, stops: bool
) -> tuple[int, float]:
    """Walks the cells between two spots, by the method of Amanatides and Woo.

    Returns the sides on which it met walls, and the cost of its length. If it `stops`, a wall
    between the first and the last cell ends the walk, and counts as on both sides.
    """
    costs = cells.costs
    cell = whole(y) * cells.stride + whole(x)
    columns, rows = abs(whole(end_x) - whole(x)), abs(whole(end_y) - whole(y))
    across = 1 if end_x > x else -1
    down = cells.stride if end_y > y else -cells.stride
    length = sqrt((end_x - x) * (end_x - x) + (end_y - y) * (end_y - y))
    per_column = length / abs(end_x - x) if columns else 0.0
    per_row = length / abs(end_y - y) if rows else 0.0
    border_x = whole(x) + 1 - x if end_x > x else x - whole(x)
    border_y = whole(y) + 1 - y if end_y > y else y - whole(y)
    walls, price, gone = 0, 0.0, 0.0
    while columns or rows:
        to_column = border_x * per_column if columns else INFINITY
        to_row = border_y * per_row if rows else INFINITY
        price += costs[cell] * (min(to_column, to_row) - gone)
        gone = min(to_column, to_row)
        if abs(to_column - to_row) < _HAIR:
            walls |= 0 if costs[cell + across] else _LEFT_SIDE
            walls |= 0 if costs[cell + down] else _RIGHT_SIDE
        if to_column - to_row < _HAIR:
            cell, columns, border_x = cell + across, columns - 1, border_x + 1
        if to_row - to_column < _HAIR:
            cell, rows, border_y = cell + down, rows - 1, border_y + 1
        if stops and not costs[cell] and (columns or rows):
            return _BOTH_SIDES, price
    return walls, price + costs[cell] * (length - gone)
