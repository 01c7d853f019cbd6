"""The broad phase and the tests of shapes, for callers outside the kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, Bits, Doubles, cfunc, doubles_of, longs_of
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.distance import penetration
from ecs_hyperview.kernel.physics.shapes.overlap import inset_vertex
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape, Probe
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.store import BodyStore

EVERY_FLAG = 2**64 - 1


def overlapping_aabbs(
    store: BodyStore,
    these: NDArray[np.float64],
    rows: NDArray[np.int64],
    those: NDArray[np.float64],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each pair of places in `these` and `those` whose AABBs overlap or touch.

    Both are (n, 4): left, top, right and bottom. `those` lie about these rows of solid bodies.
    """
    body: Body
    ours, row_of, theirs = doubles_of(these), longs_of(rows), doubles_of(those)
    places = np.full(store.count, -1, np.int64)
    place_of = longs_of(places)
    for j in range(len(rows)):
        body = store.bodies[row_of[j]]
        if body.solid:
            place_of[body.row] = j
            left, top, right, bottom = _aabb_at(theirs, j)
            spare = max(right - left - 2 * body.half_x, bottom - top - 2 * body.half_y)
            body.aabb_margin = max(body.aabb_margin, min(0.5 * spare, body.radius))
            store.broad_phase.cover_aabb(body, left, top, right, bottom, 0.0, 0.0)
    pairs: list[int] = []
    for i in range(len(these)):
        left, top, right, bottom = _aabb_at(ours, i)
        x, y, half_x, half_y = (
            0.5 * (left + right),
            0.5 * (top + bottom),
            0.5 * (right - left),
            0.5 * (bottom - top),
        )
        for body in store.broad_phase.query(x, y, half_x, half_y, 0.0, 0.0, EVERY_FLAG):
            if place_of[body.row] >= 0:
                other = _aabb_at(theirs, place_of[body.row])
                if (
                    left <= other[2]
                    and other[0] <= right
                    and top <= other[3]
                    and other[1] <= bottom
                ):
                    pairs.append(i)
                    pairs.append(place_of[body.row])
    found = np.array(pairs, np.int64)
    return found[::2], found[1::2]


@cfunc
def _aabb_at(boxes: Doubles, i: int) -> tuple[float, float, float, float]:
    return boxes[4 * i], boxes[4 * i + 1], boxes[4 * i + 2], boxes[4 * i + 3]


def bodies_within(
    store: BodyStore, x: float, y: float, radius: float, mask: Bits
) -> list[tuple[float, int]]:
    """The distance and entity of each body whose outline reaches a circle; 0 from inside."""
    body: Body
    figure = store.probe.first
    found = []
    store.update_broad_phase()
    for body in store.broad_phase.query(
        x, y, min(radius, 1e100), min(radius, 1e100), 0.0, 0.0, mask
    ):
        dx, dy = body.x - x + body.offset_x, body.y - y + body.offset_y
        distance = length_of(dx, dy) - body.radius
        if distance <= radius + TOUCH and not body.circle:
            figure.load(body, body.rings, dx, dy)
            distance = figure.distance_to(0.0, 0.0)
        if distance <= radius:
            found.append((max(distance, 0.0), body.entity))
    return found


def reach_of(store: BodyStore, row: int) -> tuple[float, float, float, float]:
    """Left, top, right and bottom of a row's very outline, in the scene."""
    body: Body = store.bodies[row]
    store.pose(body)
    x, y = body.x + body.offset_x, body.y + body.offset_y
    if body.circle:
        return x - body.radius, y - body.radius, x + body.radius, y + body.radius
    figure = store.probe.first
    figure.load(body, body.rings, x, y)
    left, top = -figure.farthest(-1.0, 0.0), -figure.farthest(0.0, -1.0)
    return left, top, figure.farthest(1.0, 0.0), figure.farthest(0.0, 1.0)


def sweep_pairs(
    solids: list[Any], pairs: NDArray[np.int64], ways: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`shape_cast` for pairs (n, 2) of places in `solids`, with `ways` (n, 4): apart and motion.

    Returns (n, 6): the time, which is infinite for a miss, normal, point, and whether at a corner.
    """
    found = np.zeros((len(pairs), 6))
    probe: Probe = Probe()
    pair, way, out = longs_of(pairs), doubles_of(ways), doubles_of(found)
    for i in range(len(pairs)):
        a: Collider = solids[pair[2 * i]]
        b: Collider = solids[pair[2 * i + 1]]
        out[6 * i] = INFINITY
        if shape_cast(probe, a, b, way[4 * i], way[4 * i + 1], way[4 * i + 2], way[4 * i + 3]):
            out[6 * i], out[6 * i + 1], out[6 * i + 2] = probe.time, probe.normal_x, probe.normal_y
            out[6 * i + 3], out[6 * i + 4] = probe.point_x, probe.point_y
            out[6 * i + 5] = 1.0 if probe.corner else 0.0
    return found


def penetrate_pairs(
    solids: list[Any], pairs: NDArray[np.int64], apart: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`penetration` for such pairs, with `apart` (n, 2). Returns (n, 5): depth, normal, point."""
    found = np.zeros((len(pairs), 5))
    probe: Probe = Probe()
    pair, way, out = longs_of(pairs), doubles_of(apart), doubles_of(found)
    for i in range(len(pairs)):
        a: Collider = solids[pair[2 * i]]
        b: Collider = solids[pair[2 * i + 1]]
        out[5 * i] = -penetration(probe, a, b, way[2 * i], way[2 * i + 1], False)
        if out[5 * i]:
            out[5 * i + 1], out[5 * i + 2] = probe.normal_x, probe.normal_y
            out[5 * i + 3], out[5 * i + 4] = probe.point_x, probe.point_y
    return found


def corners_of(
    placed: list[Any], inset: float
) -> tuple[NDArray[np.float64], NDArray[np.int64], list[int]]:
    """For solids, each with the x and y of its centre: all their corners, drawn in by `inset`;
    the ring of each corner; and the solid of each ring."""
    solid: Collider
    total = 0
    for solid, _, _ in placed:
        total += solid.rings.count
    points, rings = np.empty((total, 2)), np.empty(total, np.int64)
    point, ring = doubles_of(points), longs_of(rings)
    figure: PosedShape = PosedShape()
    owners: list[int] = []
    at = 0
    for number, (solid, x, y) in enumerate(placed):
        figure.load(solid, solid.rings, x, y)
        for i in range(figure.count):
            if figure.preceding[i] > i:
                owners.append(number)
            point[2 * at], point[2 * at + 1] = inset_vertex(figure, i, inset)
            ring[at] = len(owners) - 1
            at += 1
    return points, rings, owners
