"""Text and bars."""

from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import drawn_layout, layout_of, measure, measure_text
from ecs_hyperview.systems.labels.widgets import bar, install, label

__all__ = [
    "Bindings",
    "bar",
    "drawn_layout",
    "install",
    "label",
    "layout_of",
    "measure",
    "measure_text",
]
