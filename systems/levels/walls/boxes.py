"""The shape of a wall of tiles, and its components if no function of the game's has a say."""

import math
from collections.abc import Iterable
from typing import TypeAlias

from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.light import WALL_DEPTH, Occluder
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.kernel.tiles.lookup import shifted

Boxed: TypeAlias = tuple[float, float, float, float, tuple[Point, ...]]
"""A polygon as the left, top, width and height of its box, and its corners from that top left."""

_new_gob, _new_outline = Constructor(Gob, "x y z width height"), Constructor(Outline, "points")
_new_physics, _new_occluder = Constructor(Physics, "mass"), Constructor(Occluder, "depth")


def boxed(corners: tuple[Point, ...]) -> Boxed:
    xs, ys = zip(*corners, strict=True)
    left, top = min(xs), min(ys)
    return left, top, max(xs) - left, max(ys) - top, shifted(corners, -left, -top)


def scene_corners(shape: Boxed) -> tuple[Point, ...]:
    return shifted(shape[4], shape[0], shape[1])


def spawn_usual_walls(world: World, shapes: Iterable[Boxed], z: float) -> list[int]:
    """Spawns what `components_for` would give, without the cost of a MapObject."""
    return [
        world.spawn(
            _new_gob(left + width / 2, top + height / 2, z, width, height),
            _new_outline(points),
            _new_physics(math.inf),
            _new_occluder(WALL_DEPTH),
        )
        for left, top, width, height, points in shapes
    ]
