"""The angle of a direction, from arithmetic alone, so that every machine gets the same bits."""

import math

from ecs_hyperview.kernel.common.native import cfunc, sqrt

HALF_TURN = math.pi
SERIES_TERMS = 12
"""Enough for the last bit, once the tangent is below 0.2."""


def heading(x: float, y: float) -> float:
    """As `math.atan2(y, x)`, but that the sign of a zero does not count."""
    return heading_of(x, y)


@cfunc
def heading_of(x: float, y: float) -> float:
    across, down = abs(x), abs(y)
    if across == down:
        angle = HALF_TURN / 4 if across > 0 else 0.0
    elif across > down:
        angle = _arctangent(down / across)
    else:
        angle = HALF_TURN / 2 - _arctangent(across / down)
    if x < 0:
        angle = HALF_TURN - angle
    return -angle if y < 0 else angle


@cfunc
def _arctangent(tangent: float) -> float:
    """For a tangent from 0 to 1. Halves the angle twice, then sums the Taylor series."""
    tangent /= 1 + sqrt(1 + tangent * tangent)
    tangent /= 1 + sqrt(1 + tangent * tangent)
    total = 0.0
    for term in range(SERIES_TERMS):
        total = 1.0 / (2 * (SERIES_TERMS - term) - 1) - tangent * tangent * total
    return 4 * tangent * total
