"""Joints between rigid bodies. Each is a component, usually on an entity of its own.

Anchors and axes are in scene coordinates, and are fixed to the bodies as those lie when the joint
first holds. Angles, distances and speeds are those of `b` as seen from `a`. With no `b`, they are
those of `a` as seen from the scene.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, TypeAlias

from ecs_hyperview.components.rules import (
    ENTITY,
    FINITE,
    NOT_NEGATIVE,
    POINT,
    Entity,
    NotNegative,
    Point,
    Positive,
    Rule,
    component,
    is_point,
    optional,
)

_Pair = tuple[float, float]
_RANGE = Rule(lambda pair: is_point(pair) and pair[0] <= pair[1], "(least, most), both finite")

Partner = Annotated[int | None, optional(ENTITY)]
Anchor = Annotated[_Pair | None, optional(POINT)]
Axis = Annotated[_Pair, Rule(lambda pair: is_point(pair) and any(pair), "a direction, not (0, 0)")]
Limits = Annotated[_Pair | None, optional(_RANGE)]
Speed = Annotated[float | None, optional(FINITE)]
Amount = Annotated[float | None, optional(NOT_NEGATIVE)]


@component
@dataclass(slots=True)
class RevoluteJoint:
    """A hinge."""

    a: Entity
    _: KW_ONLY
    b: Partner = None
    anchor: Anchor = None
    """Where the pin is. None is the place of `b`, or else of `a`."""
    limits: Limits = None
    """The least and most angle from the first one, in radians, within half a turn."""
    motor_speed: Speed = None
    """In radians per step, clockwise. None is no motor, and 0 is a brake."""
    max_torque: Amount = None
    """The motor's strength, in mass times pixels squared per step squared. None: ample."""
    hertz: NotNegative = 0.0
    """Swings a second of a spring toward the first angle. 0 is no spring."""
    damping_ratio: NotNegative = 0.0
    """1 stops the spring without a swing."""
    collide: bool = False
    """Whether the two bodies hit each other."""


@component
@dataclass(slots=True)
class DistanceJoint:
    """A rod; with `hertz`, a spring; with only `limits`, a rope."""

    a: Entity
    _: KW_ONLY
    b: Partner = None
    anchor_a: Anchor = None
    """The end on `a`. None is its place."""
    anchor_b: Anchor = None
    """The end on `b`, or in the scene. None is the place of `b`, or else of `a`."""
    length: Amount = None
    """In pixels. None is the first distance between the ends."""
    limits: Limits = None
    """The least and most length, in pixels."""
    motor_speed: Speed = None
    """How fast it lengthens, in pixels per step. None is no motor."""
    max_force: Amount = None
    """The motor's strength, in mass times pixels per step squared. None: ample."""
    hertz: NotNegative = 0.0
    """Swings a second of a spring toward `length`."""
    damping_ratio: NotNegative = 0.0
    """1 stops the spring without a swing."""
    collide: bool = False
    """Whether the two bodies hit each other."""


@component
@dataclass(slots=True)
class PrismaticJoint:
    """A slider: movement along one axis, with no turning."""

    a: Entity
    _: KW_ONLY
    b: Partner = None
    anchor: Anchor = None
    """A point on the rail. None is the place of `b`, or else of `a`."""
    axis: Axis = (1.0, 0.0)
    limits: Limits = None
    """The least and most travel from the first place, in pixels."""
    motor_speed: Speed = None
    """In pixels per step along the axis. None is no motor, and 0 is a brake."""
    max_force: Amount = None
    """The motor's strength, in mass times pixels per step squared. None: ample."""
    hertz: NotNegative = 0.0
    """Swings a second of a spring toward the first place. 0 is no spring."""
    damping_ratio: NotNegative = 0.0
    """1 stops the spring without a swing."""
    collide: bool = False
    """Whether the two bodies hit each other."""


@component
@dataclass(slots=True)
class WeldJoint:
    """Holds two bodies as one."""

    a: Entity
    _: KW_ONLY
    b: Partner = None
    anchor: Anchor = None
    """Where it bends. None is the place of `b`, or else of `a`."""
    hertz: NotNegative = 0.0
    """Swings a second when bent. 0 is stiff."""
    damping_ratio: NotNegative = 0.0
    """1 stops the bending without a swing."""
    collide: bool = False
    """Whether the two bodies hit each other."""


@component
@dataclass(slots=True)
class WheelJoint:
    """The wheel `b` turns freely on the chassis `a`, and is sprung along an axis."""

    a: Entity
    _: KW_ONLY
    b: Partner = None
    anchor: Anchor = None
    """The axle. None is the place of `b`, or else of `a`."""
    axis: Axis = (0.0, 1.0)
    """The direction of the suspension."""
    limits: Limits = None
    """The least and most travel of the suspension, in pixels."""
    motor_speed: Speed = None
    """In radians per step, clockwise. None is no motor, and 0 is a brake."""
    max_torque: Amount = None
    """The motor's strength, in mass times pixels squared per step squared. None: ample."""
    hertz: NotNegative = 5.0
    """Swings a second of the suspension. 0 lets it slide."""
    damping_ratio: NotNegative = 0.7
    """1 stops the suspension without a swing."""
    collide: bool = False
    """Whether the two bodies hit each other."""


@component
@dataclass(slots=True)
class MouseJoint:
    """Pulls a point of a body toward a target, as a hand would."""

    a: Entity
    _: KW_ONLY
    target: Point
    """Where it pulls to. Write it to move the hand."""
    anchor: Anchor = None
    """The point that is held. None is the first target."""
    max_force: Amount = None
    """In mass times pixels per step squared. None: ample, 20 times the body's mass."""
    hertz: Positive = 5.0
    """Swings a second."""
    damping_ratio: NotNegative = 0.7
    """1 arrives without a swing."""


@component
@dataclass(slots=True)
class Grab:
    """Marks the MouseJoint that the pointer holds."""


Joint: TypeAlias = (
    RevoluteJoint | DistanceJoint | PrismaticJoint | WeldJoint | WheelJoint | MouseJoint
)
JOINTS: tuple[type[Joint], ...] = (
    RevoluteJoint,
    DistanceJoint,
    PrismaticJoint,
    WeldJoint,
    WheelJoint,
    MouseJoint,
)
