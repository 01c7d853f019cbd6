"""The exponential, the logarithm and powers, by Taylor series on a reduced range."""

from ecs_hyperview.kernel.common.floats import bits_of_float, copysign, float_of_bits
from ecs_hyperview.kernel.common.native import INFINITY, cinline, floor, sqrt, whole
from ecs_hyperview.kernel.common.trigonometry import ROUNDING_SHIFT
from ecs_hyperview.kernel.elementary.precision import (
    exact_product,
    exact_sum,
    first_17_bits,
    first_26_bits,
)

# The logarithm of 2 in two parts, the first so short that any exponent times it is exact.
_LOG_2_HEAD, _LOG_2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
_OCTAVES_PER_E = 1.4426950408889634
_LEAST_NORMAL = 2.2250738585072014e-308
_QUIET_NAN = 0x7FF8000000000000
_ROOT_HALF = 0x3FE6A09E667F3BCD
"""The bits of the square root of a half."""
_OCTAVE = 1 << 52
"""What doubling a float adds to its bits."""


@cinline
def exponential(head: float, tail: float) -> float:
    """e to the power of `head + tail`."""
    if not -746 < head < 710:
        return 0.0 if head < 0 else head + INFINITY
    octaves = (head * _OCTAVES_PER_E + ROUNDING_SHIFT) - ROUNDING_SHIFT
    near, low = head - octaves * _LOG_2_HEAD, tail - octaves * _LOG_2_TAIL
    r = near + low
    r2 = r * r
    r4 = r2 * r2
    early = (0.5 + r * (1.0 / 6.0)) + r2 * (1.0 / 24.0 + r * (1.0 / 120.0))
    middle = (1.0 / 720.0 + r * (1.0 / 5040.0)) + r2 * (1.0 / 40320.0 + r * (1.0 / 362880.0))
    late = 1.0 / 3628800.0 + r * (1.0 / 39916800.0)
    late += r2 * (1.0 / 479001600.0 + r * (1.0 / 6227020800.0))
    most, lost = exact_sum(1.0, near)
    value = most + ((lost + low) + r2 * (early + r4 * (middle + r4 * late)))
    count: int = whole(octaves)
    if -1000 < count < 1000:
        return value * _two_to_the(count)
    return value * _two_to_the(count // 2) * _two_to_the(count - count // 2)


@cinline
def logarithm(x: float) -> float:
    if not 0 < x < INFINITY:
        return -INFINITY if x == 0 else x if x > 0 else float_of_bits(_QUIET_NAN)
    octaves, f = _octaves_and_fraction(x)
    # log(1 + f) is 2 * atanh(s). Written from f, its large terms hold no error of the division.
    s = f / (2.0 + f)
    z = s * s
    half_square = 0.5 * f * f
    small = s * (half_square + z * (2.0 / 3.0 + z * _atanh_series(z))) + octaves * _LOG_2_TAIL
    return octaves * _LOG_2_HEAD + (f - (half_square - small))


@cinline
def power(x: float, y: float) -> float:
    """`x` to the power of `y`, with C's results for zeros, infinities and negative numbers."""
    if y == 2:
        return x * x
    if 0 < x < INFINITY and abs(y) < 1e20:
        return sqrt(x) if y == 0.5 else _positive_power(x, y)
    if y == 0 or x == 1:
        return 1.0
    if x != x or y != y:
        return x + y
    if -INFINITY < x < 0 and floor(y) != y:
        return float_of_bits(_QUIET_NAN)
    size = abs(x)
    if 0 < size < INFINITY and abs(y) < 1e20:
        size = _positive_power(size, y)
    elif size != 1:
        size = INFINITY if (size > 1) == (y > 0) else 0.0
    odd: bool = floor(y) == y and floor(y * 0.5) != y * 0.5
    return copysign(size, x) if odd else size


@cinline
def _positive_power(x: float, y: float) -> float:
    head, tail = _long_logarithm(x)
    product, lost = exact_product(y, head)
    return exponential(product, lost + y * tail)


@cinline
def _long_logarithm(x: float) -> tuple[float, float]:
    """The logarithm to about 64 bits, since a power multiplies its error by up to 700."""
    octaves, f = _octaves_and_fraction(x)
    inverse = 1.0 / (2.0 + f)
    s_head, f_head = first_17_bits(f * inverse), first_26_bits(f)
    s_tail = (((f - 2.0 * s_head) - s_head * f_head) - s_head * (f - f_head)) * inverse
    s = s_head + s_tail
    z = s * s
    cubes = 2.0 * s_head * s_head * s_head
    cubic = first_26_bits(cubes * (1.0 / 3.0))
    cubic_tail = (cubes - 3.0 * cubic) + 2.0 * s_tail * (z + s_head * (s + s_head))
    series, lost = exact_sum(2.0 * s_head, cubic)
    head, more = exact_sum(octaves * _LOG_2_HEAD, series)
    tail = (lost + more + octaves * _LOG_2_TAIL) + (2.0 * s_tail + cubic_tail * (1.0 / 3.0))
    return exact_sum(head, tail + s * z * z * _atanh_series(z))


@cinline
def _atanh_series(z: float) -> float:
    """The series of 2 * atanh(s) from its third term on, over s**5, where `z` is s * s."""
    z2 = z * z
    z4 = z2 * z2
    early = (2.0 / 5.0 + z * (2.0 / 7.0)) + z2 * (2.0 / 9.0 + z * (2.0 / 11.0))
    middle = (2.0 / 13.0 + z * (2.0 / 15.0)) + z2 * (2.0 / 17.0 + z * (2.0 / 19.0))
    return early + z4 * (middle + z4 * ((2.0 / 21.0 + z * (2.0 / 23.0)) + z2 * (2.0 / 25.0)))


@cinline
def _octaves_and_fraction(x: float) -> tuple[float, float]:
    """The `k` and `f` for which `x` is 2**k * (1 + f), with 1 + f within root 2 of 1."""
    extra = 0.0
    if x < _LEAST_NORMAL:
        x, extra = x * _two_to_the(64), 64.0
    bits: int = bits_of_float(x)
    root_half: int = _ROOT_HALF
    octave: int = _OCTAVE
    octaves: int = (bits - root_half) >> 52
    return octaves - extra, float_of_bits(bits - octaves * octave) - 1.0


@cinline
def _two_to_the(exponent: int) -> float:
    return float_of_bits((exponent + 1023) << 52)
