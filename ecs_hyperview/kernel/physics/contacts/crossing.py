"""Whether two bodies met on the paths that they took, and whether they overlap where they are."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.contacts.hits import HitList
from ecs_hyperview.kernel.physics.shapes.advancement import conservative_advancement, turn_speed
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.distance import hull_gap
from ecs_hyperview.kernel.physics.shapes.overlap import figures_meet, load_if_close, may_overlap
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape, Probe
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import OVERLAP
from ecs_hyperview.kernel.physics.shapes.vectors import length_of

APART, OVERLAPPING, TOO_CLOSE = range(3)
_CLEAR = 1e-3
"""Pixels. Concave outlines that come closer than this to just touching are left to shapely."""


@cfunc
def classify_overlap(probe: Probe, a: Collider, b: Collider, dx: float, dy: float) -> int:
    """APART, OVERLAPPING, or TOO_CLOSE to call."""
    if not may_overlap(a, b, dx, dy):
        return APART
    if a.circle or b.circle:
        return OVERLAPPING if hull_gap(probe, a, b, dx, dy, 0.0, 0.0) < -OVERLAP else APART
    # A shot is mostly well inside its target, or well outside.
    small, distance = _from_the_smaller(probe, a, b, dx, dy)
    if distance > (a.radius if small else b.radius):
        return APART
    if distance < -_CLEAR and (a.convex if small else b.convex):
        return OVERLAPPING
    if a.convex and b.convex:
        return OVERLAPPING if hull_gap(probe, a, b, dx, dy, 0.0, 0.0) < -OVERLAP else APART
    if not (load_if_close(probe, a, b, dx, dy) and figures_meet(probe, a, b, dx, dy, -_CLEAR)):
        return APART
    return OVERLAPPING if figures_meet(probe, a, b, dx, dy, _CLEAR) else TOO_CLOSE


@cfunc
def describe_overlap(probe: Probe, a: Collider, b: Collider, dx: float, dy: float) -> bool:
    """Finds the way out, and a point. Returns whether that is in the middle of what they share."""
    hull_gap(probe, a, b, dx, dy, 0.0, 0.0)
    if a.circle and b.circle:
        apart = length_of(dx, dy)
        middle = 0.5 * (max(-a.radius, apart - b.radius) + min(a.radius, apart + b.radius))
        probe.point_x, probe.point_y = probe.normal_x * middle, probe.normal_y * middle
        return True
    small, distance = _from_the_smaller(probe, a, b, dx, dy)
    inner = a if small else b
    if inner.convex and distance < (0.0 if inner.circle else -inner.radius):
        probe.first.load(inner, inner.rings, 0.0 if small else dx, 0.0 if small else dy)
        probe.point_x, probe.point_y = _mean_vertex(probe.first)
        return True
    return a.circle or b.circle


@cfunc
def report_crossing(probe: Probe, hits: HitList, a: Body, b: Body, turns: bool) -> bool:
    """Adds the first touch along their paths, which end where they now are."""
    i = 0
    j = 0
    start = 0.0
    while start < 1:
        a_end, b_end = _waypoint_time(a, i), _waypoint_time(b, j)
        end = min(a_end, b_end)
        if end > start:
            ax, ay, amx, amy = _segment(a, i)
            bx, by, bmx, bmy = _segment(b, j)
            dx, dy, mx, my = (b.x - a.x) + (bx - ax), (b.y - a.y) + (by - ay), amx - bmx, amy - bmy
            if _meet_on(probe, a, b, dx, dy, mx, my, start, end, turns):
                time, nx, ny = probe.time, probe.normal_x, probe.normal_y
                x, y = probe.point_x, probe.point_y
                if turns:
                    more_x, more_y = turn_speed(a, b, dx - mx * time, dy - my * time, x, y)
                    mx, my = mx + more_x, my + more_y
                x, y = a.x + (ax + amx * time) + x, a.y + (ay + amy * time) + y
                hits.add(a.entity, b.entity, x, y, nx, ny, mx * nx + my * ny, 0.0, time)
                return True
            start = end
        i += a_end == end
        j += b_end == end
    return False


@cfunc
def _meet_on(
    probe: Probe,
    a: Body,
    b: Body,
    dx: float,
    dy: float,
    mx: float,
    my: float,
    start: float,
    end: float,
    turns: bool,
) -> bool:
    """As `conservative_advancement`, whether or not they turn."""
    if turns:
        return conservative_advancement(probe, a, b, dx, dy, mx, my, start, end)
    dx += b.offset_x - a.offset_x - mx * start
    dy += b.offset_y - a.offset_y - my * start
    if not shape_cast(probe, a, b, dx, dy, mx * (end - start), my * (end - start)):
        return False
    probe.time = start + probe.time * (end - start)
    probe.point_x += a.offset_x
    probe.point_y += a.offset_y
    return True


@cfunc
def _waypoint_time(body: Body, leg: int) -> float:
    """When a segment ends."""
    if body.waypoints is None or 3 * leg >= len(body.waypoints):
        return 1.0
    return body.waypoints[3 * leg]


@cfunc
def _segment(body: Body, leg: int) -> tuple[float, float, float, float]:
    """A segment's line at time 0, from where the body now is, and its movement in a whole step."""
    if body.waypoints is None:
        return -body.shift_x, -body.shift_y, body.shift_x, body.shift_y
    start = 0.0
    x0: float = -body.shift_x
    y0: float = -body.shift_y
    x1 = 0.0
    y1 = 0.0
    if leg:
        start, x0, y0 = (
            body.waypoints[3 * leg - 3],
            -body.waypoints[3 * leg - 2],
            -body.waypoints[3 * leg - 1],
        )
    if 3 * leg < len(body.waypoints):
        x1, y1 = -body.waypoints[3 * leg + 1], -body.waypoints[3 * leg + 2]
    span = _waypoint_time(body, leg) - start
    mx, my = (x1 - x0) / span, (y1 - y0) / span
    return x0 - mx * start, y0 - my * start, mx, my


@cfunc
def _from_the_smaller(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float
) -> tuple[bool, float]:
    """Whether a is the smaller, and the distance from its centre to the other's outline."""
    if a.radius <= b.radius:
        probe.second.load(b, b.rings, dx, dy)
        return True, probe.second.distance_to(0.0, 0.0)
    probe.second.load(a, a.rings, 0.0, 0.0)
    return False, probe.second.distance_to(dx, dy)


@cfunc
def _mean_vertex(figure: PosedShape) -> tuple[float, float]:
    x = 0.0
    y = 0.0
    for i in range(figure.count):
        x += figure.x[i]
        y += figure.y[i]
    return x / figure.count, y / figure.count
