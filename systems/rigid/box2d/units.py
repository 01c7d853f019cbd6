"""From pixels and steps to the metres and seconds that Box2D is tuned for.

Both scales are powers of two, so that converting a number never rounds it.
"""

from typing import Any

STEP = 1 / 64
"""Box2D's seconds in one step."""

LENGTH = 1 / 32
SPEED = LENGTH / STEP
SPIN = 1 / STEP
FORCE = SPEED / STEP
TORQUE = FORCE * LENGTH
INERTIA = LENGTH * LENGTH
HERTZ = 1 / (60 * STEP)

MOST_SPEED = 1e7
"""Pixels per step. Also bounds what a force or gravity adds in one step."""


def clamp(value: float, most: float) -> float:
    return float(value) if -most <= value <= most else max(-most, min(float(value), most))


def pair(vector: complex, scale: float, most: float = 1e15) -> tuple[float, float]:
    """A vector as Box2D takes it, with each part held within `most` before scaling."""
    x, y = vector.real, vector.imag
    if -most <= x <= most and -most <= y <= most:
        return x * scale, y * scale
    return clamp(x, most) * scale, clamp(y, most) * scale


def vector_of(value: Any) -> complex:
    """One of the binding's vectors. Unpacking it would end in a slow C++ exception."""
    return complex(value.x, value.y)
