"""How far apart two shapes are, or how far inside each other, and which way.

Each function takes (dx, dy) from a's centre to b's, returns a gap that is negative for an overlap,
and leaves the normal and the point in the probe.
"""

import math

from ecs_hyperview.kernel.common.native import INFINITY, cfunc
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.overlap import (
    INSET,
    figures_meet,
    load_if_close,
    may_overlap,
)
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape, Probe
from ecs_hyperview.kernel.physics.shapes.tolerances import OVERLAP, PARALLEL, SAME_FACE, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import clamp, direction, length_of

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_WELL_INSIDE = 0.1
"""A share of the thinner shape's thickness."""


@cfunc
def penetration(probe: Probe, a: Collider, b: Collider, dx: float, dy: float, deep: bool) -> float:
    """The shortest way out as a negative gap, or 0 if the shapes do not overlap.

    The nearest face may only lead from one bump to the next. `deep` takes shapes that lie well
    inside each other all the way out instead.
    """
    if not may_overlap(a, b, dx, dy):
        return 0.0
    if dx == 0 and dy == 0:
        dx, dy = _lean(a, b)
    if a.circle or b.circle or (a.convex and b.convex):
        gap = hull_gap(probe, a, b, dx, dy, 0.0, 0.0)
        return gap if gap < -OVERLAP else 0.0
    if not (load_if_close(probe, a, b, dx, dy) and figures_meet(probe, a, b, dx, dy, INSET)):
        return 0.0
    inset = _WELL_INSIDE * min(a.thickness, b.thickness)
    deep = deep and figures_meet(probe, a, b, dx, dy, inset)
    gap = hull_gap(probe, a, b, dx, dy, 0.0, 0.0)
    if gap >= -OVERLAP:
        return 0.0
    if -gap > 2 * (_dent(a) + _dent(b)) or (deep and -gap <= 2 * min(a.radius, b.radius)):
        return gap
    # One may lie in the other's hollow, so it leaves by the nearest face.
    _load_near(probe, a, b, dx, dy, -gap)
    probe.score = -INFINITY
    gap = _best_feature(probe, probe.first, probe.second, -1.0, gap, -OVERLAP / 2, 0.0, 0.0, gap)
    return _best_feature(probe, probe.second, probe.first, 1.0, gap, -OVERLAP / 2, 0.0, 0.0, gap)


@cfunc
def gap_between(probe: Probe, a: Collider, b: Collider, dx: float, dy: float) -> float:
    """Never more than the distance between the shapes, and exact where they touch."""
    if a.circle or b.circle or (a.convex and b.convex):
        return hull_gap(probe, a, b, dx, dy, 0.0, 0.0)
    gap = penetration(probe, a, b, dx, dy, False)
    if gap < 0:
        return gap
    probe.first.load(a, a.rings, 0.0, 0.0)
    probe.second.load(b, b.rings, dx, dy)
    gap = _nearest_vertex(probe, probe.first, probe.second, -1.0, INFINITY)
    return _nearest_vertex(probe, probe.second, probe.first, 1.0, gap)


@cfunc
def gap_along(
    probe: Probe,
    a: Collider,
    b: Collider,
    dx: float,
    dy: float,
    nx: float,
    ny: float,
    below: float,
    above: float,
) -> float:
    """The gap at the place where the shapes touched with this normal, wherever that has slid to.

    Between concave shapes, it is infinite unless such a place is sunk by less than `below`,
    and apart by less than `above`.
    """
    if a.convex and b.convex:
        return hull_gap(probe, a, b, dx, dy, nx, ny)
    probe.score = SAME_FACE
    if a.circle:
        probe.first.load(b, b.rings, dx, dy)
        return _circle_along(probe, probe.first, a.radius, nx, ny, below, above)
    if b.circle:
        probe.first.load(a, a.rings, -dx, -dy)
        gap = _circle_along(probe, probe.first, b.radius, -nx, -ny, below, above)
        probe.answer(-probe.normal_x, -probe.normal_y, probe.point_x + dx, probe.point_y + dy)
        return gap
    _load_near(probe, a, b, dx, dy, max(below, above))
    gap = _best_feature(probe, probe.first, probe.second, -1.0, -below, above, nx, ny, INFINITY)
    return _best_feature(probe, probe.second, probe.first, 1.0, -below, above, nx, ny, gap)


