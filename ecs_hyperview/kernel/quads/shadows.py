"""1D shadow maps: how far a light reaches in each direction before an outline stops it.

A light's rays pass through evenly spaced points on the four sides of a square around it, so no
angle is ever worked out. A place `around` that square runs from 0 to 8, two to a side, clockwise
from the top right corner.
"""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    ceil,
    cfunc,
    doubles_of,
    floor,
    longs_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.quads.natives import cos, sin

SPREAD = 4
"""A pixel is lit by the rays that are fewer than this many away, which softens a shadow's edge."""
PADDING = 8
"""Rays repeated at each end of a light's list, so that no reader has to wrap round."""
UNSTOPPED = 4.0
"""Radii: the reach of a ray that meets nothing."""
SLANT = 1.5
"""A slanting ray goes at most this many depths into a wall. More would show spikes at corners."""


def cast_shadows(
    lights: NDArray[np.float64],
    rays: NDArray[np.int64],
    owners: NDArray[np.int64],
    casters: NDArray[np.float64],
    entities: NDArray[np.int64],
    starts: NDArray[np.int64],
    edges: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The reach of every ray, in radii, and where each light's start, or -1 if all are free.

    A light is its x, y and radius, its rays on each side, and the entity that casts no shadow in
    it. A caster is its x, y, angle, reach and depth, and has the `edges` (m, 4) from its start to
    the next one's. They are measured from its place, and wound so that its area is positive.
    """
    light_count: int = len(rays)
    caster_count: int = len(entities)
    reaches = np.full(4 * int(rays.sum()) + 2 * PADDING * light_count, INFINITY)
    firsts, placed = np.full(light_count, -1, np.int64), np.empty(edges.shape)
    light, ray_count, owner = doubles_of(lights), longs_of(rays), longs_of(owners)
    caster, entity, start = doubles_of(casters), longs_of(entities), longs_of(starts)
    reach, first, edge = doubles_of(reaches), longs_of(firsts), doubles_of(placed)
    _place_edges(caster, caster_count, starts, doubles_of(edges), edge)
    used = 0
    for number in range(light_count):
        x, y, radius = light[3 * number], light[3 * number + 1], light[3 * number + 2]
        side, stopped = ray_count[number], False
        for row in range(caster_count if side else 0):
            dx, dy = caster[5 * row] - x, caster[5 * row + 1] - y
            size, depth = caster[5 * row + 3], caster[5 * row + 4]
            apart = sqrt(dx * dx + dy * dy)
            if apart >= radius + size or entity[row] == owner[number]:
                continue
            begin, end = 4 * start[row], 4 * start[row + 1]
            if depth == INFINITY and apart <= size and _encloses(edge, begin, end, x, y):
                continue
            for at in range(begin, end, 4):
                ax, ay, bx, by = edge[at] - x, edge[at + 1] - y, edge[at + 2] - x, edge[at + 3] - y
                if max(min(ax, bx), min(ay, by), -max(ax, bx), -max(ay, by)) >= radius:
                    continue
                turn = ax * by - ay * bx
                if turn > 0:
                    stopped = True
                    _stop_rays(reach, used + PADDING, side, ax, ay, bx, by, 0.0)
                elif turn < 0 and depth < INFINITY:
                    stopped = True
                    _stop_rays(reach, used + PADDING, side, bx, by, ax, ay, depth)
        if stopped:
            first[number] = used
            _finish_rays(reach, used + PADDING, 4 * side, radius)
            used += 4 * side + 2 * PADDING
    return reaches[:used], firsts


@cfunc
def _place_edges(
    caster: Doubles, count: int, starts: NDArray[np.int64], local: Doubles, edge: Doubles
) -> None:
    start = longs_of(starts)
    for row in range(count):
        cosine, sine = cos(caster[5 * row + 2]), sin(caster[5 * row + 2])
        for at in range(4 * start[row], 4 * start[row + 1], 2):
            edge[at] = caster[5 * row] + local[at] * cosine - local[at + 1] * sine
            edge[at + 1] = caster[5 * row + 1] + local[at] * sine + local[at + 1] * cosine


@cfunc
def _encloses(edge: Doubles, begin: int, end: int, x: float, y: float) -> bool:
    inside = False
    for at in range(begin, end, 4):
        ax, ay, bx, by = edge[at] - x, edge[at + 1] - y, edge[at + 2] - x, edge[at + 3] - y
        if (ay > 0) != (by > 0) and (ax * by > ay * bx) == (by > ay):
            inside = not inside
    return inside


@cfunc
def _around(x: float, y: float) -> float:
    if abs(x) >= abs(y):
        return (1 if x > 0 else 5) + y / x
    return (3 if y > 0 else 7) - x / y


@cfunc
def _stop_rays(
    reach: Doubles, base: int, side: int, ax: float, ay: float, bx: float, by: float, past: float
) -> None:
    """Stops the rays from `a` clockwise to `b`, each `past` pixels behind that edge."""
    begin, end = _around(ax, ay), _around(bx, by)
    if end < begin - 2:
        end += 8
    area = ax * by - ay * bx
    behind = area + past * sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
    for turned in range(
        whole(ceil(begin * side / 2 - 0.5)), whole(floor(end * side / 2 - 0.5)) + 1
    ):
        ray: int = turned if turned < 4 * side else turned - 4 * side
        face: int = ray // side
        x, y = 1.0, (2 * (ray - face * side) + 1) / side - 1
        if face % 2:
            x, y = -y, x
        if face >= 2:
            x, y = -x, -y
        toward = x * (by - ay) - y * (bx - ax)
        if toward > 0:
            length = sqrt(x * x + y * y) / toward
            stop = min(behind * length, area * length + SLANT * past)
            reach[base + ray] = min(reach[base + ray], stop)


@cfunc
def _finish_rays(reach: Doubles, base: int, count: int, radius: float) -> None:
    for ray in range(base, base + count):
        reach[ray] = min(reach[ray] / radius, UNSTOPPED)
    for ray in range(PADDING):
        reach[base - PADDING + ray] = reach[base + count - PADDING + ray]
        reach[base + count + ray] = reach[base + ray]
