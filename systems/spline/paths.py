"""The measured path of each Spline, and the calls that attach, leave and resume one."""

import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import check, is_point
from ecs_hyperview.components.spline import Curve, End, Spline
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.geometry.curves import Path, PathPool, bezier, catmull_rom
from ecs_hyperview.systems.bodies import Movement

_POLYLINES: dict[Curve, Callable[[Floats], Floats]] = {
    Curve.CATMULL_ROM: catmull_rom,
    Curve.BEZIER: bezier,
    Curve.LINEAR: np.asarray,
}


class Paths:
    """Each follower's path, as columns in step with `world.table(Spline, Gob)`. A resource."""

    def __init__(self, world: World) -> None:
        self._table = world.table(Spline, Gob)
        self._shared = weakref.WeakValueDictionary[tuple[Any, ...], Path]()
        self._known: dict[int, tuple[Any, Curve, Path]] = {}
        self.pool = PathPool()
        self.arrivals: list[tuple[int, Spline, int]] = []
        """The followers that reached an end in this step, and how many times."""
        self._rebuild()

    def of(self, entity: int, spline: Spline) -> Path:
        """The path of an entity's Spline, shared with every Spline of the same points."""
        known = self._known.get(entity)
        if known and known[1] is spline.curve and _same(known[0], spline.points):
            return known[2]
        check(entity, spline)
        points = tuple(tuple(map(float, point)) for point in spline.points)
        plain = (list, tuple)
        if type(spline.points) not in plain or any(type(p) not in plain for p in spline.points):
            spline.points = list(points)  # Arrays cannot be compared cheaply in every step.
        path = self._shared.get((points, spline.curve))
        if path is None:
            polyline = _POLYLINES[spline.curve](np.array([(*p, 0.0)[:3] for p in points]))
            path = Path(polyline, has_depth=any(len(point) == 3 for point in points))
            self._shared[points, spline.curve] = path
        copy = [point[:] for point in spline.points]
        copied = copy if isinstance(spline.points, list) else tuple(copy)
        self._known[entity] = (copied, spline.curve, path)
        self._version = -1
        return path

    def update(self) -> None:
        """Catches up with Splines that came or went, and with writes to `points` and `curve`."""
        splines = self._table.columns[0]
        if (
            self._version != self._table.version
            or not _same([spline.points for spline in splines], self._points)
            or [spline.curve for spline in splines] != self._curves
        ):
            self._rebuild()

    def _rebuild(self) -> None:
        entities = self._table.entities
        paths = list(map(self.of, entities, self._table.columns[0]))
        self._known = {entity: self._known[entity] for entity in entities}
        self._points = [points for points, _, _ in self._known.values()]
        self._curves = [curve for _, curve, _ in self._known.values()]
        self.entity = np.array(entities, dtype=np.int64)
        self.number = self.pool.hold(paths)
        self.length = np.array([path.length for path in paths])
        self.closed = np.array([path.closed for path in paths], dtype=bool)
        self.has_depth = np.array([path.has_depth for path in paths], dtype=bool)
        self._version = self._table.version


def attach(world: World, entity: int, spline: Spline) -> None:
    """Starts a Spline from its first point."""
    spline.distance, spline.backward, spline.arrived = 0.0, False, False
    _rejoin(world, entity, spline)


def resume(world: World, entity: int) -> None:
    """Jumps back to the Spline's current point, and follows it again."""
    spline = world.get(entity, Spline)
    check(entity, spline)
    if physics := world.find(entity, Physics):
        physics.vx = physics.vy = 0.0
    _rejoin(world, entity, spline)


def set_velocity(world: World, entity: int, vx: float, vy: float) -> None:
    """Sets a body's velocity, and takes it off any path that it follows."""
    physics = world.get(entity, Physics)
    if not is_point((vx, vy)):
        raise ValueError(
            f"entity {entity}: Physics.vx and Physics.vy must be finite numbers, not {vx}, {vy}"
        )
    physics.vx, physics.vy = vx, vy
    if spline := world.find(entity, Spline):
        spline.physics_owned, spline.velocity = True, None


def path_length(world: World, entity: int) -> float:
    """The arc length of an entity's Spline, in pixels."""
    return world.resource(Paths).of(entity, world.get(entity, Spline)).length


def path_point(world: World, entity: int, distance: float) -> tuple[float, float]:
    """The point of an entity's Spline at a distance along it, or the nearer end."""
    path = world.resource(Paths).of(entity, world.get(entity, Spline))
    x, y, _ = path.at(min(max(distance, 0.0), path.length))[0].tolist()
    return x, y


def _rejoin(world: World, entity: int, spline: Spline) -> None:
    path = world.resource(Paths).of(entity, spline)
    physics = world.find(entity, Physics)
    spline.physics_owned = False
    spline.velocity = (physics.vx, physics.vy) if physics else None
    if gob := world.find(entity, Gob):
        place, way = path.at(min(spline.distance, path.length))
        gob.x, gob.y = place[:2].tolist()
        if path.has_depth:
            gob.z = float(place[2])
        if spline.orient and way[:2].any():
            dx, dy = 0.0 - way[:2] if spline.backward and spline.end is End.REVERSE else way[:2]
            gob.angle = math.atan2(dy, dx)
        world.resource(Movement).placed(entity)


def _same(these: Any, those: Any) -> bool:
    try:
        return (these == those) is True
    except ValueError:  # One of them holds an array.
        return False
