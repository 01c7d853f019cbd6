"""Where a tile or an object lies."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ecs_hyperview import math as hvmath

Point: TypeAlias = tuple[float, float]

UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_FINE = 1e9
"""Rounding to one part in this many of a pixel makes a quarter turn exact, so that neighbours
share their edges."""


@dataclass(frozen=True, slots=True)
class Pose:
    """A box by its centre, flipped and then turned clockwise."""

    x: float
    y: float
    width: float
    height: float
    degrees: float = 0.0
    flip_x: bool = False
    flip_y: bool = False

    def map(self, shares: Iterable[Sequence[float]]) -> list[Point]:
        """Returns where points lie, given from (0, 0) to (1, 1) across the box."""
        width = -self.width if self.flip_x else self.width
        height = -self.height if self.flip_y else self.height
        points = [((x - 0.5) * width, (y - 0.5) * height) for x, y in shares]
        return turn(points, self.degrees, (self.x, self.y))

    def to_box(self, points: Iterable[Sequence[float]]) -> list[Point]:
        """Returns points in pixels from the top left of the box before it was turned."""
        around = [(x - self.x, y - self.y) for x, y in points]
        return turn(around, -self.degrees, (self.width / 2, self.height / 2))

    def moved(self, origin: Point, degrees: float) -> "Pose":
        """Returns this pose turned about (0, 0), which is then moved to `origin`."""
        ((x, y),) = turn([(self.x, self.y)], degrees, origin)
        return Pose(x, y, self.width, self.height, self.degrees + degrees, self.flip_x, self.flip_y)


def pose_around(points: Iterable[Sequence[float]]) -> Pose:
    """Returns the upright box around points."""
    xs, ys = zip(*points, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    return Pose((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


def turn(points: Iterable[Sequence[float]], degrees: float, origin: Point) -> list[Point]:
    """Returns points turned clockwise about (0, 0), which is then moved to `origin`."""
    cos, sin = hvmath.cos(math.radians(degrees)), hvmath.sin(math.radians(degrees))
    return [
        (
            round((x * cos - y * sin) * _FINE) / _FINE + origin[0],
            round((x * sin + y * cos) * _FINE) / _FINE + origin[1],
        )
        for x, y in points
    ]
