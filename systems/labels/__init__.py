"""Text and bars."""

from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import FrameCache, measure
from ecs_hyperview.systems.labels.widgets import install, spawn_bar, spawn_label

__all__ = ["Bindings", "FrameCache", "install", "measure", "spawn_bar", "spawn_label"]
