"""What F3 shows."""

from ecs_hyperview.systems.overlay.overlay import Overlay, install
from ecs_hyperview.systems.overlay.text import text_panel

__all__ = ["Overlay", "install", "text_panel"]
