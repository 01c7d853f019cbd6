"""An outline's points, with what follows from them alone."""

from collections.abc import Sequence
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

    def __init__(self, polygons: Sequence[Any], circle: bool = False, convex: bool = False) -> None:
        """Each polygon is three or more (x, y), in either winding, with area."""
        room = 0
        for polygon in polygons:
            room += len(polygon)
        self.points = np.empty((room, 2))
        self._links = np.empty(room, np.int64), np.empty(room, np.int64)
        self.xy = doubles_of(self.points)
        self.following, self.preceding = longs_of(self._links[0]), longs_of(self._links[1])
        self.count, self.sizes, self.circle, self.dent, self.hull = 0, [], circle, 0.0, None
        for polygon in polygons:
            self._add(polygon)
        if self.count < room:
            self.points = self.points[: self.count]
        outer = [] if convex else self._hull_corners()
        self._lay_out()
        self._measure()
        if len(outer) >= 3:
            self._find_dent(Rings([outer], False, True))

    @cfunc
    def _add(self, polygon: Any) -> None:
        """Without repeated points, and with a positive area."""
        xy, start, stop = self.xy, self.count, self.count
        for given_x, given_y in polygon:
            x, y = float(given_x), float(given_y)
            if stop == start or x != xy[2 * stop - 2] or y != xy[2 * stop - 1]:
                xy[2 * stop], xy[2 * stop + 1] = x, y
                stop += 1
        last = stop - 1
        if last > start and xy[2 * start] == xy[2 * last] and xy[2 * start + 1] == xy[2 * last + 1]:
            stop = last
        twice_area = 0.0
        for i in range(start + 2, stop):
            twice_area += _turn_at(xy, start, i - 1, i)
        for i in range((stop - start) // 2 if twice_area < 0 else 0):
            a, b = 2 * (start + i), 2 * (stop - 1 - i)
            x, y = xy[a], xy[a + 1]
            xy[a], xy[a + 1] = xy[b], xy[b + 1]
            xy[b], xy[b + 1] = x, y
        self.sizes.append(stop - start)
        self.count = stop

    @cfunc
    def _hull_corners(self) -> list[Any]:
        """By Andrew's monotone chain, with the links as scratch space. Empty if all are on it."""
        xy, order, side, count = self.xy, self.preceding, self.following, self.count
        corners: list[Any] = []
        _sort_points(xy, order, count)
        for way in range(2):
            size = 0
            for place in range(count):
                i = order[count - 1 - place if way else place]
                while size > 1 and _turn_at(xy, side[size - 2], side[size - 1], i) <= 0:
                    size -= 1
                side[size] = i
                size += 1
            for place in range(size - 1):
                corners.append((xy[2 * side[place]], xy[2 * side[place] + 1]))
        return [] if len(corners) == count and len(self.sizes) == 1 else corners

    @cfunc
    def _lay_out(self) -> None:
        xy = self.xy
        left: float = INFINITY
        top: float = INFINITY
        right: float = -INFINITY
        bottom: float = -INFINITY
        for i in range(self.count):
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
    def _find_dent(self, hull: "Rings") -> None:
        several: bool = len(self.sizes) > 1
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
def _sort_points(xy: Doubles, order: Longs, count: int) -> None:
    """Fills `order` with the points' numbers, by x and then y. It is a Shell sort."""
    for i in range(count):
        order[i] = i
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 3 else 1
        for i in range(gap, count):
            point, to = order[i], i
            x, y = xy[2 * point], xy[2 * point + 1]
            while to >= gap:
                before = order[to - gap]
                if xy[2 * before] < x or (xy[2 * before] == x and xy[2 * before + 1] <= y):
                    break
                order[to] = before
                to -= gap
            order[to] = point


@cfunc
def _turn_at(xy: Doubles, p: int, q: int, r: int) -> float:
    x, y = xy[2 * p], xy[2 * p + 1]
    return (xy[2 * q] - x) * (xy[2 * r + 1] - y) - (xy[2 * q + 1] - y) * (xy[2 * r] - x)
