"""Text and bars."""

from ecs_hyperview.systems.labels.text import FrameCache, measure
from ecs_hyperview.systems.labels.widgets import install, spawn_bar, spawn_label

__all__ = ["FrameCache", "install", "measure", "spawn_bar", "spawn_label"]
