"""Turning overlaps and impacts into the beginnings and ends of contacts."""

import warnings

import numpy as np

from ecs_hyperview.components.contact import Collided, Collision, RayHit, Separated
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.contacts.sensors import Sensors
from ecs_hyperview.systems import bodies
from ecs_hyperview.systems.bodies import BodyCache, Impacts, StepLog
from ecs_hyperview.systems.collision.contacts import Contacts, add_ages
from ecs_hyperview.systems.collision.handlers import Repeats
from ecs_hyperview.systems.collision.overlaps import find_points, resolve_grazes

_NO_PAIRS = np.zeros((0, 2))


@declare(Collided, Separated, Collision, RayHit, resources=[Contacts], migrations={2: add_ages})
def install(world: World) -> None:
    """Entities that touch are reported."""
    world.ensure_system(CollisionSystem)


class CollisionSystem(System):
    """Emits one Collided when a pair begins to touch, and one Separated when it stops.

    Contacts begin in the order of their moments within the step, so a shot meets the nearer of
    two targets first. Ties go by entity.
    """

    phase, priority = Phase.COLLISION, 40
    defers_errors = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self._cache = self.world.resource(BodyCache)
        self._contacts = self.world.find_resource(Contacts) or self.world.add_resource(
            Contacts(self.world)
        )
        self._contact_pairs = self._contacts.contact_pairs
        self._contact_pairs.name_parts_by(self._cache.owners)
        self._sensors = Sensors(self._cache.rows.store, self._contact_pairs)
        self._warned = False

    def process(self) -> None:
        contact_pairs, sensors = self._contact_pairs, self._sensors
        store, log = self._cache.current().store, self._cache.log
        self._contacts.begin_step()
        contact_pairs.hold_resting(store.hits.resting if log.solved else _NO_PAIRS)
        if log.reported or len(log.held):
            self._hear(log)
        sensors.test(log.solved)
        if sensors.grazing:
            resolve_grazes(sensors)
        sensors.report()
        if sensors.unlocated:
            find_points(sensors, store.hits)
        contact_pairs.update(store.hits)
        if (log.crowded or store.broad_phase.crowded) and not self._warned:
            self._warned = True
            warnings.warn(
                "too many entities are crowded on one spot, so some of their contacts wait; "
                "spread them out, or give them a Filter that leaves each other out",
                RuntimeWarning,
                stacklevel=1,
            )
        revision = self.world.revision
        if contact_pairs.ending:
            self._announce_ends()
        if contact_pairs.begun.count:
            self._announce_beginnings(revision)
        if repeats := self.world.find_resource(Repeats):
            repeats.call_due(contact_pairs)

    def _hear(self, log: StepLog) -> None:
        """Takes in the impacts that Movement was told of, and the pairs that Box2D holds."""
        alive = self.world.alive
        living = [hit for hit in log.reported if alive(hit.a[0]) and alive(hit.b[0])]
        if impacts := Impacts.join(living):
            self._cache.rows.store.hits.extend(impacts.as_table())
        if len(log.held):
            self._contact_pairs.hold_all(log.held.view(float).reshape(-1, 2))

    def _announce_ends(self) -> None:
        contact_pairs = self._contact_pairs
        if not self.world.listens(Separated):
            contact_pairs.drop_ended(contact_pairs.ending)
            return
        told = 0
        try:
            for a, b in contact_pairs.ended():
                told += 1
                self.world.emit(Separated(a, b))
        except BaseException:
            # The rest, and what begins, are told in the next step.
            contact_pairs.drop_ended(told)
            contact_pairs.retract([False] * contact_pairs.begun.count)
            raise
        contact_pairs.drop_ended(told)

    def _announce_beginnings(self, revision: int) -> None:
        """Skips a pair if a handler, run since `revision`, has despawned either side."""
        world, contact_pairs = self.world, self._contact_pairs
        contact_pairs.add_begun()
        self._contacts.follow_removals()
        if revision == world.revision and not world.listens(Collided):
            contact_pairs.count_begun()
        else:
            contact_pairs.announce(Collided, world.emit, world.alive)
