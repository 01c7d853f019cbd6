"""Tile levels: loading, building and editing them, their walls, and paths through them.

A reader in `assets`, or `building`, makes a `Plan`. `loader` puts that in a world as a
`LevelState`, which the `Levels` resource saves and to which a `Level` is a handle.
"""

from ecs_hyperview.systems.levels.building import build_level
from ecs_hyperview.systems.levels.editing.autotile import Autotile
from ecs_hyperview.systems.levels.level import Level, loaded_levels
from ecs_hyperview.systems.levels.loader import add_level, load_map, read_plan
from ecs_hyperview.systems.levels.map_object import MapObject, Spawn
from ecs_hyperview.systems.levels.members import Members
from ecs_hyperview.systems.levels.pathfinding.grid import Grid
from ecs_hyperview.systems.levels.resource import Levels, install

__all__ = [
    "Autotile",
    "Grid",
    "Level",
    "Levels",
    "MapObject",
    "Members",
    "Spawn",
    "add_level",
    "build_level",
    "install",
    "load_map",
    "loaded_levels",
    "read_plan",
]
