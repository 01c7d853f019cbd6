"""A body that Box2D moves."""

from dataclasses import dataclass

from ecs_hyperview.components.rules import component


@component
@dataclass(slots=True)
class RigidBody:
    """Hands an entity to Box2D."""
