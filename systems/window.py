"""The window's icon, and the pointer's cursor."""

from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.backends.interface import SYSTEM_CURSORS, Cursor
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import Point, require_point
from ecs_hyperview.core.stack import stack_of
from ecs_hyperview.core.world import World

__all__ = ["WindowStyle", "set_cursor", "set_icon"]

MAX_CURSOR_SIDE = 128
"""Pixels. Browsers show none that is larger."""


@dataclass(frozen=True, slots=True)
class WindowStyle:
    """A resource of every scene of a stack, which the window follows. It is not saved."""

    __transient__ = True

    icon: Image.Image | None = None
    cursor: Cursor = "default"


def set_icon(world: World, picture: ImageRef) -> None:
    """Gives the window an icon, for as long as the game runs."""
    _restyle(world, icon=_image(world, picture))


def set_cursor(world: World, cursor: ImageRef, hotspot: Point = (0, 0)) -> None:
    """Shows a picture as the pointer, or else "default", "crosshair", "hand", "text" or "hidden".

    `hotspot` is the pixel of the picture that does the pointing.
    """
    if cursor in SYSTEM_CURSORS:
        _restyle(world, cursor=cursor)
        return
    image, spot = _image(world, cursor), require_point("a cursor's hotspot", hotspot)
    if max(image.size) > MAX_CURSOR_SIDE:
        raise ValueError(
            f"the cursor is {image.size}; the limit is {MAX_CURSOR_SIDE} pixels a side"
        )
    if not (0 <= spot.real < image.width and 0 <= spot.imag < image.height):
        raise ValueError(f"the hotspot {hotspot} lies outside the cursor, which is {image.size}")
    _restyle(world, cursor=(image, int(spot.real), int(spot.imag)))


def _image(world: World, picture: ImageRef) -> Image.Image:
    found = world.resource(Assets).get(picture)
    size = max(round(found.width), 1), max(round(found.height), 1)
    return Image.fromarray(found.pixels).resize(size)


def _restyle(world: World, **changes: Any) -> None:
    old = world.find_resource(WindowStyle) or WindowStyle()
    if (new := replace(old, **changes)) != old:
        world.add_resource(stack_of(world).add_resource(new))
