"""What F3 shows."""

from ecs_hyperview.systems.overlay.panels import Overlay, install

__all__ = ["Overlay", "install"]
