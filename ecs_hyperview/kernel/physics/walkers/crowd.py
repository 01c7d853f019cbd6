"""Steering all walkers. The plain solver then moves them, as bodies that do not bounce."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, longs_of, sqrt, whole
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.contacts.hits import (
    HIT_A,
    HIT_B,
    HIT_ENERGY,
    HIT_SPEED,
    HIT_WIDTH,
)
from ecs_hyperview.kernel.physics.shapes.vectors import clamp, length_of
from ecs_hyperview.kernel.physics.solver.response import capped
from ecs_hyperview.kernel.physics.store import BodyStore
from ecs_hyperview.kernel.physics.walkers.avoidance import (
    Avoidance,
    avoid_distance,
    personal_radius,
)
from ecs_hyperview.kernel.physics.walkers.flow_field import NavGrid
from ecs_hyperview.kernel.physics.walkers.slipping import SLIP_AHEAD, let_go_ahead, way_round
from ecs_hyperview.kernel.physics.walkers.steering import Steering

_LEAD = 0.4
"""The share of its velocity that the broad phase should expect of it, since walkers often turn."""
_ON_AXIS = 0.5
"""A walker slips round corners if its lesser desired speed is at most this of the greater."""


@final
@cclass
class Crowd:
    """A world's walkers."""

    steerings: list[Steering]
    """In id order."""
    moved: int
    """How many rows are in the store's first list: those that slipped."""
    sped: int
    """The same for its second list, and velocities."""
    _store: BodyStore
    _avoidance: Avoidance
    _steering_at: Longs
    """For each row, the place of its Steering, or -1."""
    _array: Any

    def __init__(self, store: BodyStore) -> None:
        self._store, self.steerings, self.moved, self.sped = store, [], 0, 0
        self._array, self._avoidance = np.zeros(1, np.int64), Avoidance(store)

    def find_rows(self) -> list[int]:
        """Returns the walkers that have no Physics, or one that bounces."""
        store = self._store
        if len(self._array) <= store.count:
            self._array = np.zeros(2 * store.count + 1, np.int64)
        self._steering_at = longs_of(self._array)
        for row in range(store.count):
            self._steering_at[row] = -1
        unfit = []
        for i in range(len(self.steerings)):
            steering: Steering = self.steerings[i]
            row = steering.row
            if not (0 <= row < store.count and store.entity[row] == steering.entity):
                row = store.place_of(steering.entity)
            known: bool = row < store.count and store.entity[row] == steering.entity
            steering.row = row if known and store.has_physics[row] else -1
            if steering.row >= 0:
                self._steering_at[row] = i
            if steering.row < 0 or store.restitution[row]:
                unfit.append(steering.entity)
        return unfit

    def steer(self, grids: list[NavGrid]) -> None:
        """Sets the walkers' velocities for this step. `find_rows` must come first."""
        steering: Steering
        body: Body
        store = self._store
        self.moved = self.sped = 0
        store.update_broad_phase()
        for steering in self.steerings:
            if steering.row >= 0:
                body = store.bodies[steering.row]
                steering.wish(body, grids)
                if body.solid and steering.goal is not None:
                    size = personal_radius(body) + avoid_distance(steering, body)
                    body.aabb_margin = size - min(body.half_x, body.half_y)
                    self._cover(body, size, size)
        for steering in self.steerings:
            seeks: bool = steering.goal is not None and (
                steering.desired_vx != 0 or steering.desired_vy != 0
            )
            if (
                steering.row >= 0
                and seeks
                and store.solid[steering.row]
                and store.physical[steering.row]
            ):
                self._avoidance.give_way(steering, self.steerings, self._steering_at, grids)
        for steering in self.steerings:
            if steering.row >= 0 and not (
                store.measured[steering.row] or store.travelled[steering.row]
            ):
                self._walk(steering, store.bodies[steering.row])

    def waive_damage(self) -> None:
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
        if (
            row == self._store.count
            or self._store.entity[row] != entity
            or self._steering_at[row] < 0
        ):
            return 0.0
        steering: Steering = self.steerings[self._steering_at[row]]
        return steering.speed

    @cfunc
    def _cover(self, body: Body, half_x: float, half_y: float) -> None:
        x, y = body.x + body.offset_x, body.y + body.offset_y
        mx, my = _LEAD * body.first_vx, _LEAD * body.first_vy
        self._store.broad_phase.cover_aabb(
            body, x - half_x, y - half_y, x + half_x, y + half_y, mx, my
        )

    @cfunc
    def _walk(self, steering: Steering, body: Body) -> None:
        store, row = self._store, steering.row
        old_x, old_y = store.velocity[2 * row], store.velocity[2 * row + 1]
        vx, vy = steering.desired_vx, steering.desired_vy
        if length_of(vx - old_x, vy - old_y) > steering.acceleration:
            vx, vy = capped(vx - old_x, vy - old_y, steering.acceleration)
            vx, vy = vx + old_x, vy + old_y
        if steering.slip and body.contacts:
            if abs(steering.desired_vy) < _ON_AXIS * abs(steering.desired_vx):
                vx, vy = self._slip(steering, body, True, steering.desired_vx, old_x, vx, vy)
            elif abs(steering.desired_vx) < _ON_AXIS * abs(steering.desired_vy):
                vy, vx = self._slip(steering, body, False, steering.desired_vy, old_y, vy, vx)
        if vx != old_x or vy != old_y:
            store.velocity[2 * row], store.velocity[2 * row + 1] = vx, vy
            store.listed[store.room + self.sped] = row
            self.sped += 1
            store.mark(row)

    @cfunc
    def _slip(
        self,
        steering: Steering,
        body: Body,
        sideways: bool,
        wish: float,
        was: float,
        on: float,
        off: float,
    ) -> tuple[float, float]:
        """Shifts a walker that a corner holds up. Takes and returns its speeds on and off its way.

        It is shifted and not sped, so as to end exactly in line with a door that it only just fits.
        """
        if not 0 <= was / wish + 1e-9 < 0.5 or abs(off) > steering.speed:
            return on, off
        store, row = self._store, steering.row
        self._cover(
            body, body.half_x + steering.slip + SLIP_AHEAD, body.half_y + steering.slip + SLIP_AHEAD
        )
        forward, most = 1.0 if wish > 0 else -1.0, 0.7 * abs(wish)
        shift = way_round(store.probe, body, sideways, forward, steering.slip)
        if abs(shift) <= most:
            let_go_ahead(body, sideways, forward)
        if shift == 0 or abs(shift) > steering.slip:
            return on, off
        shift = clamp(shift, -most, most)
        store.position[2 * row + sideways] += shift
        store.listed[self.moved] = row
        self.moved += 1
        store.mark(row)
        left = sqrt(wish * wish - shift * shift)
        return clamp(on, -left, left), 0.0
