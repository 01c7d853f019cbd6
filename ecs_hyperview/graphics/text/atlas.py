"""The glyph atlas: paints each glyph when it first comes into view, and keeps a bounded number.

A glyph is a picture like any other, so either renderer draws it, and frees it once it is evicted.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from ecs_hyperview.graphics.pictures import Bitmap, Bytes
from ecs_hyperview.graphics.text.faces import PaintedGlyph, Typeface
from ecs_hyperview.kernel.glyphs.expansion import HOLLOW, PHASES, SMOOTH
from ecs_hyperview.kernel.glyphs.runs import GlyphImage

MAX_TEXELS = 4_000_000
"""Past this, the glyphs that were least recently drawn go, down to half of it."""
GLYPH_COST = 256
"""Texels that a glyph counts for besides its own, so that the number of tiny ones is bounded."""
STROKE_TEXELS = 128
"""A stroke is worked out at up to 4 times the density, to about so many texels to the em."""

StrikeKey: TypeAlias = tuple[Typeface, float, float, float, int]
"""The face, its size and stroke in texels, how much it is condensed, and the kernel's flags."""

_NOTHING = GlyphImage(None, (0, 0, 0, 0), False)


class Strike(dict[int, GlyphImage]):
    """The glyphs of one face at one size, by their number times PHASES plus their phase."""

    def __init__(self, atlas: "GlyphAtlas", key: StrikeKey) -> None:
        self._atlas, self._key = atlas, key

    def __missing__(self, code: int) -> GlyphImage:
        face, size, stroke, squeeze, flags = self._key
        glyph, phase = divmod(code, PHASES)
        smooth = bool(flags & SMOOTH)
        finer = min(max(int(STROKE_TEXELS / (size + stroke)), 1), 4) if stroke and smooth else 1
        finer = finer if face.is_scalable else 1
        sizes = (size * squeeze * finer, size * finer)
        raster = face.paint(glyph, sizes, phase / PHASES * finer, smooth)
        if raster and not smooth and raster.pixels.ndim == 2:
            raster = raster._replace(pixels=(raster.pixels >= 128) * np.uint8(255))
        if raster and stroke:
            raster = _stroked(raster, stroke * finer, finer, bool(flags & HOLLOW))
        return self._atlas.keep(self, code, _image(raster))


class GlyphAtlas(dict[StrikeKey, Strike]):
    """Strikes, which are made as they are asked for."""

    def __init__(self) -> None:
        self.texels = 0
        self.stamp = 0
        """Counts the expansions, each of which stamps the glyphs that it uses."""
        self._kept: list[tuple[GlyphImage, dict[Any, GlyphImage], Any]] = []
        self._crops: dict[tuple[GlyphImage, int, int, int, int], GlyphImage] = {}

    def __missing__(self, key: StrikeKey) -> Strike:
        strike = self[key] = Strike(self, key)
        return strike

    def keep(self, table: dict[Any, GlyphImage], key: Any, image: GlyphImage) -> GlyphImage:
        table[key] = image
        self._kept.append((image, table, key))
        self.texels += _cost(image)
        return image

    def cropped(
        self, image: GlyphImage, left: int, top: int, right: int, bottom: int
    ) -> GlyphImage:
        """The part of a glyph within these edges of its own."""
        if left >= right or top >= bottom:
            return _NOTHING
        if (key := (image, left, top, right, bottom)) not in self._crops:
            bitmap = Bitmap(image.bitmap.pixels[top:bottom, left:right].copy())
            box = (image.left + left, image.top + top, right - left, bottom - top)
            self.keep(self._crops, key, GlyphImage(bitmap, box, image.colored))
        return self._crops[key]

    def trim(self) -> None:
        """Call after an expansion. Its own glyphs stay, however many they are."""
        if self.texels <= MAX_TEXELS:
            return
        self._kept.sort(key=lambda entry: -entry[0].stamp)
        while self.texels > MAX_TEXELS // 2 and self._kept[-1][0].stamp < self.stamp:
            image, table, key = self._kept.pop()
            self.texels -= _cost(image)
            image.bitmap, image.evicted = None, True
            del table[key]
        for empty in [name for name, strike in self.items() if not strike]:
            del self[empty]


GLYPH_ATLAS = GlyphAtlas()


def _cost(image: GlyphImage) -> int:
    return image.width * image.height + GLYPH_COST


def _image(raster: PaintedGlyph | None) -> GlyphImage:
    """With a clear texel all round, so that turned text fades out at its edges."""
    if raster is None:
        return GlyphImage(None, (0, 0, 0, 0), False)
    height, width = raster.pixels.shape[:2]
    pixels = np.zeros((height + 2, width + 2, 4), np.uint8)
    if raster.pixels.ndim == 2:
        pixels[..., :3], pixels[1:-1, 1:-1, 3] = 255, raster.pixels
    else:
        pixels[1:-1, 1:-1] = raster.pixels
    box = (raster.left - 1, raster.top - 1, width + 2, height + 2)
    return GlyphImage(Bitmap(pixels), box, raster.colored)


def _stroked(raster: PaintedGlyph, radius: float, finer: int, hollow: bool) -> PaintedGlyph:
    """The coverage of its stroke, at one texel for each `finer` of its own."""
    cover = raster.pixels if raster.pixels.ndim == 2 else raster.pixels[..., 3]
    reach = math.ceil(radius) + finer
    left, top = (raster.left - reach) // finer, (raster.top - reach) // finer
    cover = np.pad(cover, ((raster.top - top * finer, reach), (raster.left - left * finer, reach)))
    grown = spread(cover, radius)
    image = Image.fromarray(grown - cover if hollow else grown)
    return PaintedGlyph(np.asarray(image.reduce(finer)), left, top)


def spread(cover: Bytes, radius: float) -> Bytes:
    """Each texel takes the most that lies within `radius` of it."""
    wide, done = cover.copy(), 0
    grown = np.zeros_like(wide)
    # A disc is a stack of rows, each wider than the one further from its middle.
    for dy in range(min(math.floor(radius + 0.5), len(wide) - 1), -1, -1):
        half = math.floor(math.sqrt((radius + 0.5) ** 2 - dy**2))
        for _ in range(done, half):
            wide[:, 1:] = np.maximum(wide[:, 1:], wide[:, :-1])
            wide[:, :-1] = np.maximum(wide[:, :-1], wide[:, 1:])
        done, rest = half, len(wide) - dy
        np.maximum(grown[dy:], wide[:rest], out=grown[dy:])
        np.maximum(grown[:rest], wide[dy:], out=grown[:rest])
    return grown
