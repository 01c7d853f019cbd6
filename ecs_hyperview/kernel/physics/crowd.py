"""Steering all walkers. The plain solver then moves them, as bodies that do not bounce."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, longs_of, sqrt, whole
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.flow import Maze
from ecs_hyperview.kernel.physics.gait import Gait
from ecs_hyperview.kernel.physics.hits import HIT_A, HIT_B, HIT_ENERGY, HIT_SPEED, HIT_WIDTH
from ecs_hyperview.kernel.physics.queueing import Manners, foresight_of, room_of
from ecs_hyperview.kernel.physics.response import capped
from ecs_hyperview.kernel.physics.slipping import SLIP_AHEAD, let_go_ahead, way_round
from ecs_hyperview.kernel.physics.store import BodyStore
from ecs_hyperview.kernel.physics.vectors import clamp, length_of

_LEAD = 0.4
"""The share of its velocity that the index should expect of it, since walkers often turn."""
_ON_AXIS = 0.5
"""A walker slips round corners if the lesser part of its wish is at most this of the greater."""


@final
@cclass
class Crowd:
    """A world's walkers."""

    gaits: list[Gait]
    """In id order."""
    moved: int
    """How many rows are in the store's first list: those that slipped."""
    sped: int
    """The same for its second list, and velocities."""
    _store: BodyStore
    _manners: Manners
    _gait_at: Longs
    """For each row, the place of its gait, or -1."""
    _array: Any

    def __init__(self, store: BodyStore) -> None:
        self._store, self.gaits, self.moved, self.sped = store, [], 0, 0
        self._array, self._manners = np.zeros(1, np.int64), Manners(store)

    def find_rows(self) -> list[int]:
        """Returns the walkers that have no Physics, or one that bounces."""
        store = self._store
        if len(self._array) <= store.count:
            self._array = np.zeros(2 * store.count + 1, np.int64)
        self._gait_at = longs_of(self._array)
        for row in range(store.count):
            self._gait_at[row] = -1
        unfit = []
        for i in range(len(self.gaits)):
            gait: Gait = self.gaits[i]
            row = gait.row
            if not (0 <= row < store.count and store.entity[row] == gait.entity):
                row = store.place_of(gait.entity)
            known: bool = row < store.count and store.entity[row] == gait.entity
            gait.row = row if known and store.has_physics[row] else -1
            if gait.row >= 0:
                self._gait_at[row] = i
            if gait.row < 0 or store.restitution[row]:
                unfit.append(gait.entity)
        return unfit

    def steer(self, mazes: list[Maze]) -> None:
        """Sets the walkers' velocities for this step. `find_rows` must come first."""
        gait: Gait
        body: Body
        store = self._store
        self.moved = self.sped = 0
        store.update_index()
        for gait in self.gaits:
            if gait.row >= 0:
                body = store.bodies[gait.row]
                gait.wish(body, mazes)
                if body.solid and gait.goal is not None:
                    size = room_of(body) + foresight_of(gait, body)
                    body.regard = size - min(body.half_x, body.half_y)
                    self._cover(body, size, size)
        for gait in self.gaits:
            seeks: bool = gait.goal is not None and (gait.wish_x != 0 or gait.wish_y != 0)
            if gait.row >= 0 and seeks and store.solid[gait.row] and store.physical[gait.row]:
                self._manners.give_way(gait, self.gaits, self._gait_at, mazes)
        for gait in self.gaits:
            if gait.row >= 0 and not (store.measured[gait.row] or store.said[gait.row]):
                self._walk(gait, store.bodies[gait.row])

    def forgive(self) -> None:
        """Takes the cost out of this step's hits that were no harder than walking makes them."""
        data = self._store.hits.data
        for at in range(0, self._store.hits.count * HIT_WIDTH, HIT_WIDTH):
            if data[at + HIT_ENERGY] > 0:
                pace = self._speed_of(whole(data[at + HIT_A]))
                pace += self._speed_of(whole(data[at + HIT_B]))
                if data[at + HIT_SPEED] <= 1.01 * pace:
                    data[at + HIT_ENERGY] = 0.0

    @cfunc
    def _speed_of(self, entity: int) -> float:
        row = self._store.place_of(entity)
        if row == self._store.count or self._store.entity[row] != entity or self._gait_at[row] < 0:
            return 0.0
        gait: Gait = self.gaits[self._gait_at[row]]
        return gait.speed

    @cfunc
    def _cover(self, body: Body, half_x: float, half_y: float) -> None:
        x, y = body.x + body.offset_x, body.y + body.offset_y
        mx, my = _LEAD * body.first_vx, _LEAD * body.first_vy
        self._store.index.cover_box(body, x - half_x, y - half_y, x + half_x, y + half_y, mx, my)

    @cfunc
    def _walk(self, gait: Gait, body: Body) -> None:
        store, row = self._store, gait.row
        old_x, old_y = store.velocity[2 * row], store.velocity[2 * row + 1]
        vx, vy = gait.wish_x, gait.wish_y
        if length_of(vx - old_x, vy - old_y) > gait.acceleration:
            vx, vy = capped(vx - old_x, vy - old_y, gait.acceleration)
            vx, vy = vx + old_x, vy + old_y
        if gait.slip and body.contacts:
            if abs(gait.wish_y) < _ON_AXIS * abs(gait.wish_x):
                vx, vy = self._slip(gait, body, True, gait.wish_x, old_x, vx, vy)
            elif abs(gait.wish_x) < _ON_AXIS * abs(gait.wish_y):
                vy, vx = self._slip(gait, body, False, gait.wish_y, old_y, vy, vx)
        if vx != old_x or vy != old_y:
            store.velocity[2 * row], store.velocity[2 * row + 1] = vx, vy
            store.listed[store.room + self.sped] = row
            self.sped += 1
            store.mark(row)

    @cfunc
    def _slip(
        self, gait: Gait, body: Body, sideways: bool, wish: float, was: float, on: float, off: float
    ) -> tuple[float, float]:
        """Shifts a walker that a corner holds up. Takes and returns its speeds on and off its way.

        It is shifted and not sped, so as to end exactly in line with a door that it only just fits.
        """
        if not 0 <= was / wish + 1e-9 < 0.5 or abs(off) > gait.speed:
            return on, off
        store, row = self._store, gait.row
        self._cover(
            body, body.half_x + gait.slip + SLIP_AHEAD, body.half_y + gait.slip + SLIP_AHEAD
        )
        forward, most = 1.0 if wish > 0 else -1.0, 0.7 * abs(wish)
        shift = way_round(store.probe, body, sideways, forward, gait.slip)
        if abs(shift) <= most:
            let_go_ahead(body, sideways, forward)
        if shift == 0 or abs(shift) > gait.slip:
            return on, off
        shift = clamp(shift, -most, most)
        store.position[2 * row + sideways] += shift
        store.listed[self.moved] = row
        self.moved += 1
        store.mark(row)
        left = sqrt(wish * wish - shift * shift)
        return clamp(on, -left, left), 0.0
