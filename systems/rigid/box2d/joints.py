"""Joint components as Box2D's joints."""

import math
from typing import Any, NamedTuple

import pyb2d3

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.joints import (
    DistanceJoint,
    Joint,
    MouseJoint,
    PrismaticJoint,
    RevoluteJoint,
    WeldJoint,
    WheelJoint,
)
from ecs_hyperview.systems.rigid.box2d.model import JointLink
from ecs_hyperview.systems.rigid.box2d.units import (
    FORCE,
    HERTZ,
    INERTIA,
    LENGTH,
    MOST_SPEED,
    SPEED,
    SPIN,
    TORQUE,
    clamp,
    pair,
    vector_of,
)

_STRONGEST = 1e18
"""The most force or torque."""
_STIFFEST = 1e4
"""The most hertz, and the most damping ratio."""
_LONGEST = 1e6
"""Pixels."""
_LEAST_LENGTH = 0.2
"""Pixels. Box2D needs a rod to have a direction."""
_HINGE_RANGE = 0.99 * math.pi
_USUAL_PUSH = 20.0
"""Pixels per step squared."""
_USUAL_TWIST = 0.5
"""Radians per step squared."""
_MOST_DEFINITIONS = 64


class Stroke(NamedTuple):
    """A motor between limits, in Box2D's units."""

    measure: str
    """The name under which Box2D tells how far it has come."""
    least: float
    most: float
    speed: float


class JointMaker:
    """Makes the joints of one world. Those with the same settings share Box2D's definition."""

    def __init__(self, world: Any) -> None:
        self._world = world
        self._definitions: dict[tuple[Any, ...], tuple[Any, Any]] = {}

    def create(self, first: Any, second: Any, joint: Any, link: JointLink) -> Any:
        """Makes the joint between two bodies. `drive` must follow."""
        kind, limits = type(joint), getattr(joint, "limits", None)
        settings = (
            kind,
            joint.hertz,
            joint.damping_ratio,
            kind is MouseJoint or bool(joint.collide),
            None if limits is None else tuple(limits),
            kind is DistanceJoint and joint.motor_speed is not None,
        )
        if (known := self._definitions.get(settings)) is None:
            if len(self._definitions) == _MOST_DEFINITIONS:
                self._definitions.clear()
            name = kind.__name__.removesuffix("Joint").lower()
            known = self._definitions[settings] = (
                getattr(self._world, f"create_{name}_joint"),
                getattr(pyb2d3, f"{name}_joint_def")(**_fields(*settings)),
            )
        create, definition = known
        definition.body_a, definition.body_b = first, second
        if kind is MouseJoint:
            definition.target = second.world_point(pair(link.on_second, LENGTH))
            return create(definition)
        definition.local_anchor_a = pair(link.on_first, LENGTH)
        definition.local_anchor_b = pair(link.on_second, LENGTH)
        if kind is DistanceJoint:
            definition.length = _length(link.length if joint.length is None else joint.length)
        elif kind is not WheelJoint:
            definition.reference_angle = link.angle
        if kind is WheelJoint or kind is PrismaticJoint:
            definition.local_axis_a = pair(link.axis, 1)
        return create(definition)


def _fields(
    kind: type, hertz: float, damping: float, collide: bool, limits: Any, driven_rod: bool
) -> dict[str, Any]:
    """Those of a definition that do not depend on how the joint is fixed to its bodies."""
    hertz, damping = clamp(hertz, _STIFFEST) * HERTZ, clamp(damping, _STIFFEST)
    fields: dict[str, Any] = {"collide_connected": collide}
    if kind is WeldJoint:
        return fields | {"angular_hertz": hertz, "angular_damping_ratio": damping}
    fields.update(hertz=hertz, damping_ratio=damping)
    if kind is MouseJoint:
        return fields
    fields.update(enable_spring=hertz > 0, enable_limit=limits is not None)
    least, most = limits or (0, 0)
    if kind is RevoluteJoint:
        fields.update(lower_angle=clamp(least, _HINGE_RANGE), upper_angle=clamp(most, _HINGE_RANGE))
    elif kind is DistanceJoint:
        # Box2D heeds a rod's limits and motor only if it is a spring, even one with no stiffness.
        fields["enable_spring"] |= limits is not None or driven_rod
        if limits is not None:
            fields.update(min_length=_length(least), max_length=_length(most))
    else:
        ends = pair(complex(least, most), LENGTH, _LONGEST)
        fields["lower_translation"], fields["upper_translation"] = ends
    return fields


def drive(made: Any, joint: Joint, origin: complex) -> None:
    """Sets the motor or the target, and wakes the bodies."""
    if isinstance(joint, MouseJoint):
        made.target = pair(complex(*joint.target) - origin, LENGTH, 1e3 * _LONGEST)
        made.max_force = _force(made, joint.max_force)
    elif isinstance(joint, WeldJoint):
        pass
    elif joint.motor_speed is None:
        made.motor_enabled = False
    elif isinstance(joint, (RevoluteJoint, WheelJoint)):
        made.motor_enabled, made.motor_speed = True, clamp(joint.motor_speed, math.pi) * SPIN
        made.max_motor_torque = _torque(made, joint.max_torque)
    else:
        made.motor_enabled, made.motor_speed = True, clamp(joint.motor_speed, MOST_SPEED) * SPEED
        made.max_motor_force = _force(made, joint.max_force)
    made.wake_bodies()


def stroke(made: Any, joint: Joint) -> Stroke | None:
    """None unless the joint has a motor that runs into limits. `drive` must come first."""
    if not isinstance(joint, (RevoluteJoint, PrismaticJoint, DistanceJoint)):
        return None
    if joint.limits is None or joint.motor_speed is None:
        return None
    if isinstance(joint, DistanceJoint):
        names = ("current_length", "min_length", "max_length")
    else:
        measure = "angle" if isinstance(joint, RevoluteJoint) else "translation"
        names = (measure, "lower_limit", "upper_limit")
    return Stroke(names[0], read(made, names[1]), read(made, names[2]), made.motor_speed)


def read(made: Any, name: str) -> float:
    """A joint's number, which the binding gives now as a property and now as a method."""
    value = getattr(made, name)
    return float(value() if callable(value) else value)


def _force(made: Any, given: float | None) -> float:
    if given is None:
        masses = (made.body_a.mass, made.body_b.mass)
        given = _USUAL_PUSH * min(filter(None, masses), default=0.0)
    return clamp(given, _STRONGEST) * FORCE


def _torque(made: Any, given: float | None) -> float:
    if given is None:
        inertias = (
            body.rotational_inertia()
            + body.mass
            * hvmath.pow(
                hvmath.length(vector_of(anchor) - vector_of(body.local_center_of_mass())), 2
            )
            for body, anchor in (
                (made.body_a, made.local_anchor_a),
                (made.body_b, made.local_anchor_b),
            )
        )
        given = _USUAL_TWIST * min(filter(None, inertias), default=0.0) / INERTIA
    return clamp(given, _STRONGEST) * TORQUE


def _length(pixels: float) -> float:
    return max(_LEAST_LENGTH, clamp(pixels, _LONGEST)) * LENGTH
