"""What this part adds to a Scene and to the public names."""

from collections.abc import Iterable
from os import PathLike

from ecs_hyperview.core.world import World
from ecs_hyperview.formats.tiled.level import Level
from ecs_hyperview.formats.tiled.loader import Spawn, load_map
from ecs_hyperview.formats.tiled.map_object import MapObject
from ecs_hyperview.formats.tiled.model import Tile
from ecs_hyperview.geometry.grid import Grid
from ecs_hyperview.systems.tiles import draw_tiles

__all__ = ["Grid", "Level", "MapObject", "Tile"]


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    scene.use(draw_tiles)


class Facet(World):
    """This part's Scene methods."""

    def load_map(
        self,
        file: str | PathLike[str],
        *,
        spawn: Spawn | None = None,
        solid: str | Iterable[str] | None = None,
        z: float = -1.0,
    ) -> Level:
        """Adds a Tiled map: its layers, its walls, and what `spawn` makes of each object."""
        return load_map(self, file, spawn, solid, z)
