"""Which bodies meet a point, a line or a polygon. Touching counts."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, Bits, Doubles, cfunc, doubles_of
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape
from ecs_hyperview.kernel.physics.shapes.tolerances import TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.store import BodyStore

_FARTHEST_CORNER = 1e100


def bodies_meeting(
    store: BodyStore, points: NDArray[np.float64], ends: list[int], filled: bool, mask: Bits
) -> list[int]:
    """In id order, the entities that meet any of some chains of `points`, which is (n, 2).

    Each chain stops before its place in `ends`. `filled` chains are the closed rings of a polygon.
    """
    xy, figure = doubles_of(points), store.probe.first
    left: float = INFINITY
    top: float = INFINITY
    right: float = -INFINITY
    bottom: float = -INFINITY
    for i in range(len(points)):
        x, y = xy[2 * i], xy[2 * i + 1]
        if not (abs(x) <= _FARTHEST_CORNER and abs(y) <= _FARTHEST_CORNER):
            raise ValueError(f"a shape has the point {(x, y)}; each must be two finite numbers")
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    if not store.proxies_current:
        store.update_broad_phase()
    x, y = 0.5 * (left + right), 0.5 * (top + bottom)
    found: list[int] = []
    body: Body
    for body in store.broad_phase.query(x, y, right - x, bottom - y, 0.0, 0.0, mask):
        x, y = body.x + body.offset_x, body.y + body.offset_y
        wide, tall = body.half_x + TOUCH, body.half_y + TOUCH
        if x + wide < left or x - wide > right or y + tall < top or y - tall > bottom:
            continue
        if not body.circle:
            figure.load(body, body.rings, x, y)
        if _chains_meet(body, figure, xy, ends) or (
            filled and _holds_a_ring(body, figure, xy, ends)
        ):
            found.append(body.entity)
    return found


@cfunc
def _chains_meet(body: Body, figure: PosedShape, xy: Doubles, ends: list[int]) -> bool:
    x, y = body.x + body.offset_x, body.y + body.offset_y
    wide, tall = body.half_x + TOUCH, body.half_y + TOUCH
    start = 0
    for chain in range(len(ends)):
        end: int = ends[chain]
        for i in range(start, max(end - 1, start + 1)):
            j = min(i + 1, end - 1)
            ax, ay, bx, by = xy[2 * i], xy[2 * i + 1], xy[2 * j], xy[2 * j + 1]
            if (min(ax, bx) > x + wide) | (max(ax, bx) < x - wide):
                continue
            if (min(ay, by) > y + tall) | (max(ay, by) < y - tall):
                continue
            if body.circle:
                if _distance_to_segment(x - ax, y - ay, bx - ax, by - ay) <= body.radius:
                    return True
            elif _segment_meets(figure, ax, ay, bx, by) or (
                i == start and figure.distance_to(ax, ay) < 0
            ):
                return True
        start = end
    return False


@cfunc
def _distance_to_segment(x: float, y: float, mx: float, my: float) -> float:
    """From a point to the segment from the origin to (mx, my)."""
    along = x * mx + y * my
    if along <= 0:
        return length_of(x, y)
    if along >= mx * mx + my * my:
        return length_of(x - mx, y - my)
    return abs(x * my - y * mx) / length_of(mx, my)


@cfunc
def _segment_meets(figure: PosedShape, ax: float, ay: float, bx: float, by: float) -> bool:
    for i in range(figure.count):
        j = figure.following[i]
        px, py, qx, qy = figure.x[i], figure.y[i], figure.x[j], figure.y[j]
        if (min(px, qx) > max(ax, bx)) | (max(px, qx) < min(ax, bx)):
            continue
        if (min(py, qy) > max(ay, by)) | (max(py, qy) < min(ay, by)):
            continue
        ex, ey, fx, fy = qx - px, qy - py, bx - ax, by - ay
        a_side, b_side = ex * (ay - py) - ey * (ax - px), ex * (by - py) - ey * (bx - px)
        p_side, q_side = fx * (py - ay) - fy * (px - ax), fx * (qy - ay) - fy * (qx - ax)
        if a_side * b_side <= 0 and p_side * q_side <= 0:
            return True
    return False


@cfunc
def _holds_a_ring(body: Body, figure: PosedShape, xy: Doubles, ends: list[int]) -> bool:
    """Given that no edges cross, any one point of a piece of the body decides for it."""
    if body.circle:
        return _is_filled_at(xy, ends, body.x + body.offset_x, body.y + body.offset_y)
    for i in range(figure.count):
        if figure.preceding[i] > i and _is_filled_at(xy, ends, figure.x[i], figure.y[i]):
            return True
    return False


@cfunc
def _is_filled_at(xy: Doubles, ends: list[int], x: float, y: float) -> bool:
    """The even-odd rule."""
    inside = False
    start = 0
    for chain in range(len(ends)):
        end: int = ends[chain]
        for i in range(start, end - 1):
            ax, ay, bx, by = xy[2 * i], xy[2 * i + 1], xy[2 * i + 2], xy[2 * i + 3]
            if (ay > y) != (by > y):
                turn = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
                if (turn > 0) == (by > ay):
                    inside = not inside
        start = end
    return inside
