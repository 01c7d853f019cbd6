"""Easing functions: each takes the share of time gone, 0 to 1, to the share of the way gone."""

import math
from collections.abc import Callable

from ecs_hyperview import math as hvmath

_OVERSHOOT = 1.70158
"""Makes `back` go a tenth too far."""


def _bounce(t: float) -> float:
    """One fall, then three hops, each a quarter as high as the one before."""
    t *= 2.75
    if t < 1:
        return t * t
    middle, half = (1.5, 0.5) if t < 2 else (2.25, 0.25) if t < 2.5 else (2.625, 0.125)
    return 1 - half * half + (t - middle) * (t - middle)


EASINGS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
    "in_out": lambda t: t * t * (3 - 2 * t),
    "back": lambda t: 1 + (t - 1) * (t - 1) * ((_OVERSHOOT + 1) * (t - 1) + _OVERSHOOT),
    "elastic": lambda t: 1 - (1 - t) * hvmath.pow(2, -8 * t) * hvmath.cos(t * math.tau / 0.3),
    "bounce": _bounce,
}
