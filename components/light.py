"""Lights, and what casts shadows in them."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.rules import (
    NOT_NEGATIVE,
    NotNegative,
    Rule,
    component,
    is_finite,
    optional,
)

WALL_DEPTH = 12.0
"""Pixels. How far light reaches into a level's walls, and into terrain."""

MAX_INTENSITY = 100

_INTENSITY = Rule(lambda n: is_finite(n) and 0 <= n <= MAX_INTENSITY, f"0 to {MAX_INTENSITY}")
_DETAIL = Rule(lambda n: is_finite(n) and 0.1 <= n <= 1, "a number from 0.1 to 1")


@dataclass(slots=True)
class Lighting:
    """A resource that turns lighting on. The HUD is never lit."""

    ambient: Paint = (40, 40, 40)
    """The light that is everywhere. With white, the scene looks as it does unlit."""
    _: KW_ONLY
    detail: Annotated[float, _DETAIL] = 0.5
    """The share of the window's resolution at which light is worked out."""


@component
@dataclass(slots=True)
class Light:
    """Shines from its Gob, while that is visible and the scene has the Lighting resource."""

    radius: NotNegative
    """In pixels. The light is in full at the centre, and falls smoothly to nothing here."""
    _: KW_ONLY
    color: Paint = "white"
    intensity: Annotated[float, _INTENSITY] = 1.0
    """Multiplies the colour. Above 1, a picture can look brighter than its file."""
    cone: NotNegative = math.tau
    """The whole width of the beam, in radians. It points along the Gob's angle."""
    shadows: bool = True
    """Whether Occluders stop it."""
    softness: NotNegative = 0.06
    """The angle over which the edge of a shadow, or of the cone, fades, in radians."""


@component
@dataclass(slots=True)
class Occluder:
    """Casts a shadow by the entity's Outline, or else by its picture's shape."""

    _: KW_ONLY
    depth: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """How far light reaches into the shape, in pixels. None lights it up to its far side."""
