"""Dragging rigid bodies with the mouse."""

from ecs_hyperview.components.joints import Grab, MouseJoint
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import Input


def drag_bodies(world: World) -> None:
    """A plugin: the mouse drags each rigid body that is Pickable, and throws it on release."""
    world.add_system(follow_pointer)


def follow_pointer(world: World) -> None:
    """Keeps one MouseJoint between the pointer and the body that it went down on."""
    drag = world.resource(Input).drag
    held = None
    for entity, joint, _ in world.query(MouseJoint, Grab):
        if drag is not None and drag.entity == joint.a:
            held, joint.target = joint, drag.position
        else:
            world.despawn(entity)
    if held is None and drag is not None and drag.entity and world.has(drag.entity, RigidBody):
        world.spawn(MouseJoint(drag.entity, target=drag.position, anchor=drag.start), Grab())
