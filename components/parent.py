"""Riding on another entity, or circling it."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.rules import (
    FINITE,
    NOT_NEGATIVE,
    SHARE,
    Entity,
    Finite,
    NotNegative,
    component,
    optional,
)


@component
@dataclass(slots=True)
class Parent:
    """Keeps a Gob at a fixed place on another, and despawns it with that one."""

    entity: Entity
    """What it rides on."""
    _: KW_ONLY
    x: Finite = 0.0
    """Pixels to the right of the parent's anchor. Turns and scales with the parent."""
    y: Finite = 0.0
    """Pixels below the parent's anchor. Turns and scales with the parent."""
    angle: Finite = 0.0
    """Added to the parent's angle, in radians."""
    z: Annotated[float | None, optional(FINITE)] = None
    """Unless None, the Gob's z is the parent's plus this."""
    scale: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """Unless None, the Gob's scale is the parent's times this."""
    opacity: Annotated[float | None, optional(SHARE)] = None
    """Unless None, the Gob's opacity is the parent's times this."""
    visible: bool | None = None
    """Unless None, the Gob shows only if this is true and the parent shows."""
    flips: bool = False
    """Whether the Gob takes the parent's `flip_x` and `flip_y`, and is mirrored with it."""


@component
@dataclass(slots=True)
class Orbit:
    """Moves a Gob in a circle around another. When that one goes, it stays where it is."""

    parent: Entity
    """What it circles."""
    _: KW_ONLY
    radius: NotNegative
    """In pixels."""
    speed: Finite
    """In radians per step, clockwise."""
    phase: Finite = 0.0
    """Where on the circle it is now, in radians clockwise from the parent's right."""
    tilt: Finite = 0.0
    """Radians by which the circle's lower half is tipped toward the eye. Unless 0, it sets z."""