@cfunc
def hull_gap(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float, nx: float, ny: float
) -> float:
    """Between convex hulls, or a circle and any outline. Ties go to the normal nearest (nx, ny).

    Two polygons are tested by separating axes (SAT).
    """
    if a.circle and b.circle:
        x, y = direction(dx, dy)
        probe.answer(x, y, x * a.radius, y * a.radius)
        return length_of(dx, dy) - a.radius - b.radius
    first, second = probe.first, probe.second
    if a.circle:
        second.load(b, b.rings, dx, dy)
        distance = second.distance_to(0.0, 0.0)
        x, y = -second.out_x, -second.out_y
        probe.answer(x, y, x * distance, y * distance)
        return distance - a.radius
    if b.circle:
        first.load(a, a.rings, 0.0, 0.0)
        distance = first.distance_to(dx, dy)
        x, y = first.out_x, first.out_y
        probe.answer(x, y, dx - x * distance, dy - y * distance)
        return distance - b.radius
    if a.upright and b.upright:
        return _box_gap(probe, a, b, dx, dy, nx, ny)
    first.load_hull(a, 0.0, 0.0)
    second.load_hull(b, dx, dy)
    probe.score = -INFINITY
    gap = _best_axis(probe, first, second, dx, dy, 1.0, nx, ny, -INFINITY)
    return _best_axis(probe, second, first, 0.0, 0.0, -1.0, nx, ny, gap)


@cfunc
def _box_gap(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float, nx: float, ny: float
) -> float:
    across, down = abs(dx) - a.half_x - b.half_x, abs(dy) - a.half_y - b.half_y
    x = 0.5 * (max(-a.half_x, dx - b.half_x) + min(a.half_x, dx + b.half_x))
    y = 0.5 * (max(-a.half_y, dy - b.half_y) + min(a.half_y, dy + b.half_y))
    if across + TOUCH * abs(nx) > down + TOUCH * abs(ny):
        probe.answer(1.0 if dx > 0 else -1.0, 0.0, x, y)
        return across
    probe.answer(0.0, 1.0 if dy > 0 else -1.0, x, y)
    return down


@cfunc
def _best_axis(
    probe: Probe,
    faces: PosedShape,
    other: PosedShape,
    centre_x: float,
    centre_y: float,
    sign: float,
    liked_x: float,
    liked_y: float,
    gap: float,
) -> float:
    """Looks for a face that the other hull, with this centre, is farther outside than so far."""
    for edge in range(faces.count):
        nx, ny, length = faces.normal(edge)
        x, y = faces.x[edge], faces.y[edge]
        bonus = TOUCH * sign * (nx * liked_x + ny * liked_y)
        if length == 0 or (centre_x - x) * nx + (centre_y - y) * ny + bonus <= probe.score:
            continue
        least: float = INFINITY
        deepest = 0
        for vertex in range(other.count):
            height = (other.x[vertex] - x) * nx + (other.y[vertex] - y) * ny
            if height < least:
                least, deepest = height, vertex
                if least + bonus <= probe.score:
                    break
        if least + bonus > probe.score:
            probe.score, gap = least + bonus, least
            along = ((other.y[deepest] - y) * nx - (other.x[deepest] - x) * ny) * faces.side
            along = clamp(along, 0.0, length) * faces.side
            probe.answer(nx * sign, ny * sign, x - ny * along + nx * gap, y + nx * along + ny * gap)
    return gap


