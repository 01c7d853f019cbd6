"""The paths that Box2D's bodies took within a step: none may go through a wall."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, cfunc, doubles_of
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.box2d.exchange import (
    AT_ANGLE,
    AT_VX,
    AT_VY,
    AT_X,
    AT_Y,
    IS_DYNAMIC,
    IS_LOST,
    IS_PLAIN,
    MOTION,
    MotionExchange,
)
from ecs_hyperview.kernel.physics.box2d.moving_walls import MovingWalls, is_moving_wall
from ecs_hyperview.kernel.physics.shapes.vectors import length_of, shortest_turn

_BENT = 0.1
"""Pixels. A path that keeps this close to its chord is straight."""
_MOST_CARRIES = 3
"""How many moving walls may take a body in turn, in one step."""


def sweep_cores(movers: MotionExchange, path: NDArray[np.float64]) -> list[Any]:
    """Turns back each body whose core has gone into a wall, and notes bends in paths.

    `path` is (looks, n, 3): the place and angle at even times within the step. Returns for
    each body that it stops the entity, the wall, the point, the normal and the speed.
    """
    stopped: list[Any] = []
    looks: int = len(path)
    way, start, end, store = doubles_of(path), movers.starts, movers.ends, movers.store
    moving: MovingWalls | None = None
    for i in range(movers.count):
        if is_moving_wall(movers, i):
            moving = MovingWalls(movers)
            break
    for i in range(movers.count):
        row, at = movers.rows[i], MOTION * i
        if movers.traits[i] & (IS_DYNAMIC + IS_LOST) != IS_DYNAMIC or not store.solid[row]:
            continue
        body: Body = store.bodies[row]
        x, y, angle = start[at + AT_X], start[at + AT_Y], start[at + AT_ANGLE]
        seen = looks
        for look in range(looks + 1 if body.physical else 0):
            to_x, to_y, to_angle = end[at + AT_X], end[at + AT_Y], end[at + AT_ANGLE]
            if look < looks:
                k = 3 * (look * movers.count + i)
                to_x, to_y, to_angle = way[k], way[k + 1], way[k + 2]
            next_x, next_y = _core_at(movers, i, to_x, to_y, to_angle)
            since, until = look / (looks + 1.0), (look + 1.0) / (looks + 1)
            if _stop_on_segment(
                movers, moving, i, x, y, angle, next_x, next_y, since, until, stopped
            ):
                seen = look
                break
            x, y, angle = to_x, to_y, to_angle
        if movers.traits[i] & IS_PLAIN and body.physical:
            x, y = end[at + AT_X], end[at + AT_Y]
            core_x, core_y = _core_at(movers, i, x, y, end[at + AT_ANGLE])
            mx, my = movers.guard.lift_off_gates(body, x, y, core_x, core_y)
            end[at + AT_X], end[at + AT_Y] = x + mx, y + my
        if looks and store.sensor_count:
            _note_waypoints(movers, i, body, way, seen, looks)
    return stopped


@cfunc
def _stop_on_segment(
    movers: MotionExchange,
    moving: MovingWalls | None,
    i: int,
    x: float,
    y: float,
    angle: float,
    to_x: float,
    to_y: float,
    since: float,
    until: float,
    stopped: list[Any],
) -> bool:
    """Whether a wall stops a body that has this pose at `since`, as its core goes to (to_x, to_y).

    A wall that moves carries it for the rest of the step, and that way is swept in its turn. A
    still wall has the last word, so a body that is crushed stays in the room.
    """
    guard = movers.guard
    body: Body = movers.store.bodies[movers.rows[i]]
    core_x, core_y = _core_at(movers, i, x, y, angle)
    arm_x, arm_y = core_x - x, core_y - y
    carrier = -1
    met = False
    for carries in range(_MOST_CARRIES + 1):
        mx, my = to_x - core_x, to_y - core_y
        wall: Body | None = None
        if mx or my:
            wall = guard.first_wall(body, core_x, core_y, mx, my)
        other = -1
        if moving is not None and carries < _MOST_CARRIES:
            other = moving.first_wall(body, core_x, core_y, mx, my, since, until, carrier)
            if wall is not None and since + guard.time * (until - since) <= moving.time:
                other = -1
        if moving is not None and other >= 0:
            hit_x, hit_y = moving.point(other)
            to_x, to_y = moving.carry(other, body, angle, arm_x, arm_y)
            vx, vy = moving.velocity_at(other, to_x, to_y)
            stopped.append(_bounce_off(movers, i, body, moving.body(other), hit_x, hit_y, vx, vy))
        elif wall is not None:
            hit_x, hit_y = core_x + guard.time * mx, core_y + guard.time * my
            body.turn_to(angle)
            to_x, to_y = guard.last_clear(wall, body, x, y, core_x, core_y, mx, my)
            to_x, to_y = to_x + arm_x, to_y + arm_y
            movers.store.pose(body)
            stopped.append(_bounce_off(movers, i, body, wall, hit_x, hit_y, 0.0, 0.0))
        else:
            break
        met, carrier, until = True, other, 1.0
        if moving is None:
            break
    if met:
        _turn_back(movers, i, to_x - arm_x, to_y - arm_y, angle)
    return met


@cfunc
def _core_at(
    movers: MotionExchange, i: int, x: float, y: float, angle: float
) -> tuple[float, float]:
    across, down = movers.cores[2 * i], movers.cores[2 * i + 1]
    if across == 0 and down == 0:
        return x, y
    cos, sin = cos_sin(angle)
    return x + cos * across - sin * down, y + sin * across + cos * down


@cfunc
def _turn_back(movers: MotionExchange, i: int, x: float, y: float, angle: float) -> None:
    end, at = movers.ends, MOTION * i
    end[at + AT_X], end[at + AT_Y] = x, y
    if not movers.traits[i] & IS_PLAIN:
        end[at + AT_ANGLE] += shortest_turn(angle - end[at + AT_ANGLE])
    if movers.store.travelled[movers.rows[i]]:
        movers.diverted.append(movers.store.entity[movers.rows[i]])


@cfunc
def _bounce_off(
    movers: MotionExchange, i: int, body: Body, wall: Body, x: float, y: float, vx: float, vy: float
) -> Any:
    """Bounces a body along the guard's normal, off a wall that has this velocity at (x, y)."""
    guard, end, at = movers.guard, movers.ends, MOTION * i
    vx, vy = end[at + AT_VX] - vx, end[at + AT_VY] - vy
    speed = max(vx * guard.normal_x + vy * guard.normal_y, 0.0)
    end[at + AT_VX] -= (1 + body.restitution) * speed * guard.normal_x
    end[at + AT_VY] -= (1 + body.restitution) * speed * guard.normal_y
    return body.entity, wall.entity, complex(x, y), complex(guard.normal_x, guard.normal_y), speed


@cfunc
def _note_waypoints(
    movers: MotionExchange, i: int, body: Body, way: Doubles, count: int, looks: int
) -> None:
    """Tells sensors of the first `count` places in a path, unless the path is straight."""
    end_x, end_y = movers.ends[MOTION * i + AT_X], movers.ends[MOTION * i + AT_Y]
    mx, my = end_x - movers.starts[MOTION * i + AT_X], end_y - movers.starts[MOTION * i + AT_Y]
    waypoints: list[float] = []
    straight = True
    for look in range(count):
        k, time = 3 * (look * movers.count + i), (look + 1.0) / (looks + 1)
        x, y = end_x - way[k], end_y - way[k + 1]
        waypoints += [time, x, y]
        if length_of(x - (1 - time) * mx, y - (1 - time) * my) > _BENT:
            straight = False
    body.waypoints = None if straight else waypoints
