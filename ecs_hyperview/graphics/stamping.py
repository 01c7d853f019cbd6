"""Paints the letters of bitmap fonts."""

import math
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from PIL import Image

from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont, Glyph

Placed: TypeAlias = tuple[Glyph, tuple[int, int, int, int]]
"""A glyph, and the left, top, right and bottom that it is stretched over."""


def place(font: BitmapFont, text: str, size: float, x: float, baseline: float) -> Iterator[Placed]:
    """The glyphs that cover a texel or more."""
    scale = size / font.em
    for char, pen in zip(text, font.pens(text), strict=False):
        glyph = font.glyphs[char]
        left, top = x + (pen + glyph.left) * scale, baseline + (glyph.top - font.base) * scale
        edges = (left, top, left + glyph.width * scale, top + glyph.height * scale)
        left, top, right, bottom = (math.floor(edge + 0.5) for edge in edges)
        if left < right and top < bottom:
            yield glyph, (left, top, right, bottom)


def stamp(
    glyphs: Iterable[Placed], corner: tuple[int, int], size: tuple[int, int], smooth: bool
) -> Image.Image:
    """The glyphs in their own colours, on a picture whose top left is at `corner`."""
    image = Image.new("RGBA", size)
    sampling = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
    scaled: dict[tuple[Glyph, int, int], Image.Image] = {}
    for glyph, (left, top, right, bottom) in glyphs:
        key = (glyph, right - left, bottom - top)
        if key not in scaled:
            scaled[key] = Image.fromarray(glyph.pixels()).resize(key[1:], sampling)
        image.alpha_composite(scaled[key], (left - corner[0], top - corner[1]))
    return image


def spread(mask: Image.Image, radius: float) -> Image.Image:
    """Each texel takes the most that lies within `radius` of it."""
    reach = math.floor(radius + 0.5)
    wide, done = np.array(mask), 0
    grown = np.zeros_like(wide)
    # A disc is a stack of rows, each wider than the one further from its middle.
    for dy in range(min(reach, len(wide) - 1), -1, -1):
        half = math.floor(math.sqrt((radius + 0.5) ** 2 - dy**2))
        for _ in range(done, half):
            wide[:, 1:] = np.maximum(wide[:, 1:], wide[:, :-1])
            wide[:, :-1] = np.maximum(wide[:, :-1], wide[:, 1:])
        done, rest = half, len(wide) - dy
        np.maximum(grown[dy:], wide[:rest], out=grown[dy:])
        np.maximum(grown[:rest], wide[dy:], out=grown[:rest])
    return Image.fromarray(grown)
