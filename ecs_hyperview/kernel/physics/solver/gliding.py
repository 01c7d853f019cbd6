"""Walkers that meet nothing in a step, which the solver then moves without looking at them.

A walker changes its velocity in every step, so it cannot earn a certificate as a coasting body
does. But steering has already found that most keep clear of all other walkers. Such a one tests
only its other neighbours, and coasts for this one step. Whatever then writes its row ends that.
It is `steered` until the solver next takes it up, and finds its pairs with the other walkers.
This too is a cache, on which no result depends.
"""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import (
    JUST_PUT,
    Body,
    centres_apart,
    is_gate,
    may_meet,
    neighbours,
)
from ecs_hyperview.kernel.physics.shapes.overlap import may_overlap
from ecs_hyperview.kernel.physics.solver.coasting import locate
from ecs_hyperview.kernel.physics.solver.depenetration import minimum_translation
from ecs_hyperview.kernel.physics.solver.dormancy import make_dormant, rouse
from ecs_hyperview.kernel.physics.solver.time_of_impact import queue_impact
from ecs_hyperview.kernel.physics.solver.toi_queue import ToiEvent
from ecs_hyperview.kernel.physics.store import BodyStore


@final
@cclass
class Gliding:
    """Makes the tests that the solver would make, and spares it a body that passes them."""

    audit: bool
    """Whether this step tests every body for overlap."""
    _store: BodyStore
    _impacts: list[ToiEvent]

    def __init__(self, store: BodyStore) -> None:
        self._store, self._impacts, self.audit = store, [], False

    @cfunc
    def offer(self, row: int, clears_walls: bool) -> None:
        """Takes a row that at its velocity touches no other walker, and perhaps no still wall."""
        store = self._store
        body: Body = store.bodies[row]
        if not self._is_plain(body, row):
            return
        if store.dormant[row]:
            rouse(store, body)
        vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
        body.x, body.y, body.idle = store.position[2 * row], store.position[2 * row + 1], True
        body.move_x, body.move_y, body.moving = vx, vy, False
        if not body.steered:
            store.broad_phase.set_steered(body, True)
        store.broad_phase.cover_sweep(body, body.x, body.y, vx, vy)
        if body.stale_proxy or (
            (body.near or body.enclosed) and self._meets_anything(body, clears_walls)
        ):
            body.move_x, body.move_y, body.idle = 0.0, 0.0, False
            store.mark(row)
            return
        store.check_overlap[row], body.last_angle = 0, body.angle
        if vx or vy:
            store.coasting[row], body.moving = 1, True
        else:
            body.accel_x = body.accel_y = 0.0
            make_dormant(store, body)

    @cfunc
    def _is_plain(self, body: Body, row: int) -> bool:
        """Whether nothing but its velocity has a say in its step."""
        store = self._store
        if not body.solved or body.wall or body.in_contact or body.sleep_counter:
            return False
        if store.delegated[row] or not store.physical[row] or not store.solid[row]:
            return False
        if store.spin[row] or store.acceleration[2 * row] or store.acceleration[2 * row + 1]:
            return False
        if store.gravity_scale[row] and (store.gravity_x or store.gravity_y):
            return False
        vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
        return (
            vx * vx + vy * vy <= body.max_speed * body.max_speed
            and store.position[2 * row] == store.last[2 * row]
            and store.position[2 * row + 1] == store.last[2 * row + 1]
            and (body.last_angle == body.angle or (not body.arm and body.last_angle != JUST_PUT))
            and not (store.changed[row] and store.immovables)
            and body.waypoints is None
        )

    @cfunc
    def _meets_anything(self, body: Body, clears_walls: bool) -> bool:
        """A neighbour that changes its course after this will test the pair itself."""
        other: Body
        store = self._store
        may_be_inside: bool = self.audit or store.check_overlap[body.row] != 0
        for other in neighbours(body):
            if other.steered or not may_meet(body, other):
                continue
            if clears_walls and other.still_since and not (may_be_inside or is_gate(other)):
                continue
            locate(store, other)
            a, b = (body, other) if body.entity < other.entity else (other, body)
            if may_be_inside:
                dx, dy = centres_apart(a, b)
                if may_overlap(a, b, dx, dy) and minimum_translation(
                    store.probe, a, b, dx, dy, False
                ):
                    return True
            queue_impact(self._impacts, store.probe, a, b)
            if self._impacts:
                self._impacts.clear()
                return True
        return False
