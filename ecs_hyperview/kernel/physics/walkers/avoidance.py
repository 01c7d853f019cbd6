"""Local avoidance by half-planes of velocity, as in ORCA, among walkers with one goal.

So a queue does not press on its head, nor jam in a door, and costs the solver few contacts.
"""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Doubles, Longs, cclass, cfunc, doubles_of
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.store import BodyStore
from ecs_hyperview.kernel.physics.walkers.flow_field import NavGrid
from ecs_hyperview.kernel.physics.walkers.steering import Steering

_ELBOW_ROOM = 1.0
"""Pixels that a walker in a crowd leaves before its fellows, and before walls."""
_CLOSING_SHARE = 0.4
"""Of the gap beyond that, what it closes in a step."""
_TRUST = 0.7
"""The share of a fellow's speed that it counts on for the next step."""
_HORIZON_STEPS = 2.5
_LEAST_SHUFFLE = 0.25
"""A share of its desired velocity. A walker that others hold to less than this waits instead."""
_SIDESTEP = 0.6
"""The share of its desired speed at which a chaser that is held up works round the others."""
_SWARM_RADII = 24
"""It does that only within so many times its own size of the goal."""
_MOST_LIMITS = 32
_LIMIT_X, _LIMIT_Y, _LIMIT_SPEED, _LIMIT_FIRM, _LIMIT = range(5)


@cfunc
def personal_radius(body: Body) -> float:
    return max(body.half_x, body.half_y) + _ELBOW_ROOM


@cfunc
def avoid_distance(steering: Steering, body: Body) -> float:
    """The gap at which it begins to give way. Its `near` must be complete that far."""
    return min(_HORIZON_STEPS * steering.speed, 2 * body.radius)


