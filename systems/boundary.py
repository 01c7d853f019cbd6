"""Keeping entities to the scene's bounds."""

import math
from collections.abc import Callable

import numpy as np

from ecs_hyperview.components.boundary import Boundary, BoundaryViolated, Edge
from ecs_hyperview.components.character import Character, Ladder, OneWay
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Orbit, Parent
from ecs_hyperview.components.physics import Physics, Response
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Bounds, Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, among
from ecs_hyperview.kernel.physics.queries import reach_of
from ecs_hyperview.kernel.physics.solver.response import bounce_at_side
from ecs_hyperview.systems import bodies
from ecs_hyperview.systems.bodies import BodyCache, Movement, Outlines, Parts

DEPTH_TOLERANCE = 4e-6
"""Pixels. An outline that is no further than this past a side only touches it."""


@declare(Edge, Boundary, BoundaryViolated)
def install(world: World) -> None:
    """Entities wrap, bounce or go at the scene's bounds."""
    world.ensure_system(BoundarySystem)


class BoundarySystem(System):
    """Wraps, bounces, despawns or reports each entity that has a Boundary and passes the bounds.

    To plain bodies and characters the sides of BOUNCE are walls, which they meet as they move. It
    turns back the rest, and whatever was put or has grown past a side.
    """

    phase, priority = Phase.LATE, 60
    needs = (Boundary,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self._cache = self.world.resource(BodyCache)
        self._cache.add_enclosure(Boundary, _margin_of, ("edge", "margin"))

    def process(self) -> None:
        world = self.world
        table = world.table(Boundary, Gob)
        if not table.entities:
            return
        left, top, right, bottom = world.resource(Settings).bounds
        violators, bouncers, bounce = [], [], Edge.BOUNCE
        for entity, boundary, gob in zip(table.entities, *table.columns, strict=True):
            margin = boundary.margin
            if boundary.edge is bounce:
                bouncers.append((entity, margin))
            elif (
                left - margin <= gob.x < right + margin and top - margin <= gob.y < bottom + margin
            ):
                boundary.outside = False
            else:
                check(entity, gob)
                bounds = (left - margin, top - margin, right + margin, bottom + margin)
                if (self._wrap if boundary.edge is Edge.WRAP else self._leaves)(entity, bounds):
                    violators.append(entity)
        if bouncers:
            violators += self._bounce_all(bouncers, (left, top, right, bottom))
            violators += self._cache.rows.store.hits.at_sides
        for entity in sorted(set(violators)):
            if world.alive(entity):
                self._report(entity)

    def _report(self, entity: int) -> None:
        """Tells the game, then despawns or unloads. A body that a handler has reloaded stays."""
        world = self.world
        unload = self._unloader(entity)
        world.emit(BoundaryViolated(entity))
        if boundary := world.find(entity, Boundary):
            if boundary.edge is Edge.DESPAWN:
                world.despawn(entity)
            elif boundary.edge is Edge.UNLOAD and unload is not None:
                unload()

    def _unloader(self, entity: int) -> Callable[[], None] | None:
        solver = self._cache.solver_of(entity)
        return solver.unloader(entity) if solver else None

    def _is_carried(self, entity: int) -> bool:
        return self.world.has(entity, Parent) or self.world.has(entity, Orbit)

    def _wrap(self, entity: int, bounds: Bounds) -> bool:
        left, top, right, bottom = bounds
        if self._is_carried(entity) or left >= right or top >= bottom:
            return False
        gob = self.world.get(entity, Gob)
        x, y = _wrapped(gob.x, left, right), _wrapped(gob.y, top, bottom)
        wraps = self._has_room(entity, x, y, bounds)
        if wraps:
            gob.x, gob.y = x, y
        else:
            self._turn_back(entity, gob, bounds)
        self.world.resource(Movement).placed(entity)
        return wraps

    def _has_room(self, entity: int, x: float, y: float, bounds: Bounds) -> bool:
        """Whether the walls let it be here, or put it out on to a place within the bounds."""
        store, walls = self._cache.rows.store, self._cache.depenetration
        row = store.row_of(entity) if store.immovables else -1
        if row < 0 or not self.world.has(entity, Physics):
            return True
        floors = (OneWay, Ladder) if self.world.has(entity, Character) else ()
        passable = {floor for kind in floors for floor in self.world.table(kind).entities}
        if not walls.has_room(row, float(x), float(y), passable):
            return False
        place = complex(walls.x, walls.y) - complex(self._cache.rows.offset[row])
        left, top, right, bottom = (
            side + DEPTH_TOLERANCE * out for side, out in zip(bounds, (-1, -1, 1, 1), strict=True)
        )
        return left <= place.real <= right and top <= place.imag <= bottom

    def _turn_back(self, entity: int, gob: Gob, bounds: Bounds) -> None:
        """Keeps it on the side that it came from, as the wall at the other side would."""
        physics, character = self.world.get(entity, Physics), self.world.find(entity, Character)
        for axis, (place, speed) in enumerate((("x", "vx"), ("y", "vy"))):
            now = getattr(gob, place)
            inside = max(bounds[axis], min(now, math.nextafter(bounds[axis + 2], -math.inf)))
            setattr(gob, place, inside)
            if character and inside != now:
                setattr(character, speed, 0.0)
            elif inside != now and physics.response is Response.STOP:
                physics.vx = physics.vy = 0.0
            elif (inside - now) * getattr(physics, speed) < 0:
                setattr(physics, speed, 0.0 - physics.restitution * getattr(physics, speed))

    def _leaves(self, entity: int, bounds: Bounds) -> bool:
        left, top, right, bottom = self.world.resource(Outlines).frame(entity).bounds()
        outside = right < bounds[0] or bottom < bounds[1] or left > bounds[2] or top > bounds[3]
        boundary = self.world.get(entity, Boundary)
        reported, boundary.outside = boundary.outside, bool(outside)
        undone = boundary.edge is Edge.DESPAWN or self._unloader(entity) is not None
        return boundary.outside and (undone or not reported)

    def _bounce_all(self, bouncers: list[tuple[int, float]], bounds: Bounds) -> list[int]:
        """Bounces the bodies whose outlines are past a side, and returns those that struck it."""
        rows = self._cache.current()
        entities, margins = map(np.array, zip(*bouncers, strict=True))
        found, where = among(entities, rows.entity)
        which, margin = where[found], margins[found, None]
        low, high = np.array(bounds[:2]) - margin, np.array(bounds[2:]) + margin
        centre, half = _pairs(rows.centre[which]), _pairs(rows.half[which])
        near = ((centre - half < low) | (centre + half > high)).any(axis=1)
        reaches = [
            (
                int(rows.entity[row]),
                extra,
                reach_of(rows.store, row),
                complex(rows.acceleration[row]),
            )
            for row, extra in zip(which[near].tolist(), margin[near, 0].tolist(), strict=True)
        ]
        # What has no row has no velocity to turn back, and is only held inside.
        for entity, extra in zip(entities[~found].tolist(), margins[~found].tolist(), strict=True):
            left, top, right, bottom = self.world.resource(Outlines).frame(entity).bounds()
            reaches.append(
                (entity, extra, (float(left), float(top), float(right), float(bottom)), 0j)
            )
        struck = []
        for entity, extra, reach, pull in reaches:
            below = [bounds[axis] - extra - reach[axis] for axis in (0, 1)]
            above = [reach[axis] - bounds[axis] - extra for axis in (2, 3)]
            past = max(*below, *above) > DEPTH_TOLERANCE
            if past and self._bounce(entity, below, above, [pull.real, pull.imag]):
                struck.append(entity)
        return struck

    def _bounce(
        self, entity: int, below: list[float], above: list[float], pull: list[float]
    ) -> bool:
        """`below` and `above` say how far past the low and high side it is, on each axis."""
        if self._is_carried(entity):
            return False
        gob, physics = self.world.get(entity, Gob), self.world.find(entity, Physics)
        struck = physics is None
        for axis, (place, speed) in enumerate((("x", "vx"), ("y", "vy"))):
            depth, room = max(below[axis], above[axis]), -(below[axis] + above[axis])
            if depth <= DEPTH_TOLERANCE:
                continue
            inward = 1 if below[axis] > above[axis] else -1
            closing = -inward * getattr(physics, speed) if physics else 0
            rebound = 0.0
            if physics and closing > 0:
                kept = physics.restitution if room > 0 else 0.0
                if physics.response is Response.STOP:
                    physics.vx = physics.vy = kept = 0.0
                leaving, rebound, resting = bounce_at_side(
                    depth, float(closing), float(kept), -inward * pull[axis]
                )
                setattr(physics, speed, inward * leaving + 0.0)
                struck |= not resting
            shift = depth + (min(rebound, room) if room > 0 else room / 2)
            setattr(gob, place, getattr(gob, place) + inward * shift)
        self.world.resource(Movement).placed(entity)
        return struck


def _margin_of(parts: Parts) -> float | None:
    """None unless the entity bounces off the sides."""
    boundary = parts.get(Boundary)
    if boundary is None or boundary.edge is not Edge.BOUNCE or Parent in parts or Orbit in parts:
        return None
    return float(boundary.margin)


def _wrapped(value: float, low: float, high: float) -> float:
    if not low <= value < high:
        value = low + (value - low) % (high - low)
    return value if value < high else low


def _pairs(points: np.ndarray) -> Floats:
    """Complex numbers (n,) as coordinates (n, 2)."""
    return points.view(float).reshape(-1, 2)
