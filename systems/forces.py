"""Gravity, drag, force fields and impulses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ecs_hyperview.components.force import ForceField, UnderForce
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import Point, check, require_point
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Vectors, among
from ecs_hyperview.systems.colliders import Colliders
from ecs_hyperview.systems.rows import Rows
from ecs_hyperview.systems.step_log import StepLog


class Forces:
    """The forces that the game has asked for in the coming step."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._pending: list[tuple[float, float, int]] = []
        self.push_elsewhere: Callable[[int, float, float, Point | None], bool] = lambda *_: False
        """Lets another solver take an impulse on one of its bodies; true if it did."""

    def apply(self, fx: float, fy: float, flags: int = ALL) -> None:
        require_point("a force", (fx, fy))
        self._pending.append((float(fx), float(fy), int(flags) & ALL))

    def push(self, entity: int, ix: float, iy: float, at: Point | None = None) -> None:
        require_point(f"entity {entity}: an impulse", (ix, iy))
        if at is not None:
            require_point(f"entity {entity}: the point of an impulse", at)
        if self.push_elsewhere(entity, ix, iy, at):
            return
        physics = self._world.get(entity, Physics)
        check(entity, physics)
        if physics.mass:
            physics.vx += ix / physics.mass
            physics.vy += iy / physics.mass

    def take(self, rows: Rows) -> Vectors | None:
        """The force on each row in this step, or None if there is none at all."""
        pending, self._pending = self._pending, []
        fields = self._world.table(ForceField)
        if not pending and not fields.entities:
            return None
        willing = [entity for entity, under in self._world.query(UnderForce) if not under.passive]
        found, where = among(np.array(willing, dtype=np.int64), rows.entity)
        which = where[found]
        flags, total = rows.flags[which], np.zeros(len(which), dtype=complex)
        for fx, fy, mask in pending:
            total[_matches(flags, mask)] += complex(fx, fy)
        for entity, field in zip(fields.entities, fields.columns[0], strict=True):
            if gob := self._world.find(entity, Gob):
                check(entity, gob)
            toward = (complex(gob.x, gob.y) if gob else 0j) - rows.position[which]
            distance = np.abs(toward)
            inside = _matches(flags, int(field.mask) & ALL) & (rows.entity[which] != entity)
            if field.radius is not None:
                inside &= distance <= field.radius
            strength = field.attraction / np.maximum(distance, 1) ** field.falloff
            direction = toward / np.where(distance > 0, distance, 1)
            total[inside] += (complex(*field.force) + strength * direction)[inside]
        forces = np.zeros(len(rows), dtype=complex)
        forces[which] = total
        return forces

    def save_state(self) -> list[list[float]]:
        return [list(force) for force in self._pending]

    def load_state(self, data: list[list[Any]]) -> None:
        self._pending = []
        for fx, fy, flags in data:
            self.apply(fx, fy, flags)


class ForceSystem(System):
    """Adds gravity and forces to each free body's velocity, then takes off its drag."""

    reports_writes = True

    def process(self) -> None:
        colliders = self.world.resource(Colliders)
        rows = colliders.current()
        gravity = complex(*self.world.resource(Settings).gravity)
        forces = self.world.resource(Forces).take(rows)
        if not gravity and forces is None and not rows.drag.any():
            rows.pull[:] = 0
            return
        driven, _ = StepLog.of(self.world).movement(rows.entity)
        free = rows.has_physics & ~(rows.wall | rows.measured | driven)
        pull = gravity * rows.gravity_scale
        if forces is not None:
            pull += forces * rows.inverse_mass
        rows.pull = pull * free
        which = (free & ~rows.rigid & ((pull != 0) | (rows.drag > 0))).nonzero()[0]
        velocity = (rows.velocity[which] + pull[which]) * (1 - rows.drag[which])
        colliders.write_velocities(which, velocity)


def _matches(flags: Any, mask: int) -> Any:
    return np.ones(len(flags), dtype=bool) if mask == ALL else (flags & np.uint64(mask)) != 0
