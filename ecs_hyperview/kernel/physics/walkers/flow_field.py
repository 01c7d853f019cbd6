"""Flow fields: ways through a level's cells, which all walkers with one goal share."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Bytes,
    Longs,
    bytes_of,
    cclass,
    cfunc,
    floor,
    longs_of,
    whole,
)
from ecs_hyperview.kernel.physics.shapes.vectors import clamp

_STRAIGHT_COST, _DIAGONAL_COST = 5, 7
_CELL_BITS = 26
"""A queue's entry is a distance and a cell in one number."""
_HAIR = 1e-3
"""Pixels. A box that reaches less far into a cell is beside it."""


@final
@cclass
class FlowField:
    """Each cell's distance from one goal, searched only as far as walkers have asked.

    With two costs, Dijkstra's search needs no heap: one queue for each stays sorted.
    """

    distance: Longs
    """Plus one, so that 0 is a cell not reached yet."""
    queues: Longs
    """The straight steps, then the diagonal ones."""
    straight_head: int
    straight_tail: int
    diagonal_head: int
    diagonal_tail: int
    used: bool
    _arrays: Any

    def __init__(self, cells: int, goal: int) -> None:
        self._arrays = np.zeros(cells, np.int64), np.empty(2 * cells, np.int64)
        self.distance, self.queues = longs_of(self._arrays[0]), longs_of(self._arrays[1])
        self.distance[goal], self.queues[0] = 1, (1 << _CELL_BITS) + goal
        self.straight_head, self.straight_tail = 0, 1
        self.diagonal_head = self.diagonal_tail = cells
        self.used = True


