"""Forces that act at a distance."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.outline import ALL, Flags
from ecs_hyperview.components.rules import NOT_NEGATIVE, Finite, Point, component, optional


@component
@dataclass(slots=True)
class UnderForce:
    """Opts a body in to `scene.apply_force` and to force fields."""

    passive: bool = False
    """With True the body ignores them again."""


@component
@dataclass(slots=True)
class ForceField:
    """Pushes every body that is UnderForce. Its centre is its Gob's place, or else (0, 0)."""

    force: Point = (0.0, 0.0)
    """A wind, the same all over the field, in mass times pixels per step squared."""
    _: KW_ONLY
    attraction: Finite = 0.0
    """A force toward the centre, in the same unit. A negative one repels."""
    falloff: Finite = 0.0
    """The attraction is divided by the distance (at least 1 pixel) to this power; 2 is a planet."""
    radius: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """How far from the centre the field reaches, in pixels. None is everywhere."""
    mask: Flags = ALL
    """Acts only on bodies whose `Filter.flags` share a bit with this."""
