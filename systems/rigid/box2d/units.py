"""From pixels and steps to the metres and seconds that Box2D is tuned for.

Both scales are powers of two, so that converting a number never rounds it.
"""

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
    return max(-most, min(float(value), most))


def pair(vector: complex, scale: float, most: float = 1e15) -> tuple[float, float]:
    """A vector as Box2D takes it, with each part held within `most` before scaling."""
    return clamp(vector.real, most) * scale, clamp(vector.imag, most) * scale
