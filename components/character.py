"""A platform game's walker."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.rules import (
    ENTITY,
    NOT_NEGATIVE,
    Count,
    Finite,
    NotNegative,
    Point,
    Positive,
    Rule,
    Share,
    component,
    is_finite,
    optional,
)

_SLOPE = Rule(lambda value: is_finite(value) and 0 <= value <= 1.5, "from 0 to 1.5 radians")


@component
@dataclass(slots=True)
class Character:
    """Walks and jumps among physical bodies. The game sets `move`, `jump` and `drop`."""

    speed: NotNegative = 4.0
    """Top walking speed, in pixels per step, measured level even on a slope."""
    _: KW_ONLY
    acceleration: NotNegative = 0.6
    """How quickly it starts, stops and turns on the ground, in pixels per step each step."""
    air_acceleration: NotNegative = 0.4
    """The same in the air."""
    gravity: Positive = 0.5
    """Its own pull downward, in pixels per step each step. The scene's gravity is not added."""
    max_fall: NotNegative = 14.0
    """Top falling speed, in pixels per step."""
    jump_height: NotNegative = 96.0
    """How high a jump goes when `jump` is held to the top, in pixels."""
    jump_cut: Share = 0.45
    """The share of upward speed that is kept when `jump` is let go early."""
    coyote_seconds: NotNegative = 0.1
    """For how long after walking off a ledge it can still jump."""
    buffer_seconds: NotNegative = 0.1
    """How long before landing a jump may be asked for."""
    step_height: NotNegative = 8.0
    """The tallest step that it walks up or down without leaving the ground, in pixels."""
    max_slope: Annotated[float, _SLOPE] = math.radians(50)
    """The steepest ground that it stands on, in radians. It slides down anything steeper."""
    mass: Positive = 1.0
    """How hard it shoves loose bodies and weighs on rigid ones. Nothing loose can shove it."""

    move: Finite = 0.0
    """Control: -1 walks left at `speed`, 1 right."""
    jump: bool = False
    """Control: whether the jump button is down. It jumps once for each press."""
    drop: bool = False
    """Control: while true it falls through OneWay platforms."""

    vx: Finite = 0.0
    """Velocity to the right, apart from the ground's, in pixels per step. May be written."""
    vy: Finite = 0.0
    """Velocity downward, in pixels per step. Write a negative one to throw it in the air."""
    ground: Annotated[int | None, optional(ENTITY)] = None
    """State: the entity that it stands on. On the side of its own Boundary, that is itself."""
    crushed: bool = False
    """State: whether it is caught between walls, with no room."""
    ground_at: Point = (0.0, 0.0)
    """State: where the Gob of its ground or ladder was at the last step."""
    ground_angle: Finite = 0.0
    """State: the angle of that Gob at the last step."""
    coyote_steps: NotNegative = 0
    """State: for how many more steps it may jump."""
    buffer_steps: NotNegative = 0
    """State: for how many more steps a press of `jump` is remembered."""
    was_jump: bool = False
    """State: `jump` at the last step."""
    rising: bool = False
    """State: on the way up from a jump that can still be cut short."""
    air_jumps: Count = 0
    """How many more times it can jump before it lands again."""
    wall_slide: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """Top falling speed while it presses on a wall, in pixels per step. None does not slide."""
    wall_jump: NotNegative = 0.0
    """How fast a jump off a wall throws it away from that, in pixels per step. 0 is none."""
    solid: bool = False
    """Whether it blocks and carries the other solid characters."""
    climb_speed: NotNegative = 2.5
    """On a Ladder, in pixels per step."""
    climb: Finite = 0.0
    """Control: -1 climbs up a Ladder, 1 down."""
    on_ladder: bool = False
    """State: whether it holds on to a Ladder."""
    wall: Annotated[int, Rule(lambda side: side in (-1, 0, 1), "-1, 0 or 1")] = 0
    """State: the side of the wall that it can slide down or jump off, -1 or 1, or else 0."""
    air_jumps_used: Count = 0
    """State: since it last stood or climbed."""
    ladder: Annotated[int | None, optional(ENTITY)] = None
    """State: the Ladder that it holds on to, and is carried by."""

    @property
    def on_ground(self) -> bool:
        """Whether it stands on anything."""
        return self.ground is not None


@component
@dataclass(slots=True)
class OneWay:
    """Makes a wall a platform that characters stand on, but pass from below and from the side."""


@component
@dataclass(slots=True)
class Ladder:
    """Lets characters climb its Gob, and stand on its top. It adds an Outline if there is none."""


@dataclass(slots=True)
class Jumped:
    """A character jumped: from the ground, a ladder, a wall or the air."""

    entity: int
