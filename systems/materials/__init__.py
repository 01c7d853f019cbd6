"""Blend modes, flashes, rims and shaders."""

from ecs_hyperview.systems.materials.shaders import Shaders
from ecs_hyperview.systems.materials.styling import install

__all__ = ["Shaders", "install"]
