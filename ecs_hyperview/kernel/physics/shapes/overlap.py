"""Whether two shapes share area."""

import math

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape, Probe
from ecs_hyperview.kernel.physics.shapes.tolerances import OVERLAP
from ecs_hyperview.kernel.physics.shapes.vectors import direction

INSET = 0.4 * OVERLAP
"""Pixels. Drawn in by this much, shapes that only touch are apart."""
_ROOT_TWO = math.sqrt(2)


@cfunc
def may_overlap(a: Collider, b: Collider, dx: float, dy: float) -> bool:
    """Whether neither their boxes nor their circles set them apart."""
    reach = a.radius + b.radius
    return (
        abs(dx) < a.half_x + b.half_x - OVERLAP
        and abs(dy) < a.half_y + b.half_y - OVERLAP
        and dx * dx + dy * dy < reach * reach
    )


@cfunc
def load_if_close(probe: Probe, a: Collider, b: Collider, dx: float, dy: float) -> bool:
    """Lays out two polygons. Returns False if the line between their centres sets them apart."""
    probe.first.load(a, a.rings, 0.0, 0.0)
    probe.second.load(b, b.rings, dx, dy)
    ax, ay = direction(dx, dy)
    return probe.first.farthest(ax, ay) + probe.second.farthest(-ax, -ay) > OVERLAP


@cfunc
def figures_meet(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float, inset: float
) -> bool:
    """Whether the polygons that were laid out meet, once each is drawn in by `inset`."""
    first, second, grown = probe.first, probe.second, 2 * abs(inset)
    first.choose(dx, dy, b.half_x + grown, b.half_y + grown, 0.0, 0.0, 0.0)
    second.choose(0.0, 0.0, a.half_x + grown, a.half_y + grown, 0.0, 0.0, 0.0)
    for ours in range(first.chosen_count):
        i = first.chosen[ours]
        for theirs in range(second.chosen_count):
            if _edges_meet(first, i, second, second.chosen[theirs], inset):
                return True
    return _has_ring_inside(first, second, inset) or _has_ring_inside(second, first, inset)


@cfunc
def _edges_meet(first: PosedShape, i: int, second: PosedShape, k: int, inset: float) -> bool:
    j, m, grown = first.following[i], second.following[k], 4 * abs(inset)
    if (
        min(first.x[i], first.x[j]) > max(second.x[k], second.x[m]) + grown
        or max(first.x[i], first.x[j]) < min(second.x[k], second.x[m]) - grown
        or min(first.y[i], first.y[j]) > max(second.y[k], second.y[m]) + grown
        or max(first.y[i], first.y[j]) < min(second.y[k], second.y[m]) - grown
    ):
        return False
    px, py = inset_vertex(first, i, inset)
    qx, qy = inset_vertex(first, j, inset)
    rx, ry = inset_vertex(second, k, inset)
    sx, sy = inset_vertex(second, m, inset)
    ex, ey, fx, fy = qx - px, qy - py, sx - rx, sy - ry
    r_side, s_side = ex * (ry - py) - ey * (rx - px), ex * (sy - py) - ey * (sx - px)
    p_side, q_side = fx * (py - ry) - fy * (px - rx), fx * (qy - ry) - fy * (qx - rx)
    # Edges on one line are left to their neighbours, which meet it at an angle.
    askew: bool = abs(ex * fy - ey * fx) > 1e-12 * abs(ex * fx + ey * fy)
    return askew and r_side * s_side <= 0 and p_side * q_side <= 0


@cfunc
def inset_vertex(figure: PosedShape, i: int, inset: float) -> tuple[float, float]:
    figure.find_arms(i)
    x, y = direction(figure.ahead_x - figure.back_x, figure.ahead_y - figure.back_y)
    depth = inset * _ROOT_TWO * figure.side
    return figure.x[i] - y * depth, figure.y[i] + x * depth


@cfunc
def _has_ring_inside(inner: PosedShape, outer: PosedShape, inset: float) -> bool:
    """Given that no edges cross, any one vertex of a ring decides for it."""
    for chosen in range(inner.chosen_count):
        i = inner.chosen[chosen]
        if inner.preceding[i] > i:
            x, y = inset_vertex(inner, i, inset)
            if outer.distance_to(x, y) < -inset:
                return True
    return False
