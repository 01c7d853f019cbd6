"""Arithmetic in the plane that gives the same bits on every machine."""

import math

from ecs_hyperview.kernel.common.native import cfunc, floor, sqrt

_TAU = math.tau
_QUARTERS_PER_RADIAN = 2 / math.pi
# A quarter turn in three parts, the first two so short that a whole number times them is exact.
_QUARTER_HIGH = 1.5707963267341256
_QUARTER_MIDDLE = 6.077100506303966e-11
_QUARTER_LOW = 2.0222662487959506e-21
_MOST_RADIANS = 1e6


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


@cfunc
def cos_sin(angle: float) -> tuple[float, float]:
    """The platform's own differ in their last bits, so these are Taylor series."""
    if angle == 0:
        return 1.0, 0.0
    while abs(angle) > _MOST_RADIANS:
        angle = shortest_turn(angle)
    quarters = floor(angle * _QUARTERS_PER_RADIAN + 0.5)
    x = angle - quarters * _QUARTER_HIGH - quarters * _QUARTER_MIDDLE - quarters * _QUARTER_LOW
    z = x * x
    odd = -1.0 / 39916800.0 + z * (1.0 / 6227020800.0 - z * (1.0 / 1307674368000.0))
    odd = -1.0 / 6.0 + z * (1.0 / 120.0 + z * (-1.0 / 5040.0 + z * (1.0 / 362880.0 + z * odd)))
    even = 1.0 / 479001600.0 + z * (-1.0 / 87178291200.0 + z * (1.0 / 20922789888000.0))
    even = -1.0 / 720.0 + z * (1.0 / 40320.0 + z * (-1.0 / 3628800.0 + z * even))
    sin, cos = x + x * z * odd, 1.0 + z * (-0.5 + z * (1.0 / 24.0 + z * even))
    quarter = quarters - 4 * floor(quarters * 0.25)
    if quarter == 0:
        return cos, sin
    if quarter == 1:
        return -sin, cos
    if quarter == 2:
        return -cos, -sin
    return sin, -cos
