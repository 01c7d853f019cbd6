"""The tangent and the hypotenuse."""

from ecs_hyperview.kernel.common.native import INFINITY, cinline, sqrt
from ecs_hyperview.kernel.common.trigonometry import reduced_angle, small_cosine, small_sine_tail
from ecs_hyperview.kernel.elementary.precision import exact_product, exact_sum

_HUGE = float(1 << 600)
"""Scaling by this is exact, and brings any square back into range."""


@cinline
def tangent(angle: float) -> float:
    if abs(angle) < 1e-9:
        return angle
    quadrant, head, tail = reduced_angle(angle)
    sin, sin_tail = exact_sum(head, small_sine_tail(head, tail))
    most, more = small_cosine(head, tail)
    cos, cos_tail = exact_sum(most, more)
    if quadrant & 1:
        sin, sin_tail, cos, cos_tail = -cos, -cos_tail, sin, sin_tail
    inverse = 1.0 / cos
    ratio = sin * inverse
    product, lost = exact_product(ratio, cos)
    return ratio + (((sin - product) - lost) + (sin_tail - ratio * cos_tail)) * inverse


@cinline
def hypotenuse(x: float, y: float) -> float:
    square = x * x + y * y
    if 1e-290 < square < INFINITY:
        return sqrt(square)
    if abs(x) == INFINITY or abs(y) == INFINITY:
        return INFINITY
    scale = _HUGE if square < 1 else 1 / _HUGE
    x, y = x * scale, y * scale
    return sqrt(x * x + y * y) / scale
