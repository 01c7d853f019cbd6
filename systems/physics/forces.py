"""Gravity, drag, force fields and impulses."""

import math
from typing import Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.force import ForceField, UnderForce
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.components.rules import LARGEST, Point, check, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors, among, spread
from ecs_hyperview.systems.bodies import BodyCache, BodyTable

_PAIRS_AT_ONCE = 20_000
_SLACK = 1e-12
"""A share by which a field's span is widened, so that rounding loses no body on its rim."""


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
            total[_matches(flags, np.uint64(mask))] += complex(fx, fy)
        if fields.entities:
            self._add_fields(total, rows.position[which], rows.entity[which], flags)
        forces = np.zeros(len(rows), dtype=complex)
        forces[which] = total
        return forces.view(float).reshape(-1, 2)

    def _add_fields(self, total: Vectors, places: Vectors, entities: Ints, flags: Any) -> None:
        """Adds each ForceField's force on these bodies, in id order."""
        find, owners, listed = self._world.find, self._fields.entities, self._fields.columns[0]
        gobs = [find(entity, Gob) for entity in owners]
        centres = np.array([complex(gob.x, gob.y) if gob else 0j for gob in gobs])
        for row in np.flatnonzero(~(np.abs(centres.view(float)) <= LARGEST)).tolist():
            check(owners[row // 2], gobs[row // 2])
        reaches = np.array([math.inf if it.radius is None else it.radius for it in listed], float)
        winds = np.array([complex(*it.force) for it in listed])
        pulls, falloffs = np.array([(it.attraction, it.falloff) for it in listed], float).T
        masks, ids = np.array([int(it.mask) & ALL for it in listed], np.uint64), np.array(owners)
        # Sweep and prune: a small field reaches few of the bodies.
        order = places.real.argsort(kind="stable")
        xs, spare = places.real[order], reaches + _SLACK * (reaches + np.abs(centres.real))
        first = xs.searchsorted(centres.real - spare)
        counts = xs.searchsorted(centres.real + spare, "right") - first
        ends = np.flatnonzero(np.diff(counts.cumsum() // _PAIRS_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(owners)), ends):
            field, body = batch.repeat(counts[batch]), order[spread(first[batch], counts[batch])]
            toward = centres[field] - places[body]
            distance = hvmath.length(toward)
            matches = _matches(flags[body], masks[field])
            inside = (distance <= reaches[field]) & matches & (entities[body] != ids[field])
            field, body, toward, distance = (it[inside] for it in (field, body, toward, distance))
            strength = pulls[field] / hvmath.pow(np.maximum(distance, 1), falloffs[field])
            direction = toward / np.where(distance > 0, distance, 1)
            np.add.at(total, body, winds[field] + strength * direction)

    def save_state(self) -> list[list[float]]:
        return [list(force) for force in self._pending]

    def load_state(self, data: list[list[Any]]) -> None:
        self._pending = []
        for fx, fy, flags in data:
            self.apply(fx, fy, flags)


def _matches(flags: Any, masks: Any) -> Any:
    """`masks` are one for all the flags, or one each."""
    return (masks == np.uint64(ALL)) | (masks & flags != 0)
