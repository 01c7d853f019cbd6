"""Text and bars."""

from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.letterings import Letterings
from ecs_hyperview.systems.labels.text import measure, measure_text, typesetter_of
from ecs_hyperview.systems.labels.widgets import bar, install, label
from ecs_hyperview.systems.labels.wording import shown, text_version

__all__ = [
    "Bindings",
    "Letterings",
    "bar",
    "install",
    "label",
    "measure",
    "measure_text",
    "shown",
    "text_version",
    "typesetter_of",
]
