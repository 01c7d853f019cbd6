"""The solver's state that outlives a step, as tables of numbers."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, cfunc, doubles_of, whole
from ecs_hyperview.kernel.physics.body import BODY_LINES, Body, Contact, add_contact
from ecs_hyperview.kernel.physics.prefetching import prefetch_item
from ecs_hyperview.kernel.physics.store import BodyStore

LAST_WIDTH = 3
"""The entity, and where physics left it, for one that has been moved since."""
CONTACT_WIDTH = 12
"""Both entities, point, normal, gap, both impulses, speed, and whether soft and touching."""
SLEEP_WIDTH = 4
"""The entity, its sleep counter, and the velocity that it came to rest with."""
TURN_WIDTH = 3
"""The entity, and its angle as physics and as the sensors last saw it."""


def save_solver_state(store: BodyStore) -> tuple[NDArray[np.float64], ...]:
    """The tables of last places, contacts, sleep and turns. Only a few rows are in any."""
    body: Body
    displaced: list[Body] = []
    turned: list[Body] = []
    resting: list[Body] = []
    for row in range(store.count):
        if store.coasting[row] or not (store.live[row] or store.dormant[row]):
            continue
        body = store.bodies[row]
        if store.has_physics[row] and not store.delegated[row]:
            x, y = store.position[2 * row], store.position[2 * row + 1]
            if x != store.last[2 * row] or y != store.last[2 * row + 1]:
                displaced.append(body)
        if (
            _last_angle(store, body) != store.angle[row]
            or store.sensed_angle[row] != store.angle[row]
        ):
            turned.append(body)
        if body.in_contact or body.sleep_counter:
            resting.append(body)
    places, turns = np.empty((len(displaced), LAST_WIDTH)), np.empty((len(turned), TURN_WIDTH))
    out = doubles_of(places)
    for i in range(len(displaced)):
        body = displaced[i]
        _put(
            out,
            LAST_WIDTH * i,
            float(body.entity),
            store.last[2 * body.row],
            store.last[2 * body.row + 1],
        )
    out = doubles_of(turns)
    for i in range(len(turned)):
        body = turned[i]
        _put(
            out,
            TURN_WIDTH * i,
            float(body.entity),
            _last_angle(store, body),
            store.sensed_angle[body.row],
        )
    return places, _saved_contacts(resting), _saved_sleep(resting), turns


def save_new_walls(store: BodyStore) -> NDArray[np.float64]:
    """(n, 1): the walls that have come, changed or moved since `Depenetration` found them still."""
    entities: list[int] = []
    for i in range(store.count_live()):
        row = store.live_rows[i]
        if store.immovable[row]:
            wall: Body = store.bodies[row]
            if not wall.still_since:
                entities.append(wall.entity)
    return np.array(entities, float).reshape(-1, 1)


def load_new_walls(store: BodyStore, entities: NDArray[np.float64]) -> None:
    """After `load_solver_state`, which takes every wall for an old one."""
    saved = doubles_of(entities)
    for i in range(len(entities)):
        row = store.find_row(whole(saved[i]))
        if row >= 0:
            wall: Body = store.bodies[row]
            wall.still_since, store.changed[row] = 0, 1
            store.mark(row)


@cfunc
def _last_angle(store: BodyStore, body: Body) -> float:
    return body.last_angle if store.has_physics[body.row] else store.angle[body.row]


@cfunc
def _put(out: Doubles, at: int, first: float, second: float, third: float) -> None:
    out[at], out[at + 1], out[at + 2] = first, second, third


@cfunc
def _saved_contacts(bodies: list[Body]) -> NDArray[np.float64]:
    body: Body
    c: Contact
    contacts: list[Contact] = []
    for body in bodies:
        for c in body.contacts:
            if c.belongs_to(body):
                contacts.append(c)
    table = np.empty((len(contacts), CONTACT_WIDTH))
    out = doubles_of(table)
    at = 0
    for c in contacts:
        _put(out, at, float(c.a.entity), float(c.b.entity), c.point_x)
        _put(out, at + 3, c.point_y, c.normal_x, c.normal_y)
        _put(out, at + 6, c.gap, c.impulse, c.tangent_impulse)
        _put(out, at + 9, c.speed, 1.0 if c.soft else 0.0, 1.0 if c.touching else 0.0)
        at += CONTACT_WIDTH
    return table


@cfunc
def _saved_sleep(bodies: list[Body]) -> NDArray[np.float64]:
    body: Body
    table = np.empty((len(bodies), SLEEP_WIDTH))
    out = doubles_of(table)
    count = 0
    for body in bodies:
        if body.sleep_counter:
            out[SLEEP_WIDTH * count] = float(body.entity)
            _put(
                out,
                SLEEP_WIDTH * count + 1,
                float(body.sleep_counter),
                body.first_vx,
                body.first_vy,
            )
            count += 1
    return table[:count].copy()


def load_solver_state(
    store: BodyStore,
    places: NDArray[np.float64],
    contacts: NDArray[np.float64],
    sleepers: NDArray[np.float64],
    turns: NDArray[np.float64],
) -> None:
    """Takes the four tables, of finite numbers. Rows that fit no body are left out."""
    body: Body
    _forget_the_past(store)
    saved = doubles_of(places)
    for at in range(0, len(places) * LAST_WIDTH, LAST_WIDTH):
        row = store.find_row(whole(saved[at]))
        if row >= 0:
            store.last[2 * row], store.last[2 * row + 1] = saved[at + 1], saved[at + 2]
            store.mark(row)
    if len(contacts):
        store.update_broad_phase()
    saved = doubles_of(contacts)
    for at in range(0, len(contacts) * CONTACT_WIDTH, CONTACT_WIDTH):
        _load_contact(store, saved, at)
    saved = doubles_of(sleepers)
    for at in range(0, len(sleepers) * SLEEP_WIDTH, SLEEP_WIDTH):
        row = store.find_row(whole(saved[at]))
        if row >= 0:
            body = store.bodies[row]
            body.sleep_counter = whole(min(abs(saved[at + 1]), 1e6))
            body.first_vx, body.first_vy = saved[at + 2], saved[at + 3]
    saved = doubles_of(turns)
    for at in range(0, len(turns) * TURN_WIDTH, TURN_WIDTH):
        row = store.find_row(whole(saved[at]))
        if row >= 0:
            body = store.bodies[row]
            body.last_angle, store.sensed_angle[row] = saved[at + 1], saved[at + 2]
            store.mark(row)


@cfunc
def _forget_the_past(store: BodyStore) -> None:
    """Takes each row as having always been where it is. What has stood still is so already."""
    store.removed_walls, store.hits.resting_stale = [], True
    store.wakeups.clear()
    for row in range(store.count):
        if not (store.live[row] or store.dormant[row]):
            continue
        prefetch_item(store.bodies, row + 4, BODY_LINES)
        body: Body = store.bodies[row]
        if body.in_contact:
            body.contacts.clear()
        body.sleep_counter, body.in_contact, body.wakeups, body.waypoints = 0, False, None, None
        body.still_since = 1 if body.immovable else 0
        body.last_angle = store.sensed_angle[row] = store.angle[row]
        store.last[2 * row], store.last[2 * row + 1] = (
            store.position[2 * row],
            store.position[2 * row + 1],
        )
        store.dormant[row] = store.deferred[row] = 0
        store.check_overlap[row] = store.changed[row] = 1
        store.mark(row)


@cfunc
def _load_contact(store: BodyStore, saved: Doubles, at: int) -> None:
    first = saved[at]
    ours, theirs = store.find_row(whole(first)), store.find_row(whole(saved[at + 1]))
    if ours >= theirs:
        return
    b: Body = store.bodies[theirs]
    if ours < 0 and not (b.enclosed and -4 <= first <= -1):
        return
    a: Body = store.bodies[ours] if ours >= 0 else b.sides[-1 - whole(first)]
    if not (a.solid and b.solid and a.physical and b.physical) or (a.wall and b.wall):
        return
    # So that whatever ends their part in the solver ends the contact too.
    store.set_solved(a, True)
    store.set_solved(b, True)
    if ours >= 0:
        store.broad_phase.join(a, b)
    c = add_contact(a, b)
    c.point_x, c.point_y = saved[at + 2], saved[at + 3]
    c.normal_x, c.normal_y, c.gap = saved[at + 4], saved[at + 5], saved[at + 6]
    c.impulse, c.tangent_impulse = max(saved[at + 7], 0.0), saved[at + 8]
    c.speed, c.touching = saved[at + 9], saved[at + 11] != 0
    c.soft = saved[at + 10] != 0 and not (a.wall or b.wall)
