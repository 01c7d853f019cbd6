"""Following, limits and shake, which the camera and every View share."""

import math
from typing import Protocol

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.view import View
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.view import Rect, turned_size

_SHAKE_TURN = math.pi * (3 - math.sqrt(5))
"""Radians between one step's jolt and the next: the golden angle, which never repeats."""


class Framing(Protocol):
    """The fields that the camera and a View have in common."""

    x: float
    y: float
    zoom: float
    angle: float
    limits: Rect | None
    target: int | None
    lag_seconds: float
    slack: tuple[float, float]
    offset: tuple[float, float]
    shake_pixels: float
    shake_steps: int


def confine(camera: Framing, size: Point, x: float, y: float, zoom: float) -> Point:
    """The nearest centre at which a picture of `size` keeps to the limits."""
    if camera.limits is None:
        return x, y
    left, top, right, bottom = camera.limits
    width, height = turned_size(size, camera.angle)
    return _between(x, left, right, width / zoom), _between(y, top, bottom, height / zoom)


def shaken(camera: Framing, x: float, y: float, zoom: float) -> Point:
    """A centre, thrown by the shake of this step."""
    if not camera.shake_pixels:
        return x, y
    turn, reach = camera.shake_steps * _SHAKE_TURN, camera.shake_pixels / zoom
    return x + reach * hvmath.cos(turn), y + reach * hvmath.sin(turn)


def advance(world: World, camera: Framing, size: Point) -> None:
    """One step of following and shaking."""
    if camera.shake_steps:
        camera.shake_pixels *= 1 - 1 / camera.shake_steps
        camera.shake_steps -= 1
    if goal := _goal(world, camera):
        lag = camera.lag_seconds / world.step_seconds
        share = 1 - hvmath.exp(-1 / lag) if lag else 1.0
        x = _chase(camera.x, goal[0], camera.slack[0], share)
        y = _chase(camera.y, goal[1], camera.slack[1], share)
        camera.x, camera.y = confine(camera, size, x, y, camera.zoom)


def aim_of(world: World, inset: View) -> Point:
    """The point that a View looks at. It jumps to a new target, as `Camera.follow` does."""
    trails = inset.followed == inset.target and (inset.lag_seconds or any(inset.slack))
    if trails or (goal := _goal(world, inset)) is None:
        return inset.x, inset.y
    return confine(inset, inset.size, *goal, inset.zoom)


class _ViewWrites:
    """A world resource, so that a View's rules run only after a write."""

    def __init__(self, world: World) -> None:
        self.changes = world.changes(View)


def check_views(world: World) -> None:
    """Raises if a View has a field out of range."""
    if world.table(View).entities:
        (world.find_resource(_ViewWrites) or world.add_resource(_ViewWrites(world))).changes.take()


def _goal(world: World, camera: Framing) -> Point | None:
    if camera.target is None or (gob := world.find(camera.target, Gob)) is None:
        return None
    check(camera.target, gob)
    return gob.x + camera.offset[0], gob.y + camera.offset[1]


def _between(center: float, low: float, high: float, span: float) -> float:
    if span >= high - low:
        return (low + high) / 2
    return min(max(center, low + span / 2), high - span / 2)


def _chase(now: float, target: float, slack: float, share: float) -> float:
    goal = min(max(now, target - slack), target + slack)
    return goal if share == 1 else now + (goal - now) * share
