"""The components of a wall of tiles in which no function of the game's has a say."""

import math

from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.light import WALL_DEPTH, Occluder
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics


def box_around(points: tuple[Point, ...], z: float) -> tuple[Gob, Outline]:
    """Returns a Gob that is just the box round a polygon, and the polygon as its Outline."""
    xs, ys = zip(*points, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    x, y, width, height = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
    left, top = x - width / 2, y - height / 2
    gob = Gob(None, x, y, z=z, width=width, height=height)
    return gob, Outline(tuple([(x - left, y - top) for x, y in points]))


def usual_wall(points: tuple[Point, ...], z: float) -> tuple[object, ...]:
    """Returns what `components_for` would, without the cost of a MapObject."""
    return *box_around(points, z), Physics(mass=math.inf), Occluder(depth=WALL_DEPTH)
