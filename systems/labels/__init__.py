"""Text and bars."""

from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import lettering_of, measure, measure_text, typesetter_of
from ecs_hyperview.systems.labels.widgets import bar, install, label
from ecs_hyperview.systems.labels.wording import shown, text_version

__all__ = [
    "Bindings",
    "bar",
    "install",
    "label",
    "lettering_of",
    "measure",
    "measure_text",
    "shown",
    "text_version",
    "typesetter_of",
]
