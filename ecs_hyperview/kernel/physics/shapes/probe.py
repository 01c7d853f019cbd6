"""The narrow phase's scratch space, and the normal and point that its latest test found."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.rings import Rings
from ecs_hyperview.kernel.physics.shapes.tolerances import PARALLEL
from ecs_hyperview.kernel.physics.shapes.vectors import direction


@final
@cclass
class PosedShape:
    """A collider's vertices, laid out. Edge i runs from vertex i to the one that follows it."""

    count: int
    x: Doubles
    y: Doubles
    following: Longs
    preceding: Longs
    side: float
    """1, or -1 where the shape is mirrored."""
    chosen: Longs
    """The edges that `choose` kept. A vertex that matters begins one of them."""
    chosen_count: int
    back_x: float
    back_y: float
    ahead_x: float
    ahead_y: float
    """What `find_arms` found."""
    out_x: float
    out_y: float
    """What `distance_to` found."""
    _room: int
    _arrays: Any

    def __init__(self) -> None:
        self.count = self.chosen_count = self._room = 0

    @cfunc
    def load(self, solid: Collider, rings: Rings, x: float, y: float) -> None:
        """Lays out the collider's rings, or their hull, with its centre at (x, y)."""
        count = rings.count
        if count > self._room:
            self._room = 2 * count
            self._arrays = np.zeros(2 * count), np.zeros(2 * count), np.zeros(2 * count, np.int64)
            self.x, self.y = doubles_of(self._arrays[0]), doubles_of(self._arrays[1])
            self.chosen = longs_of(self._arrays[2])
        self.count, self.following, self.preceding = count, rings.following, rings.preceding
        self.side = 1.0 if (solid.across > 0) == (solid.down > 0) else -1.0
        ux, uy = solid.cos * solid.across, solid.sin * solid.across
        vx, vy = -solid.sin * solid.down, solid.cos * solid.down
        source, xs, ys = rings.xy, self.x, self.y
        for i in range(count):
            s, t = source[2 * i], source[2 * i + 1]
            xs[i] = ux * s + vx * t + x
            ys[i] = uy * s + vy * t + y

    @cfunc
    def load_hull(self, solid: Collider, x: float, y: float) -> None:
        hull: Rings | None = solid.rings.hull
        self.load(solid, solid.rings if hull is None else hull, x, y)

    @cfunc
    def farthest(self, axis_x: float, axis_y: float) -> float:
        xs, ys = self.x, self.y
        most: float = -INFINITY
        for i in range(self.count):
            most = max(most, xs[i] * axis_x + ys[i] * axis_y)
        return most

    @cfunc
    def choose(
        self,
        middle_x: float,
        middle_y: float,
        half_x: float,
        half_y: float,
        axis_x: float,
        axis_y: float,
        least: float,
    ) -> None:
        """Keeps the edges that reach a box, and stand at least so far along an axis."""
        xs, ys = self.x, self.y
        kept = 0
        for i in range(self.count):
            j = self.following[i]
            across: bool = abs(xs[i] + xs[j] - 2 * middle_x) <= 2 * half_x + abs(xs[i] - xs[j])
            down: bool = abs(ys[i] + ys[j] - 2 * middle_y) <= 2 * half_y + abs(ys[i] - ys[j])
            if across & down and (
                max(xs[i] * axis_x + ys[i] * axis_y, xs[j] * axis_x + ys[j] * axis_y) >= least
            ):
                self.chosen[kept] = i
                kept += 1
        self.chosen_count = kept

    @cfunc
    def normal(self, i: int) -> tuple[float, float, float]:
        """An edge's outward unit normal, and its length."""
        j = self.following[i]
        x, y = self.x[j] - self.x[i], self.y[j] - self.y[i]
        length = sqrt(x * x + y * y)
        if length == 0:
            return 0.0, 0.0, 0.0
        return self.side * y / length, -self.side * x / length, length

    @cfunc
    def find_arms(self, i: int) -> bool:
        """Finds unit vectors from a vertex to both its neighbours. Returns whether it is convex."""
        j, k = self.preceding[i], self.following[i]
        self.back_x, self.back_y = _edge_direction(self.x[j] - self.x[i], self.y[j] - self.y[i])
        self.ahead_x, self.ahead_y = _edge_direction(self.x[k] - self.x[i], self.y[k] - self.y[i])
        return (self.back_y * self.ahead_x - self.back_x * self.ahead_y) * self.side >= -PARALLEL

    @cfunc
    def lean(self, i: int, nx: float, ny: float) -> float:
        """The sine by which a vertex's edges rise from a face with this normal. Unless that is
        negative the vertex *leads*: it is what would touch the face. -1 for a concave vertex."""
        if not self.find_arms(i):
            return -1.0
        return min(self.back_x * nx + self.back_y * ny, self.ahead_x * nx + self.ahead_y * ny)

    @cfunc
    def nearest_on(self, i: int, x: float, y: float) -> tuple[float, float, float]:
        """From the nearest point of an edge to (x, y), and the share of the edge at that point."""
        j = self.following[i]
        edge_x, edge_y = self.x[j] - self.x[i], self.y[j] - self.y[i]
        x -= self.x[i]
        y -= self.y[i]
        along = x * edge_x + y * edge_y
        if along <= 0:
            return x, y, 0.0
        square = edge_x * edge_x + edge_y * edge_y
        share = 1.0 if along >= square else along / square
        return x - share * edge_x, y - share * edge_y, share

    @cfunc
    def distance_to(self, x: float, y: float) -> float:
        """From the outline to a point; negative inside. Finds the outward normal there too."""
        xs, ys = self.x, self.y
        least: float = INFINITY
        nearest = 0
        inside = False
        for i in range(self.count):
            j = self.following[i]
            if (ys[i] > y) != (ys[j] > y):
                turn = (xs[j] - xs[i]) * (y - ys[i]) - (ys[j] - ys[i]) * (x - xs[i])
                if (turn > 0) == (ys[j] > ys[i]):
                    inside = not inside
            dx, dy, share = self.nearest_on(i, x, y)
            if dx * dx + dy * dy < least:
                least, nearest = dx * dx + dy * dy, i
        distance = -sqrt(least) if inside else sqrt(least)
        dx, dy, share = self.nearest_on(nearest, x, y)
        if 0 < share < 1 or least == 0:
            self.out_x, self.out_y, share = self.normal(nearest)
        else:
            self.out_x, self.out_y = dx / distance, dy / distance
        return distance


