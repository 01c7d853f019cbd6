"""The shape by which an entity collides, and whom it meets."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Annotated, Any

from ecs_hyperview.components.rules import (
    POSITIVE,
    NotNegative,
    Rule,
    component,
    is_point,
    is_whole,
    optional,
)
from ecs_hyperview.kernel.shatter.polygons import is_plainly_simple

ALL = 0xFFFF_FFFF_FFFF_FFFF
"""Every filter flag."""


def _is_polygon(points: Any) -> bool:
    if is_plainly_simple(points):
        return True
    return len(points) >= 3 and all(map(is_point, points)) and _has_area(tuple(map(tuple, points)))


@lru_cache(maxsize=512)
def _has_area(points: tuple[tuple[float, ...], ...]) -> bool:
    import shapely

    polygon = shapely.polygons(points)
    return bool(shapely.is_valid(polygon) and shapely.area(polygon) > 0)


POLYGON = Rule(
    _is_polygon, "a polygon: 3 or more finite (x, y) points, with area and no edges that cross"
)
Alpha = Annotated[int, Rule(lambda value: 0 <= value <= 255, "an alpha from 0 to 255")]
Flags = Annotated[
    int, Rule(lambda value: is_whole(value) and -ALL <= value <= ALL, "a set of up to 64 bits")
]
_POINT_COUNT = Rule(lambda value: is_whole(value) and value >= 3, "a whole number, 3 or more")


@component
@dataclass(slots=True)
class Outline:
    """Makes an entity collide: by `points`, else `radius`, else its traced image, else its box."""

    points: Annotated[Sequence[tuple[float, float]] | None, optional(POLYGON)] = None
    """A polygon in image pixels from the top left, in either winding, concave or not."""
    _: KW_ONLY
    trace: bool = True
    """Whether to trace the image when there are no `points`."""
    alpha_min: Alpha = 128
    """Pixels whose alpha reaches this are solid."""
    epsilon: NotNegative = 1.0
    """How far the simplified outline may stray from the pixels, in image pixels."""
    max_points: Annotated[int | None, optional(_POINT_COUNT)] = 48
    """The outline is simplified further until it has no more points than this."""
    all_pieces: bool = False
    """Whether every separate piece of the image counts, or only the largest."""
    per_frame: bool = False
    """Whether each frame of an Animation is traced; otherwise an animated Gob keeps its box."""
    radius: Annotated[float | None, optional(POSITIVE)] = None
    """An exact circle about the middle of the Gob, in image pixels."""


@component
@dataclass(slots=True)
class Filter:
    """Two entities meet only if each one's flags share a bit with the other's mask."""

    flags: Flags = 1
    """The groups that this entity is in, one bit each."""
    _: KW_ONLY
    mask: Flags = ALL
    """The groups that it meets."""
