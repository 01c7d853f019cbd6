"""What changes a velocity before the bodies move."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, cfunc, doubles_of
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.solver.dormancy import SLEEP_STEPS, rouse_disturbed
from ecs_hyperview.kernel.physics.solver.response import capped
from ecs_hyperview.kernel.physics.store import FOR_SOLVER, BodyStore


def accelerate(
    store: BodyStore, gravity_x: float, gravity_y: float, forces: NDArray[np.float64] | None
) -> int:
    """Adds gravity and forces, which are (rows, 2), to each free body, then takes off its drag.

    A sleeping body's share is `deferred` to the solver, so its velocity stays 0 meanwhile.
    Lists the rows whose velocity it set, and returns how many.
    """
    accelerates: bool = gravity_x != 0 or gravity_y != 0 or forces is not None
    if not (accelerates or store.accelerated or store.dragged):
        return 0
    store.accelerated = accelerates
    force = store.acceleration if forces is None else doubles_of(forces)
    changed: bool = gravity_x != store.gravity_x or gravity_y != store.gravity_y
    store.gravity_x, store.gravity_y = gravity_x, gravity_y
    for row in range(store.count if changed or forces is not None else 0):
        if store.dormant[row] and (changed or force[2 * row] or force[2 * row + 1]):
            store.mark(row)
    rouse_disturbed(store, False)
    velocity = store.velocity
    count = 0
    for i in range(store.count_live()):
        row = store.live_rows[i]
        if not store.stale[row] & FOR_SOLVER or store.wall[row] or not store.has_physics[row]:
            continue
        store.deferred[row] = 0
        x, y = gravity_x * store.gravity_scale[row], gravity_y * store.gravity_scale[row]
        if forces is not None:
            x += force[2 * row] * store.inverse_mass[row]
            y += force[2 * row + 1] * store.inverse_mass[row]
        if store.measured[row] or store.travelled[row]:
            x, y = 0.0, 0.0
        elif not store.delegated[row] and (x or y or store.drag[row]):
            store.coasting[row] = 0
            if velocity[2 * row] == 0 and velocity[2 * row + 1] == 0 and _sleeps(store.bodies[row]):
                store.deferred[row] = 1
            else:
                velocity[2 * row] = (velocity[2 * row] + x) * (1 - store.drag[row])
                velocity[2 * row + 1] = (velocity[2 * row + 1] + y) * (1 - store.drag[row])
                store.listed[count] = row
                count += 1
        store.acceleration[2 * row], store.acceleration[2 * row + 1] = x, y
    return count


@cfunc
def _sleeps(body: Body) -> bool:
    return body.sleep_counter >= SLEEP_STEPS


def measure(store: BodyStore) -> int:
    """Gives each driven plain body the velocity of its move, and caps the speed of the others.

    Lists the rows whose velocity it set, and returns how many.
    """
    velocity = store.velocity
    count = 0
    for i in range(store.count_busy()):
        row = store.busy_rows[i]
        if not store.stale[row] & FOR_SOLVER or store.delegated[row] or not store.has_physics[row]:
            continue
        if store.travelled[row]:
            x, y = store.shift[2 * row], store.shift[2 * row + 1]
        elif store.measured[row]:
            x = store.position[2 * row] - store.last[2 * row]
            y = store.position[2 * row + 1] - store.last[2 * row + 1]
        elif store.max_speed[row] < INFINITY:
            x, y = capped(velocity[2 * row], velocity[2 * row + 1], store.max_speed[row])
        else:
            continue
        velocity[2 * row], velocity[2 * row + 1] = x, y
        store.listed[count] = row
        count += 1
    return count
