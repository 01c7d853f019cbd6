"""Arithmetic in the plane that gives the same bits on every machine."""

import math

from ecs_hyperview.kernel.common.native import cfunc, floor, sqrt

_TAU = math.tau


@cfunc
def length_of(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@cfunc
def direction(x: float, y: float) -> tuple[float, float]:
    """The same vector at length 1. A zero vector points right."""
    length = sqrt(x * x + y * y)
    if length == 0:
        return 1.0, 0.0
    return x / length, y / length


@cfunc
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@cfunc
def passes_within(x: float, y: float, line_x: float, line_y: float, reach: float) -> bool:
    """Whether the segment from the origin to `line` comes within `reach` of a point."""
    along = x * line_x + y * line_y
    if along > 0:
        square = line_x * line_x + line_y * line_y
        share = 1.0 if along >= square else along / square
        x -= share * line_x
        y -= share * line_y
    return x * x + y * y <= reach * reach


@cfunc
def shortest_turn(angle: float) -> float:
    """The same direction, from minus to plus half a turn."""
    return angle - _TAU * floor(angle / _TAU + 0.5)
