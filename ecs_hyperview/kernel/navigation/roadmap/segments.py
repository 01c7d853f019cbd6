"""A walker's footprint, and how it meets one edge of a wall."""

from typing import final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc, cinline, sqrt

GRAZE = 1e-3
"""Pixels. A footprint that reaches less far into a wall is beside it."""


@cinline
def norm(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@final
@cclass
class Footprint:
    """A disc or an upright box, with its collision filter. Walkers that are alike share one."""

    half_x: float
    half_y: float
    is_disc: bool
    flags: Bits
    mask: Bits

    def __init__(self, half_x: float, half_y: float, is_disc: bool, flags: Bits, mask: Bits):
        self.half_x, self.half_y, self.is_disc = half_x, half_y, is_disc
        self.flags, self.mask = flags, mask

    @cfunc
    def support(self, x: float, y: float) -> float:
        """How far it reaches along a unit vector."""
        return self.half_x if self.is_disc else self.half_x * abs(x) + self.half_y * abs(y)


@final
@cclass
class Segment:
    """An edge of a wall. (along_y, -along_x) points out of the wall."""

    x: float
    y: float
    end_x: float
    end_y: float
    along_x: float
    along_y: float
    length: float
    flags: Bits
    mask: Bits
    entity: int
    stamp: int
    """The latest query that met it."""

    @cfunc
    def stops(self, footprint: Footprint) -> bool:
        return self.flags & footprint.mask != 0 and self.mask & footprint.flags != 0

    @cfunc
    def meets_box(self, x: float, y: float, half_x: float, half_y: float) -> bool:
        """Whether its own bounding box does."""
        return (abs(self.x + self.end_x - 2 * x) <= 2 * half_x + abs(self.end_x - self.x)) & (
            abs(self.y + self.end_y - 2 * y) <= 2 * half_y + abs(self.end_y - self.y)
        )

    @cfunc
    def faces(self, x: float, y: float) -> bool:
        """Whether a point is on its outer side. From elsewhere, other edges are met first."""
        return (x - self.x) * self.along_y >= (y - self.y) * self.along_x

    @cfunc
    def precedes(self, other: "Segment") -> bool:
        """An order that does not depend on when the segments were made."""
        if self.x != other.x:
            return self.x < other.x
        if self.y != other.y:
            return self.y < other.y
        if self.end_x != other.end_x:
            return self.end_x < other.end_x
        if self.end_y != other.end_y:
            return self.end_y < other.end_y
        return self.entity < other.entity

    @cfunc
    def blocks(
        self, footprint: Footprint, scale: float, x: float, y: float, dx: float, dy: float
    ) -> bool:
        """Whether a scaled footprint meets it on a straight move: a test of separating axes."""
        half_x, half_y = scale * footprint.half_x - GRAZE, scale * footprint.half_y - GRAZE
        ax, ay, bx, by = self.x - x, self.y - y, self.end_x - x, self.end_y - y
        if min(ax, bx) >= max(dx, 0.0) + half_x or max(ax, bx) <= min(dx, 0.0) - half_x:
            return False
        if min(ay, by) >= max(dy, 0.0) + half_y or max(ay, by) <= min(dy, 0.0) - half_y:
            return False
        before = ay * self.along_x - ax * self.along_y
        after = before + dx * self.along_y - dy * self.along_x
        reach = scale * footprint.support(self.along_y, self.along_x) - GRAZE
        if min(before, after) >= reach or max(before, after) <= -reach:
            return False
        first, last = dx * ay - dy * ax, dx * by - dy * bx
        if not footprint.is_disc:
            reach = half_x * abs(dy) + half_y * abs(dx)
            return min(first, last) <= reach and max(first, last) >= -reach
        if before * after < 0 and first * last < 0:
            return True
        sx, sy = bx - ax, by - ay
        nearest = min(_square_from(ax, ay, dx, dy), _square_from(bx, by, dx, dy))
        nearest = min(nearest, _square_from(-ax, -ay, sx, sy))
        return min(nearest, _square_from(dx - ax, dy - ay, sx, sy)) < half_x * half_x

    @cfunc
    def gap(
        self, footprint: Footprint, x: float, y: float, vx: float, vy: float
    ) -> tuple[float, float, float]:
        """A separating axis from a footprint towards it, and the room that way.

        A box may have several. It gets the one that least hinders this velocity.
        """
        ax, ay, bx, by = self.x - x, self.y - y, self.end_x - x, self.end_y - y
        nx, ny = -self.along_y, self.along_x
        if footprint.is_disc:
            along = min(max(-ax * self.along_x - ay * self.along_y, 0.0), self.length)
            ax, ay = ax + along * self.along_x, ay + along * self.along_y
            apart = norm(ax, ay)
            if apart:
                nx, ny = ax / apart, ay / apart
            return nx, ny, apart - footprint.half_x
        if ax * nx + ay * ny < 0:
            nx, ny = -nx, -ny
        room = ax * nx + ay * ny - footprint.support(nx, ny)
        for axis in range(4):
            way = 1.0 if axis & 1 else -1.0
            ux, uy = way if axis < 2 else 0.0, 0.0 if axis < 2 else way
            more = min(ax * ux + ay * uy, bx * ux + by * uy) - footprint.support(ux, uy)
            if more > -GRAZE and (
                room <= -GRAZE or more - vx * ux - vy * uy > room - vx * nx - vy * ny
            ):
                nx, ny, room = ux, uy, more
        return nx, ny, room


@cinline
def _square_from(x: float, y: float, dx: float, dy: float) -> float:
    """The squared distance of a point from the segment between the origin and (dx, dy)."""
    along, square = x * dx + y * dy, dx * dx + dy * dy
    if along <= 0:
        return x * x + y * y
    share = along / square if along < square else 1.0
    x, y = x - share * dx, y - share * dy
    return x * x + y * y
