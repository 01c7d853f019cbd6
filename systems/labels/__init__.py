"""Text and bars."""

from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import layout_of, measure
from ecs_hyperview.systems.labels.widgets import install, spawn_bar, spawn_label

__all__ = ["Bindings", "install", "layout_of", "measure", "spawn_bar", "spawn_label"]
