"""Sine, cosine and arctangent from IEEE 754 arithmetic alone, so every machine gets the same bits.

Each reduces its argument to a small range, and sums a Taylor series there by Estrin's scheme.
A `head` and its `tail` are one number at twice the precision.
"""

import math

from ecs_hyperview.kernel.common.floats import copysign
from ecs_hyperview.kernel.common.native import INFINITY, cfunc, cinline, isfinite, whole
from ecs_hyperview.kernel.reduction import reduce_exactly

ROUNDING_SHIFT = 6755399441055744.0
"""Adding this and taking it off again rounds to a whole number. It is 1.5 * 2**52."""

_QUADRANTS_PER_RADIAN = 2 / math.pi
# A quarter turn in three parts, the first two so short that 2**20 times them is exact.
_QUADRANT_HIGH = 1.5707963267341256
_QUADRANT_MIDDLE = 6.077100506303966e-11
_QUADRANT_LOW = 2.0222662487959506e-21
_LARGEST_QUICK_ANGLE = 1.6e6
_LEAST_LEFT_PER_QUADRANT = 2e-19
"""A smaller remainder has lost too many bits to cancellation."""

_RIGHT_ANGLE_HEAD, _RIGHT_ANGLE_TAIL = math.pi / 2, 6.123233995736766e-17
_ATAN_HALF_HEAD, _ATAN_HALF_TAIL = 0.4636476090008061, 2.2698777452961687e-17


@cinline
def cos_sin(angle: float) -> tuple[float, float]:
    """The cosine and the sine, each within 1 ulp."""
    if angle == 0:
        return 1.0, angle
    quadrant, head, tail = reduced_angle(angle)
    cos_head, cos_tail = small_cosine(head, tail)
    cos, sin = cos_head + cos_tail, head + small_sine_tail(head, tail)
    # Turns by the quadrant without a branch, which a processor could not predict.
    odd: float = quadrant & 1
    even, sign = 1.0 - odd, 1.0 - (quadrant & 2)
    return sign * (even * cos - odd * sin), sign * (even * sin + odd * cos)


@cinline
def reduced_angle(angle: float) -> tuple[int, float, float]:
    """The nearest number of quarter turns, and the rest, by Cody and Waite's method."""
    if abs(angle) < _LARGEST_QUICK_ANGLE:
        quarters = (angle * _QUADRANTS_PER_RADIAN + ROUNDING_SHIFT) - ROUNDING_SHIFT
        near, middle = angle - quarters * _QUADRANT_HIGH, quarters * _QUADRANT_MIDDLE
        nearer = near - middle
        low = ((near - nearer) - middle) - quarters * _QUADRANT_LOW
        head = nearer + low
        if abs(head) >= abs(quarters) * _LEAST_LEFT_PER_QUADRANT:
            return whole(quarters), head, (nearer - head) + low
    return _reduced_slowly(angle)


@cfunc
def _reduced_slowly(angle: float) -> tuple[int, float, float]:
    if not isfinite(angle):
        return 0, angle - angle, 0.0
    return reduce_exactly(angle)


@cinline
def small_sine_tail(head: float, tail: float) -> float:
    """What the sine of an angle within an eighth of a turn has beyond `head`."""
    z = head * head
    z2 = z * z
    early = (1.0 / 120.0 - z * (1.0 / 5040.0)) + z2 * (1.0 / 362880.0 - z * (1.0 / 39916800.0))
    late = (1.0 / 6227020800.0 - z * (1.0 / 1307674368000.0)) + z2 * (1.0 / 355687428096000.0)
    return head * z * (z * (early + z2 * z2 * late) - 1.0 / 6.0) + tail * (1.0 - 0.5 * z)


@cinline
def small_cosine(head: float, tail: float) -> tuple[float, float]:
    """The cosine of an angle within an eighth of a turn, as two floats to add."""
    z = head * head
    z2 = z * z
    early = (1.0 / 24.0 - z * (1.0 / 720.0)) + z2 * (1.0 / 40320.0 - z * (1.0 / 3628800.0))
    late = (1.0 / 479001600.0 - z * (1.0 / 87178291200.0)) + z2 * (1.0 / 20922789888000.0)
    most = 1.0 - 0.5 * z
    return most, ((1.0 - most) - 0.5 * z - head * tail) + z2 * (early + z2 * z2 * late)


@cinline
def arctangent(y: float, x: float) -> float:
    """`atan2(y, x)`, with C's results for zeros and infinities."""
    if x != x or y != y:
        return x + y
    steep: bool = abs(y) > abs(x)
    head, tail = _octant_angle(min(abs(x), abs(y)), max(abs(x), abs(y)))
    side = copysign(1.0, x)
    axis, way = (1.0 if steep else 1.0 - side), (-side if steep else side)
    most = axis * _RIGHT_ANGLE_HEAD + way * head
    lost = (axis * _RIGHT_ANGLE_HEAD - most) + way * head
    return copysign(most + ((lost + axis * _RIGHT_ANGLE_TAIL) + way * tail), y)


@cinline
def _octant_angle(short: float, far: float) -> tuple[float, float]:
    """The arctangent of `short / far`, from 0 to 1, measured from that of 0, 1/2 or 1."""
    if not 1e-290 < far < 1e290:
        if far == 0 or far == INFINITY:
            short, far = (1.0 if short == INFINITY else 0.0), 1.0
        elif far < 1:
            short, far = short * 18446744073709551616.0, far * 18446744073709551616.0
        elif short > 1:
            short, far = short * 0.25, far * 0.25
    known, head, tail = 0.0, 0.0, 0.0
    if short > 0.72 * far:
        known, head, tail = 1.0, _RIGHT_ANGLE_HEAD / 2, _RIGHT_ANGLE_TAIL / 2
    elif short > 0.27 * far:
        known, head, tail = 0.5, _ATAN_HALF_HEAD, _ATAN_HALF_TAIL
    u = (short - known * far) / (far + known * short)
    z = u * u
    z2 = z * z
    z4 = z2 * z2
    early = (z * (1.0 / 5.0) - 1.0 / 3.0) + z2 * (z * (1.0 / 9.0) - 1.0 / 7.0)
    middle = (z * (1.0 / 13.0) - 1.0 / 11.0) + z2 * (z * (1.0 / 17.0) - 1.0 / 15.0)
    late = (z * (1.0 / 21.0) - 1.0 / 19.0) + z2 * (z * (1.0 / 25.0) - 1.0 / 23.0)
    series = early + z4 * (middle + z4 * (late - z4 * (1.0 / 27.0)))
    return head, u + (tail + u * z * series)
