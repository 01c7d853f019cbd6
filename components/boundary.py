"""What happens at the scene's bounds."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Annotated

from ecs_hyperview.components.rules import Finite, component, one_of


class Edge(Enum):
    """What the scene's bounds do to an entity."""

    WRAP = "wrap"
    """When its x or y passes one side, it comes in at the other."""
    BOUNCE = "bounce"
    """Its outline bounces off the sides, with its own restitution."""
    DESPAWN = "despawn"
    """It is despawned once it is wholly outside."""
    UNLOAD = "unload"
    """Its rigid body is unloaded once it is wholly outside. The entity stays."""


@component
@dataclass(slots=True)
class Boundary:
    """Applies an Edge to a Gob at the scene's bounds."""

    edge: Annotated[Edge, one_of(Edge)]
    """What happens there."""
    _: KW_ONLY
    margin: Finite = 0.0
    """Moves the bounds outward for this entity, in pixels."""
    outside: bool = False
    """State: whether an `UNLOAD` entity has been reported, and has not come back since."""


@dataclass(slots=True)
class BoundaryViolated:
    """An entity wrapped, bounced or left at the scene's bounds. It still exists."""

    entity: int
