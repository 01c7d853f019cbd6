"""A body that Box2D moves, and what a game is told about its life."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Annotated, Any

from ecs_hyperview.components.body_shapes import SHAPES, BodyShape
from ecs_hyperview.components.rules import (
    NOT_NEGATIVE,
    Finite,
    Rule,
    Share,
    component,
    one_of,
    optional,
)

DEFAULT_FRICTION = 0.3

_HOOK = optional(Rule(callable, "a function"))


class BodyKind(Enum):
    """What moves a rigid body."""

    STATIC = "static"
    """Nothing: it is ground or a wall."""
    KINEMATIC = "kinematic"
    """Its own velocity and spin alone. It pushes, and nothing pushes it."""
    DYNAMIC = "dynamic"
    """Gravity, forces, contacts and joints."""


@component
@dataclass(slots=True, kw_only=True)
class BodyDefinition:
    """How a body starts. `configure_def` may change it, and `reload` starts from it again."""

    x: Finite = 0.0
    """Where the Gob's anchor is, in pixels."""
    y: Finite = 0.0
    angle: Finite = 0.0
    """In radians, clockwise."""
    vx: Finite = 0.0
    """In pixels per step."""
    vy: Finite = 0.0
    spin: Finite = 0.0
    """In radians per step."""
    linear_damping: Share = 0.0
    """The share of velocity lost each step, on top of `Physics.drag`."""
    angular_damping: Share = 0.0
    """The share of spin lost each step."""
    can_sleep: bool = True
    """Whether it stops being simulated after half a second at rest."""
    awake: bool = True
    """With False it hangs where it is until something touches it."""


@component
@dataclass(slots=True)
class RigidBody:
    """Hands an entity to Box2D. Its mass, friction, restitution and velocity stay in Physics."""

    kind: Annotated[BodyKind, one_of(BodyKind)] = BodyKind.DYNAMIC
    """What moves it."""
    _: KW_ONLY
    friction: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """A short way to give `Physics.friction`. It counts until that is next written."""
    fixed_rotation: bool = False
    """With True, nothing turns it."""
    bullet: bool = False
    """Always sweeps it against other moving bodies, and not only while it is fast."""
    shapes: Annotated[Sequence[BodyShape] | None, optional(SHAPES)] = None
    """The parts of a composite body. None takes the entity's outline."""
    configure_def: Annotated[Callable[[BodyDefinition], object] | None, _HOOK] = None
    """Called with the definition before the body is loaded."""
    configure_body: Annotated[Callable[[Any], object] | None, _HOOK] = None
    """Called with the BodyHandle after each load and reload."""


@dataclass(slots=True)
class BodyLoaded:
    """An entity's rigid body was created."""

    entity: int


@dataclass(slots=True)
class BodyUnloaded:
    """An entity's rigid body was destroyed. If by a despawn, the entity is gone already."""

    entity: int


@dataclass(slots=True)
class BodyFailed:
    """An entity's rigid body could not be created or go on. The entity stays, unloaded."""

    entity: int
    reason: str
