"""Lays a string out in lines and paints it. Both renderers draw the same pixels from here."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ecs_hyperview.graphics.fonts import open_font
from ecs_hyperview.graphics.paragraphs import ordered, wrapped
from ecs_hyperview.graphics.pictures import Bitmap

MAX_PIXELS = 8_000_000
"""A larger block of text is painted coarser, and stretched."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True, slots=True)
class TextLayout:
    """Lines of text in one font. Lengths are in pixels at `size`."""

    lines: tuple[str, ...]
    font: Path | None
    size: float
    width: float
    line_height: float
    ascent: float

    @property
    def height(self) -> float:
        return self.line_height * len(self.lines)


@dataclass(frozen=True, slots=True)
class Ink:
    """How a layout is painted."""

    color: tuple[int, ...]
    align: str
    stroke: float
    stroke_color: tuple[int, ...]
    smooth: bool
    density: float
    """Texels to one pixel of the layout."""


@dataclass(frozen=True, slots=True)
class Lettering:
    """Painted text, and its rectangle in pixels from the top left of its layout."""

    bitmap: Bitmap
    left: float
    top: float
    width: float
    height: float


def lay_out(text: str, font: Path | None, size: float, wrap: float | None) -> TextLayout:
    face = open_font(font, size)
    by_pillow, lines = face.layout_engine == ImageFont.Layout.RAQM, []
    for raw in text.splitlines():
        paragraph = _UNPRINTABLE.sub("", raw.expandtabs(4))
        parts = [paragraph] if wrap is None else list(wrapped(paragraph, wrap, face.getlength))
        lines += ordered(paragraph, parts, by_pillow)
    ascent, descent = face.getmetrics()
    width = max(map(face.getlength, lines), default=0)
    return TextLayout(tuple(lines), font, size, width, ascent + descent, ascent)


def paint(layout: TextLayout, ink: Ink) -> Lettering | None:
    """The layout as a picture, or None if it leaves no mark."""
    area = (layout.width + layout.size + 2 * ink.stroke) * (layout.height + 2 * ink.stroke + 1)
    density = min(ink.density, math.sqrt(MAX_PIXELS / area))
    if layout.size * density < 1 or not any(map(str.strip, layout.lines)):
        return None
    face, stroke = open_font(layout.font, layout.size * density), ink.stroke * density
    mode = "L" if ink.smooth else "1"
    starts, boxes = [], []
    for number, line in enumerate(layout.lines):
        spare = layout.width * density - face.getlength(line)
        x = round(spare * _SHARES[ink.align])
        y = round((number * layout.line_height + layout.ascent) * density)
        starts.append((x, y))
        boxes.append(np.add(face.getbbox(line, mode, stroke_width=stroke, anchor="ls"), (x, y) * 2))
    # One clear texel all round lets turned text fade out at its edges.
    left, top = (math.floor(edge) - 1 for edge in np.min(boxes, axis=0)[:2])
    right, bottom = (math.ceil(edge) + 1 for edge in np.max(boxes, axis=0)[2:])
    size = (right - left, bottom - top)

    def layer(color: tuple[int, ...], width: float) -> Image.Image:
        mask = Image.new("L", size)
        pen = ImageDraw.Draw(mask)
        pen.fontmode = mode
        for line, (x, y) in zip(layout.lines, starts, strict=True):
            pen.text((x - left, y - top), line, color[3], face, "ls", stroke_width=width)
        image = Image.new("RGBA", size, color)
        image.putalpha(mask)
        return image

    image = layer(ink.color, 0)
    if stroke:
        image = Image.alpha_composite(layer(ink.stroke_color, stroke), image)
    return Lettering(Bitmap(np.asarray(image)), *(edge / density for edge in (left, top, *size)))
