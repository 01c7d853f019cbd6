"""Telling at a glance that no body in Box2D needs a new role."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import bytes_of, doubles_of, longs_of
from ecs_hyperview.kernel.physics.exchange import AT_ANGLE, AT_X, AT_Y
from ecs_hyperview.kernel.physics.store import BodyStore


def lie_as_left(
    store: BodyStore, rows: NDArray[np.int64], known: NDArray[np.float64], roles: NDArray[np.bool_]
) -> bool:
    """Whether no body has been put elsewhere, begun to move, or been taken up or left by a path.

    Each line of `known` begins with a motion. `roles` is (n, 3): static, dynamic and led.
    """
    row_of, motion, role = longs_of(rows), doubles_of(known), bytes_of(roles)
    width: int = known.shape[1]
    for i in range(len(rows)):
        row, at = row_of[i], width * i
        led: bool = store.delegated[row] != 0 and store.said[row] + store.measured[row] > 0
        if led != role[3 * i + 2]:
            return False
        x, y = store.position[2 * row], store.position[2 * row + 1]
        if (role[3 * i] or role[3 * i + 1]) and (x != motion[at + AT_X] or y != motion[at + AT_Y]):
            return False
        if role[3 * i] and (
            store.angle[row] != motion[at + AT_ANGLE]
            or (store.velocity[2 * row] or store.velocity[2 * row + 1] or store.spin[row])
        ):
            return False
    return True
