"""Steps Splines along their paths, and writes the result to their Gobs and Physics."""

from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import cclass, cfunc, doubles_of, longs_of
from ecs_hyperview.kernel.common.trigonometry import arctangent
from ecs_hyperview.kernel.curves.path import Path

END_TOLERANCE = 1e-7
"""Pixels. Rounding in a sum of steps must not cost a follower one more step."""


@final
@cclass
class Follower:
    """An entity's path, and where on it the entity was last put. That only saves searching."""

    entity: int
    path: Path
    _corner: int
    _distance: float
    _x: float
    _y: float
    _dx: float
    _dy: float

    def __init__(self, entity: int, path: Path) -> None:
        self.entity, self.path = entity, path
        self._corner, self._distance, self._dx, self._dy = 0, -1.0, 0.0, 0.0

    def place(self, gob: object, distance: float, orient: bool, backward: bool) -> None:
        """Puts a Gob at a distance along the path, or at its end."""
        self._put(gob, min(distance, self.path.length), orient, backward)

    @cfunc
    def travel(self, gob: object, start: float, end: float, orient: bool, backward: bool) -> None:
        if start != self._distance:
            self._seek(start)
        x, y = self._x, self._y
        self._put(gob, end, orient, backward)
        self._dx, self._dy = self._x - x, self._y - y

    @cfunc
    def movement(self) -> tuple[float, float]:
        """Of its latest travel."""
        return self._dx, self._dy

    @cfunc
    def _seek(self, distance: float) -> tuple[float, float, float]:
        """Returns the depth there, and the direction."""
        self._corner, self._distance = self.path.corner_at(distance, self._corner), distance
        self._x, self._y, z, way_x, way_y, _way_z = self.path.beyond(self._corner, distance)
        return z, way_x, way_y

    @cfunc
    def _put(self, gob: Any, distance: float, orient: bool, backward: bool) -> None:
        z, way_x, way_y = self._seek(distance)
        gob.x, gob.y = self._x, self._y
        if self.path.has_depth:
            gob.z = z
        if orient and (way_x != 0 or way_y != 0):
            side = -1.0 if backward else 1.0
            # Adding zero drops the sign of a zero, so that due left is always plus half a turn.
            gob.angle = arctangent(side * way_y + 0.0, side * way_x + 0.0)


def advance(
    followers: list[Any],
    splines: list[Any],
    gobs: list[Any],
    reverse: object,
    pass_end: Callable[[Any, Any, float], tuple[float, bool]],
) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]:
    """Steps the rows that physics does not own. Returns their entities, and each one's dx and dy.

    `reverse` is `End.REVERSE`. For a step that reaches an end, `pass_end(follower, spline,
    distance)` gives the distance at which it finishes, and whether it jumped to the first point.
    """
    count: int = len(followers)
    entities, shifts = np.empty(count, np.int64), np.empty((2, count))
    entity, shift = longs_of(entities), doubles_of(shifts)
    # Copies, since reading a field may run a game's code.
    followers, splines, gobs = followers.copy(), splines.copy(), gobs.copy()
    if len(splines) != count or len(gobs) != count:
        raise ValueError("each follower needs a Spline and a Gob")
    driven = 0
    for row in range(count):
        follower: Follower = followers[row]
        spline = splines[row]
        if spline.physics_owned:
            continue
        before: float = spline.distance
        speed: float = spline.speed
        backward: bool = bool(spline.backward) and spline.end is reverse
        length = follower.path.length
        start = min(before, length)
        distance: float = start - speed if backward else start + speed
        if (distance if backward else length - distance) <= END_TOLERANCE:
            distance, jumped = pass_end(follower, spline, distance)
            backward = bool(spline.backward) and spline.end is reverse
            if jumped:
                start = 0.0
        if distance != before and spline.arrived:
            spline.arrived = False
        spline.distance = distance
        follower.travel(gobs[row], start, distance, bool(spline.orient), backward)
        entity[driven] = follower.entity
        shift[driven], shift[count + driven] = follower.movement()
        driven += 1
    return entities[:driven], shifts[0, :driven], shifts[1, :driven]


def disturbed(splines: list[Any], bodies: list[Any]) -> list[int]:
    """The rows in which a Spline's note of its body's velocity no longer holds to the letter."""
    rows = []
    for row, (spline, physics) in enumerate(zip(splines, bodies, strict=True)):
        given = getattr(spline, "velocity", ())
        if given is not None and (
            type(given) is not tuple or spline.physics_owned or given != (physics.vx, physics.vy)
        ):
            rows.append(row)
    return rows


def give_velocities(followers: list[Any], splines: list[Any], bodies: list[Any]) -> None:
    """Sets the velocity of each body that `advance` has just moved, and notes it in its Spline."""
    follower: Follower
    for follower, spline, physics in zip(followers, splines, bodies, strict=True):
        if not spline.physics_owned:
            velocity: object = follower.movement()
            spline.velocity = velocity
            physics.vx, physics.vy = spline.velocity
