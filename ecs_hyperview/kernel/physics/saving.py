"""The solver's state that outlives a step, as tables of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import whole
from ecs_hyperview.kernel.physics.body import Body, Contact, add_contact
from ecs_hyperview.kernel.physics.store import BodyStore

CONTACT_WIDTH = 12
"""Both entities, point, normal, gap, both impulses, speed, and whether soft and touching."""
SLEEP_WIDTH = 4
"""The entity, its sleep counter, and the velocity that it came to rest with."""
TURN_WIDTH = 3
"""The entity, and its angle as physics and as the sensors last saw it."""


def saved_contacts(store: BodyStore) -> NDArray[np.float64]:
    body: Body
    c: Contact
    rows = []
    for body in store.bodies:
        if not body.in_contact:
            continue
        for c in body.contacts:
            if c.belongs_to(body):
                place = [c.a.entity, c.b.entity, c.point_x, c.point_y, c.normal_x, c.normal_y]
                rows.append(
                    [*place, c.gap, c.impulse, c.tangent_impulse, c.speed, c.soft, c.touching]
                )
    return np.array(rows, np.float64).reshape(-1, CONTACT_WIDTH)


def saved_sleep(store: BodyStore) -> NDArray[np.float64]:
    body: Body
    rows = []
    for body in store.bodies:
        if body.sleep_counter:
            rows.append((body.entity, body.sleep_counter, body.first_vx, body.first_vy))
    return np.array(rows, np.float64).reshape(-1, SLEEP_WIDTH)


def saved_turns(store: BodyStore) -> NDArray[np.float64]:
    """For the rows that have been turned since."""
    rows = []
    for row in range(store.count):
        body: Body = store.bodies[row]
        angle, sensed = store.angle[row], store.sensed_angle[row]
        last = body.last_angle if store.has_physics[row] else angle
        if last != angle or sensed != angle:
            rows.append((body.entity, last, sensed))
    return np.array(rows, np.float64).reshape(-1, TURN_WIDTH)


def load_solver_state(
    store: BodyStore,
    contacts: NDArray[np.float64],
    sleep_counter: NDArray[np.float64],
    turns: NDArray[np.float64],
) -> None:
    """Takes the three tables, of finite numbers. Rows that fit no body are left out."""
    body: Body
    for body in store.bodies:
        if body.in_contact:
            body.contacts.clear()
        body.sleep_counter, body.in_contact = 0, False
    store.update_broad_phase()
    for (
        first,
        second,
        x,
        y,
        nx,
        ny,
        gap,
        impulse,
        tangent_impulse,
        speed,
        soft,
        touching,
    ) in contacts.tolist():
        ours: int = store.row_of(whole(first))
        theirs: int = store.row_of(whole(second))
        if ours >= theirs:
            continue
        b: Body = store.bodies[theirs]
        if ours < 0 and not (b.enclosed and -4 <= first <= -1):
            continue
        a: Body = store.bodies[ours] if ours >= 0 else b.sides[-1 - whole(first)]
        if a.solid and b.solid and a.physical and b.physical and not (a.wall and b.wall):
            # So that whatever ends their part in the solver ends the contact too.
            a.solved = b.solved = True
            if ours >= 0:
                store.broad_phase.join(a, b)
            c = add_contact(a, b)
            c.normal_x, c.normal_y, c.gap, c.speed = nx, ny, gap, speed
            c.point_x, c.point_y, c.impulse, c.tangent_impulse = (
                x,
                y,
                max(impulse, 0.0),
                tangent_impulse,
            )
            c.soft, c.touching = soft != 0 and not (a.wall or b.wall), touching != 0
    for entity, steps, vx, vy in sleep_counter.tolist():
        if (row := store.row_of(whole(entity))) >= 0:
            body = store.bodies[row]
            body.sleep_counter, body.first_vx, body.first_vy = whole(min(abs(steps), 1e6)), vx, vy
    for entity, last, sensed in turns.tolist():
        if (row := store.row_of(whole(entity))) >= 0:
            body = store.bodies[row]
            body.last_angle, store.sensed_angle[row] = last, sensed


def forget_unreplaced(
    store: BodyStore,
    replaced: set[int],
    entities: list[int],
    parts: tuple[list[Any], ...],
    known: tuple[list[Any], ...],
) -> None:
    """Takes from `replaced` the entities whose two parts are those `known` for their rows."""
    gobs: list[Any] = parts[0]
    physics: list[Any] = parts[1]
    known_gobs: list[Any] = known[0]
    known_physics: list[Any] = known[1]
    row = 0
    for i in range(len(entities)):
        entity: int = entities[i]
        while row < store.count and store.entity[row] < entity:
            row += 1
        if row == store.count or store.entity[row] != entity:
            continue
        if gobs[i] is known_gobs[row] and physics[i] is known_physics[row]:
            replaced.discard(entities[i])
