"""Times a frame, with our own work apart from the OpenGL driver's."""

import time
from typing import NamedTuple

from ecs_hyperview.backends.desktop.context import any_context
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.opengl.renderer import renderer_for
from ecs_hyperview.systems.render import frames_of, viewport_of


class FrameTime(NamedTuple):
    """CPU time over all of the process's threads."""

    python_seconds: float
    """Reading components, culling, sorting and writing vertices."""
    rasteriser_seconds: float
    """Clearing, uploading and drawing, until the driver has finished."""


def time_frame(world: World, fraction: float = 1.0) -> FrameTime:
    """Draws one frame off screen, as a window would. Raises NoContextError without OpenGL."""
    settings = world.resource(Settings)
    viewport = viewport_of(world, settings.size)
    with any_context() as context:
        renderer = renderer_for(context)
        with renderer.off_screen(settings.size):
            start = time.process_time()
            meshes = [renderer.prepare(frame) for frame in frames_of(world, 1, fraction)]
            middle = time.process_time()
            renderer.clear(settings.size, viewport, (*settings.background, 255))
            for mesh in meshes:
                renderer.rasterise(mesh, settings.size, viewport)
        return FrameTime(middle - start, time.process_time() - middle)
