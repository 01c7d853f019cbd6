"""What one walker wants: where to go, and how fast."""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc, floor, sqrt
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.walkers.flow_field import NavGrid

_SIGHT_CELLS = 16
"""From farther than this, a walker follows the field without looking for a straight way."""


@final
@cclass
class Goal:
    """A place that walkers make for. All who name the same goal share one."""

    x: float
    y: float
    is_point: bool
    """Whether a walker is to end with its anchor there, and not with its centre."""
    exists: bool

    def __init__(self, x: float, y: float, is_point: bool) -> None:
        self.x, self.y, self.is_point, self.exists = x, y, is_point, is_point


@final
@cclass
class Steering:
    """A walker's fields, and its desired velocity for this step."""

    entity: int
    row: int
    """In the body table; -1 while it has none."""
    speed: float
    acceleration: float
    move_x: float
    move_y: float
    slip: float
    stop_distance: float
    goal: "Goal | None"
    desired_vx: float
    desired_vy: float
    remaining: float
    """How far it has yet to go. Those with less have the right of way."""

    def __init__(self, entity: int) -> None:
        self.entity, self.row, self.goal = entity, -1, None
        self.speed = self.acceleration = self.move_x = self.move_y = self.slip = 0.0
        self.stop_distance = self.desired_vx = self.desired_vy = self.remaining = 0.0

    @cfunc
    def wish(self, body: Body, grids: list[NavGrid]) -> None:
        """Finds the velocity that it would like."""
        goal: Goal | None = self.goal
        self.desired_vx = self.desired_vy = self.remaining = 0.0
        if goal is None:
            share = self.speed / max(length_of(self.move_x, self.move_y), 1.0)
            self.desired_vx, self.desired_vy = share * self.move_x, share * self.move_y
        elif goal.exists:
            self._seek(body, goal, grids)

    @cfunc
    def _seek(self, body: Body, goal: Goal, grids: list[NavGrid]) -> None:
        grid: NavGrid
        x, y = body.x + body.offset_x, body.y + body.offset_y
        dx, dy = (
            goal.x - (body.x if goal.is_point else x),
            goal.y - (body.y if goal.is_point else y),
        )
        for grid in grids:
            if not grid.holds(x, y):
                continue
            column, row = grid.column_at(x), grid.row_at(y)
            to_column, to_row = grid.column_at(x + dx), grid.row_at(y + dy)
            cells = max(abs(to_column - column), abs(to_row - row))
            if cells == 0 or (
                cells <= _SIGHT_CELLS and grid.is_clear(x, y, body.half_x, body.half_y, dx, dy)
            ):
                break
            column, row, rest = grid.next_cell(column, row, to_row * grid.columns + to_column)
            if rest == INFINITY:
                self.remaining = INFINITY
                return
            if rest:
                dx = grid.left + (column + 0.5) * grid.wide - x
                dy = grid.top + (row + 0.5) * grid.tall - y
                leg = length_of(dx, dy)
                self.remaining = leg + rest * 0.5 * (grid.wide + grid.tall)
                self._head(dx, dy, leg, self.remaining - self.stop_distance)
                return
            break
        self.remaining = length_of(dx, dy)
        self._head(dx, dy, self.remaining, self.remaining - self.stop_distance)

    @cfunc
    def _head(self, dx: float, dy: float, length: float, room: float) -> None:
        """Wishes to go that way, no faster than lets it stop within `room`."""
        brake = self.acceleration
        if length > 0 and room > 0 and brake > 0:
            steps = floor(0.5 * sqrt(1 + 8 * room / brake) - 0.5)
            speed = min(self.speed, room / (steps + 1) + 0.5 * brake * steps)
            self.desired_vx, self.desired_vy = dx * speed / length, dy * speed / length
