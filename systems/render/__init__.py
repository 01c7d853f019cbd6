"""Gathering a frame from the Gobs and from other plugins' sources."""

from ecs_hyperview.components.paint import Paint, rgba
from ecs_hyperview.graphics.paths import path_quads
from ecs_hyperview.graphics.quads import premultiply
from ecs_hyperview.graphics.view import quantize_scale
from ecs_hyperview.kernel.fields.batches.trailing import extend_trails
from ecs_hyperview.kernel.quads.streaks import streak_edges
from ecs_hyperview.systems.render.cache import FrameCache
from ecs_hyperview.systems.render.layers import copy_shifts, hud_entities, parallax_layers
from ecs_hyperview.systems.render.mirror import Mirror, id_array, rows_among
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
from ecs_hyperview.systems.render.styles import BLEND_STYLES, blend_code, blend_code_of
from ecs_hyperview.systems.render.system import RenderSystem, install

__all__ = [
    "BLEND_STYLES",
    "FrameCache",
    "Mirror",
    "Paint",
    "Poses",
    "RenderSystem",
    "Stage",
    "blend_code",
    "blend_code_of",
    "capture",
    "copy_shifts",
    "draw_frame",
    "extend_trails",
    "frames_of",
    "hud_entities",
    "id_array",
    "install",
    "parallax_layers",
    "path_quads",
    "premultiply",
    "quantize_scale",
    "remember",
    "rgba",
    "rows_among",
    "screenshot",
    "streak_edges",
    "viewport_of",
    "window_to_hud",
]
