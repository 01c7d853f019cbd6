"""Gathering a frame from the Gobs and from other plugins' sources."""

from ecs_hyperview.systems.render.poses import Poses
from ecs_hyperview.systems.render.screen import (
    capture,
    draw_frame,
    frames_of,
    remember,
    screenshot,
    viewport_of,
    window_to_hud,
)
from ecs_hyperview.systems.render.stage import Stage
from ecs_hyperview.systems.render.system import RenderSystem, install

__all__ = [
    "Poses",
    "RenderSystem",
    "Stage",
    "capture",
    "draw_frame",
    "frames_of",
    "install",
    "remember",
    "screenshot",
    "viewport_of",
    "window_to_hud",
]
