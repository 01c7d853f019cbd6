"""The rim and the Voronoi edges inside it, as a graph of directed sides.

Each corner is worked out once, so neighbours have exactly the same corners.
"""

from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.shatter.rim import Rim, normalized
from ecs_hyperview.kernel.shatter.sites import Points, between

LEAST_MITRE = 0.5
"""So that the fringe at a sharp corner is at most twice as wide as along an edge."""


@final
@cclass
class Corner:
    x: float
    y: float
    out_x: float
    out_y: float
    """On the rim, where the corner goes when the rim grows by 1."""
    number: int


@final
@cclass
class Side:
    """An edge of one piece, which lies to its left."""

    start: Corner
    end: Corner
    cell: int
    twin: int
    """The number of the side that runs the other way, or -1 on the rim."""
    face: int
    """The number of its piece, or -1 until that is known."""


@final
@cclass
class Cracks:
    sides: list[Any]
    sound: bool
    """False if rounding left the graph with a loose end."""
    _rim: Rim
    _sites: Points
    _corner_count: int
    _mouths: dict[int, list[Any]]
    """For two cells, where their crack meets the rim: how far along, whether inward, and which."""
    _forks: dict[int, Any]
    """For three cells, the Corner at which they meet."""

    def __init__(self, rim: Rim, sites: Points) -> None:
        self._rim, self._sites, self._corner_count = rim, sites, 0
        self.sides, self.sound, self._mouths, self._forks = [], True, {}, {}
        for ring in range(len(rim.starts) - 1):
            self._walk(rim.starts[ring], rim.starts[ring + 1])
        for low in range(sites.count):
            for high in range(low + 1, sites.count):
                self._crack(low, high)

    @cfunc
    def _walk(self, first: int, stop: int) -> None:
        """Goes round a ring, and splits each edge where it passes from one cell to another."""
        origin: Corner = self._rim_corner(stop - 1, first)
        last: Corner = origin
        cell = self._sites.nearest(origin.x, origin.y)
        for edge in range(first, stop):
            x, y, dx, dy = self._rim.edge(edge)
            for _ in range(self._sites.count):
                entered, share = self._leaving(cell, x, y, dx, dy)
                if entered < 0:
                    break
                mouth: Corner = self._corner(x + share * dx, y + share * dy)
                mouth.out_x, mouth.out_y = self._rim.normal(edge)
                self._note_mouth(cell, entered, mouth)
                self._side(last, mouth, cell, -1)
                last, cell = mouth, entered
            end: Corner = self._rim_corner(edge, edge + 1) if edge + 1 < stop else origin
            self._side(last, end, cell, -1)
            last = end

    @cfunc
    def _leaving(self, cell: int, x: float, y: float, dx: float, dy: float) -> tuple[int, float]:
        """The cell that an edge enters after this one, or -1, and at what share of its length."""
        entered, first = -1, 1.0
        for other in range(self._sites.count):
            middle_x, middle_y, apart_x, apart_y = between(self._sites.cells, cell, other)
            closing = dx * apart_x + dy * apart_y
            gap = (middle_x - x) * apart_x + (middle_y - y) * apart_y
            if closing > 0 and gap / closing < first:
                entered, first = other, gap / closing
        return entered, max(first, 0.0)

    @cfunc
    def _note_mouth(self, left: int, entered: int, mouth: Corner) -> None:
        low, high = min(left, entered), max(left, entered)
        x, y, apart_x, apart_y = between(self._sites.cells, low, high)
        along = (mouth.y - y) * apart_x - (mouth.x - x) * apart_y
        mouths = self._mouths.setdefault(low * self._sites.count + high, [])
        mouths.append((along, left == low, mouth.number, mouth))

    @cfunc
    def _crack(self, low: int, high: int) -> None:
        """Adds the parts of the line between two cells that lie inside the rim."""
        x, y, apart_x, apart_y = between(self._sites.cells, low, high)
        dx, dy = -apart_y, apart_x
        mouths = self._mouths.get(low * self._sites.count + high)
        start, end, before, after = -INFINITY, INFINITY, -1, -1
        for other in range(self._sites.count):
            middle_x, middle_y, apart_x, apart_y = between(self._sites.cells, low, other)
            closing = dx * apart_x + dy * apart_y
            if other != high and closing != 0:
                along = ((middle_x - x) * apart_x + (middle_y - y) * apart_y) / closing
                if closing > 0 and along < end:
                    end, after = along, other
                elif closing < 0 and along > start:
                    start, before = along, other
                if start >= end and mouths is None:
                    return
        if mouths is None:
            if before < 0 or after < 0 or not self._rim.holds(x + start * dx, y + start * dy):
                return
            mouths = []
        mouths.sort()
        corners = [mouth[3] for mouth in mouths]
        if before >= 0 and not (mouths and mouths[0][1]):
            corners.insert(0, self._fork(low, high, before, x + start * dx, y + start * dy))
        if after >= 0 and len(corners) & 1:
            corners.append(self._fork(low, high, after, x + end * dx, y + end * dy))
        self.sound = self.sound and not len(corners) & 1
        for index in range(0, len(corners) - 1, 2):
            number: int = len(self.sides)
            self._side(corners[index], corners[index + 1], low, number + 1)
            self._side(corners[index + 1], corners[index], high, number)

    @cfunc
    def _fork(self, low: int, high: int, third: int, x: float, y: float) -> Corner:
        count, middle = self._sites.count, min(max(third, low), high)
        key = (min(low, third) * count + middle) * count + max(high, third)
        if key not in self._forks:
            self._forks[key] = self._corner(x, y)
        corner: Corner = self._forks[key]
        return corner

    @cfunc
    def _rim_corner(self, before: int, after: int) -> Corner:
        x, y, _dx, _dy = self._rim.edge(after)
        corner: Corner = self._corner(x, y)
        first_x, first_y = self._rim.normal(before)
        second_x, second_y = self._rim.normal(after)
        out_x, out_y = normalized(first_x + second_x, first_y + second_y)
        mitre = max(out_x * first_x + out_y * first_y, LEAST_MITRE)
        corner.out_x, corner.out_y = out_x / mitre, out_y / mitre
        return corner

    @cfunc
    def _corner(self, x: float, y: float) -> Corner:
        corner: Corner = Corner.__new__(Corner)
        corner.x, corner.y, corner.out_x, corner.out_y = x, y, 0.0, 0.0
        corner.number = self._corner_count
        self._corner_count += 1
        return corner

    @cfunc
    def _side(self, start: Corner, end: Corner, cell: int, twin: int) -> None:
        side: Side = Side.__new__(Side)
        side.start, side.end, side.cell, side.twin, side.face = start, end, cell, twin, -1
        self.sides.append(side)
