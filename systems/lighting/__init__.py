"""Lights, and shadows from outlines."""

from ecs_hyperview.systems.lighting.casters import Casters
from ecs_hyperview.systems.lighting.lights import install

__all__ = ["Casters", "install"]
