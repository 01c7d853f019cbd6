"""A path that a Gob follows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from itertools import chain
from typing import Annotated, Any

from ecs_hyperview.components.rules import LARGEST, NotNegative, Rule, component, is_finite, one_of
from ecs_hyperview.kernel.curves.cubics import plain_points

MAX_POINTS = 100_000
"""The most points that a Spline may have."""


class End(Enum):
    """What a follower does at the end of its path."""

    STOP = "stop"
    """Lands on the last point and loses its Spline."""
    COLLIDE = "collide"
    """Stays on the last point, and takes part in collisions all along the path."""
    LOOP = "loop"
    """Goes on from the first point."""
    REVERSE = "reverse"
    """Goes back the way it came, and so on."""


class Curve(Enum):
    """How the points are joined."""

    CATMULL_ROM = "catmull_rom"
    """A smooth, centripetal curve through every point."""
    LINEAR = "linear"
    """Straight lines."""
    BEZIER = "bezier"
    """Cubic curves end to end: a point on the path, two controls, a point on the path, ..."""


def _are_points(points: Any) -> bool:
    return 2 <= len(points) <= MAX_POINTS and (
        plain_points(points, LARGEST) is not None
        or (set(map(len, points)) <= {2, 3} and all(map(is_finite, chain.from_iterable(points))))
    )


_POINTS = Rule(_are_points, f"2 to {MAX_POINTS:,} points, each a finite (x, y) or (x, y, z)")


@component
@dataclass(slots=True)
class Spline:
    """Moves a Gob along a path at a steady speed. Adding it starts it from the first point."""

    points: Annotated[Sequence[Sequence[float]], _POINTS]
    """Each `(x, y)` or `(x, y, z)`, in scene coordinates."""
    _: KW_ONLY
    speed: NotNegative = 1.0
    """Pixels of arc length per step."""
    end: Annotated[End, one_of(End)] = End.STOP
    """What happens at the last point."""
    curve: Annotated[Curve, one_of(Curve)] = Curve.CATMULL_ROM
    """How the points are joined."""
    orient: bool = False
    """Whether to turn the Gob so that its right side faces the way it goes."""
    distance: NotNegative = 0.0
    """State: pixels of arc length from the first point."""
    physics_owned: bool = False
    """State: physics has taken over, so the path is not stepped."""
    backward: bool = False
    """State: with `End.REVERSE`, whether it is on its way back."""
    arrived: bool = False
    """State: with `End.COLLIDE`, whether it has come to the last point."""
    # No rule, which would be run in every step. SplineSystem checks a value that is not its own.
    velocity: tuple[float, float] | None = field(default=None, repr=False, compare=False)
    """State: the velocity that the path last gave its Physics, to tell a write by the game."""


@dataclass(slots=True)
class PathEnded:
    """A follower arrived at an end of its path."""

    entity: int
