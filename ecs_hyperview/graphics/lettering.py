"""Lays a string out in lines and paints it. Both renderers draw the same pixels from here."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont
from ecs_hyperview.graphics.fonts import Font, open_font
from ecs_hyperview.graphics.paragraphs import wrapped
from ecs_hyperview.graphics.pictures import Bitmap
from ecs_hyperview.graphics.runs import Run, Typesetter
from ecs_hyperview.graphics.stamping import Placed, place, spread, stamp

MAX_PIXELS = 8_000_000
"""A larger block of text is painted coarser, and stretched."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True, slots=True)
class TextLayout:
    """Lines of text, each as runs from left to right. Lengths are in pixels at `size`."""

    runs: tuple[tuple[Run, ...], ...]
    size: float
    width: float
    line_height: float
    ascent: float

    @property
    def height(self) -> float:
        return self.line_height * len(self.runs)

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple("".join(run.text for run in line) for line in self.runs)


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


def lay_out(text: str, fonts: Sequence[Font], size: float, wrap: float | None) -> TextLayout:
    """The first of `fonts` spaces the lines. With none given, the fonts that are used do."""
    metrics = [_metrics(font, size) for font in fonts]
    if any(isinstance(font, BitmapFont) for font in fonts):
        text = unicodedata.normalize("NFC", text)  # It cannot put an accent on a letter itself.
    setter, lines = Typesetter(fonts, size), []
    for raw in text.splitlines():
        paragraph = _UNPRINTABLE.sub("", raw.expandtabs(4))
        parts = [paragraph] if wrap is None else list(wrapped(paragraph, wrap, setter.length))
        lines += setter.runs(paragraph, parts)
    used = {run.font for line in lines for run in line}
    spacers = metrics[:1] or [_metrics(font, size) for font in used or [None]]
    ascent, descent = map(max, zip(*spacers, strict=True))
    width = max((sum(run.length(size) for run in line) for line in lines), default=0)
    return TextLayout(tuple(lines), size, width, ascent + descent, ascent)


def _metrics(font: Font, size: float) -> tuple[float, float]:
    """How far a line reaches above its baseline, and below."""
    if isinstance(font, BitmapFont):
        return font.base * size / font.em, (font.line_height - font.base) * size / font.em
    return open_font(font, size).getmetrics()


def paint(layout: TextLayout, ink: Ink) -> Lettering | None:
    """The layout as a picture, or None if it leaves no mark."""
    density = _density(layout, ink)
    if layout.size * density < 1:
        return None
    stroke, mode = ink.stroke * density, "L" if ink.smooth else "1"
    written, stamped = _arranged(layout, ink.align, density)
    boxes = [np.add(box, (-stroke, -stroke, stroke, stroke)) for _, box in stamped]
    for face, text, x, y in written:
        boxes.append(np.add(face.getbbox(text, mode, stroke_width=stroke, anchor="ls"), (x, y) * 2))
    if not boxes:
        return None
    # One clear texel all round lets turned text fade out at its edges.
    left, top = (math.floor(edge) - 1 for edge in np.min(boxes, axis=0)[:2])
    right, bottom = (math.ceil(edge) + 1 for edge in np.max(boxes, axis=0)[2:])
    size = (right - left, bottom - top)
    stamps = stamp(stamped, (left, top), size, ink.smooth) if stamped else None

    def layer(color: tuple[int, ...], width: float) -> Image.Image:
        mask = Image.new("L", size)
        if stamps and width:
            mask.paste(color[3], mask=spread(stamps.getchannel("A"), width))
        pen = ImageDraw.Draw(mask)
        pen.fontmode = mode
        for face, text, x, y in written:
            pen.text((x - left, y - top), text, color[3], face, "ls", stroke_width=width)
        image = Image.new("RGBA", size, color)
        image.putalpha(mask)
        return image

    image = layer(ink.color, 0)
    if stamps:
        image.alpha_composite(ImageChops.multiply(stamps, Image.new("RGBA", size, ink.color)))
    if stroke:
        image = Image.alpha_composite(layer(ink.stroke_color, stroke), image)
    return Lettering(Bitmap(np.asarray(image)), *(edge / density for edge in (left, top, *size)))


def _density(layout: TextLayout, ink: Ink) -> float:
    """The ink's own, or less where the picture would be too large."""
    fonts = {run.font for line in layout.runs for run in line}
    reaches = [f.overhang * layout.size / f.em for f in fonts if isinstance(f, BitmapFont)]
    # A line of a bitmap font may be far lower than the outline letters that fill its gaps.
    border = 2 * (ink.stroke + (max(*reaches, layout.size) if reaches else 0))
    area = (layout.width + layout.size + border) * (layout.height + border + 1)
    return min(ink.density, math.sqrt(MAX_PIXELS / area))


def _arranged(
    layout: TextLayout, align: str, density: float
) -> tuple[list[tuple[ImageFont.FreeTypeFont, str, int, int]], list[Placed]]:
    """In texels: the runs of outline fonts with their pens, and the glyphs of bitmap fonts."""
    size, written, stamped = layout.size * density, [], list[Placed]()
    for number, line in enumerate(layout.runs):
        lengths = [run.length(size) for run in line]
        x: float = round((layout.width * density - sum(lengths)) * _SHARES[align])
        y = round((number * layout.line_height + layout.ascent) * density)
        for run, length in zip(line, lengths, strict=True):
            if isinstance(run.font, BitmapFont):
                stamped += place(run.font, run.text, size, x, y)
            elif run.text.strip():
                written.append((open_font(run.font, size), run.text, round(x), y))
            x += length
    return written, stamped