@final
@cclass
class Avoidance:
    """The limits on one walker's velocity: each is a direction, and the most speed that way.

    A *firm* one comes from a fellow that is nearer to the goal. The others may be pushed past.
    """

    _store: BodyStore
    _limits: Doubles
    _count: int
    _array: Any

    def __init__(self, store: BodyStore) -> None:
        self._store, self._array, self._count = store, np.zeros((_MOST_LIMITS + 4) * _LIMIT), 0
        self._limits = doubles_of(self._array)

    @cfunc
    def give_way(
        self,
        steering: Steering,
        steerings: list[Steering],
        steering_at: Longs,
        grids: list[NavGrid],
    ) -> None:
        """Changes a wish so as to go round, or else wait behind, those with the same goal."""
        grid: NavGrid
        body: Body = self._store.bodies[steering.row]
        self._note_fellows(steering, body, steerings, steering_at)
        if not self._count:
            return
        for grid in grids:
            if grid.holds(body.x + body.offset_x, body.y + body.offset_y):
                self._note_walls(body, grid)
                break
        desired_vx, desired_vy = steering.desired_vx, steering.desired_vy
        least = _LEAST_SHUFFLE * length_of(desired_vx, desired_vy)
        x, y = self._veered(desired_vx, desired_vy)
        x, y = self._slowed(x, y, False)
        if length_of(x, y) < least:
            # The first in line goes on regardless, or two could block a door for ever.
            x, y = self._slowed(desired_vx, desired_vy, True)
            if x != desired_vx or y != desired_vy:
                x, y = self._sidestep(steering, body, least)
        steering.desired_vx, steering.desired_vy = x, y

    @cfunc
    def _sidestep(self, steering: Steering, body: Body, least: float) -> tuple[float, float]:
        if (
            steering.goal is None
            or steering.goal.is_point
            or steering.remaining > _SWARM_RADII * body.radius
        ):
            return 0.0, 0.0
        # It keeps to the side that it has taken, or it would step to and fro.
        velocity, at = self._store.velocity, 2 * steering.row
        drift = steering.desired_vx * velocity[at + 1] - steering.desired_vy * velocity[at]
        side = _SIDESTEP if drift > 0 or (drift == 0 and steering.entity & 1) else -_SIDESTEP
        for _ in range(2):
            x, y = self._veered(-side * steering.desired_vy, side * steering.desired_vx)
            x, y = self._slowed(x, y, False)
            if length_of(x, y) >= least:
                return x, y
            side = -side
        return 0.0, 0.0

    @cfunc
    def _note_fellows(
        self, steering: Steering, body: Body, steerings: list[Steering], steering_at: Longs
    ) -> None:
        other: Body
        velocity = self._store.velocity
        size, distance = personal_radius(body), avoid_distance(steering, body)
        self._count = 0
        for other in body.near:
            if other.wall or not other.physical:
                continue
            nx = other.x + other.offset_x - body.x - body.offset_x
            ny = other.y + other.offset_y - body.y - body.offset_y
            both, square = size + max(other.half_x, other.half_y), nx * nx + ny * ny
            if not 0 < square < (both + distance) * (both + distance) or steering_at[other.row] < 0:
                continue
            fellow: Steering = steerings[steering_at[other.row]]
            if fellow.goal is not steering.goal or self._count == _MOST_LIMITS:
                continue
            apart = length_of(nx, ny)
            nx, ny = nx / apart, ny / apart
            leaving = velocity[2 * other.row] * nx + velocity[2 * other.row + 1] * ny
            ahead: bool = fellow.remaining < steering.remaining or (
                fellow.remaining == steering.remaining and other.entity < body.entity
            )
            self._note(nx, ny, _TRUST * leaving + _CLOSING_SHARE * (apart - both), ahead)

    @cfunc
    def _note_walls(self, body: Body, grid: NavGrid) -> None:
        """The solid cells beside the one that it is in."""
        x, y = body.x + body.offset_x, body.y + body.offset_y
        column, row = grid.column_at(x), grid.row_at(y)
        x -= grid.left + (column + 0.5) * grid.wide
        y -= grid.top + (row + 0.5) * grid.tall
        for way in range(-1, 2, 2):
            if 0 <= column + way < grid.columns and grid.solid[row * grid.columns + column + way]:
                gap = 0.5 * grid.wide - way * x - body.half_x - _ELBOW_ROOM
                self._note(way, 0.0, _CLOSING_SHARE * gap, False)
            if 0 <= row + way < grid.rows and grid.solid[(row + way) * grid.columns + column]:
                gap = 0.5 * grid.tall - way * y - body.half_y - _ELBOW_ROOM
                self._note(0.0, way, _CLOSING_SHARE * gap, False)

    @cfunc
    def _note(self, nx: float, ny: float, speed: float, firm: bool) -> None:
        limits, at = self._limits, self._count * _LIMIT
        limits[at + _LIMIT_X], limits[at + _LIMIT_Y] = nx + 0.0, ny + 0.0
        limits[at + _LIMIT_SPEED], limits[at + _LIMIT_FIRM] = max(speed, 0.0), 1.0 if firm else 0.0
        self._count += 1

    @cfunc
    def _veered(self, x: float, y: float) -> tuple[float, float]:
        limits = self._limits
        for _ in range(2):
            for i in range(self._count):
                nx, ny = limits[i * _LIMIT + _LIMIT_X], limits[i * _LIMIT + _LIMIT_Y]
                excess = x * nx + y * ny - limits[i * _LIMIT + _LIMIT_SPEED]
                if excess > 0:
                    x, y = x - excess * nx, y - excess * ny
        return x, y

    @cfunc
    def _slowed(self, x: float, y: float, firm_only: bool) -> tuple[float, float]:
        limits = self._limits
        for i in range(self._count):
            at = i * _LIMIT
            closing = x * limits[at + _LIMIT_X] + y * limits[at + _LIMIT_Y]
            allowed = limits[at + _LIMIT_SPEED]
            if closing > allowed + 1e-9 and (limits[at + _LIMIT_FIRM] or not firm_only):
                x, y = x * allowed / closing, y * allowed / closing
        return x, y
