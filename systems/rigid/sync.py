"""Deciding, before each step, which entities have a body in Box2D and in what role."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.rigid_body import BodyKind
from ecs_hyperview.geometry.arrays import Ints, Mask, among
from ecs_hyperview.kernel.physics.box2d.exchange import MotionExchange
from ecs_hyperview.kernel.physics.box2d.reach import walls_in_reach, walls_overrun
from ecs_hyperview.systems.bodies import BodyTable
from ecs_hyperview.systems.rigid.box2d.model import BodyError
from ecs_hyperview.systems.rigid.builds import Record
from ecs_hyperview.systems.rigid.claims import surplus
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies

MOST_NEW_WALLS = 64
"""Once more than this come in one step, Box2D gets each wall only when a body comes near it."""


class BodySync:
    """Keeps Box2D's bodies equal to the rows. Costs Python only for the entities that change."""

    def __init__(self, in_space: SpaceBodies, records: Mapping[int, Record]) -> None:
        self.stale: set[int] = set()
        """The entities whose rows have changed in more than place and speed."""
        self.failures: dict[int, str] = {}
        """The rigid bodies that cannot go on, and why."""
        self.at: Ints = np.zeros(0, np.int64)
        """The row of each body in Box2D."""
        self._in_space, self._records = in_space, records
        self._claimed: set[int] = set()
        self._has_walls = self._holds_back = False

    def choose_walls(self, rows: BodyTable, claimed: set[int], jointed: Iterable[int]) -> None:
        """Leaves in `stale` those of the walls that Box2D lacks and is to get in this step."""
        if not self._has_walls:
            self._has_walls = True
            self.stale.update(rows.entity[rows.wall].tolist())
        if self._holds_back or len(self.stale) > MOST_NEW_WALLS:
            new = self._missing_walls(rows, self.stale)
            if self._holds_back or len(new) > MOST_NEW_WALLS:
                self._holds_back = True
                self.stale -= new
                self.stale |= self._missing_walls(rows, jointed)
                self.stale |= walls_in_reach(rows.store, claimed, self._in_space.builds)

    def catch_up_walls(self, exchange: MotionExchange) -> None:
        """After Box2D's step, gives the guard the walls that a body may have been knocked into."""
        if self._holds_back and (walls := walls_overrun(exchange, self._in_space.builds)):
            for wall in sorted(walls - self._records.keys()):
                self.refresh(wall)
            self._in_space.admit_new_walls()

    def _missing_walls(self, rows: BodyTable, entities: Iterable[int]) -> set[int]:
        builds, records = self._in_space.builds, self._records
        if not (missing := [e for e in entities if e not in builds and e not in records]):
            return set()
        found, where = among(np.array(missing), rows.entity)
        return set(rows.entity[where[found]][rows.wall[where[found]]].tolist())

    def is_idle(self, rows: BodyTable, claimed: set[int]) -> bool:
        """Whether `update` has nothing to do, so long as the bodies lie as they were left."""
        changes = self.stale or self._in_space.changed or claimed or self._claimed
        return not (changes or rows.store.riders)

    def update(self, rows: BodyTable, claimed: set[int], led: Mask) -> Any:
        """Returns `in_space.known()`, in the order of `at`."""
        stale = sorted(self.stale | (claimed ^ self._claimed))
        self.stale.clear()
        self._claimed = claimed
        if stale:
            self._admit(rows, stale)
        known = self._arrange(rows, bool(stale))
        self._follow_roles(rows, known, led[self.at])
        self._follow_still_bodies(rows, self._arrange(rows), led[self.at])
        while disturbed := self._in_space.seams.disturbed:
            for entity in sorted(disturbed):
                self.refresh(entity)
        self._thin_crowds(rows, self._arrange(rows))
        self._in_space.admit_new_walls()
        return self._arrange(rows)

    def _arrange(self, rows: BodyTable, moved: bool = False) -> Any:
        moved |= self._in_space.changed
        known = self._in_space.known()
        if moved:
            self.at = rows.entity.searchsorted(known["entity"])
        return known

    def refresh(self, entity: int, **role: Any) -> None:
        """As `SpaceBodies.refresh`, but notes a failure in place of raising it."""
        try:
            self._in_space.refresh(entity, **role)
        except BodyError as error:
            self._in_space.drop(entity)
            if entity in self._records:
                self.failures[entity] = str(error)

    def _admit(self, rows: BodyTable, stale: list[int]) -> None:
        found, where = among(np.array(stale), rows.entity)
        physical = wall = found
        if len(rows):
            physical, wall = found & (rows.solid & rows.physical)[where], rows.wall[where]
        for entity, counts, still in zip(stale, physical.tolist(), wall.tolist(), strict=True):
            if (record := self._records.get(entity)) is not None:
                wanted = record.handle is not None
            else:
                wanted = counts and (still or entity in self._claimed)
            if wanted:
                self.refresh(entity)
            else:
                self._in_space.drop(entity)

    def _follow_roles(self, rows: BodyTable, known: Any, led: Mask) -> None:
        at, entity = self.at, known["entity"]
        roles: dict[str, Any] = {"led": led & rows.delegated[at]}
        if self._claimed:
            # Box2D sweeps a body only if it moves half of its thickness in a step.
            half = rows.rest_half[at]
            fast = hvmath.length(rows.velocity[at]) > np.minimum(half.real, half.imag) / 2
            roles["fast"] = fast & known["dynamic"] & ~rows.delegated[at]
        if rows.parent.any() or known["family"].any():
            roles["family"] = _families(rows)[at]
        for name, values in roles.items():
            for i in (values != known[name]).nonzero()[0].tolist():
                if int(entity[i]) in self._in_space:
                    self.refresh(int(entity[i]), **{name: values[i].item()})

    def _follow_still_bodies(self, rows: BodyTable, known: Any, led: Mask) -> None:
        """Makes a static body anew if it was put elsewhere, since only that wakes its load."""
        still = known["static"].nonzero()[0]
        at = self.at[still]
        turned = rows.angle[at] != known["angle"][still]
        shifted = rows.position[at] != known["position"][still]
        moves = (rows.velocity[at] != 0) | (rows.spin[at] != 0) | (turned & (led[still] | ~shifted))
        put = turned | shifted
        for i in (moves | put).nonzero()[0].tolist():
            entity = int(rows.entity[at[i]])
            record = self._records.get(entity)
            stays = record and record.body.kind is BodyKind.STATIC and not led[still[i]]
            if moves[i] and not stays:
                self.refresh(entity, moves=True)
            elif put[i]:
                self.refresh(entity, anew=True)

    def _thin_crowds(self, rows: BodyTable, known: Any) -> None:
        waits = known["waits"]
        arrived = known["fresh"] | waits | (rows.position[self.at] != known["position"])
        if not arrived.any():
            return
        bodies = rows.delegated[self.at] & (known["dynamic"] | waits)
        known["fresh"] = False
        if (arrived & bodies).any():
            which = bodies.nonzero()[0]
            which = which[(arrived[which].astype(int) + waits[which]).argsort(kind="stable")]
            extra = surplus(rows, self.at[which]) & rows.physical[self.at[which]] & arrived[which]
            for i in (extra != waits[which]).nonzero()[0].tolist():
                self.refresh(int(known["entity"][which[i]]), waits=bool(extra[i]))


def _families(rows: BodyTable) -> Ints:
    """For a rider and what it rides on, the entity at the top; 0 for the rest."""
    root = rows.roots()
    return np.where(np.isin(root, root[rows.parent > 0]), root, 0)
