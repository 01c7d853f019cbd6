"""Traces one square of a large picture, so that it joins its neighbours without a step."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.geometry.colliders import SNAP, repaired

SOLID = 128
"""Pixels whose alpha reaches this are solid."""
TOLERANCE = 0.6
"""Pixels. How far the surface may stray: enough to smooth the stairs of a hard edge."""
FLAT = 12
"""Pixels. A level or upright edge of this length stays exactly where it is."""


def trace_square(alpha: NDArray[np.uint8], left: float, top: float) -> list[shapely.Polygon]:
    """The solid areas, with their holes, between the centres of the outermost of these pixels.

    The first pixel's centre is at (left, top). Neighbours share a row or column of pixels.
    """
    from contourpy import contour_generator

    last = np.array(alpha.shape[::-1]) - 1
    if alpha.max() < SOLID:
        return []
    if alpha.min() >= SOLID:
        return [shapely.box(left, top, left + last[0], top + last[1])]
    generator = contour_generator(z=alpha, name="serial", fill_type="OuterOffset")
    filled: Any = generator.filled(SOLID - 0.5, 256)
    outlines = [
        [_runs(np.rint(points[a:b] / SNAP) * SNAP, last) for a, b in pairwise(offsets.tolist())]
        for points, offsets in zip(*filled, strict=True)
    ]
    simple = iter(_simplified([run for rings in outlines for runs in rings for run in runs]))
    polygons = []
    for outline in outlines:
        rings = [[next(simple)[:-1] for _ in runs] for runs in outline]
        if rings[0]:
            shell, *holes = (np.concatenate(ring) + (left, top) for ring in rings if ring)  # noqa: RUF005
            polygons.append(repaired(shapely.Polygon(shell, holes)))
    return [part for part in shapely.get_parts(polygons) if part.area > 0] if polygons else []


def _runs(closed: Floats, last: NDArray[np.int_]) -> list[Floats]:
    """A ring as three or more lines, between the corners that simplifying must not move."""
    sides = np.diff(closed, axis=0)
    moves = sides.any(axis=1)
    points, sides = closed[:-1][moves], sides[moves]
    before = np.roll(sides, 1, axis=0)
    points = points[before[:, 0] * sides[:, 1] != before[:, 1] * sides[:, 0]]
    if len(points) < 3:
        return []
    sides = np.abs(np.roll(points, -1, axis=0) - points)
    flat = (sides.min(axis=1) == 0) & (sides.max(axis=1) >= FLAT)
    pinned = flat | np.roll(flat, 1) | ((points == 0) | (points == last)).any(axis=1)
    if np.count_nonzero(pinned) < 3:
        pinned[np.arange(3) * len(points) // 3] = True
    pins = np.flatnonzero(pinned).tolist()
    twice = np.concatenate([points, points])
    return [twice[a : b + 1] for a, b in pairwise([*pins, pins[0] + len(points)])]


def _simplified(runs: list[Floats]) -> list[Floats]:
    """Each with fewer points and the same ends. None comes to cross another."""
    if not runs:
        return []
    owners = np.repeat(np.arange(len(runs)), list(map(len, runs)))
    each = np.asarray(shapely.linestrings(np.concatenate(runs), indices=owners))
    lines = shapely.multilinestrings(each)
    parts = shapely.get_parts(shapely.simplify(lines, TOLERANCE))
    return np.split(
        shapely.get_coordinates(parts), shapely.get_num_coordinates(parts).cumsum()[:-1]
    )
