"""Lines, shapes, pictures and text that are no entities."""

from ecs_hyperview.systems.canvas.source import install
from ecs_hyperview.systems.canvas.state import Canvas

__all__ = ["Canvas", "install"]
