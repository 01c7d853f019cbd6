"""Takes whole quarter turns off an angle of any size, exactly. It needs Python's long integers."""

from functools import cache

_BITS = 1280
"""The largest float has 1,024 bits before its point, and the remainder needs 200 after it."""


def reduce_exactly(angle: float) -> tuple[int, float, float]:
    """The quadrant of a finite angle, and what is left of it as the sum of two floats."""
    numerator, denominator = angle.as_integer_ratio()
    quarter, scaled = _quarter_turn(), (numerator << _BITS) // denominator
    quarters = (scaled + quarter // 2) // quarter
    left = scaled - quarters * quarter
    head = left / (1 << _BITS)
    numerator, denominator = head.as_integer_ratio()
    return quarters % 4, head, (left - (numerator << _BITS) // denominator) / (1 << _BITS)


@cache
def _quarter_turn() -> int:
    """Half of pi in fixed point, by Machin's formula."""
    return 8 * _arccotangent(5) - 2 * _arccotangent(239)


def _arccotangent(x: int) -> int:
    total, power, odd = 0, (1 << _BITS) // x, 1
    while power:
        total += power // odd if odd % 4 == 1 else -(power // odd)
        power, odd = power // (x * x), odd + 2
    return total
