"""Following paths."""

from collections import deque
from functools import partial
from itertools import compress, repeat
from typing import Any

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.spline import End, PathEnded, Spline
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Mask
from ecs_hyperview.systems import check
from ecs_hyperview.systems.bodies import Movement
from ecs_hyperview.systems.spline.paths import Paths, attach

END_TOLERANCE = 1e-7
"""Pixels. Rounding in a sum of steps must not cost a follower one more step."""
VELOCITY_TOLERANCE = 1e-4
"""A share of a follower's speed, plus pixels per step: Box2D hands a velocity back rounded."""
MAX_ARRIVALS = 64
"""The most PathEnded events in one step for a follower that is faster than its path is long."""


def install(world: World) -> None:
    """Gobs follow their Splines."""

    def note_velocity(entity: int, physics: Physics) -> None:
        if spline := world.find(entity, Spline):
            spline.velocity = (physics.vx, physics.vy)

    world.use(check.install)
    world.add_resource(Paths(world))
    world.on_add(Spline, partial(attach, world), existing=True)
    world.on_add(Physics, note_velocity)
    world.ensure_system(SplineSystem)
    world.ensure_system(ArrivalSystem)


class SplineSystem(System):
    """Advances each follower along its path, unless physics has taken it over."""

    reports_writes = True

    def install(self) -> None:
        world = self.world
        world.use(install)
        self._paths = world.resource(Paths)
        self._followers = world.table(Spline, Gob)
        self._bodies = world.table(Spline, Gob, Physics)

    def process(self) -> None:
        paths = self._paths
        paths.update()
        paths.arrivals.clear()
        if not self._followers.entities:
            return
        self._hand_over()
        splines, gobs = self._followers.columns
        driven = [not spline.physics_owned for spline in splines]
        which = np.flatnonzero(driven)
        if len(which) < len(splines):
            splines, gobs = list(compress(splines, driven)), list(compress(gobs, driven))
        entity, number, length = paths.entity[which], paths.number[which], paths.length[which]

        start = np.minimum([spline.distance for spline in splines], length)
        backward = np.array([s.backward and s.end is End.REVERSE for s in splines], dtype=bool)
        speed = np.array([spline.speed for spline in splines], dtype=float)
        distance = np.where(backward, start - speed, start + speed)
        at_end = np.where(backward, distance, length - distance) <= END_TOLERANCE
        for row in at_end.nonzero()[0].tolist():
            spline = splines[row]
            distance[row], arrivals = _pass_end(spline, float(distance[row]), float(length[row]))
            backward[row] = spline.backward and spline.end is End.REVERSE
            if spline.end is End.LOOP and not paths.closed[which[row]]:
                start[row] = 0  # Going back to the first point is a jump.
            if arrivals:
                paths.arrivals.append((int(entity[row]), spline, min(arrivals, MAX_ARRIVALS)))
        for spline, travelled_to in zip(splines, distance.tolist(), strict=True):
            if spline.arrived and travelled_to != spline.distance:
                spline.arrived = False
            spline.distance = travelled_to

        place, way = paths.pool.at(number, distance)
        dx, dy, _ = (place - paths.pool.at(number, start)[0]).T
        _scatter(gobs, "x", place[:, 0])
        _scatter(gobs, "y", place[:, 1])
        _scatter(gobs, "z", place[:, 2], paths.has_depth[which])
        if any(orient := [spline.orient for spline in splines]):
            way = np.where(backward[:, None], 0.0 - way, way)
            turned = np.array(orient, dtype=bool) & way[:, :2].any(axis=1)
            _scatter(gobs, "angle", np.arctan2(way[:, 1], way[:, 0]), turned)
        if self._bodies.entities:
            self._set_velocities(entity.tolist(), dx.tolist(), dy.tolist())
        self.world.resource(Movement).travelled(entity, dx, dy)

    def _hand_over(self) -> None:
        """Gives to physics each follower whose velocity something else has written."""
        splines, _, bodies = self._bodies.columns
        for spline, physics in zip(splines, bodies, strict=True):
            if spline.physics_owned or _was_written(spline, physics):
                spline.physics_owned, spline.velocity = True, None

    def _set_velocities(self, entities: list[int], dx: list[float], dy: list[float]) -> None:
        velocities = dict(zip(entities, zip(dx, dy, strict=True), strict=True))
        splines, _, bodies = self._bodies.columns
        for entity, spline, physics in zip(self._bodies.entities, splines, bodies, strict=True):
            if entity in velocities:
                physics.vx, physics.vy = spline.velocity = velocities[entity]


class ArrivalSystem(System):
    """Ends the paths of followers that arrived, once the step's impacts have had their say."""

    reports_writes = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        world = self.world
        arrivals = world.resource(Paths).arrivals
        pending = arrivals.copy()
        arrivals.clear()
        for entity, spline, count in pending:
            if world.find(entity, Spline) is not spline or spline.physics_owned:
                continue
            if spline.end is End.COLLIDE:
                spline.arrived = True
            elif spline.end is End.STOP:
                physics = world.find(entity, Physics)
                if physics and not _was_written(spline, physics):
                    physics.vx = physics.vy = 0.0
                world.remove(entity, Spline)
            for _ in range(count):
                if world.alive(entity):
                    world.emit(PathEnded(entity))


def _pass_end(spline: Spline, distance: float, length: float) -> tuple[float, int]:
    """For a step that reaches an end: where on the path it finishes, and how often it arrives."""
    if spline.end in (End.STOP, End.COLLIDE):
        return length, int(spline.end is End.STOP or not spline.arrived)
    if length <= END_TOLERANCE:
        return 0.0, 0
    going_back = spline.end is End.REVERSE and spline.backward
    gone = length - distance if going_back else distance
    laps = max(int((gone + END_TOLERANCE) // length), 1)
    leftover = min(max(gone - laps * length, 0.0), length)
    if spline.end is End.LOOP:
        return leftover, laps
    spline.backward = going_back != bool(laps % 2)
    return length - leftover if spline.backward else leftover, laps


def _was_written(spline: Spline, physics: Physics) -> bool:
    given = spline.velocity
    if given is None or given == (physics.vx, physics.vy):
        return False
    velocity = complex(*given)
    gap = abs(complex(physics.vx, physics.vy) - velocity)
    return gap > VELOCITY_TOLERANCE * (1 + abs(velocity))


def _scatter(gobs: list[Any], field: str, values: Floats, where: Mask | None = None) -> None:
    if where is not None:
        gobs, values = list(compress(gobs, where.tolist())), values[where]
    deque(map(setattr, gobs, repeat(field), values.tolist()), maxlen=0)
