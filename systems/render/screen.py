"""Draws a world into a window or an image, and says what is under a window's pixel."""

import io
import os
from collections.abc import Iterable, Sequence

from PIL import Image

from ecs_hyperview.backends import backend, files
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError, warn
from ecs_hyperview.graphics.opengl.renderer import renderer_for
from ecs_hyperview.graphics.opengl.table import Gl, NoContextError
from ecs_hyperview.graphics.software import PillowRenderer
from ecs_hyperview.graphics.view import Frame, Viewport, letterbox
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render.stage import Stage

RENDERER_VARIABLE = "HYPERVIEW_RENDERER"


def remember(world: World) -> None:
    """Call before a step, so that frames after it can be drawn part way through it."""
    world.resource(Stage).remember(world)


def draw_frame(
    world: World, gl: Gl, size: tuple[int, int], fraction: float = 1.0, *, clear: bool = True
) -> None:
    """Draws into the current window, whose framebuffer has `size`, between black bars."""
    renderer = renderer_for(gl)
    viewport = viewport_of(world, size)
    if clear:
        renderer.clear(size, viewport, (*world.resource(Settings).background, 255))
    world.resource(Stage).show(
        world, lambda frame: renderer.draw(frame, size, viewport), viewport.scale, fraction, clear
    )


def frames_of(
    world: World, scale: float = 1.0, fraction: float = 1.0, opaque: bool = True
) -> list[Frame]:
    """What the world's per-frame systems draw, without drawing it."""
    frames: list[Frame] = []
    world.resource(Stage).show(world, frames.append, scale, fraction, opaque)
    return frames


def capture(
    world: World, *, below: Iterable[World] = (), transparent: bool = False, fraction: float = 1.0
) -> Image.Image:
    """An image of the scene's size: RGB, or RGBA with no background if `transparent`."""
    worlds = [*below, world]
    size = world.resource(Settings).size
    frames = [
        frame
        for each in worlds
        for frame in frames_of(
            each,
            letterbox(each.resource(Settings).size, size).scale,
            fraction,
            each is worlds[0] and not transparent,
        )
    ]
    background = (0, 0, 0, 0) if transparent else (*worlds[0].resource(Settings).background, 255)
    fallback, stage = PillowRenderer(), world.resource(Stage)
    image = _paint(frames, size, background, fallback)[1].convert("RGBA")
    if fallback.skipped_shaders and not stage.warned_of_shaders:
        stage.warned_of_shaders = True
        warn("shaders need OpenGL, so the Pillow renderer leaves them out")
    return image if transparent else image.convert("RGB")


def screenshot(world: World, path: str | os.PathLike[str] | None = None) -> Image.Image:
    """An RGB image of the scene's size, window or not. With `path`, it is also written there."""
    image = capture(world)
    if path is not None and shared_play():
        data, suffix = io.BytesIO(), os.path.splitext(path)[1].lower()
        image.save(data, Image.registered_extensions().get(suffix, "PNG"))
        files().write(path, data.getvalue())
    elif path is not None and files().keeps_writes():
        image.save(path, None if os.path.splitext(path)[1] else "PNG")
    return image


def renderer_name() -> str:
    """Which renderer a screenshot would use now: "opengl" or "pillow"."""
    return _paint([], (1, 1), (0, 0, 0, 0), PillowRenderer())[0]


def viewport_of(world: World, size: tuple[float, float]) -> Viewport:
    """Where the scene lies in a window of `size`."""
    return letterbox(world.resource(Settings).size, size, world.resource(Camera).pixel_art)


def window_to_hud(
    world: World, x: float, y: float, size: tuple[float, float]
) -> tuple[float, float]:
    """The HUD point under a point of the framebuffer, counted from its top left."""
    viewport = viewport_of(world, size)
    return (x - viewport.left) / viewport.scale, (y - viewport.top) / viewport.scale


def _paint(
    frames: Sequence[Frame], size: tuple[int, int], color: Sequence[int], fallback: PillowRenderer
) -> tuple[str, Image.Image]:
    wanted = os.environ.get(RENDERER_VARIABLE, "").lower()
    if wanted not in ("", "opengl", "pillow"):
        raise HyperViewError(f"{RENDERER_VARIABLE} is {wanted!r}; set it to opengl or pillow")
    if wanted != "pillow":
        try:
            with backend().opengl() as gl:
                return "opengl", renderer_for(gl).picture(frames, size, color)
        except NoContextError as error:
            if wanted:
                raise HyperViewError(f"{RENDERER_VARIABLE} is opengl, but {error}") from None
    return "pillow", fallback.picture(frames, size, color)
