"""Gives walkers' bodies the velocities that were chosen for them."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import bisect_left
from ecs_hyperview.kernel.common.native import cclass, cfunc, doubles_of, longs_of, sqrt, whole
from ecs_hyperview.kernel.physics.body import BODY_LINES, Body, Contact, remove_contact, wake
from ecs_hyperview.kernel.physics.contacts.hits import (
    HIT_A,
    HIT_B,
    HIT_ENERGY,
    HIT_SPEED,
    HIT_WIDTH,
)
from ecs_hyperview.kernel.physics.prefetching import prefetch_item
from ecs_hyperview.kernel.physics.shapes.vectors import clamp
from ecs_hyperview.kernel.physics.solver.dormancy import ALONE
from ecs_hyperview.kernel.physics.solver.gliding import Gliding
from ecs_hyperview.kernel.physics.store import BodyStore
from ecs_hyperview.kernel.physics.walkers.slipping import (
    SLIP_AHEAD,
    leans_on_wall,
    let_go_ahead,
    way_round,
)

_VELOCITY_X, _VELOCITY_Y, _WISH_X, _WISH_Y, _TOP_SPEED, _MOST_SLIP, _IS_CLEAR = range(7)
MOTION_WIDTH = 7
_OF_WALLS_TOO = 2
_ON_AXIS = 0.5
"""A walker slips round corners if its lesser preferred speed is at most this of the greater."""


@final
@cclass
class Legs:
    """Each array that it takes has a row for each walker, in id order."""

    moved: int
    """How many rows are in the store's first list: those that slipped."""
    sped: int
    """The same for its second list, and velocities."""
    _store: BodyStore
    _gliding: Gliding
    _updated: bool
    """Whether the broad phase has been, in this step."""

    def __init__(self, store: BodyStore) -> None:
        self._store, self.moved, self.sped = store, 0, 0
        self._gliding = Gliding(store)

    def release(self, entity: int) -> None:
        """Says that an entity is a walker no longer."""
        store = self._store
        row = store.find_row(entity)
        if row >= 0:
            store.mark(row)

    def find_rows(self, entities: NDArray[np.int64], found: NDArray[np.int64]) -> list[int]:
        """Fills in their rows, or -1. Returns the walkers with no Physics, or one that bounces."""
        store, named, rows = self._store, longs_of(entities), longs_of(found)
        unfit, row = [], -1
        for i in range(len(entities)):
            row += 1
            if row >= store.count or store.entity[row] != named[i]:
                row = store.place_of(named[i])
            known: bool = row < store.count and store.entity[row] == named[i]
            rows[i] = row if known and store.has_physics[row] else -1
            if rows[i] < 0 or store.restitution[row]:
                unfit.append(named[i])
        return unfit

    def walk(
        self, found: NDArray[np.int64], motions: NDArray[np.float64], glides: bool, audit: bool
    ) -> None:
        """With `glides`, the solver is spared those who touch nothing. `audit` is as for it."""
        store, rows, motion = self._store, longs_of(found), doubles_of(motions)
        self.moved, self.sped, self._updated = 0, 0, False
        self._gliding.audit = audit
        for i in range(len(found)):
            row, at = rows[i], i * MOTION_WIDTH
            if row < 0 or store.measured[row] or store.travelled[row]:
                continue
            old_x, old_y = store.velocity[2 * row], store.velocity[2 * row + 1]
            vx, vy = motion[at + _VELOCITY_X], motion[at + _VELOCITY_Y]
            wish_x, wish_y = motion[at + _WISH_X], motion[at + _WISH_Y]
            speed, slip = motion[at + _TOP_SPEED], motion[at + _MOST_SLIP]
            slipped = self.moved
            if row + 8 < store.count and not store.dormant[row + 8]:
                prefetch_item(store.bodies, row + 8, BODY_LINES)
            if abs(wish_y) < _ON_AXIS * abs(wish_x):
                if slip and 0 <= old_x / wish_x + 1e-9 < 0.5 and abs(vy) <= speed:
                    vx, vy = self._slip(row, slip, True, wish_x, vx, vy)
            elif abs(wish_x) < _ON_AXIS * abs(wish_y):  # noqa: SIM102
                if slip and 0 <= old_y / wish_y + 1e-9 < 0.5 and abs(vx) <= speed:
                    vy, vx = self._slip(row, slip, False, wish_y, vy, vx)
            if vx != old_x or vy != old_y:
                store.velocity[2 * row], store.velocity[2 * row + 1] = vx, vy
                store.listed[store.room + self.sped] = row
                self.sped += 1
                store.mark(row)
            if not motion[at + _IS_CLEAR] or self.moved != slipped:
                continue
            if store.dormant[row] != ALONE:
                _let_go(store.bodies[row])
            if glides and (vx or vy or not store.dormant[row]):
                self._gliding.offer(row, motion[at + _IS_CLEAR] == _OF_WALLS_TOO)

    def waive_damage(self, entities: NDArray[np.int64], motions: NDArray[np.float64]) -> None:
        """Takes the cost out of this step's hits that were no harder than walking makes them."""
        data, named, motion = self._store.hits.data, longs_of(entities), doubles_of(motions)
        count: int = len(entities)
        for at in range(0, self._store.hits.count * HIT_WIDTH, HIT_WIDTH):
            if data[at + HIT_ENERGY] <= 0:
                continue
            pace = 0.0
            for side in range(2):
                entity = whole(data[at + (HIT_B if side else HIT_A)])
                place = bisect_left(named, entity, 0, count)
                if place < count and named[place] == entity:
                    pace += motion[place * MOTION_WIDTH + _TOP_SPEED]
            if data[at + HIT_SPEED] <= 1.01 * pace:
                data[at + HIT_ENERGY] = 0.0

    @cfunc
    def _slip(
        self, row: int, slip: float, sideways: bool, wish: float, on: float, off: float
    ) -> tuple[float, float]:
        """Shifts a walker that a corner holds up. Takes and returns its speeds on and off its way.

        It is shifted and not sped, so as to end exactly in line with a door that it only just fits.
        """
        store = self._store
        body: Body = store.bodies[row]
        if not leans_on_wall(body):
            return on, off
        if not self._updated:
            self._updated = True
            store.update_broad_phase()
        x, y = body.x + body.offset_x, body.y + body.offset_y
        half_x, half_y = body.half_x + slip + SLIP_AHEAD, body.half_y + slip + SLIP_AHEAD
        store.broad_phase.cover_aabb(body, x - half_x, y - half_y, x + half_x, y + half_y, 0.0, 0.0)
        forward, most = 1.0 if wish > 0 else -1.0, 0.7 * abs(wish)
        shift = way_round(store.probe, body, sideways, forward, slip)
        if abs(shift) <= most:
            let_go_ahead(body, sideways, forward)
        if shift == 0 or abs(shift) > slip:
            return on, off
        shift = clamp(shift, -most, most)
        store.position[2 * row + sideways] += shift
        store.listed[self.moved] = row
        self.moved += 1
        store.mark(row)
        left = sqrt(wish * wish - shift * shift)
        return clamp(on, -left, left), 0.0


@cfunc
def _let_go(body: Body) -> None:
    """Ends the contacts that bear no load, which would linger and keep it in the solver."""
    if not body.in_contact:
        return
    for place in range(len(body.contacts) - 1, -1, -1):
        contact: Contact = body.contacts[place]
        if not contact.touching:
            wake(contact.a)
            wake(contact.b)
            remove_contact(contact)
