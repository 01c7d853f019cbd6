"""Who touches whom."""

from typing import Any

import numpy as np

from ecs_hyperview.components.contact import Collision
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors
from ecs_hyperview.kernel.physics.contacts.pairs import ContactPairs
from ecs_hyperview.systems.bodies import Impacts


class Contacts:
    """The contacts that have been announced and have not ended. A world resource."""

    def __init__(self, world: World) -> None:
        self._world, self._follows_removals = world, False
        self.contact_pairs = ContactPairs()
        self._cleared: set[int] = set()
        self._damaging: Impacts | None = None

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        a, b = self.contact_pairs.table[:, :2].T.astype(np.int64)
        return a, b

    @property
    def point(self) -> Vectors:
        return self._vectors(2)

    @property
    def normal(self) -> Vectors:
        return self._vectors(4)

    @property
    def begun(self) -> Impacts:
        """The contacts that began in this step, with `a < b`."""
        return Impacts.of_table(self.contact_pairs.begun.table)

    @property
    def damaging(self) -> Impacts:
        """This step's impacts that cost hit points, one a pair. Either side may be gone by now."""
        if self._damaging is None or len(self._damaging) != self.contact_pairs.damaging.count:
            self._damaging = Impacts.of_table(self.contact_pairs.damaging.table)
        return self._damaging

    def of(self, entity: int) -> Collision:
        """The entity's contacts."""
        touching = entity not in self._cleared and bool(self.contact_pairs.partners(entity))
        if (past := self.contact_pairs.history.of(entity)) is None:
            return Collision(touching)
        count, other, x, y = past
        return Collision(touching, count, other, (x, y))

    def clear(self, entity: int) -> None:
        """Forgets the entity's history. It counts as touching nothing until the next step."""
        self.contact_pairs.history.forget(entity)
        self._cleared.add(entity)

    def follow_removals(self) -> None:
        """From now on forgets each entity that loses its Gob. Until then a despawn pays nothing."""
        if not self._follows_removals:
            self._follows_removals = True
            self._world.on_remove(Gob, self._forget)

    def _forget(self, entity: int, _: Gob) -> None:
        if not self._world.has(entity, Gob):
            self.clear(entity)

    def begin_step(self) -> None:
        self._cleared.clear()
        self._damaging = None
        self.contact_pairs.begin_step()

    def _vectors(self, column: int) -> Vectors:
        return self.contact_pairs.table[:, column : column + 2].copy().view(complex)[:, 0]

    def save_state(self) -> dict[str, Any]:
        touching, ages = (
            self.contact_pairs.table.copy(),
            self.contact_pairs.ages,
        )
        return {
            "touching": touching,
            "ages": ages,
            "history": self.contact_pairs.history.saved(),
            "cleared": sorted(self._cleared.intersection(touching[:, :2].ravel().tolist())),
        }

    def load_state(self, data: dict[str, Any]) -> None:
        touching, history = _table(data["touching"], 7), _table(data["history"], 5)
        touching = np.column_stack([touching, _table(data["ages"], 1)])
        self._cleared = set(map(int, data["cleared"]))
        self.contact_pairs.load(touching[np.lexsort((touching[:, 1], touching[:, 0]))])
        self.contact_pairs.history.load(history)
        if len(history) or len(touching):
            self.follow_removals()
        self._damaging = None


def collision(world: World, entity: int) -> Collision:
    """Whether the entity touches anything, how many contacts have begun, and the latest."""
    contacts = world.find_resource(Contacts)
    return contacts.of(entity) if contacts else Collision(False)


def clear_collision(world: World, entity: int) -> None:
    """Resets what `collision` reports for the entity."""
    if contacts := world.find_resource(Contacts):
        contacts.clear(entity)


def touching(world: World, entity: int) -> list[int]:
    """The living entities that are in contact with this one, as of the latest step, in id order."""
    contacts = world.find_resource(Contacts)
    if contacts is None or not world.alive(entity):
        return []
    return list(filter(world.alive, contacts.contact_pairs.partners(entity)))


def add_ages(save: OldSave) -> None:
    """Migration to version 2, which holds how long each contact has lasted."""
    for contacts in save.records("hv.Contacts"):
        _, (count, _), _ = contacts["$state"]["touching"]["$array"]
        contacts["$state"].setdefault("ages", [0.0] * count)


def _table(rows: Any, width: int) -> Floats:
    table = np.array(rows, dtype=float).reshape(len(rows), width)
    if not np.isfinite(table).all() or (np.abs(table[:, :2]) > 2**53).any():
        raise ValueError("a contact holds a number that is out of range")
    return table
