"""Mass and motion."""

import math
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Annotated

from ecs_hyperview.components.rules import (
    LARGEST,
    NOT_NEGATIVE,
    Finite,
    NotNegative,
    Rule,
    Share,
    component,
    is_finite,
    is_point,
    one_of,
    optional,
)


class Response(Enum):
    """What a body does when it meets another."""

    NONE = "none"
    """Passes through."""
    BOUNCE = "bounce"
    """Takes an impulse along the contact normal."""
    STOP = "stop"
    """Halts where it touches; its partner meets it as a still wall."""


_MASS = Rule(
    lambda value: value == math.inf or (is_finite(value) and (value == 0 or value * LARGEST >= 1)),
    "0 or more, or math.inf for a wall",
)
_DIRECTION = Rule(lambda value: is_point(value) and any(value), "two finite numbers, not both 0")


@component
@dataclass(slots=True)
class Physics:
    """Moves a Gob. With mass and a response it is *physical*: it hits other physical bodies."""

    mass: Annotated[float, _MASS] = 1.0
    """In any unit. With 0 the body only moves; with `math.inf` nothing pushes it."""
    _: KW_ONLY
    restitution: Share = 1.0
    """The share of closing speed that a bounce gives back. The smaller of a pair counts."""
    response: Annotated[Response, one_of(Response)] = Response.BOUNCE
    """What it does on contact."""
    vx: Finite = 0.0
    """Velocity to the right, in pixels per step."""
    vy: Finite = 0.0
    """Velocity downward, in pixels per step."""
    spin: Finite = 0.0
    """Clockwise turn, in radians per step. Impacts do not change it."""
    drag: Share = 0.0
    """The share of velocity lost each step."""
    gravity_scale: Finite = 1.0
    """Multiplies the scene's gravity for this body."""
    motion: bool = True
    """With False the game moves the Gob, and `vx` and `vy` are measured from that movement."""
    friction: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """Coulomb friction. A pair has the geometric mean of its two. None is 0 between plain bodies,
    and 0.3 for a rigid body or a wall that one meets."""
    max_speed: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """Caps the speed, after forces and after each bounce, in pixels per step."""


@component
@dataclass(slots=True)
class Bumper:
    """Makes a physical body kick away each body that touches it."""

    speed: NotNegative
    """The least speed at which the two part, in pixels per step."""


@component
@dataclass(slots=True)
class Gate:
    """Makes a physical body one-way: other bodies pass through it, but cannot come back."""

    way: Annotated[tuple[float, float], _DIRECTION] = (0.0, -1.0)
    """The direction in which they pass, upward by default. It turns with the Gob."""
