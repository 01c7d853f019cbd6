"""The outline that is to be cut."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import INFINITY, Doubles, cclass, cfunc, doubles_of, sqrt


@final
@cclass
class Rim:
    """Rings of (x, y) without holes, as edges. Each ring is wound to a positive area."""

    count: int
    starts: list[int]
    """Each ring's first edge, and then `count`."""
    area: float
    _array: Any
    _edges: Doubles

    def __init__(self, rings: list[Any]) -> None:
        self._array = np.empty(4 * sum(map(len, rings)))
        self._edges = edges = doubles_of(self._array)
        self.starts, self.area, self.count = [0], 0.0, 0
        for ring in rings:
            area: float = _ring_area(ring)
            corners = ring if area > 0 else ring[::-1]
            for number in range(len(corners)):
                at = 4 * self.count
                edges[at], edges[at + 1] = corners[number]
                edges[at + 2], edges[at + 3] = corners[(number + 1) % len(corners)]
                if edges[at] != edges[at + 2] or edges[at + 1] != edges[at + 3]:
                    self.count += 1
            self.starts.append(self.count)
            self.area += abs(area)

    def centroid(self) -> tuple[float, float]:
        """It must have area."""
        origin_x, origin_y = self._edges[0], self._edges[1]
        sum_x = sum_y = 0.0
        for index in range(self.count):
            x, y, dx, dy = self.edge(index)
            x, y = x - origin_x, y - origin_y
            sum_x += (x * dy - y * dx) * (2 * x + dx)
            sum_y += (x * dy - y * dx) * (2 * y + dy)
        return origin_x + sum_x / (6 * self.area), origin_y + sum_y / (6 * self.area)

    def clamped(self, x: float, y: float) -> tuple[float, float]:
        """The nearest point of its bounding box."""
        left: float = INFINITY
        top: float = INFINITY
        right: float = -INFINITY
        bottom: float = -INFINITY
        for index in range(self.count):
            left, right = min(left, self._edges[4 * index]), max(right, self._edges[4 * index])
            top = min(top, self._edges[4 * index + 1])
            bottom = max(bottom, self._edges[4 * index + 1])
        return min(max(x, left), right), min(max(y, top), bottom)

    @cfunc
    def edge(self, index: int) -> tuple[float, float, float, float]:
        """Its start, and the way from there to its end."""
        x, y = self._edges[4 * index], self._edges[4 * index + 1]
        return x, y, self._edges[4 * index + 2] - x, self._edges[4 * index + 3] - y

    @cfunc
    def normal(self, index: int) -> tuple[float, float]:
        """Outward, and of length 1."""
        _x, _y, dx, dy = self.edge(index)
        return normalized(dy, -dx)

    @cfunc
    def crossing(self, index: int, y: float) -> float:
        """The x at which an edge crosses a level line, or infinity."""
        if (self._edges[4 * index + 1] <= y) == (self._edges[4 * index + 3] <= y):
            return INFINITY
        from_x, from_y, dx, dy = self.edge(index)
        return from_x + (y - from_y) / dy * dx

    @cfunc
    def chord(self, edge: int, x: float, y: float) -> float:
        """From a point on an edge, how far to the left the next edge is; or 0."""
        edges, width = self._edges, INFINITY
        for other in range(self.count):
            if (edges[4 * other + 1] <= y) != (edges[4 * other + 3] <= y) and other != edge:
                gap = x - self.crossing(other, y)
                if 0 < gap < width:
                    width = gap
        return width if width < INFINITY else 0.0

    @cfunc
    def holds(self, x: float, y: float) -> bool:
        inside = False
        for index in range(self.count):
            if self.crossing(index, y) < x:
                inside = not inside
        return inside


@cfunc
def normalized(x: float, y: float) -> tuple[float, float]:
    size = sqrt(x * x + y * y)
    if size > 0:
        return x / size, y / size
    return 0.0, 0.0


@cfunc
def _ring_area(ring: Any) -> float:
    origin_x: float = ring[0][0]
    origin_y: float = ring[0][1]
    twice, last_x, last_y = 0.0, 0.0, 0.0
    x: float
    y: float
    for x, y in ring:
        twice += last_x * (y - origin_y) - last_y * (x - origin_x)
        last_x, last_y = x - origin_x, y - origin_y
    return twice / 2
