"""Gravity, drag, force fields and impulses."""

import math
from typing import Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.force import ForceField, UnderForce
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.components.rules import Point, check, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, among
from ecs_hyperview.systems.bodies import BodyCache, BodyTable


def apply_force(world: World, fx: float, fy: float, flags: int = ALL) -> None:
    """Pushes each body that is UnderForce and has one of these flags, for one step."""
    world.resource(Forces).apply(fx, fy, flags)


def push(world: World, entity: int, ix: float, iy: float, at: Point | None = None) -> None:
    """Gives a body an impulse. A rigid body takes it at the scene point `at`, and may turn."""
    world.resource(Forces).push(entity, ix, iy, at)


class Forces:
    """The forces that the game has asked for in the coming step."""

    def __init__(self, world: World) -> None:
        self._world, self._fields = world, world.table(ForceField)
        self._pending: list[tuple[float, float, int]] = []

    def apply(self, fx: float, fy: float, flags: int = ALL) -> None:
        require_point("a force", (fx, fy))
        self._pending.append((float(fx), float(fy), int(flags) & ALL))

    def push(self, entity: int, ix: float, iy: float, at: Point | None = None) -> None:
        require_point(f"entity {entity}: an impulse", (ix, iy))
        if at is not None:
            require_point(f"entity {entity}: the point of an impulse", at)
        cache = self._world.resource(BodyCache)
        (cache.solver_of(entity) or cache.solvers[-1]).push(entity, ix, iy, at)

    def take(self, rows: BodyTable) -> Floats | None:
        """The force on each row in this step, as (rows, 2), or None if there is none at all."""
        pending, self._pending, fields = self._pending, [], self._fields
        if not pending and not fields.entities:
            return None
        willing = [entity for entity, under in self._world.query(UnderForce) if not under.passive]
        found, where = among(np.array(willing, dtype=np.int64), rows.entity)
        which = where[found]
        flags, total = rows.flags[which], np.zeros(len(which), dtype=complex)
        for fx, fy, mask in pending:
            total[_matches(flags, mask)] += complex(fx, fy)
        places, entities = rows.position[which], rows.entity[which]
        xs = places.real.copy()
        for entity, field in zip(fields.entities, fields.columns[0], strict=True):
            if gob := self._world.find(entity, Gob):
                check(entity, gob)
            centre = complex(gob.x, gob.y) if gob else 0j
            # The cheap test first, since a small field reaches few of the bodies.
            reach = math.inf if field.radius is None else field.radius
            near = np.flatnonzero(np.abs(centre.real - xs) <= reach)
            toward = centre - places[near]
            distance = hvmath.length(toward)
            inside = _matches(flags[near], int(field.mask) & ALL) & (entities[near] != entity)
            inside &= distance <= reach
            strength = field.attraction / hvmath.pow(np.maximum(distance, 1), field.falloff)
            direction = toward / np.where(distance > 0, distance, 1)
            total[near[inside]] += (complex(*field.force) + strength * direction)[inside]
        forces = np.zeros(len(rows), dtype=complex)
        forces[which] = total
        return forces.view(float).reshape(-1, 2)

    def save_state(self) -> list[list[float]]:
        return [list(force) for force in self._pending]

    def load_state(self, data: list[list[Any]]) -> None:
        self._pending = []
        for fx, fy, flags in data:
            self.apply(fx, fy, flags)


def _matches(flags: Any, mask: int) -> Any:
    return np.ones(len(flags), dtype=bool) if mask == ALL else (flags & np.uint64(mask)) != 0
