"""Turning overlaps and impacts into the beginnings and ends of contacts."""

import warnings

from ecs_hyperview.components.contact import Collided, Collision, RayHit, Separated
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.sensors import Sensors
from ecs_hyperview.systems import bodies
from ecs_hyperview.systems.bodies import BodyCache, Impacts, StepLog
from ecs_hyperview.systems.collision.contacts import Contacts, add_ages
from ecs_hyperview.systems.collision.handlers import Repeats
from ecs_hyperview.systems.collision.overlaps import find_points, settle_close_calls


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
    defers_errors = reports_writes = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self._cache = self.world.resource(BodyCache)
        self._contacts = self.world.find_resource(Contacts) or self.world.add_resource(Contacts())
        self._ledger = self._contacts.ledger
        self._ledger.name_parts_by(self._cache.owners)
        self._sensors = Sensors(self._cache.rows.store, self._ledger)
        self._warned = False
        self.world.on_remove(Gob, self._forget)

    def process(self) -> None:
        ledger, sensors = self._ledger, self._sensors
        store, log = self._cache.current().store, self._cache.log
        self._contacts.begin_step()
        if log.reported or len(log.held):
            self._hear(log)
        sensors.test(log.solved)
        if sensors.unsure:
            settle_close_calls(sensors)
        sensors.report()
        if sensors.vague:
            find_points(sensors, store.hits)
        ledger.update(store.hits)
        if (log.crowded or store.index.crowded) and not self._warned:
            self._warned = True
            warnings.warn(
                "too many entities are crowded on one spot, so some of their contacts wait; "
                "spread them out, or give them a Filter that leaves each other out",
                RuntimeWarning,
                stacklevel=1,
            )
        revision = self.world.revision
        if ledger.ending:
            self._announce_ends()
        if ledger.begun.count:
            self._announce_beginnings(revision)
        if repeats := self.world.find_resource(Repeats):
            repeats.call_due(ledger)

    def _forget(self, entity: int, _: Gob) -> None:
        if not self.world.has(entity, Gob):
            self._contacts.clear(entity)

    def _hear(self, log: StepLog) -> None:
        """Takes in the impacts that Movement was told of, and the pairs that Box2D holds."""
        alive = self.world.alive
        living = [hit for hit in log.reported if alive(hit.a[0]) and alive(hit.b[0])]
        if impacts := Impacts.join(living):
            self._cache.rows.store.hits.extend(impacts.as_table())
        if len(log.held):
            self._ledger.hold_all(log.held.view(float).reshape(-1, 2))

    def _announce_ends(self) -> None:
        ledger = self._ledger
        if not self.world.listens(Separated):
            ledger.drop_ended(ledger.ending)
            return
        told = 0
        try:
            for a, b in ledger.ended():
                told += 1
                self.world.emit(Separated(a, b))
        except BaseException:
            # The rest, and what begins, are told in the next step.
            ledger.drop_ended(told)
            ledger.retract([False] * ledger.begun.count)
            raise
        ledger.drop_ended(told)

    def _announce_beginnings(self, revision: int) -> None:
        """Skips a pair if a handler, run since `revision`, has despawned either side."""
        world, ledger = self.world, self._ledger
        ledger.add_begun()
        if revision == world.revision and not world.listens(Collided):
            ledger.count_begun(0, ledger.begun.count)
            return
        told = [False] * ledger.begun.count
        try:
            for row, (first, second, *hit) in enumerate(ledger.begun.table.tolist()):
                a, b = int(first), int(second)
                if revision != world.revision and not (world.alive(a) and world.alive(b)):
                    continue
                told[row] = True
                ledger.count_begun(row, row + 1)
                world.emit(Collided(a, b, (hit[0], hit[1]), (hit[2], hit[3]), hit[4]))
        finally:
            if not all(told):
                ledger.retract(told)
