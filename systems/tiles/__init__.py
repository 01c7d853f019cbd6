"""Drawing tile layers, and what other systems may know of a level's walls."""

from ecs_hyperview.systems.tiles.cells import CellArray, pack_cells, unpack_cells, unpack_patch
from ecs_hyperview.systems.tiles.painter import install
from ecs_hyperview.systems.tiles.walls import LevelGrid, LevelWalls
from ecs_hyperview.systems.tiles.walls import install as install_walls

__all__ = [
    "CellArray",
    "LevelGrid",
    "LevelWalls",
    "install",
    "install_walls",
    "pack_cells",
    "unpack_cells",
    "unpack_patch",
]
