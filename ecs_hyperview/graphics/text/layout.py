"""Lays a text out in lines. Lengths are in pixels."""

from functools import partial
from typing import NamedTuple

from ecs_hyperview.graphics.text.directions import base_level
from ecs_hyperview.graphics.text.shaping import SHAPED_LINES, Typesetter
from ecs_hyperview.graphics.text.wrapping import paragraphs, wrapped
from ecs_hyperview.kernel.glyphs.runs import ShapedLine


class TextLayout(NamedTuple):
    """The same on every machine, but for the glyphs of characters that the game's fonts lack."""

    lines: list[ShapedLine]
    baselines: list[float]
    width: float
    height: float


class Ink(NamedTuple):
    """How a layout is drawn. Colours are 0xRRGGBBAA."""

    align: float = 0.0
    """The share of a line's spare width that lies to its left."""
    color: int = 0xFFFFFFFF
    stroke: float = 0.0
    stroke_color: int = 0xFF
    right: float = 0.0
    below: float = 0.0
    """How far the block is moved from its place."""


_layout = partial(tuple.__new__, TextLayout)
"""Three times as quick as the class, for numbers that change in every frame."""


def lay_out(text: str, setter: Typesetter, wrap: float | None = None) -> TextLayout:
    if wrap is None and text and text.isascii() and text.isprintable():
        line = SHAPED_LINES[setter, text, 0]
        if line.size == setter.size:
            return _layout(([line], [setter.ascent], line.width, setter.ascent + setter.descent))
    return stacked(lines_of(text, setter, wrap), setter)


def lines_of(text: str, setter: Typesetter, wrap: float | None) -> list[ShapedLine]:
    """Each keeps the direction of its paragraph."""
    lines = []
    for paragraph in paragraphs(text):
        level = base_level(paragraph)
        width = partial(setter.width, level=level)
        for part in [paragraph] if wrap is None else wrapped(paragraph, wrap, width):
            lines.append(SHAPED_LINES[setter, part, level])
    return lines


def stacked(lines: list[ShapedLine], setter: Typesetter) -> TextLayout:
    """The first font spaces the lines, at the size of each one's largest letters."""
    baselines, width, height = [], 0.0, 0.0
    for line in lines:
        ascent, descent = setter.ascent, setter.descent
        if line.size != setter.size:
            ascent, descent = setter.first.extents(line.size)
        baselines.append(height + ascent)
        width, height = max(width, line.width), height + ascent + descent
    return TextLayout(lines, baselines, width, height)
