"""Measures and lays out a Text."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.text import FontRef, Text
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.text.faces import Typeface, bitmap_face, file_face
from ecs_hyperview.graphics.text.layout import Ink, TextLayout, lay_out
from ecs_hyperview.graphics.text.shaping import Typesetter, packed, typesetter
from ecs_hyperview.systems.labels.wording import shown, text_version

_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}


class Fonts:
    """A world resource: the face that each name stands for, until a file is reloaded."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._faces: dict[FontRef, Typeface] = {}
        self._version: Hashable = None

    def face(self, font: FontRef) -> Typeface:
        if (version := text_version(self._world)) != self._version:
            self._version, self._faces = version, {}
        if font not in self._faces:
            assets = self._world.resource(Assets)
            if bitmap := assets.bitmap_font(font):
                self._faces[font] = bitmap_face(bitmap)
            else:
                assert not isinstance(font, GridFont)
                self._faces[font] = file_face(assets.find(font, "font").resolve())
        return self._faces[font]


def measure(world: World, text: Text) -> tuple[float, float]:
    """The width and height of a Text's lines, in pixels. Raises if its font cannot be read."""
    layout = layout_of(world, text)
    return layout.width, layout.height


def measure_text(world: World, text: Text | TextLike, **style: Any) -> tuple[float, float]:
    """The width and height of a Text's lines in pixels, before its stroke and its Gob's scale.

    `style` is any of Text's fields, and overrides those of a Text that is given.
    """
    text = replace(text, **style) if isinstance(text, Text) else Text(text, **style)
    check_record(text)
    return measure(world, text)


def layout_of(world: World, text: Text) -> TextLayout:
    return lay_out(shown(world, text.text), typesetter_of(world, text.font, text.size), text.wrap)


def ink_of(text: Text) -> Ink:
    color, stroke_color = packed(rgba(text.color)), packed(rgba(text.stroke_color))
    return Ink(_SHARES[text.align], color, float(text.stroke), stroke_color, *text.offset)


def typesetter_of(world: World, font: Any, size: float) -> Typesetter:
    """`font` is as a Text's."""
    if font is None:
        return typesetter((), float(size))
    fonts = font if isinstance(font, list | tuple) else [font]
    known = world.find_resource(Fonts) or world.add_resource(Fonts(world))
    return typesetter(tuple(map(known.face, fonts)), float(size))
