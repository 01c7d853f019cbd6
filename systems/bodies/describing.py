"""What an entity's components say of its row in the body table."""

import math

from ecs_hyperview.components.outline import ALL, Filter, Outline
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.physics import Bumper, Gate, Physics, Response
from ecs_hyperview.components.spline import End, Spline
from ecs_hyperview.kernel.physics.store import (
    ASKS,
    HAS_PHYSICS,
    MEASURED,
    RESPONDS,
    SLIPPERY,
    STOPS,
    BodyStore,
)
from ecs_hyperview.systems.bodies.outlines import Fit, Parts

_NO_PHYSICS = Physics(0.0, response=Response.NONE)
"""Stands in for the Physics of a row that has none."""

_NO_FILTER = Filter()
_RESPONSES = {Response.NONE: 0, Response.BOUNCE: RESPONDS, Response.STOP: RESPONDS | STOPS}


def asks_for_contacts(parts: Parts) -> bool:
    """Whether an entity takes part in collisions even if it is not physical."""
    return Outline in parts or (Spline in parts and parts[Spline].end is End.COLLIDE)


def describe(store: BodyStore, row: int, parts: Parts, fit: Fit, traits: int) -> None:
    """Gives a row all but its motion. `traits` are those that the components do not tell."""
    physics, group = parts.get(Physics, _NO_PHYSICS), parts.get(Filter, _NO_FILTER)
    traits |= _RESPONSES[physics.response]
    if physics is not _NO_PHYSICS:
        traits |= HAS_PHYSICS
    if not physics.motion or Parent in parts:
        traits |= MEASURED
    if physics.friction == 0:
        traits |= SLIPPERY
    if asks_for_contacts(parts):
        traits |= ASKS
    material = (
        float(physics.mass),
        float(physics.restitution),
        float(physics.friction or 0),
        float(physics.drag),
        float(physics.gravity_scale),
        math.inf if physics.max_speed is None else float(physics.max_speed),
    )
    store.describe(
        row,
        fit.shape.rings,
        (float(fit.left), float(fit.top), float(fit.across), float(fit.down)),
        traits,
        material,
        int(group.flags) & ALL,
        int(group.mask) & ALL,
        int(parts[Parent].entity) if Parent in parts else 0,
    )
    x, y = parts[Gate].way if Gate in parts else (0, 0)
    store.equip(row, float(parts[Bumper].speed) if Bumper in parts else 0.0, float(x), float(y))
