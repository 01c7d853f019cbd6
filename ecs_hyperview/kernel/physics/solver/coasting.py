"""Bodies in free flight, which a step moves without looking at them.

A body that flies straight gets a *certificate*, as in a kinetic data structure: the number of steps
for which it stays in its fat AABB, and meets no neighbour that keeps its own course. Until that
runs out it is only a row of the hot columns. A body that changes course tests its own pairs, so it
voids nobody's certificate. Like dormancy this is a cache, on which no result depends.
"""

from ecs_hyperview.kernel.common.native import INFINITY, cfunc, sqrt, whole
from ecs_hyperview.kernel.physics.body import Body, may_meet
from ecs_hyperview.kernel.physics.shapes.vectors import direction
from ecs_hyperview.kernel.physics.store import FOR_ALL, BodyStore

_MOST_COASTING = 255.0
"""Steps. The column holds a byte."""
_WORTH_AN_AXIS = 6.0
"""Steps. A pair that may meet sooner has its outlines looked at."""
_CLEARANCE = 1e-3
"""Pixels that a certificate keeps in hand, for rounding."""


@cfunc
def certify(store: BodyStore, body: Body) -> None:
    """Lets a body that has no contact and no acceleration coast for as long as that is safe."""
    other: Body
    row = body.row
    vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
    steps: float = _MOST_COASTING
    if body.solved:
        x, y = body.x + body.offset_x, body.y + body.offset_y
        spare = _CLEARANCE + 1e-12 * (abs(x) + abs(y) + _MOST_COASTING * (abs(vx) + abs(vy)))
        steps = min(steps, _time_within(x, vx, body.left, body.right, body.half_x + spare))
        steps = min(steps, _time_within(y, vy, body.top, body.bottom, body.half_y + spare))
        for other in body.near:
            if steps < 1:
                return
            if (other.idle or other.wall) and may_meet(body, other):
                locate(store, other)
                time = _time_apart(body, other, vx, vy, spare)
                if time < min(steps, _WORTH_AN_AXIS):
                    time = max(time, _time_separated(body, other, vx, vy, spare))
                steps = min(steps, time)
        if body.enclosed:
            for other in body.sides:
                steps = min(steps, _time_apart(body, other, vx, vy, spare))
        if steps < 1 or body.stale_proxy:
            return
    store.coasting[row] = whole(steps)
    body.move_x, body.move_y, body.moving, body.idle = vx, vy, True, True


@cfunc
def locate(store: BodyStore, body: Body) -> None:
    """Brings the place of an idle Body up to its row."""
    if body.idle:
        body.x, body.y = store.position[2 * body.row], store.position[2 * body.row + 1]


@cfunc
def recall_neighbours(store: BodyStore, body: Body) -> None:
    """Voids the certificates around a body that has come to a stop, and tests no pair any more."""
    other: Body
    for other in body.near:
        store.coasting[other.row] = 0


@cfunc
def coast(store: BodyStore, listed: int) -> int:
    """Moves the coasting rows, and adds them to so many in the first list. Returns its length."""
    position, velocity, last, shift = store.position, store.velocity, store.last, store.shift
    rows, steps, stale, travelled = store.live_rows, store.coasting, store.stale, store.travelled
    moved = store.listed
    for i in range(store.count_live()):
        row = rows[i]
        if steps[row]:
            vx, vy = velocity[2 * row], velocity[2 * row + 1]
            x, y = position[2 * row] + vx, position[2 * row + 1] + vy
            position[2 * row], position[2 * row + 1] = x, y
            last[2 * row], last[2 * row + 1] = x, y
            shift[2 * row], shift[2 * row + 1] = vx, vy
            steps[row] -= 1
            stale[row], travelled[row], moved[listed] = FOR_ALL, 1, row
            listed += 1
            store.proxies_current = False
    return listed


@cfunc
def _time_within(at: float, speed: float, low: float, high: float, half: float) -> float:
    """For how long an interval about a moving point stays between two ends."""
    if at - half < low or at + half > high:
        return 0.0
    if speed == 0:
        return INFINITY
    return ((high - half if speed > 0 else low + half) - at) / speed


@cfunc
def _time_apart(a: Body, b: Body, vx: float, vy: float, spare: float) -> float:
    """For how long either their AABBs or their bounding circles keep two linear sweeps apart."""
    dx, dy = (b.x - a.x) + (b.offset_x - a.offset_x), (b.y - a.y) + (b.offset_y - a.offset_y)
    mx, my = vx - b.move_x, vy - b.move_y
    spare += 1e-12 * (abs(dx) + abs(dy) + _MOST_COASTING * (abs(mx) + abs(my)))
    reach = a.radius + b.radius + spare
    gap, along = dx * dx + dy * dy - reach * reach, dx * mx + dy * my
    time = 0.0
    if gap > 0:
        inside = along * along - (mx * mx + my * my) * gap
        if along <= 0 or inside < -1e-9 * along * along:
            return INFINITY
        time = (1 - 1e-4) * gap / (along + sqrt(max(inside, 0.0)))
    time = max(time, _time_outside(dx, mx, a.half_x + b.half_x + spare))
    return max(time, _time_outside(dy, my, a.half_y + b.half_y + spare))


@cfunc
def _time_separated(a: Body, b: Body, vx: float, vy: float, spare: float) -> float:
    """For how long the line between their centres stays a separating axis of the outlines."""
    dx, dy = (b.x - a.x) + (b.offset_x - a.offset_x), (b.y - a.y) + (b.offset_y - a.offset_y)
    mx, my = vx - b.move_x, vy - b.move_y
    spare += 1e-12 * (abs(dx) + abs(dy) + _MOST_COASTING * (abs(mx) + abs(my)) + b.radius)
    x, y = direction(dx, dy)
    gap = dx * x + dy * y - a.support(x, y) - b.support(-x, -y) - spare
    closing = mx * x + my * y
    if gap <= 0:
        return 0.0
    return gap / closing if closing > 0 else INFINITY


@cfunc
def _time_outside(apart: float, closing: float, reach: float) -> float:
    if abs(apart) <= reach:
        return 0.0
    return (abs(apart) - reach) / abs(closing) if apart * closing > 0 else INFINITY
