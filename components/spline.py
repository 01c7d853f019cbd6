"""A path that a Gob follows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Annotated

from ecs_hyperview.components.rules import NotNegative, component, one_of


class End(Enum):
    """What a follower does at the end of its path."""

    STOP = "stop"
    COLLIDE = "collide"
    LOOP = "loop"
    REVERSE = "reverse"


class Curve(Enum):
    """How the points are joined."""

    CATMULL_ROM = "catmull_rom"
    LINEAR = "linear"
    BEZIER = "bezier"


@component
@dataclass(slots=True)
class Spline:
    """Moves a Gob along a path at a steady speed."""

    points: Sequence[Sequence[float]]
    _: KW_ONLY
    speed: NotNegative = 1.0
    end: Annotated[End, one_of(End)] = End.STOP
    curve: Annotated[Curve, one_of(Curve)] = Curve.CATMULL_ROM
    orient: bool = False
    distance: NotNegative = 0.0
    physics_owned: bool = False
