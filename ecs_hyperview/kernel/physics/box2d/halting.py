"""Where a `Response.STOP` body in Box2D first touched what halts it."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.box2d.exchange import (
    AT_ANGLE,
    AT_VX,
    AT_VY,
    AT_X,
    AT_Y,
    MOTION,
    MotionExchange,
)
from ecs_hyperview.kernel.physics.shapes.distance import penetration
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast


def move_to_impact(movers: MotionExchange, entity: int, partner: int) -> tuple[float, float, float]:
    """The time of impact, and the move to it from where the body began the step.

    Box2D finds a contact only once it has begun, so the time may lie in the step before, from -1.
    """
    store = movers.store
    body: Body = store.bodies[store.place_of(entity)]
    other: Body = store.bodies[store.place_of(partner)]
    x, y, vx, vy = _as_it_began(movers, body)
    dx, dy, other_vx, other_vy = _as_it_began(movers, other)
    dx, dy = dx - x, dy - y
    time = 0.0
    if penetration(store.probe, body, other, dx, dy, False) < 0:
        mx, my = vx - other_vx, vy - other_vy
        if shape_cast(store.probe, body, other, dx + mx, dy + my, mx, my):
            time = store.probe.time - 1
    else:
        vx, vy = vx + store.acceleration[2 * body.row], vy + store.acceleration[2 * body.row + 1]
        if shape_cast(store.probe, body, other, dx, dy, vx - other_vx, vy - other_vy):
            time = store.probe.time
    store.pose(body)
    store.pose(other)
    return time, time * vx, time * vy


@cfunc
def _as_it_began(movers: MotionExchange, body: Body) -> tuple[float, float, float, float]:
    """Turns a body as it was when the step began. Returns its centre and velocity then."""
    movers.store.pose(body)
    start, at = movers.starts, MOTION * movers.place_of(body.entity)
    if at < 0:
        return body.x + body.offset_x, body.y + body.offset_y, 0.0, 0.0
    body.turn_to(start[at + AT_ANGLE])
    x, y = start[at + AT_X] + body.offset_x, start[at + AT_Y] + body.offset_y
    return x, y, start[at + AT_VX], start[at + AT_VY]