@cfunc
def _load_near(probe: Probe, a: Collider, b: Collider, dx: float, dy: float, margin: float) -> None:
    probe.first.load(a, a.rings, 0.0, 0.0)
    probe.second.load(b, b.rings, dx, dy)
    probe.first.choose(dx, dy, b.half_x + margin, b.half_y + margin, 0.0, 0.0, 0.0)
    probe.second.choose(0.0, 0.0, a.half_x + margin, a.half_y + margin, 0.0, 0.0, 0.0)


@cfunc
def _best_feature(
    probe: Probe,
    tips: PosedShape,
    faces: PosedShape,
    sign: float,
    low: float,
    high: float,
    liked_x: float,
    liked_y: float,
    gap: float,
) -> float:
    """Of the leading vertices from `low` to `high` above a face, the one whose normal is nearest
    to the one liked, and then the lowest. With none liked, the highest."""
    choosy: bool = liked_x != 0 or liked_y != 0
    for chosen in range(faces.chosen_count):
        edge = faces.chosen[chosen]
        nx, ny, length = faces.normal(edge)
        likeness = sign * (nx * liked_x + ny * liked_y)
        if length == 0 or (choosy and likeness < probe.score - PARALLEL):
            continue
        for other in range(tips.chosen_count):
            vertex = tips.chosen[other]
            x, y = tips.x[vertex] - faces.x[edge], tips.y[vertex] - faces.y[edge]
            height, along = x * nx + y * ny, (y * nx - x * ny) * faces.side
            if not (low < height < high and -TOUCH <= along <= length + TOUCH):
                continue
            better: bool = height > gap
            if choosy:
                better = likeness > probe.score + PARALLEL or height < gap
            if better and tips.lean(vertex, nx, ny) >= -PARALLEL:
                probe.score, gap = likeness, height
                probe.answer(nx * sign, ny * sign, tips.x[vertex], tips.y[vertex])
    return gap


@cfunc
def _circle_along(
    probe: Probe,
    figure: PosedShape,
    radius: float,
    liked_x: float,
    liked_y: float,
    below: float,
    above: float,
) -> float:
    """As `gap_along`, for a circle at the origin."""
    gap: float = INFINITY
    figure.choose(0.0, 0.0, radius + above, radius + above, 0.0, 0.0, 0.0)
    for chosen in range(figure.chosen_count):
        edge = figure.chosen[chosen]
        x, y, share = figure.nearest_on(edge, 0.0, 0.0)
        height = length_of(x, y) - radius
        if not -below <= height <= above or share == 1:
            continue
        if share == 0 and figure.nearest_on(figure.preceding[edge], 0.0, 0.0)[2] < 1:
            continue
        nx, ny = direction(-x, -y)
        if nx * liked_x + ny * liked_y > probe.score:
            probe.score, gap = nx * liked_x + ny * liked_y, height
            probe.answer(nx, ny, -x, -y)
    return gap


@cfunc
def _nearest_vertex(
    probe: Probe, tips: PosedShape, faces: PosedShape, sign: float, gap: float
) -> float:
    for vertex in range(tips.count):
        distance = faces.distance_to(tips.x[vertex], tips.y[vertex])
        if distance < gap:
            gap = distance
            probe.answer(faces.out_x * sign, faces.out_y * sign, tips.x[vertex], tips.y[vertex])
    return gap


@cfunc
def _dent(solid: Collider) -> float:
    return solid.rings.dent * max(abs(solid.across), abs(solid.down))


@cfunc
def _lean(a: Collider, b: Collider) -> tuple[float, float]:
    """Shapes on the very same spot would all leave along one line, so each stands a hair aside."""
    ax, ay = cos_sin(_GOLDEN_ANGLE * a.entity)
    bx, by = cos_sin(_GOLDEN_ANGLE * b.entity)
    return (bx - ax) * 0.1 * OVERLAP, (by - ay) * 0.1 * OVERLAP
