"""The guarded way to reach one rigid body."""

from typing import TYPE_CHECKING, TypeVar

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.body_shapes import BodyShape
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rules import FINITE, LARGEST, POINT, Point, Rule, check
from ecs_hyperview.systems.rigid.box2d.model import BodyError
from ecs_hyperview.systems.rigid.box2d.units import clamp

if TYPE_CHECKING:
    from ecs_hyperview.systems.rigid.registry import RigidRegistry

_T = TypeVar("_T")


class BodyHandle:
    """One loading of one body. Any use after that body is gone raises BodyError.

    Points are in scene coordinates. Get a handle from `scene.bodies.handle` or `configure_body`.
    """

    __slots__ = ("_entity", "_registry")

    def __init__(self, registry: "RigidRegistry", entity: int) -> None:
        self._registry, self._entity = registry, entity

    def __repr__(self) -> str:
        return f"<BodyHandle of entity {self._entity}{'' if self.is_valid else ', stale'}>"

    @property
    def is_valid(self) -> bool:
        """Whether its body still exists. This alone never raises."""
        return self._registry.handle(self._entity) is self

    @property
    def entity(self) -> int:
        """The entity that has the body."""
        if not self.is_valid:
            raise BodyError(
                f"entity {self._entity}: this handle's body has been unloaded; "
                "ask scene.bodies.handle for a new one after each load"
            )
        return self._entity

    @property
    def mass(self) -> float:
        """`Physics.mass`."""
        return float(self._registry.world.get(self.entity, Physics).mass)

    @property
    def inertia(self) -> float:
        """About the centre of mass, in mass times pixels squared; 0 if nothing can turn it."""
        entity = self.entity
        return self._registry.in_space.space.inertia(entity)

    @property
    def center_of_mass(self) -> Point:
        """Where the centre of mass is now. For a body that nothing can push, its Gob's place."""
        gob = self._registry.world.get(self.entity, Gob)
        arm = self._registry.in_space.space.centre(self._entity) * hvmath.rect(1, gob.angle)
        return gob.x + arm.real, gob.y + arm.imag

    @property
    def awake(self) -> bool:
        """False while it sleeps. Writing it wakes it, or stills it, with all that it touches."""
        entity = self.entity
        return self._registry.in_space.space.is_awake(entity)

    @awake.setter
    def awake(self, awake: bool) -> None:
        entity = self.entity
        self._registry.in_space.space.set_awake(entity, bool(awake))

    def add_shape(self, shape: BodyShape) -> None:
        """Adds a part until the body is unloaded. The same mass spreads over all the parts."""
        self._registry.add_shape(self.entity, shape)

    def apply_force(self, fx: float, fy: float, at: Point | None = None) -> None:
        """Pushes it through the next step, in mass times pixels per step squared."""
        force = complex(*self._checked("a force", (fx, fy), POINT))
        self._registry.apply(self._entity, force, self._moment(force, at))

    def apply_torque(self, torque: float) -> None:
        """Twists it clockwise through the next step, in inertia times radians per step squared."""
        self._checked("a torque", torque, FINITE)
        self._registry.apply(self._entity, 0j, float(torque))

    def apply_impulse(self, ix: float, iy: float, at: Point | None = None) -> None:
        """Adds momentum at once. Off the centre of mass, that turns it too."""
        impulse = complex(*self._checked("an impulse", (ix, iy), POINT))
        self._kick(impulse, self._moment(impulse, at))

    def apply_angular_impulse(self, impulse: float) -> None:
        """Adds clockwise angular momentum at once, in inertia times radians per step."""
        self._checked("an angular impulse", impulse, FINITE)
        self._kick(0j, float(impulse))

    def _kick(self, impulse: complex, moment: float) -> None:
        physics = self._registry.world.get(self._entity, Physics)
        check(self._entity, physics)
        if physics.mass and self._registry.in_space.is_dynamic(self._entity):
            physics.vx = clamp(physics.vx + impulse.real / physics.mass, LARGEST)
            physics.vy = clamp(physics.vy + impulse.imag / physics.mass, LARGEST)
            if moment and (inertia := self.inertia):
                physics.spin = clamp(physics.spin + moment / inertia, LARGEST)

    def _moment(self, push: complex, at: Point | None) -> float:
        if at is None:
            return 0.0
        arm = complex(*self._checked("the point of a push", at, POINT))
        check(self._entity, self._registry.world.get(self._entity, Gob))
        return ((arm - complex(*self.center_of_mass)).conjugate() * push).imag

    def _checked(self, what: str, value: _T, rule: Rule) -> _T:
        entity = self.entity
        if not rule.allows(value):
            raise ValueError(f"entity {entity}: {what} is {value!r}; it must be {rule.wanted}")
        return value