@final
@cclass
class Probe:
    """Tests one pair of colliders at a time, and holds the latest answer."""

    time: float
    """The share of the motion that is done at the touch."""
    normal_x: float
    normal_y: float
    """From a to b."""
    point_x: float
    point_y: float
    """From a's centre."""
    corner: bool
    """Whether a corner met a corner, so that the normal was a choice."""
    sunk: bool
    """Whether turning shapes were touching already, and have sunk in."""
    gentle: bool
    """Set by the caller: makes that choice the normal least opposed, not the one most."""
    first: PosedShape
    second: PosedShape
    score: float
    flush: bool
    flush_count: int
    flush_x: float
    flush_y: float

    def __init__(self) -> None:
        self.first, self.second = PosedShape(), PosedShape()
        self.time = self.normal_x = self.normal_y = self.point_x = self.point_y = 0.0
        self.corner = self.gentle = self.sunk = False

    @cfunc
    def answer(self, normal_x: float, normal_y: float, point_x: float, point_y: float) -> None:
        self.normal_x, self.normal_y = normal_x, normal_y
        self.point_x, self.point_y = point_x, point_y


@cfunc
def _edge_direction(x: float, y: float) -> tuple[float, float]:
    """As `direction`, which takes no root for the level and upright edges of most walls."""
    if y == 0 and x != 0:
        return 1.0 if x > 0 else -1.0, y
    if x == 0 and y != 0:
        return x, 1.0 if y > 0 else -1.0
    return direction(x, y)
