"""The parts of a composite rigid body, in pixels from the Gob's anchor when it is not turned."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

from ecs_hyperview.components.outline import POLYGON
from ecs_hyperview.components.rules import NOT_NEGATIVE, POINT, Rule, is_finite

_Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class CircleShape:
    """A true circle, which rolls smoothly."""

    radius: float
    _: KW_ONLY
    center: _Point = (0.0, 0.0)


@dataclass(frozen=True, slots=True)
class BoxShape:
    """A rectangle."""

    width: float
    height: float
    _: KW_ONLY
    center: _Point = (0.0, 0.0)
    angle: float = 0.0
    """Turn about its centre, in radians, clockwise."""


@dataclass(frozen=True, slots=True)
class CapsuleShape:
    """Everything within `radius` of the line from `start` to `end`."""

    start: _Point
    end: _Point
    radius: float


@dataclass(frozen=True, slots=True)
class PolygonShape:
    """A polygon of any number of points, in either winding, concave or not."""

    points: Sequence[_Point]

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple(map(tuple, self.points)))


BodyShape: TypeAlias = CircleShape | BoxShape | CapsuleShape | PolygonShape


def _is_shape(shape: object) -> bool:
    size, point = NOT_NEGATIVE.allows, POINT.allows
    match shape:
        case CircleShape():
            return size(shape.radius) and point(shape.center)
        case BoxShape():
            sized = size(shape.width) and size(shape.height)
            return sized and point(shape.center) and is_finite(shape.angle)
        case CapsuleShape():
            return size(shape.radius) and point(shape.start) and point(shape.end)
        case PolygonShape():
            return POLYGON.allows(shape.points)
    return False


SHAPES = Rule(
    lambda shapes: isinstance(shapes, list | tuple) and all(map(_is_shape, shapes)),
    "a list of CircleShape, BoxShape, CapsuleShape and PolygonShape, with finite numbers, "
    "no negative size, and polygons that have area and no edges that cross",
)
