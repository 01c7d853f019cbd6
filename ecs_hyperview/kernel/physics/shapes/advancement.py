"""The time of impact of two shapes that turn, by conservative advancement and bisection."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.distance import gap_between
from ecs_hyperview.kernel.physics.shapes.probe import Probe
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING, OVERLAP, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import clamp, length_of, passes_within

_MOST_POSES = 1024
"""However fast the shapes, no more poses than this are tried in a step."""
_HALVINGS = 48


@cfunc
def conservative_advancement(
    probe: Probe,
    a: Collider,
    b: Collider,
    dx: float,
    dy: float,
    mx: float,
    my: float,
    start: float,
    end: float,
) -> bool:
    """As `shape_cast`, between two moments of the step, with each solid making its `turn`.

    At the moment t, (dx, dy) - t * (mx, my) leads from a's anchor to b's. The probe gets the moment
    itself, and a point from a's anchor. Shapes that overlap already touch once they close.
    """
    reach = length_of(a.rest_x, a.rest_y) + length_of(b.rest_x, b.rest_y) + a.radius + b.radius
    span = end - start
    if not passes_within(dx - mx * start, dy - my * start, mx * span, my * span, reach + TOUCH):
        return False
    a_angle, b_angle = a.angle, b.angle
    found: bool = _advance(probe, a, b, dx, dy, mx, my, start, end)
    a.turn_to(a_angle)
    b.turn_to(b_angle)
    return found


@cfunc
def turn_speed(
    a: Collider, b: Collider, dx: float, dy: float, px: float, py: float
) -> tuple[float, float]:
    """What their turns add to a's velocity relative to b's, at a point from a's anchor."""
    return b.turn * (py - dy) - a.turn * py, a.turn * px - b.turn * (px - dx)


@cfunc
def _advance(
    probe: Probe,
    a: Collider,
    b: Collider,
    dx: float,
    dy: float,
    mx: float,
    my: float,
    time: float,
    end: float,
) -> bool:
    """Goes on by as much as the gap allows, or by so little that neither can jump the other."""
    fastest = length_of(mx, my) + abs(a.turn) * a.arm + abs(b.turn) * b.arm
    if fastest == 0:
        return False
    stride = max(0.25 * min(a.thickness, b.thickness), fastest / _MOST_POSES)
    # What is swept along goes straight, and so sinks in a little between one push and the next.
    sink = clamp((abs(a.turn) + abs(b.turn)) * fastest / 1000, 0.01 * stride, stride)
    level = TOUCH
    clear = -1.0
    first = True
    while True:
        gap = _gap_at(probe, a, b, dx, dy, mx, my, time)
        if gap < -OVERLAP and clear >= 0:
            time = _bisect(probe, a, b, dx, dy, mx, my, clear, time)
        if gap <= level:
            x, y = turn_speed(a, b, dx - mx * time, dy - my * time, probe.point_x, probe.point_y)
            closing = (mx + x) * probe.normal_x + (my + y) * probe.normal_y
            if closing > 1000 * LEAST_CLOSING * (1 + fastest):
                probe.time, probe.corner, probe.sunk = time, False, level < 0
                return True
        if time >= end:
            return False
        if gap > TOUCH:
            clear, level = time, TOUCH
        elif first or clear >= 0:
            clear, level = -1.0, min(gap, -sink)
        first = False
        time = min(time + max(gap, stride) / fastest, end)


@cfunc
def _bisect(
    probe: Probe,
    a: Collider,
    b: Collider,
    dx: float,
    dy: float,
    mx: float,
    my: float,
    clear: float,
    sunk: float,
) -> float:
    """The touch between a moment at which they are clear and one at which they are not."""
    middle = sunk
    for _ in range(_HALVINGS):
        middle = 0.5 * (clear + sunk)
        gap = _gap_at(probe, a, b, dx, dy, mx, my, middle)
        if gap < 0:
            sunk = middle
        elif gap > OVERLAP:
            clear = middle
        else:
            break
    return middle


@cfunc
def _gap_at(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float, mx: float, my: float, time: float
) -> float:
    if a.turn:
        a.turn_to(a.end_angle - a.turn * (1 - time))
    if b.turn:
        b.turn_to(b.end_angle - b.turn * (1 - time))
    dx += b.offset_x - a.offset_x - mx * time
    dy += b.offset_y - a.offset_y - my * time
    gap = length_of(dx, dy) - a.radius - b.radius
    if gap > 1:
        return gap
    gap = gap_between(probe, a, b, dx, dy)
    probe.point_x += a.offset_x
    probe.point_y += a.offset_y
    return gap
