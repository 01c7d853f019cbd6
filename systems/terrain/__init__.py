"""Ground that is a picture's solid pixels, and can be carved and added to."""

from ecs_hyperview.systems.terrain.editing import add_ground, carve
from ecs_hyperview.systems.terrain.system import TerrainSystem, install

__all__ = ["TerrainSystem", "add_ground", "carve", "install"]
