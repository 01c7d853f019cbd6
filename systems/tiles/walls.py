"""What systems may know of the walls of a world's levels."""

from typing import NamedTuple

import shapely

from ecs_hyperview.components.tiles import WallPieces
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems import bodies


class LevelGrid(NamedTuple):
    """Where the square cells of one level lie, in scene pixels."""

    left: float
    top: float
    width: float
    height: float
    """Of a cell."""
    columns: int
    rows: int


class LevelWalls:
    """A world resource that the levels keep up to date. It holds no game state."""

    def __init__(self) -> None:
        self.grids: list[LevelGrid] = []
        """One for each orthogonal level, in the order of loading."""


def install(world: World) -> None:
    """A wall with WallPieces has their shape."""
    world.use(bodies.install)
    world.add_resource(LevelWalls())
    world.resource(bodies.BodyCache).add_shape_source(WallPieces, _shape)


def _shape(pieces: WallPieces) -> Shape:
    return Shape(shapely.MultiPolygon([shapely.Polygon(each) for each in pieces.polygons]))
