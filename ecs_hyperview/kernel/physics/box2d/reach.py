"""Which walls Box2D needs, in a scene that has too many to give it all at once."""

from typing import Any

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.box2d.exchange import (
    AT_X,
    AT_Y,
    IS_DYNAMIC,
    IS_LOST,
    MOTION,
    MotionExchange,
)
from ecs_hyperview.kernel.physics.queries import EVERY_FLAG
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.store import BodyStore

WALL_ROOM = 48.0
"""Pixels. How far a body may be knocked within a step, and still find its walls in Box2D."""


def walls_in_reach(store: BodyStore, claimed: set[int], present: dict[int, Any]) -> set[int]:
    """Of those not `present`: the walls that move, and any that a body may reach in this step."""
    found: set[int] = set()
    store.update_broad_phase()
    for row in range(store.count):
        vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
        if not store.wall[row]:
            if store.delegated[row] or (claimed and store.entity[row] in claimed):
                _gather_walls(store, row, WALL_ROOM + length_of(vx, vy), present, found)
        elif vx or vy or store.spin[row] or store.travelled[row]:
            _note_wall(store, row, present, found)
    return found


def walls_overrun(movers: MotionExchange, present: dict[int, Any]) -> set[int]:
    """The same after Box2D's step, for the bodies that went farther than was foreseen."""
    found: set[int] = set()
    store, start, end = movers.store, movers.starts, movers.ends
    store.update_broad_phase()
    for i in range(movers.count):
        at = MOTION * i
        gone = length_of(end[at + AT_X] - start[at + AT_X], end[at + AT_Y] - start[at + AT_Y])
        if gone > WALL_ROOM and movers.traits[i] & (IS_DYNAMIC + IS_LOST) == IS_DYNAMIC:
            _gather_walls(store, movers.rows[i], gone, present, found)
    return found


@cfunc
def _gather_walls(
    store: BodyStore, row: int, reach: float, present: dict[int, Any], found: set[int]
) -> None:
    if not (store.solid[row] and store.physical[row]):
        return
    body: Body = store.bodies[row]
    x, y = store.position[2 * row], store.position[2 * row + 1]
    half = reach + body.radius + length_of(body.offset_x, body.offset_y)
    other: Body
    for other in store.broad_phase.query(x, y, half, half, 0.0, 0.0, EVERY_FLAG):
        if other.wall and other.entity not in present:
            # By its own AABB, since no result may depend on a fat one.
            store.pose(other)
            dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
            if abs(dx) < half + other.half_x and abs(dy) < half + other.half_y:
                _note_wall(store, other.row, present, found)


@cfunc
def _note_wall(store: BodyStore, row: int, present: dict[int, Any], found: set[int]) -> None:
    if store.solid[row] and store.physical[row] and store.entity[row] not in present:
        found.add(store.entity[row])
