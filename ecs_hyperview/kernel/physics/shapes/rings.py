"""An outline's points, with what follows from them alone."""

from collections.abc import Iterable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
)
from ecs_hyperview.kernel.physics.shapes.vectors import length_of


@final
@cclass
class Rings:
    """Polygons without holes, moved so that the middle of their bounding box is the origin."""

    count: int
    points: NDArray[np.float64]
    """(count, 2). Each polygon is wound to a positive area."""
    sizes: list[int]
    """How many points each polygon has."""
    xy: Doubles
    following: Longs
    preceding: Longs
    middle_x: float
    middle_y: float
    half_x: float
    half_y: float
    radius: float
    thickness: float
    """Twice the area over the perimeter: a bar's width, or a circle's radius."""
    dent: float
    """How far the outline dips inside its convex hull; 0 if it is convex."""
    hull: "Rings | None"
    """About the same origin. None if it is convex."""
    box: bool
    """Whether it is its own bounding box."""
    circle: bool
    """Whether the points only stand in for the circle around them."""
    _links: tuple[Any, ...]

    def __init__(self, polygons: Iterable[Any], circle: bool = False, convex: bool = False) -> None:
        """Each polygon is three or more (x, y), in either winding, with area."""
        corners: list[tuple[float, float]] = []
        self.sizes = []
        for polygon in polygons:
            ring = _wound(polygon)
            corners += ring
            self.sizes.append(len(ring))
        self.count, self.circle, self.dent, self.hull = len(corners), circle, 0.0, None
        self.points = np.empty((self.count, 2))
        self._links = np.empty(self.count, np.int64), np.empty(self.count, np.int64)
        self.xy = doubles_of(self.points)
        self.following, self.preceding = longs_of(self._links[0]), longs_of(self._links[1])
        self._lay_out(corners)
        self._measure()
        if not convex:
            self._find_dent(corners)

    @cfunc
    def _lay_out(self, corners: list[tuple[float, float]]) -> None:
        xy = self.xy
        left: float = INFINITY
        top: float = INFINITY
        right: float = -INFINITY
        bottom: float = -INFINITY
        for i in range(self.count):
            xy[2 * i], xy[2 * i + 1] = corners[i]
            left, right = min(left, xy[2 * i]), max(right, xy[2 * i])
            top, bottom = min(top, xy[2 * i + 1]), max(bottom, xy[2 * i + 1])
        self.middle_x, self.middle_y = (left + right) / 2, (top + bottom) / 2
        self.half_x, self.half_y = (right - left) / 2, (bottom - top) / 2
        start = 0
        for number in range(len(self.sizes)):
            stop: int = start + self.sizes[number]
            for i in range(start, stop):
                xy[2 * i] -= self.middle_x
                xy[2 * i + 1] -= self.middle_y
                self.following[i] = i + 1 if i + 1 < stop else start
                self.preceding[i] = i - 1 if i > start else stop - 1
            start = stop

    @cfunc
    def _measure(self) -> None:
        twice_area = 0.0
        perimeter = 0.0
        self.radius, self.box = 0.0, self.count == 4
        for i in range(self.count):
            j = self.following[i]
            x, y = self.xy[2 * i], self.xy[2 * i + 1]
            twice_area += x * self.xy[2 * j + 1] - y * self.xy[2 * j]
            perimeter += length_of(self.xy[2 * j] - x, self.xy[2 * j + 1] - y)
            self.box = self.box and (x == self.xy[2 * j] or y == self.xy[2 * j + 1])
            self.radius = max(self.radius, length_of(x, y))
        self.thickness = abs(twice_area) / perimeter if perimeter else 0.0

    @cfunc
    def _find_dent(self, corners: list[tuple[float, float]]) -> None:
        several: bool = len(self.sizes) > 1
        ordered = sorted(corners)
        outer = _chain(ordered) + _chain(ordered[::-1])
        if len(outer) < 3 or (len(outer) == self.count and not several):
            return
        hull: Rings = Rings([outer], False, True)
        dent = length_of(self.half_x, self.half_y) if several else 0.0
        for i in range(0 if several else self.count):
            dent = max(dent, hull.depth_of(self.xy[2 * i], self.xy[2 * i + 1]))
        if dent > 1e-12 * self.radius:
            self.dent, self.hull = dent, hull

    @cfunc
    def depth_of(self, x: float, y: float) -> float:
        """How far inside a convex polygon a point is."""
        xy = self.xy
        least: float = INFINITY
        for i in range(self.count):
            j = self.following[i]
            edge_x, edge_y = xy[2 * j] - xy[2 * i], xy[2 * j + 1] - xy[2 * i + 1]
            if edge_x or edge_y:
                inside = edge_x * (y - xy[2 * i + 1]) - edge_y * (x - xy[2 * i])
                least = min(least, inside / length_of(edge_x, edge_y))
        return least


@cfunc
def _wound(polygon: Any) -> list[tuple[float, float]]:
    """Without repeated points, and with a positive area."""
    ring: list[tuple[float, float]] = []
    for x, y in polygon:
        corner = (float(x), float(y))
        if not ring or ring[len(ring) - 1] != corner:
            ring.append(corner)
    if len(ring) > 1 and ring[0] == ring[len(ring) - 1]:
        ring.pop()
    twice_area = 0.0
    for i in range(2, len(ring)):
        twice_area += _turn_at(ring[0], ring[i - 1], ring[i])
    if twice_area < 0:
        ring.reverse()
    return ring


@cfunc
def _chain(ordered: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """One side of the hull of sorted points, without its last: Andrew's monotone chain."""
    side: list[tuple[float, float]] = []
    for corner in ordered:
        while len(side) > 1 and _turn_at(side[len(side) - 2], side[len(side) - 1], corner) <= 0:
            side.pop()
        side.append(corner)
    side.pop()
    return side


@cfunc
def _turn_at(p: tuple[float, float], q: tuple[float, float], r: tuple[float, float]) -> float:
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
