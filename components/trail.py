"""A streak behind something that moves."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.rules import (
    LARGEST,
    Finite,
    NotNegative,
    Rule,
    Share,
    component,
    is_finite,
    is_point,
)
from ecs_hyperview.kernel.fields.screening import are_plain_points

MAX_SECONDS = 10


def _are_points(points: Any) -> bool:
    """Every trail is new in every step, so the usual case takes no Python call for each point."""
    return are_plain_points(points, LARGEST) or all(map(is_point, points))


_SECONDS = Rule(lambda time: is_finite(time) and 0 <= time <= MAX_SECONDS, f"0 to {MAX_SECONDS}")
_POINTS = Rule(_are_points, "a tuple of finite (x, y) points")


@component
@dataclass(slots=True)
class Trail:
    """Draws a stroke through the places where its Gob has just been, narrowing and fading."""

    seconds: Annotated[float, _SECONDS] = 0.5
    """How far back it reaches."""
    _: KW_ONLY
    color: Paint = "white"
    width: NotNegative = 8.0
    """At the Gob, in pixels."""
    end_width: NotNegative = 0.0
    """At the tail, in pixels."""
    end_opacity: Share = 0.0
    """At the tail. At the Gob it has the Gob's."""
    z: Finite = 0.0
    """Added to the Gob's z. At the same z, it lies under its Gob."""
    points: Annotated[tuple[tuple[float, float], ...], _POINTS] = ()
    """State: where the Gob ended each step, latest first. Set it to `()` at a teleport."""
