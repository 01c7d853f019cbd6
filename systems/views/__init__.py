"""Split screens and minimaps: the scene drawn again, inside a Gob's rectangle."""

from ecs_hyperview.systems.views.choosing import is_shown_in
from ecs_hyperview.systems.views.insets import install, split_screen, view_at, viewpoint_of

__all__ = ["install", "is_shown_in", "split_screen", "view_at", "viewpoint_of"]
