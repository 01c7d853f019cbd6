"""Telling that a new body differs from a loaded one only in its motion, so that it is a copy."""

from collections.abc import Collection
from operator import attrgetter
from typing import Any

from ecs_hyperview.components.boundary import Boundary
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.physics import Gate, Physics
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.systems.bodies import Parts
from ecs_hyperview.systems.rigid.box2d.model import REACH

_MOTION = ("vx", "vy", "spin")
_of_gob = attrgetter("image", "scale", "width", "height", "anchor", "flip_x", "flip_y")
_of_physics = attrgetter(*(name for name in Physics.__slots__ if name not in _MOTION))
_of_body = attrgetter(*RigidBody.__slots__)


class Likeness:
    """All that a loaded body's Build came from. It holds until any code of the game's has run."""

    __slots__ = ("_body", "_gob", "_kinds", "_others", "_physics", "entity")

    def __init__(self, entity: int, parts: Parts) -> None:
        self.entity, self._kinds = entity, [*parts]
        self._gob, self._physics = _of_gob(parts[Gob]), _of_physics(parts[Physics])
        self._body = _of_body(parts[RigidBody])
        self._others = [parts[kind] for kind in (Outline, Filter, Boundary) if kind in parts]

    def fits(self, parts: Parts) -> bool:
        """False too if a field is doubtful, so that the full check names it."""
        if [*parts] != self._kinds:
            return False
        gob, physics = parts[Gob], parts[Physics]
        try:
            for other in self._others:
                if parts[type(other)] != other:
                    return False
            speed = abs(physics.vx) + abs(physics.vy) + abs(physics.spin)
            return bool(
                _of_gob(gob) == self._gob
                and _of_physics(physics) == self._physics
                and _of_body(parts[RigidBody]) == self._body
                and abs(gob.x) + abs(gob.y) + abs(gob.angle) + speed < REACH
            )
        except (TypeError, ValueError):
            return False


def can_be_copied(parts: Parts, shape_sources: Collection[Any]) -> bool:
    """Whether it has no hook, earns no warning, and takes its shape from a Likeness's fields."""
    body = parts[RigidBody]
    if body.configure_def or body.configure_body or Perspective in parts or Gate in parts:
        return False
    if body.friction is not None and parts[Physics].friction is not None:
        return False
    return len(parts.keys() & shape_sources) == 1
