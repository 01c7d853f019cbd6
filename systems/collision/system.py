"""Turning overlaps and impacts into the beginnings and ends of contacts."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np

from ecs_hyperview.components.contact import Collided, Separated
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints, Mask, among, dot, first_of_each
from ecs_hyperview.systems import bodies
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Impacts, Movement, StepLog
from ecs_hyperview.systems.collision.contacts import Contacts, Keys
from ecs_hyperview.systems.collision.sensing import Sensing, describe

MOST_NEW_CONTACTS = 5_000
"""The most contacts that begin by overlap in one step. The rest wait; impacts never do."""
_SAME_FACE = 0.9
"""Normals whose cosine is above this belong to one face."""
_HARDER = 1.5
"""A body that presses on a face hits it anew only if it closes this many times as fast."""


def install(world: World) -> None:
    """Entities that touch are reported."""
    world.ensure_system(CollisionSystem)


class CollisionSystem(System):
    """Emits one Collided when a pair begins to touch, and one Separated when it stops.

    Contacts begin in the order of their moments within the step, so a shot meets the nearer of
    two targets first. Ties go by entity.
    """

    reports_writes = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self._sensing = Sensing()
        self._contacts = self.world.find_resource(Contacts) or self.world.add_resource(Contacts())
        self._warned = False
        self.world.on_remove(Gob, self._forget)

    def process(self) -> None:
        contacts, log = self._contacts, self.world.resource(Movement).log
        rows = self.world.resource(BodyCache).current()
        contacts.begin_step()
        crossed = self._sensing.update(rows, log, contacts.keys)
        impacts = Impacts.join([*log.impacts, crossed, *self._living(log.reported)])
        all_held = np.array_equal(contacts.keys, log.held)
        if all_held and not (impacts or len(self._sensing.overlapping)):
            return
        keys, met = _one_a_pair(impacts)
        goes_on = among(contacts.keys, self._sensing.overlapping)[0]
        goes_on |= all_held or among(contacts.keys, log.held)[0]
        known, where = among(keys, contacts.keys)
        if np.count_nonzero(known):
            contacts.charges = met[(met.energy > 0) & ~self._pressing(met, known, where)]
            goes_on[where[known]] = True
            contacts.renew(where[known], met[known])
            keys, met = keys[~known], met[~known]
        else:
            contacts.charges = met[met.energy > 0]
        begun = self._newcomers(rows, log, keys, met)
        if log.crowded and not self._warned:
            self._warned = True
            warnings.warn(
                "too many entities are crowded on one spot, so some of their contacts wait; "
                "spread them out, or give them a Filter that leaves each other out",
                RuntimeWarning,
                stacklevel=1,
            )
        revision = self.world.revision
        self._announce_ends((~goes_on).nonzero()[0])
        self._announce_beginnings(begun[begun.time.argsort(kind="stable")], revision)

    def _forget(self, entity: int, _: Gob) -> None:
        if not self.world.has(entity, Gob):
            self._contacts.clear(entity)

    def _living(self, hits: list[Impacts]) -> Iterator[Impacts]:
        return (hit for hit in hits if self.world.alive(hit.a[0]) and self.world.alive(hit.b[0]))

    def _pressing(self, met: Impacts, known: Mask, where: Ints) -> Mask:
        """Which impacts only go on pushing at a face that they have hit already."""
        contacts = self._contacts
        same = dot(met.normal, contacts.normal[where]) > _SAME_FACE
        return known & same & (met.speed <= _HARDER * contacts.speed[where])

    def _newcomers(self, rows: BodyTable, log: StepLog, keys: Keys, met: Impacts) -> Impacts:
        """The contacts that begin: these impacts, and the overlaps not yet announced."""
        lying = self._sensing.overlapping
        if not len(lying) and len(met) <= MOST_NEW_CONTACTS:
            return met
        lying = lying[~(among(lying, self._contacts.keys)[0] | among(lying, keys)[0])]
        may_wait = met.speed == 0
        log.crowded |= len(lying) + int(may_wait.sum()) > MOST_NEW_CONTACTS
        met = met[~may_wait | (may_wait.cumsum() <= MOST_NEW_CONTACTS)]
        lying = lying[: max(0, MOST_NEW_CONTACTS - int(may_wait.sum()))]
        if not len(lying):
            return met
        a, b = rows.entity.searchsorted(lying.real), rows.entity.searchsorted(lying.imag)
        found = describe(rows, a, b, rows.centre, log.movement(rows.entity)[1])
        return _one_a_pair(Impacts.join([met, found]))[1]

    def _announce_ends(self, ended: Ints) -> None:
        contacts = self._contacts
        keys = contacts.keys[ended]
        if not self.world.listens(Separated):
            contacts.drop(ended)
            return
        told = 0
        try:
            for key in keys.tolist():
                told += 1
                self.world.emit(Separated(int(key.real), int(key.imag)))
        finally:
            # If a handler raised, the rest are told in the next step.
            contacts.drop(ended[:told])

    def _announce_beginnings(self, begun: Impacts, revision: int) -> None:
        """Skips a pair if a handler, run since `revision`, has despawned either side."""
        world, contacts = self.world, self._contacts
        listening = world.listens(Collided)
        told = np.zeros(len(begun), dtype=bool)
        columns = (begun.a, begun.b, begun.point, begun.normal, begun.speed)
        contacts.add(begun)
        try:
            for row, (a, b, at, normal, speed) in enumerate(
                zip(*(column.tolist() for column in columns), strict=True)
            ):
                if revision != world.revision and not (world.alive(a) and world.alive(b)):
                    continue
                told[row], point = True, (at.real, at.imag)
                contacts.count(a, b, point)
                contacts.count(b, a, point)
                if listening:
                    world.emit(Collided(a, b, point, (normal.real + 0.0, normal.imag + 0.0), speed))
        finally:
            contacts.begun = begun[told]
            if not told.all():
                # What was never announced did not happen, and costs nothing.
                dropped, charges = np.sort((begun.a + 1j * begun.b)[~told]), contacts.charges
                contacts.drop(contacts.keys.searchsorted(dropped))
                contacts.charges = charges[~among(charges.a + 1j * charges.b, dropped)[0]]


def _one_a_pair(impacts: Impacts) -> tuple[Keys, Impacts]:
    """Each pair's hardest impact, or else its first, with `a < b`, sorted by pair."""
    low, high = np.minimum(impacts.a, impacts.b), np.maximum(impacts.a, impacts.b)
    order = np.lexsort((impacts.time, -impacts.energy, high, low))
    keys = low[order] + 1j * high[order]
    first = first_of_each(keys)
    order = order[first]
    best = impacts[order]
    best.normal = np.where(best.a < best.b, best.normal, -best.normal)
    best.a, best.b = low[order], high[order]
    return keys[first], best


def on_collision(
    world: World, a: type, b: type, handler: Callable[[Collided], object]
) -> Callable[[Collided], object]:
    """Calls `handler` with each Collided between an `a` and a `b`, turned to that order."""

    def relay(event: Collided) -> None:
        if world.has(event.a, a) and world.has(event.b, b):
            handler(event)
        elif world.has(event.b, a) and world.has(event.a, b):
            normal = (0.0 - event.normal[0], 0.0 - event.normal[1])
            handler(Collided(event.b, event.a, event.point, normal, event.speed))

    world.on(Collided, relay)
    return handler
