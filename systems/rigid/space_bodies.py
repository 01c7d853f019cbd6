"""The entities that have a body in Box2D: rigid bodies, and mirrors of plain ones."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import among
from ecs_hyperview.kernel.physics.box2d.guard import WallGuard
from ecs_hyperview.systems.bodies import BodyCache, Outlines
from ecs_hyperview.systems.rigid import builds
from ecs_hyperview.systems.rigid.box2d.availability import box2d_problem
from ecs_hyperview.systems.rigid.box2d.model import (
    DYNAMIC,
    KINEMATIC,
    REACH,
    STATIC,
    BodyError,
    Build,
    Motion,
)
from ecs_hyperview.systems.rigid.builds import Record, Role
from ecs_hyperview.systems.rigid.seams import Seams

_NO_ROLE = Role()
_KNOWN = np.dtype(
    [
        # The first six numbers are a motion, as the kernel's Exchange has it.
        *[("position", complex), ("velocity", complex), ("angle", float), ("spin", float)],
        *[("core", complex), ("entity", np.int64), ("family", np.int64)],
        *((name, bool) for name in ("static", "dynamic", "led", "fast", "waits", "fresh")),
    ],
    align=True,
)


class SpaceBodies:
    """Makes and drops bodies, and remembers the motion that Box2D has for each."""

    def __init__(self, world: World, records: Mapping[int, Record], near: complex) -> None:
        """Opens a Box2D world. Raises BodyError if that cannot be done."""
        if problem := box2d_problem():
            raise BodyError(problem)
        from ecs_hyperview.systems.rigid.box2d.space import Space

        self.space: Space = Space(near)
        self.builds: dict[int, Build] = {}
        self.roles: dict[int, Role] = {}
        self.seams = Seams()
        self.guard = WallGuard(world.resource(BodyCache).rows.store, self.space.ignores)
        self._new_walls: set[int] = set()
        self._stepped = False
        self._world, self._records = world, records
        self._outlines = world.resource(Outlines)
        self._known = np.zeros(0, _KNOWN)
        self._changes: dict[int, tuple[Any, ...] | None] = {}

    def __contains__(self, entity: int) -> bool:
        return entity in self.builds

    def is_dynamic(self, entity: int) -> bool:
        return self.builds[entity].kind is DYNAMIC

    def is_lasting(self, entity: int) -> bool:
        """Whether it is a rigid body or a wall that takes part, and not a passing mirror."""
        if entity not in self.builds or self.roles[entity].waits:
            return False
        return entity in self._records or not self.is_dynamic(entity)

    @property
    def changed(self) -> bool:
        """Whether a body was made or dropped since `known` was last called."""
        return bool(self._changes)

    def refresh(self, entity: int, *, anew: bool = False, awake: bool = True, **role: Any) -> None:
        """Gives the entity the body that its components and role ask for, or raises BodyError."""
        parts = self._world.components(entity)
        if Gob not in parts or Physics not in parts:
            raise BodyError(f"it has no {'Physics' if Gob in parts else 'Gob'}")
        gob, physics, old = parts[Gob], parts[Physics], self.builds.get(entity)
        cast = self.roles.get(entity, _NO_ROLE)
        if role:
            cast = cast._replace(**role)
        build, core = builds.build(self._outlines, parts, self._records.get(entity), cast)
        kind, position, angle = build.kind, complex(gob.x, gob.y), float(gob.angle)
        if hvmath.length(position) > REACH:
            raise BodyError(f"it is more than {REACH:g} pixels from the scene's origin")
        if kind is STATIC and not build.gate:
            joined = self.seams.enter(entity, build, position, angle)
            if joined and old is None:
                # More of its neighbours may be coming, so it has no shapes until the step.
                build = build._replace(faces=(), gate=True)
                self.seams.disturbed.add(entity)
            elif joined:
                build = build._replace(faces=self.seams.faces(entity, position, angle))
        elif old is not None:
            self.seams.remove(entity)
        if old is not None:
            if not anew and build == old and cast == self.roles[entity]:
                return
            if kind is KINEMATIC and not anew:
                # It starts from where it last lay, so that this step's turn is swept as usual.
                position, angle = self._last_pose(entity)
            self.guard.discard(entity)
        velocity, spin = complex(physics.vx, physics.vy), float(physics.spin)
        self.space.put(build, {entity: (position, angle, velocity, spin)}, awake)
        self.builds[entity], self.roles[entity] = build, cast
        if kind is STATIC:
            self._new_walls.add(entity)
        flags = (kind is STATIC, kind is DYNAMIC, cast.led, cast.fast, cast.waits, old is None)
        self._changes[entity] = (position, velocity, angle, spin, core, entity, cast.family, *flags)

    def copy(self, model: int, motions: Mapping[int, Motion]) -> None:
        """Gives these entities a body like one that is new since `known` was last called."""
        for entity in motions.keys() & self.builds.keys():
            self.drop(entity)
        build, change = self.builds[model], self._changes[model] or ()
        self.space.put(build, motions, True)
        core, role = change[4], change[6:]
        for entity, (position, angle, velocity, spin) in motions.items():
            self.builds[entity], self.roles[entity] = build, _NO_ROLE
            self._changes[entity] = (position, velocity, angle, spin, core, entity, *role)

    def drop(self, entity: int) -> None:
        if self.builds.pop(entity, None):
            del self.roles[entity]
            self.seams.remove(entity)
            self.guard.discard(entity)
            self._changes[entity] = None
            self.space.drop(entity)

    def admit_new_walls(self) -> None:
        """Gives the guard each new static body, and wakes what it overlaps, as Box2D does not."""
        walls, self._new_walls = self._new_walls, set()
        any_sleep, self._stepped = self._stepped, True
        for wall in sorted(walls):
            if wall not in self.builds or self.builds[wall].kind is not STATIC:
                continue
            self.guard.add(wall)
            for sleeper in self.space.sleepers_near(wall) if any_sleep else ():
                ours, theirs = self.builds[wall], self.builds[sleeper]
                if ours.flags & theirs.mask and theirs.flags & ours.mask:
                    shape, other = map(self._outlines.geometry, (wall, sleeper))
                    if shape.intersects(other) and not shape.touches(other):
                        self.space.set_awake(sleeper, True)

    def _last_pose(self, entity: int) -> tuple[complex, float]:
        record = (
            self._changes.get(entity) or self._known[self._known["entity"].searchsorted(entity)]
        )
        return complex(record[0]), float(record[2])

    def known(self) -> Any:
        """One record for each body, in id order: its motion as Box2D has it, and its role."""
        if self._changes:
            raw = f"V{_KNOWN.itemsize}"
            found, where = among(np.array(list(self._changes)), self._known["entity"])
            kept = np.delete(self._known.view(raw), where[found])
            new = np.array(sorted(filter(None, self._changes.values()), key=itemgetter(5)), _KNOWN)
            places = kept.view(_KNOWN)["entity"].searchsorted(new["entity"])
            self._known = np.insert(kept, places, new.view(raw)).view(_KNOWN)
            self._changes.clear()
        return self._known
