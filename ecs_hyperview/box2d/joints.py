"""Joint components as Box2D's joints."""

import math
from typing import Any

from ecs_hyperview.box2d.model import Link
from ecs_hyperview.box2d.units import (
    FORCE,
    HERTZ,
    LENGTH,
    MOST_SPEED,
    SPEED,
    SPIN,
    TORQUE,
    clamp,
    pair,
)
from ecs_hyperview.components.joints import (
    DistanceJoint,
    Joint,
    MouseJoint,
    PrismaticJoint,
    RevoluteJoint,
    WeldJoint,
    WheelJoint,
)

_STRONGEST = 1e18
"""Stands for a force or torque with no limit."""
_STIFFEST = 1e4
"""The most hertz, and the most damping ratio."""
_LONGEST = 1e6
"""Pixels."""
_LEAST_LENGTH = 0.2
"""Pixels. Box2D needs a rod to have a direction."""
_HINGE_RANGE = 0.99 * math.pi
_HAND_STRENGTH = 20.0
"""Pixels per step squared."""


def create(world: Any, first: Any, second: Any, joint: Joint, link: Link) -> Any:
    """Makes the joint between two bodies. `drive` must follow."""
    hertz = clamp(joint.hertz, _STIFFEST) * HERTZ
    damping = clamp(joint.damping_ratio, _STIFFEST)
    if isinstance(joint, MouseJoint):
        held = second.world_point(pair(link.on_second, LENGTH))
        return world.create_mouse_joint(
            first, second, target=held, hertz=hertz, damping_ratio=damping, collide_connected=True
        )
    fields: dict[str, Any] = {
        "local_anchor_a": pair(link.on_first, LENGTH),
        "local_anchor_b": pair(link.on_second, LENGTH),
        "collide_connected": bool(joint.collide),
    }
    if isinstance(joint, WeldJoint):
        fields.update(angular_hertz=hertz, angular_damping_ratio=damping)
        return world.create_weld_joint(first, second, reference_angle=link.angle, **fields)
    fields.update(hertz=hertz, damping_ratio=damping, enable_spring=hertz > 0)
    fields["enable_limit"] = joint.limits is not None
    least, most = (0, 0) if joint.limits is None else joint.limits
    if isinstance(joint, RevoluteJoint):
        fields.update(lower_angle=clamp(least, _HINGE_RANGE), upper_angle=clamp(most, _HINGE_RANGE))
        return world.create_revolute_joint(first, second, reference_angle=link.angle, **fields)
    if isinstance(joint, DistanceJoint):
        # Box2D heeds a rod's limits and motor only if it is a spring, even one with no stiffness.
        fields["enable_spring"] |= joint.limits is not None or joint.motor_speed is not None
        fields["length"] = _length(link.length if joint.length is None else joint.length)
        if joint.limits is not None:
            fields.update(min_length=_length(least), max_length=_length(most))
        return world.create_distance_joint(first, second, **fields)
    fields["local_axis_a"] = pair(link.axis, 1)
    fields["lower_translation"], fields["upper_translation"] = pair(
        complex(least, most), LENGTH, _LONGEST
    )
    if isinstance(joint, WheelJoint):
        return world.create_wheel_joint(first, second, **fields)
    return world.create_prismatic_joint(first, second, reference_angle=link.angle, **fields)


def drive(made: Any, joint: Joint, origin: complex) -> None:
    """Sets the motor or the target, and wakes the bodies."""
    if isinstance(joint, MouseJoint):
        made.target = pair(complex(*joint.target) - origin, LENGTH, 1e3 * _LONGEST)
        most = made.body_b.mass * _HAND_STRENGTH if joint.max_force is None else joint.max_force
        made.max_force = _strength(most) * FORCE
    elif isinstance(joint, RevoluteJoint | WheelJoint):
        made.motor_enabled = joint.motor_speed is not None
        made.motor_speed = clamp(joint.motor_speed or 0, math.pi) * SPIN
        made.max_motor_torque = _strength(joint.max_torque) * TORQUE
    elif isinstance(joint, PrismaticJoint | DistanceJoint):
        made.motor_enabled = joint.motor_speed is not None
        made.motor_speed = clamp(joint.motor_speed or 0, MOST_SPEED) * SPEED
        made.max_motor_force = _strength(joint.max_force) * FORCE
    made.wake_bodies()


def _strength(limit: float | None) -> float:
    return _STRONGEST if limit is None else clamp(limit, _STRONGEST)


def _length(pixels: float) -> float:
    return max(_LEAST_LENGTH, clamp(pixels, _LONGEST)) * LENGTH
