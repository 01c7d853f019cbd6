"""Chooses the pieces' centres: evenly spread, but closer together near the impact."""

from collections.abc import Callable
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.shatter.rim import Rim

SAMPLES_EACH = 12
"""How many points are scattered over the shape for each piece, to choose the centres from."""
SOFTENING = 0.3
"""A share of the shape's width. The less it is, the finer the pieces at the impact."""
RELAXATIONS = 3
X, Y, WEIGHT, COLUMNS = range(4)


@final
@cclass
class Points:
    """Weighted points."""

    count: int
    cells: Doubles
    _array: Any

    def __init__(self, count: int) -> None:
        self.count, self._array = count, np.zeros(count * COLUMNS)
        self.cells = doubles_of(self._array)

    @cfunc
    def at(self, index: int) -> tuple[float, float]:
        return self.cells[index * COLUMNS + X], self.cells[index * COLUMNS + Y]

    @cfunc
    def put(self, index: int, x: float, y: float, weight: float) -> None:
        at = index * COLUMNS
        self.cells[at + X], self.cells[at + Y], self.cells[at + WEIGHT] = x, y, weight

    @cfunc
    def weight(self, index: int) -> float:
        return self.cells[index * COLUMNS + WEIGHT]

    @cfunc
    def gap_squared(self, index: int, x: float, y: float) -> float:
        own_x, own_y = self.at(index)
        return (own_x - x) * (own_x - x) + (own_y - y) * (own_y - y)

    @cfunc
    def nearest(self, x: float, y: float) -> int:
        best, least = 0, INFINITY
        for index in range(self.count):
            dx, dy = self.cells[index * COLUMNS + X] - x, self.cells[index * COLUMNS + Y] - y
            gap = dx * dx + dy * dy
            best = index if gap < least else best
            least = min(gap, least)
        return best


@cinline
def between(cells: Doubles, this: int, that: int) -> tuple[float, float, float, float]:
    """The middle of two Points, and the way from one to the other."""
    x, y = cells[this * COLUMNS + X], cells[this * COLUMNS + Y]
    to_x, to_y = cells[that * COLUMNS + X], cells[that * COLUMNS + Y]
    return (x + to_x) / 2, (y + to_y) / 2, to_x - x, to_y - y


@cfunc
def choose_sites(rim: Rim, count: int, x: float, y: float, random: Callable[[], float]) -> Points:
    """Points inside the rim, for an impact at (x, y)."""
    samples: Points = _scatter(rim, count * SAMPLES_EACH, random)
    reach = sqrt(samples.gap_squared(samples.nearest(x, y), x, y))
    for index in range(samples.count):
        gap = sqrt(samples.gap_squared(index, x, y)) - reach + SOFTENING * sqrt(rim.area)
        samples.cells[index * COLUMNS + WEIGHT] /= gap * gap
    scratch = np.empty(samples.count)
    sites: Points = _draw(samples, count, random, doubles_of(scratch))
    sums: Points = Points(count)
    for _ in range(RELAXATIONS):
        _relax(sites, samples, sums, doubles_of(scratch))
    return sites


@cfunc
def _scatter(rim: Rim, count: int, random: Callable[[], float]) -> Points:
    """Stratified samples on level chords, each weighted by its chord's length, so by area.

    The chords start on the edges, so none misses the shape, however thin that is.
    """
    samples: Points = Points(count)
    height = 0.0
    for edge in range(rim.count):
        height += max(rim.edge(edge)[3], 0.0)
    edge, passed = 0, 0.0
    for index in range(count):
        jitter: float = random()
        wanted = (index + jitter) / count * height
        x, y, dx, dy = rim.edge(edge)
        while passed + max(dy, 0.0) <= wanted and edge < rim.count - 1:
            passed += max(dy, 0.0)
            edge += 1
            x, y, dx, dy = rim.edge(edge)
        share = (wanted - passed) / dy if dy > 0 else 0.0
        right, y = x + share * dx, y + share * dy
        width = rim.chord(edge, right, y)
        across: float = random()
        samples.put(index, right - across * width, y, width)
    return samples


@cfunc
def _draw(samples: Points, count: int, random: Callable[[], float], left: Doubles) -> Points:
    """Weighted sampling without replacement. `left` is room for a number for each sample."""
    sites: Points = Points(count)
    for index in range(samples.count):
        left[index] = samples.weight(index)
    for site in range(count):
        total = 0.0
        for index in range(samples.count):
            total += left[index]
        share: float = random()
        chosen, rest = 0, share * total - left[0]
        while rest >= 0 and chosen < samples.count - 1:
            chosen += 1
            rest -= left[chosen]
        x, y = samples.at(chosen)
        sites.put(site, x, y, 0.0)
        left[chosen] = 0.0
    return sites


@cfunc
def _relax(sites: Points, samples: Points, sums: Points, cell_of: Doubles) -> None:
    """One round of Lloyd's relaxation. A site snaps to a sample, so it stays inside the shape."""
    for cell in range(sites.count):
        sums.put(cell, 0.0, 0.0, 0.0)
    for index in range(samples.count):
        x, y = samples.at(index)
        cell, weight = sites.nearest(x, y), samples.weight(index)
        cell_of[index] = float(cell)
        sum_x, sum_y = sums.at(cell)
        sums.put(cell, sum_x + weight * x, sum_y + weight * y, sums.weight(cell) + weight)
    for cell in range(sites.count):
        sites.cells[cell * COLUMNS + WEIGHT] = INFINITY  # From here, the best gap so far.
    for index in range(samples.count):
        cell = whole(cell_of[index])
        sum_x, sum_y = sums.at(cell)
        total = sums.weight(cell)
        gap = samples.gap_squared(index, sum_x / total, sum_y / total) if total > 0 else INFINITY
        if gap < sites.weight(cell):
            x, y = samples.at(index)
            sites.put(cell, x, y, gap)
