"""The entities that have a body in Box2D: rigid bodies, and mirrors of plain ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rigid_body import BodyKind
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import among
from ecs_hyperview.kernel.physics.box2d.guard import WallGuard
from ecs_hyperview.systems.bodies import BodyCache, Outlines
from ecs_hyperview.systems.rigid import builds, pieces
from ecs_hyperview.systems.rigid.box2d.availability import box2d_problem
from ecs_hyperview.systems.rigid.box2d.model import BodyError, Build
from ecs_hyperview.systems.rigid.builds import Record, Role
from ecs_hyperview.systems.rigid.seams import Seams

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
        return self.builds[entity].kind is BodyKind.DYNAMIC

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
        parts, record = self._world.components(entity), self._records.get(entity)
        for kind in (Gob, Physics):
            if kind not in parts:
                raise BodyError(f"it has no {kind.__name__}")
        cast = self.roles.get(entity, Role())._replace(**role)
        build = builds.build(builds.pieces_of(self._outlines, parts, record), parts, record, cast)
        motion, fresh = builds.motion_of(parts), entity not in self.builds
        if build.kind is BodyKind.STATIC and not build.gate:
            build = build._replace(faces=self.seams.faces(entity, build, motion))
        else:
            self.seams.remove(entity)
        if not anew and build == self.builds.get(entity) and cast == self.roles[entity]:
            return
        if build.kind is BodyKind.KINEMATIC and not (fresh or anew):
            # It starts from where it last lay, so that this step's turn is swept like any other.
            position, angle = self._last_pose(entity)
            motion = motion._replace(position=position, angle=angle)
        self.space.put(entity, build, motion, awake)
        self.guard.discard(entity)
        self.builds[entity], self.roles[entity] = build, cast
        if build.kind is BodyKind.STATIC:
            self._new_walls.add(entity)
        kinds = (build.kind is BodyKind.STATIC, build.kind is BodyKind.DYNAMIC)
        flags = (*kinds, cast.led, cast.fast, cast.waits, fresh)
        position, angle, velocity, spin = motion
        core = pieces.core(build.pieces) if kinds[1] else 0j
        self._changes[entity] = (position, velocity, angle, spin, core, entity, cast.family, *flags)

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
            if wall not in self.builds or self.builds[wall].kind is not BodyKind.STATIC:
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
            new = np.array(sorted(filter(None, self._changes.values()), key=_entity), _KNOWN)
            places = kept.view(_KNOWN)["entity"].searchsorted(new["entity"])
            self._known = np.insert(kept, places, new.view(raw)).view(_KNOWN)
            self._changes.clear()
        return self._known


def _entity(record: tuple[Any, ...]) -> int:
    return int(record[5])
