"""What systems may know of the walls of a world's levels."""

from collections.abc import Callable, Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from ecs_hyperview.components.tiles import WallPieces
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.systems import bodies


class SolidCells:
    """Which cells of one level are walls. It follows edits, loads and rewinds."""

    def __init__(
        self,
        compute: Callable[[], NDArray[np.bool_]],
        origin: tuple[float, float],
        tile_size: tuple[float, float],
    ) -> None:
        self.origin = origin
        """The top left of the first cell, in scene pixels."""
        self.tile_size = tile_size
        self.version = 0
        """Rises by one for each cell that has changed since `solid` was first read."""
        self._compute = compute
        self._solid: NDArray[np.bool_] | None = None

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Always the same C-contiguous array (rows, columns), made on first need. Do not write."""
        if self._solid is None:
            self._solid = np.ascontiguousarray(self._compute())
        return self._solid

    @property
    def is_read(self) -> bool:
        """Whether anyone has asked for `solid`, so that it must be kept up to date."""
        return self._solid is not None

    def update(self, cells: Iterable[tuple[int, int, bool]]) -> None:
        """For the level: gives cells, by column and row, their present state."""
        for column, row, solid in cells:
            if self.solid[row, column] != solid:
                self.solid[row, column] = solid
                self.version += 1


class LevelWalls:
    """A world resource that the levels keep up to date. It holds no game state."""

    def __init__(self) -> None:
        self.grids: list[SolidCells] = []
        """One for each orthogonal level, in the order of loading."""
        self.entities: set[int] = set()
        """Every wall of every level. The game may have despawned some, or made them sensors."""
        self.version = 0
        """Rises when a level or a wall comes, goes or changes its shape."""


def install(world: World) -> None:
    """A wall with WallPieces has their shape."""
    world.use(bodies.install)
    world.add_resource(LevelWalls())
    world.resource(bodies.BodyCache).add_shape_source(WallPieces, _shape)


def _shape(pieces: WallPieces) -> Shape:
    return Shape(shapely.MultiPolygon([shapely.Polygon(each) for each in pieces.polygons]))
