"""Text and bars."""

from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import drawn_layout, layout_of, measure, measure_text
from ecs_hyperview.systems.labels.widgets import install, spawn_bar, spawn_label

__all__ = [
    "Bindings",
    "drawn_layout",
    "install",
    "layout_of",
    "measure",
    "measure_text",
    "spawn_bar",
    "spawn_label",
]
