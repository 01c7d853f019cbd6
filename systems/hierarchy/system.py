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
from ecs_hyperview.systems import bodies, check
from ecs_hyperview.systems.bodies import BodyCache, Movement
from ecs_hyperview.systems.hierarchy.tree import Attachment, Hierarchy


@declare(Parent, Orbit)
def install(world: World) -> None:
    """Gobs ride on their Parent, or go round in an Orbit."""
    world.use(check.install)
    world.use(bodies.install)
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
        # An orbiter whose parent is gone is held still, whatever its last velocity was.
        still = np.zeros(len(self._orbiters.entities))
        self._movement.log.moved(self._orbiters.entities, still, still)
        entities, shift = self._hierarchy.placer.settle(everyone, True)
        self._movement.travelled(entities, shift.real, shift.imag)

    def _follow_jumps(self) -> None:
        """A body that the game has put elsewhere takes its family along, sweeping nothing."""
        cache = self.world.resource(BodyCache)
        rows = cache.current()
        driven, _ = self._movement.log.movement(rows.entity)
        put = rows.has_physics & ~(rows.measured | driven) & (rows.position != rows.last)
        for entity in rows.entity[put].tolist():
            attachments = self._hierarchy.descendants(entity)
            if attachments and self._would_move(attachments):
                self._movement.placed(entity)

    def _would_move(self, attachments: list[Attachment]) -> bool:
        """False for the family of a body that moved after physics, and was settled since."""
        trials = [(e, link, copy(gob), above, depth) for e, link, gob, above, depth in attachments]
        return bool(self._hierarchy.placer.settle(trials, False)[1].any())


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
        entities, shift = self._hierarchy.placer.settle(attachments, False)
        order = entities.argsort(kind="stable")
        shift = shift[order] + self._movement.log.movement(entities[order])[1]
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
