"""What this part adds to a Scene and to the public names."""

from ecs_hyperview.box2d.model import BodyError
from ecs_hyperview.components.body_shapes import BoxShape, CapsuleShape, CircleShape, PolygonShape
from ecs_hyperview.components.joints import (
    DistanceJoint,
    MouseJoint,
    PrismaticJoint,
    RevoluteJoint,
    WeldJoint,
    WheelJoint,
)
from ecs_hyperview.components.rigid_body import (
    BodyDefinition,
    BodyFailed,
    BodyKind,
    BodyLoaded,
    BodyUnloaded,
    RigidBody,
)
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.body import BodySystem
from ecs_hyperview.systems.rigid.bodies import Bodies
from ecs_hyperview.systems.rigid.dragging import drag_bodies
from ecs_hyperview.systems.rigid.handle import BodyHandle

__all__ = [
    "BodyDefinition",
    "BodyError",
    "BodyFailed",
    "BodyHandle",
    "BodyKind",
    "BodyLoaded",
    "BodySystem",
    "BodyUnloaded",
    "BoxShape",
    "CapsuleShape",
    "CircleShape",
    "DistanceJoint",
    "MouseJoint",
    "PolygonShape",
    "PrismaticJoint",
    "RevoluteJoint",
    "RigidBody",
    "WeldJoint",
    "WheelJoint",
    "drag_bodies",
]


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    scene.add_resource(Bodies(scene))
    scene.add_system(BodySystem)


class Facet(World):
    """This part's Scene methods."""

    @property
    def bodies(self) -> Bodies:
        """The scene's rigid bodies."""
        return self.resource(Bodies)
