"""Moving riders and orbiters."""

from copy import copy

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Orbit, Parent
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.system import System
from ecs_hyperview.geometry.arrays import Ints, Vectors, among
from ecs_hyperview.systems.colliders import Colliders
from ecs_hyperview.systems.family import Family, Member, jumped, settle, travelled
from ecs_hyperview.systems.step_log import StepLog


class OrbitSystem(System):
    """Advances each orbiter around its parent, before physics, so that it hits with that speed."""

    reports_writes = True

    def install(self) -> None:
        self._family = Family.of(self.world)
        self._orbiters = self.world.table(Orbit, Gob, without=Parent)
        self._bodies = self.world.table(Gob, Parent, Physics)

    def process(self) -> None:
        everyone = self._family.members()  # Refuses a cycle before physics moves anything.
        if everyone:
            self._follow_jumps()
        riders = zip(self._bodies.entities, self._bodies.columns[0], strict=True)
        self._family.before_physics = {entity: complex(gob.x, gob.y) for entity, gob in riders}
        if not self._orbiters.entities:
            return
        members = []
        for member in everyone:
            if isinstance(orbit := member[1], Orbit):
                orbit.phase += orbit.speed
                members.append(member)
        # An orbiter whose parent is gone is held still, whatever its last velocity was.
        still = np.zeros(len(self._orbiters.entities))
        StepLog.of(self.world).moved(self._orbiters.entities, still, still)
        shift = _move(members)
        travelled(self.world, [member[0] for member in members], shift.real, shift.imag)

    def _follow_jumps(self) -> None:
        """A body that the game has put elsewhere takes its family along, sweeping nothing."""
        colliders = self.world.resource(Colliders)
        rows = colliders.current()
        driven, _ = StepLog.of(self.world).movement(rows.entity)
        put = rows.has_physics & ~(rows.measured | driven) & (rows.position != rows.last)
        for entity in rows.entity[put].tolist():
            members = self._family.descendants(entity)
            if members and _would_move(members):
                jumped(self.world, entity)


class ParentSystem(System):
    """Puts riders and orbiters on their parents' new places."""

    reports_writes = True

    def install(self) -> None:
        self._family = Family.of(self.world)

    def process(self) -> None:
        self._family.despawn_orphans()
        places, self._family.before_physics = self._family.before_physics, {}
        if not (members := self._family.members()):
            return
        entities = np.array([member[0] for member in members])
        order = entities.argsort()
        _, earlier = StepLog.of(self.world).movement(entities[order])
        shift = _move(members)[order] + earlier
        if places:
            self._undo_physics(places, entities[order], shift)
        travelled(self.world, entities[order], shift.real, shift.imag)

    def _undo_physics(self, places: dict[int, complex], entities: Ints, shift: Vectors) -> None:
        """Measures riders from their former places, so that being put back is not a velocity."""
        rows = self.world.resource(Colliders).rows
        riders, before = np.array(list(places)), np.array(list(places.values()))
        placed, where = among(riders, entities)
        riders, before = riders[placed], before[placed]
        gobs = [self.world.get(entity, Gob) for entity in riders.tolist()]
        shift[where[placed]] = [complex(gob.x, gob.y) for gob in gobs] - before
        found, row = among(riders, rows.entity)
        row, before = row[found], before[found]
        # One that physics pushed out of an overlap is back in it.
        rows.unsettled[row] |= rows.last[row] != before
        rows.last[row] = before


def _would_move(members: list[Member]) -> bool:
    """False for the family of a body that moved after physics, and was settled since."""
    trials = [(e, link, copy(gob), parent, depth) for e, link, gob, parent, depth in members]
    return bool(_move(trials).any())


def _move(members: list[Member]) -> Vectors:
    """Settles them, and returns how far each went."""
    gobs = [member[2] for member in members]
    before = np.array([complex(gob.x, gob.y) for gob in gobs], dtype=complex)
    settle(members)
    shift: Vectors = np.array([complex(gob.x, gob.y) for gob in gobs], dtype=complex) - before
    return shift
