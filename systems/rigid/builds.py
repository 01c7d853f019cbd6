"""What an entity's components ask of Box2D."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from ecs_hyperview.components.body_shapes import BodyShape
from ecs_hyperview.components.boundary import Boundary, Edge
from ecs_hyperview.components.outline import ALL, Filter
from ecs_hyperview.components.physics import Gate, Physics, Response
from ecs_hyperview.components.rigid_body import DEFAULT_FRICTION, RigidBody
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems.bodies import Outlines, Parts
from ecs_hyperview.systems.rigid import gates, pieces
from ecs_hyperview.systems.rigid.box2d.model import (
    DYNAMIC,
    KINEMATIC,
    REACH,
    STATIC,
    BodyError,
    Build,
)
from ecs_hyperview.systems.rigid.pieces import Pieces

LARGEST_DYNAMIC = 1e6
"""Pixels from its anchor. A larger body's inertia would overflow."""

_NO_FILTER, _NO_RESPONSE = Filter(), Response.NONE


class Start(NamedTuple):
    """What a BodyDefinition said, in the order of a save."""

    x: float
    y: float
    angle: float
    vx: float
    vy: float
    spin: float
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    can_sleep: bool = True
    awake: bool = True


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
    definition: Start | None = None
    shapes: tuple[BodyShape, ...] | None = None
    """Its whole shape, once a handle has added to it."""
    handle: Any = None
    """There is one while it is loaded."""
    composite: tuple[Any, Pieces, Shape | None] = (None, Pieces(), None)
    """The shapes last seen, with their pieces and outline."""
    friction: float | None = None
    """The `Physics.friction` that it was last built with."""
    is_absent: bool = False
    """Whether it has been unloaded, and so taken out of all collisions."""

    def compose(self) -> tuple[Pieces, Shape | None] | None:
        """The pieces and outline of a composite body; None for one that has its Gob's outline."""
        shapes = self.body.shapes if self.shapes is None else self.shapes
        if shapes is None:
            return None
        if self.composite[0] != tuple(shapes):
            self.composite = (tuple(shapes), *pieces.composite(tuple(shapes)))
        return self.composite[1:]


def build(
    outlines: Outlines, parts: Parts, record: Record | None, role: Role
) -> tuple[Build, complex]:
    """A rigid body, or with no record the mirror of a plain one, and a point well inside it.

    Raises BodyError if it is too large.
    """
    physics, group = parts[Physics], parts.get(Filter, _NO_FILTER)
    mass, friction, response = physics.mass, physics.friction, physics.response
    body = definition = composite = None
    kind = DYNAMIC
    if record is not None:
        body, definition, composite = record.body, record.definition, record.compose()
        # A write to `Physics.friction` replaces the one that RigidBody was given.
        if friction != record.friction and record.handle is not None:
            body.friction = None
        record.friction, kind = friction, body.kind
    if kind is STATIC or (kind is DYNAMIC and mass == math.inf):
        # Fast bodies are swept against static ones only, so what stands still must be static.
        kind = KINEMATIC if role.moves else STATIC
    movable = kind is DYNAMIC
    shape = composite[0] if composite else pieces.of_outline(outlines.fitter.fit(parts), parts)
    if shape.extent > (largest := LARGEST_DYNAMIC if movable else REACH):
        raise BodyError(f"its shape reaches more than {largest:g} pixels from its anchor")
    if friction is None:
        friction = 0.0 if movable and body is None else DEFAULT_FRICTION
    free, margin, faces = movable and not role.led, None, None
    bounces = Boundary in parts and parts[Boundary].edge is Edge.BOUNCE
    if bounces and free and response is Response.BOUNCE:
        margin = float(parts[Boundary].margin)
    if Gate in parts and not movable:
        faces = gates.shut_faces(shape, complex(*parts[Gate].way))
    if body is None or definition is None:
        fixed, bullet, can_sleep = movable, movable and role.fast, not movable
        gravity = damping = spin_damping = 0.0
    else:
        friction = friction if body.friction is None else body.friction
        fixed, bullet = bool(body.fixed_rotation), movable and bool(body.bullet)
        can_sleep, gravity = definition.can_sleep, physics.gravity_scale * free
        damping = (1 - (1 - physics.drag) * (1 - definition.linear_damping)) * free
        spin_damping = definition.angular_damping * movable
    # Box2D takes the larger of a pair, so 0 lets a body's own count against a wall.
    restitution = physics.restitution if movable else 0.0
    flags = int(group.flags) & ALL
    mask = int(group.mask) & ALL if mass > 0 and response is not _NO_RESPONSE else 0
    made = Build(
        kind,
        shape,
        mass or 1.0,
        friction,
        restitution,
        flags,
        mask,
        role.family,
        fixed,
        bullet,
        can_sleep,
        gravity,
        damping,
        spin_damping,
        not role.waits,
        faces,
        faces is not None,
        margin,
    )
    return made, shape.core if movable else 0j
