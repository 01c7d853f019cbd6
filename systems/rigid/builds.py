"""What an entity's components ask of Box2D."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.body_shapes import SHAPES, BodyShape
from ecs_hyperview.components.boundary import Boundary, Edge
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL, Filter
from ecs_hyperview.components.physics import Gate, Physics, Response
from ecs_hyperview.components.rigid_body import (
    DEFAULT_FRICTION,
    BodyDefinition,
    BodyKind,
    RigidBody,
)
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems.bodies import Outlines, Parts
from ecs_hyperview.systems.rigid import gates, pieces
from ecs_hyperview.systems.rigid.box2d.model import REACH, BodyError, Build, Motion, Piece

LARGEST_DYNAMIC = 1e6
"""Pixels from its anchor. A larger body's inertia would overflow."""

_NO_FILTER = Filter()


class Role(NamedTuple):
    """What a body is doing, beyond what its components say."""

    led: bool = False
    """A path, the game or the plain solver has made its move for this step."""
    moves: bool = False
    """Nothing can push it, but it has moved."""
    fast: bool = False
    waits: bool = False
    """It is held out of a crowd."""
    family: int = 0


@dataclass(slots=True)
class Record:
    """What is kept for an entity with a RigidBody."""

    body: RigidBody
    definition: BodyDefinition | None = None
    shapes: tuple[BodyShape, ...] | None = None
    """Its whole shape, once a handle has added to it."""
    handle: Any = None
    """There is one while it is loaded."""
    composite: tuple[Any, tuple[Piece, ...], Shape | None] = field(default=(None, (), None))
    """The shapes last seen, with their pieces and outline."""
    friction: float | None = None
    """The `Physics.friction` that it was last built with."""
    is_absent: bool = False
    """Whether it has been unloaded, and so taken out of all collisions."""

    def follow_friction(self, physics: Physics) -> None:
        """Lets a write to `Physics.friction` replace the one that RigidBody was given."""
        if physics.friction != self.friction and self.handle is not None:
            self.body.friction = None
        self.friction = physics.friction

    def compose(self) -> tuple[tuple[Piece, ...], Shape | None] | None:
        """The pieces and outline of a composite body; None for one that has its Gob's outline."""
        shapes = self.body.shapes if self.shapes is None else self.shapes
        if shapes is None:
            return None
        if self.composite[0] != tuple(shapes):
            made = pieces.of_shapes(shapes) if SHAPES.allows(shapes) else ()
            self.composite = (tuple(shapes), made, pieces.outline(made))
        return self.composite[1:]


def motion_of(parts: Parts) -> Motion:
    gob, physics = parts[Gob], parts[Physics]
    velocity = complex(physics.vx, physics.vy)
    return Motion(complex(gob.x, gob.y), float(gob.angle), velocity, float(physics.spin))


def pieces_of(outlines: Outlines, parts: Parts, record: Record | None) -> tuple[Piece, ...]:
    if record is not None and (composite := record.compose()):
        return composite[0]
    return pieces.of_outline(outlines.fit(parts), parts)


def build(shape: tuple[Piece, ...], parts: Parts, record: Record | None, role: Role) -> Build:
    """A rigid body, or with no record the mirror of a plain one. Raises BodyError if too large."""
    physics, group = parts[Physics], parts.get(Filter, _NO_FILTER)
    body = record.body if record else None
    if record is not None:
        record.follow_friction(physics)
    kind = body.kind if body else BodyKind.DYNAMIC
    if kind is BodyKind.STATIC or (kind is BodyKind.DYNAMIC and physics.mass == math.inf):
        # Fast bodies are swept against static ones only, so what stands still must be static.
        kind = BodyKind.KINEMATIC if role.moves else BodyKind.STATIC
    movable = kind is BodyKind.DYNAMIC
    largest = LARGEST_DYNAMIC if movable else REACH
    if pieces.extent(shape) > largest:
        raise BodyError(f"its shape reaches more than {largest:g} pixels from its anchor")
    if hvmath.length(complex(parts[Gob].x, parts[Gob].y)) > REACH:
        raise BodyError(f"it is more than {REACH:g} pixels from the scene's origin")
    physical = physics.mass > 0 and physics.response is not Response.NONE
    usual_friction = 0.0 if movable and body is None else DEFAULT_FRICTION
    common = Build(
        kind=kind,
        pieces=shape,
        mass=physics.mass or 1.0,
        friction=usual_friction if physics.friction is None else physics.friction,
        # Box2D takes the larger of a pair, so 0 lets a body's own count against a wall.
        restitution=physics.restitution if movable else 0.0,
        flags=int(group.flags) & ALL,
        mask=int(group.mask) & ALL if physical else 0,
        family=role.family,
        fixed_rotation=movable,
        bullet=movable and role.fast,
        can_sleep=not movable,
        enabled=not role.waits,
    )
    boundary, bounces = parts.get(Boundary), physics.response is Response.BOUNCE
    if boundary and boundary.edge is Edge.BOUNCE and bounces and movable and not role.led:
        common = common._replace(margin=float(boundary.margin))
    if Gate in parts and not movable:
        common = common._replace(
            faces=gates.shut_faces(shape, complex(*parts[Gate].way)), gate=True
        )
    if body is None or record is None or (definition := record.definition) is None:
        return common
    free = movable and not role.led
    return common._replace(
        friction=common.friction if body.friction is None else body.friction,
        fixed_rotation=bool(body.fixed_rotation),
        bullet=movable and bool(body.bullet),
        can_sleep=definition.can_sleep,
        gravity_scale=physics.gravity_scale * free,
        linear_damping=(1 - (1 - physics.drag) * (1 - definition.linear_damping)) * free,
        angular_damping=definition.angular_damping * movable,
    )
