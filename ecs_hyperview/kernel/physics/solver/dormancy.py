"""Sleeping bodies, and the *dormant* ones that a step passes over altogether.

Sleep is part of a game's state. Dormancy is only a cache: it marks an island for which the next
step would come out as the last did. An island is dormant, and is roused, as a whole.
"""

import numpy as np

from ecs_hyperview.kernel.common.native import cfunc, doubles_of
from ecs_hyperview.kernel.physics.body import Body, Contact
from ecs_hyperview.kernel.physics.contacts.hits import HELD, HitList
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING
from ecs_hyperview.kernel.physics.solver.coasting import recall_neighbours
from ecs_hyperview.kernel.physics.store import FOR_ALL, FOR_SENSORS, FOR_SOLVER, BodyStore

SLEEP_STEPS = 20
"""An island sleeps once all its bodies have been at rest for this long."""
_SLEEP_SHARE = 1e-3
"""A body is at rest if its contacts leave it less than this share of its motion."""
ALONE, _TOUCHING = 1, 2
"""In the `dormant` column."""


@cfunc
def is_at_rest(body: Body, shift_x: float, shift_y: float) -> bool:
    asked = abs(body.first_vx) + abs(body.first_vy)
    return abs(shift_x) + abs(shift_y) <= _SLEEP_SHARE * asked + LEAST_CLOSING


@cfunc
def sleep(body: Body, hits: HitList) -> None:
    """All is as in the last step, so its contacts would stop it again."""
    contact: Contact
    body.vx = body.vy = body.move_x = body.move_y = body.net_accel_x = body.net_accel_y = 0.0
    body.moving = False
    for contact in body.contacts:
        contact.rests = True
        if contact.touching and contact.belongs_to(body):
            hits.add(contact.a.entity, contact.b.entity, 0.0, 0.0, 0.0, 0.0, 0.0, HELD, 0.0)


@cfunc
def make_dormant(store: BodyStore, body: Body) -> None:
    row = body.row
    store.dormant[row] = _TOUCHING if body.in_contact else ALONE
    body.idle, body.wakeups = True, store.wakeups
    store.deferred[row] = body.accel_x != 0 or body.accel_y != 0
    store.stale[row] &= FOR_SENSORS if body.solved else FOR_ALL - FOR_SOLVER
    store.any_dormant, store.hits.resting_stale = True, store.hits.resting_stale or body.in_contact
    recall_neighbours(store, body)


@cfunc
def rouse(store: BodyStore, seed: Body) -> list[Body]:
    """Ends the dormancy of a body's island, without waking it. Returns its bodies."""
    contact: Contact
    island: list[Body] = [seed]
    store.hits.resting_stale = store.hits.resting_stale or store.dormant[seed.row] == _TOUCHING
    store.dormant[seed.row] = 0
    done = 0
    while done < len(island):
        body: Body = island[done]
        done += 1
        body.wakeups = None
        store.mark(body.row)
        for contact in body.contacts:
            other = contact.b if contact.a is body else contact.a
            if not other.wall and store.dormant[other.row]:
                store.dormant[other.row] = 0
                island.append(other)
    return island


@cfunc
def rouse_disturbed(store: BodyStore, beside_walls: bool) -> None:
    """Rouses what has been woken or marked, and with `beside_walls` what is near a marked wall."""
    body: Body
    if not store.any_dormant:
        return
    seeds = store.wakeups
    for i in range(store.count_busy()):
        row = store.busy_rows[i]
        if not store.stale[row] & FOR_SOLVER:
            continue
        if store.dormant[row]:
            seeds.append(store.bodies[row])
        if beside_walls and store.wall[row]:
            body = store.bodies[row]
            seeds += body.near
    for body in seeds:
        if body.row >= 0 and store.dormant[body.row]:
            rouse(store, body)
    seeds.clear()


@cfunc
def rouse_the_lone(store: BodyStore) -> None:
    """Rouses the dormant bodies that touch nothing. Steering keeps walkers clear of each other."""
    for row in range(store.count):
        if store.dormant[row] == ALONE:
            body: Body = store.bodies[row]
            if not body.steered:
                rouse(store, body)


@cfunc
def list_resting_pairs(store: BodyStore) -> None:
    """Renews `hits.resting`."""
    contact: Contact
    touching: list[Contact] = []
    for row in range(store.count):
        if store.dormant[row] == _TOUCHING:
            body: Body = store.bodies[row]
            for contact in body.contacts:
                if contact.touching and contact.belongs_to(body) and contact.a.entity >= 0:
                    touching.append(contact)
    store.hits.resting_stale = False
    if touching or len(store.hits.resting):
        store.hits.resting = np.empty((len(touching), 2))
        pair = doubles_of(store.hits.resting)
        for i in range(len(touching)):
            contact = touching[i]
            pair[2 * i], pair[2 * i + 1] = float(contact.a.entity), float(contact.b.entity)