@final
@cclass
class NavGrid:
    """A level's solid cells as they are now, and the fields that are in use on them."""

    left: float
    top: float
    wide: float
    tall: float
    """A cell's size."""
    columns: int
    rows: int
    solid: Bytes
    _fields: dict[int, FlowField]
    _latest: "FlowField | None"
    _latest_goal: int
    _array: Any

    def __init__(
        self, solid: NDArray[np.bool_], origin: tuple[float, float], size: tuple[float, float]
    ) -> None:
        self._array, self.solid = solid, bytes_of(solid)
        self.rows, self.columns = solid.shape
        self.left, self.top = origin
        self.wide, self.tall = size
        self._fields, self._latest, self._latest_goal = {}, None, -1

    def __len__(self) -> int:
        return len(self._fields)

    def drop_unused(self) -> None:
        """Forgets the fields that nobody has asked for since the last call."""
        field: FlowField
        self._fields = {goal: field for goal, field in self._fields.items() if field.used}
        for field in self._fields.values():
            field.used = False
        self._latest = None

    @cfunc
    def holds(self, x: float, y: float) -> bool:
        x, y = (x - self.left) / self.wide, (y - self.top) / self.tall
        return 0 <= x < self.columns and 0 <= y < self.rows

    @cfunc
    def column_at(self, x: float) -> int:
        """The nearest, for a place outside."""
        return whole(clamp(floor((x - self.left) / self.wide), 0.0, self.columns - 1.0))

    @cfunc
    def row_at(self, y: float) -> int:
        return whole(clamp(floor((y - self.top) / self.tall), 0.0, self.rows - 1.0))

    @cfunc
    def is_clear(
        self, x: float, y: float, half_x: float, half_y: float, mx: float, my: float
    ) -> bool:
        """Whether a box about (x, y) can move so far in a straight line and meet no solid cell."""
        half_x, half_y = max(half_x - _HAIR, 0.0), max(half_y - _HAIR, 0.0)
        way = 1 if mx >= 0 else -1
        column, last = self.column_at(x - way * half_x), self.column_at(x + mx + way * half_x)
        while column != last + way:
            enters, leaves = 0.0, 1.0
            if mx:
                middle = self.left + (column + 0.5) * self.wide - x
                enters = clamp((middle - way * (0.5 * self.wide + half_x)) / mx, 0.0, 1.0)
                leaves = clamp((middle + way * (0.5 * self.wide + half_x)) / mx, 0.0, 1.0)
            first = self.row_at(y + min(enters * my, leaves * my) - half_y)
            for row in range(first, self.row_at(y + max(enters * my, leaves * my) + half_y) + 1):
                if self.solid[row * self.columns + column]:
                    return False
            column += way
        return True

    @cfunc
    def next_cell(self, column: int, row: int, goal: int) -> tuple[int, int, float]:
        """The neighbour on a shortest way to a cell, and its distance from there in cells.

        That distance is infinite if there is no way.
        """
        field: FlowField = self._field_to(goal)
        here = row * self.columns + column
        walled_in: bool = self.solid[here] != 0
        self._search(field, here)
        best_column, best_row = column, row
        least = 0
        rest: float = INFINITY
        for down in range(-1, 2):
            for across in range(-1, 2):
                if not (across or down) or not self._is_step(column, row, across, down, goal):
                    continue
                there = here + down * self.columns + across
                if walled_in:
                    self._search(field, there)
                distance = field.distance[there]
                total = distance + (_DIAGONAL_COST if across and down else _STRAIGHT_COST)
                if distance and (not least or total < least):
                    best_column, best_row, least = column + across, row + down, total
                    rest = (distance - 1.0) / _STRAIGHT_COST
        return best_column, best_row, rest

    @cfunc
    def _field_to(self, goal: int) -> FlowField:
        field: FlowField | None = self._latest
        if field is None or goal != self._latest_goal:
            field = self._fields.get(goal)
            if field is None:
                field = self._fields[goal] = FlowField(self.rows * self.columns, goal)
            field.used, self._latest, self._latest_goal = True, field, goal
        return field

    @cfunc
    def _is_step(self, column: int, row: int, across: int, down: int, goal: int) -> bool:
        """Whether it leads to an open cell, or to the goal, and cuts no corner."""
        if not (0 <= column + across < self.columns and 0 <= row + down < self.rows):
            return False
        here = row * self.columns + column
        there = here + down * self.columns + across
        if self.solid[there] and there != goal:
            return False
        return not (across and down and (self.solid[here + across] or self.solid[there - across]))

    @cfunc
    def _search(self, field: FlowField, cell: int) -> None:
        """Goes on until the cell's distance is final, and so is that of every nearer cell."""
        if self.solid[cell]:
            return
        distance, queues = field.distance, field.queues
        while True:
            straight: bool = field.straight_head < field.straight_tail
            diagonal: bool = field.diagonal_head < field.diagonal_tail
            if straight and diagonal:
                straight = queues[field.straight_head] <= queues[field.diagonal_head]
            elif not (straight or diagonal):
                return
            entry = queues[field.straight_head if straight else field.diagonal_head]
            reached = entry >> _CELL_BITS
            if distance[cell] and distance[cell] <= reached:
                return
            if straight:
                field.straight_head += 1
            else:
                field.diagonal_head += 1
            here = entry - (reached << _CELL_BITS)
            if distance[here] == reached:
                self._spread(field, here, reached)

    @cfunc
    def _spread(self, field: FlowField, here: int, reached: int) -> None:
        row = here // self.columns
        column = here - row * self.columns
        for down in range(-1, 2):
            for across in range(-1, 2):
                if not (across or down) or not self._is_step(column, row, across, down, -1):
                    continue
                there = here + down * self.columns + across
                total = reached + (_DIAGONAL_COST if across and down else _STRAIGHT_COST)
                if field.distance[there] and field.distance[there] <= total:
                    continue
                field.distance[there] = total
                if across and down:
                    field.queues[field.diagonal_tail] = (total << _CELL_BITS) + there
                    field.diagonal_tail += 1
                else:
                    field.queues[field.straight_tail] = (total << _CELL_BITS) + there
                    field.straight_tail += 1
