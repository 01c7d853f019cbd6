"""Moving riders and orbiters."""

from copy import copy

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Orbit, Parent
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints, Vectors, among
from ecs_hyperview.systems import check
from ecs_hyperview.systems.bodies import BodyCache, Movement
from ecs_hyperview.systems.hierarchy.placing import Attachment, settle
from ecs_hyperview.systems.hierarchy.tree import Hierarchy


@declare(Parent, Orbit)
def install(world: World) -> None:
    """Gobs ride on their Parent, or go round in an Orbit."""
    world.use(check.install)
    world.add_resource(Hierarchy(world))
    world.ensure_system(OrbitSystem)
    world.ensure_system(ParentSystem)


class OrbitSystem(System):
    """Advances each orbiter around its parent, before physics, so that it hits with that speed."""

    phase, priority = Phase.PRE_PHYSICS, 40
    needs = (Parent, Orbit)
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)
        self._hierarchy, self._movement = (
            self.world.resource(Hierarchy),
            self.world.resource(Movement),
        )
        self._orbiters = self.world.table(Orbit, Gob, without=Parent)
        self._bodies = self.world.table(Gob, Parent, Physics)

    def process(self) -> None:
        everyone = self._hierarchy.attachments()  # Refuses a cycle before physics moves anything.
        if everyone:
            self._follow_jumps()
        riders = zip(self._bodies.entities, self._bodies.columns[0], strict=True)
        self._hierarchy.before_physics = {entity: complex(gob.x, gob.y) for entity, gob in riders}
        if not self._orbiters.entities:
            return
        attachments = []
        for attachment in everyone:
            if isinstance(orbit := attachment[1], Orbit):
                orbit.phase += orbit.speed
                attachments.append(attachment)
        # An orbiter whose parent is gone is held still, whatever its last velocity was.
        still = np.zeros(len(self._orbiters.entities))
        self._movement.log.moved(self._orbiters.entities, still, still)
        shift = _move(self.world, attachments)
        self._movement.travelled(
            [attachment[0] for attachment in attachments], shift.real, shift.imag
        )

    def _follow_jumps(self) -> None:
        """A body that the game has put elsewhere takes its family along, sweeping nothing."""
        cache = self.world.resource(BodyCache)
        rows = cache.current()
        driven, _ = self._movement.log.movement(rows.entity)
        put = rows.has_physics & ~(rows.measured | driven) & (rows.position != rows.last)
        for entity in rows.entity[put].tolist():
            attachments = self._hierarchy.descendants(entity)
            if attachments and _would_move(self.world, attachments):
                self._movement.placed(entity)


class ParentSystem(System):
    """Puts riders and orbiters on their parents' new places."""

    phase, priority = Phase.PHYSICS, 10
    defers_errors = True

    def install(self) -> None:
        self.world.use(install)
        self._hierarchy, self._movement = (
            self.world.resource(Hierarchy),
            self.world.resource(Movement),
        )

    def process(self) -> None:
        self._hierarchy.despawn_orphans()
        places, self._hierarchy.before_physics = self._hierarchy.before_physics, {}
        if not (attachments := self._hierarchy.attachments()):
            return
        entities = np.array([attachment[0] for attachment in attachments])
        order = entities.argsort()
        _, earlier = self._movement.log.movement(entities[order])
        shift = _move(self.world, attachments)[order] + earlier
        if places:
            self._undo_physics(places, entities[order], shift)
        self._movement.travelled(entities[order], shift.real, shift.imag)

    def _undo_physics(self, places: dict[int, complex], entities: Ints, shift: Vectors) -> None:
        """Measures riders from their former places, so that being put back is not a velocity."""
        rows = self.world.resource(BodyCache).rows
        riders, before = np.array(list(places)), np.array(list(places.values()))
        placed, where = among(riders, entities)
        riders, before = riders[placed], before[placed]
        gobs = [self.world.get(entity, Gob) for entity in riders.tolist()]
        shift[where[placed]] = [complex(gob.x, gob.y) for gob in gobs] - before
        found, row = among(riders, rows.entity)
        row, before = row[found], before[found]
        # One that physics pushed out of an overlap is back in it.
        rows.check_overlap[row] |= rows.last[row] != before
        rows.last[row] = before


def _would_move(world: World, attachments: list[Attachment]) -> bool:
    """False for the family of a body that moved after physics, and was settled since."""
    trials = [(e, link, copy(gob), parent, depth) for e, link, gob, parent, depth in attachments]
    return bool(_move(world, trials).any())


def _move(world: World, attachments: list[Attachment]) -> Vectors:
    """Settles them, and returns how far each went."""
    gobs = [attachment[2] for attachment in attachments]
    before = np.array([complex(gob.x, gob.y) for gob in gobs], dtype=complex)
    settle(world, attachments)
    shift: Vectors = np.array([complex(gob.x, gob.y) for gob in gobs], dtype=complex) - before
    return shift
