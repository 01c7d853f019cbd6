"""The kinds of font: each knows its characters, shapes them, and paints a glyph."""

import functools
import importlib.resources
import io
import math
import unicodedata
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import uharfbuzz as hb
from PIL import Image

from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.graphics.pictures import Bytes
from ecs_hyperview.graphics.text.segments import cluster_edges

MAX_SIDE = 4096
"""Texels. A glyph that would be wider or higher, as in a damaged font, is left out."""
BUILT_IN_WEIGHT = 500
BOLDER = 300
"""What bold adds to a variable font's weight."""
EMBOLDEN, SLANT = 0.035, 0.2
"""Ems, for a font that has no bold or italic of its own."""


class PaintedGlyph(NamedTuple):
    """A painted glyph, and its top left corner in texels from the pen."""

    pixels: Bytes
    """(height, width) coverage, or (height, width, 4) with straight alpha."""
    left: int
    top: int
    colored: bool = False
    """Whether the text's colour is to leave it alone."""


class Typeface(Protocol):
    """A font in one weight and slant, at any size."""

    em: float
    """In its own units, as its glyphs' positions are."""
    is_emoji: bool
    is_scalable: bool
    """Whether it has more detail to give at a larger size."""

    def __hash__(self) -> int: ...

    def has(self, char: str) -> bool: ...

    def extents(self, size: float) -> tuple[float, float]:
        """How far a line reaches above its baseline, and below."""

    def styled(self, bold: bool, italic: bool) -> "Typeface": ...

    def shape(self, line: str, start: int, end: int, level: int) -> tuple[list[Any], list[Any]]:
        """HarfBuzz's infos and positions for this part of the line, from left to right."""

    def paint(
        self, glyph: int, size: tuple[float, float], shift: float, smooth: bool
    ) -> PaintedGlyph | None:
        """At so many texels to the em, across and down, and `shift` texels to the right."""


class OutlineFace:
    """A TrueType or OpenType font, in colour or not."""

    is_scalable = True

    def __init__(self, face: Any, weight: float | None = None, is_built_in: bool = False) -> None:
        self._face, self._weight, self._is_built_in = face, weight, is_built_in
        self.font, self.em = hb.Font(face), float(face.upem)
        self._buffer = hb.Buffer()
        if weight is not None:
            self.font.set_variations({"wght": weight})
        self._is_colored = face.has_color_png or face.has_color_paint or face.has_color_layers
        self.is_emoji = bool(self._is_colored and not self.has("a"))
        self._styles: dict[tuple[bool, bool], OutlineFace] = {(False, False): self}

    def has(self, char: str) -> bool:
        return bool(self.font.get_nominal_glyph(ord(char)))

    def extents(self, size: float) -> tuple[float, float]:
        reach, scale = self.font.get_font_extents("ltr"), size / self.em
        return math.ceil(abs(reach.ascender) * scale), math.ceil(abs(reach.descender) * scale)

    def styled(self, bold: bool, italic: bool) -> "OutlineFace":
        if (bold, italic) not in self._styles and not self.is_emoji:
            weights = [axis.default_value for axis in self._face.axis_infos if axis.tag == "wght"]
            weight = (self._weight or weights[0]) + BOLDER if bold and weights else self._weight
            own_italic = italic and self._is_built_in
            face = OutlineFace(_packaged("Roboto-Italic") if own_italic else self._face, weight)
            face.font.synthetic_bold = EMBOLDEN if bold and not weights else 0.0
            face.font.synthetic_slant = SLANT if italic and not own_italic else 0.0
            self._styles[bold, italic] = face
        return self._styles.get((bold, italic), self)

    def shape(self, line: str, start: int, end: int, level: int) -> tuple[list[Any], list[Any]]:
        buffer = self._buffer
        buffer.clear_contents()
        buffer.add_str(line if type(line) is str else "".join(line), start, end - start)
        # Left unset, the language would be that of this machine.
        buffer.direction, buffer.language = "rtl" if level % 2 else "ltr", "und"
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer)
        return buffer.glyph_infos, buffer.glyph_positions or []

    def paint(
        self, glyph: int, size: tuple[float, float], shift: float, smooth: bool
    ) -> PaintedGlyph | None:
        across, down = size[0] / self.em, size[1] / self.em
        box = self.font.get_glyph_extents(glyph)
        if box is None or max(abs(box.width) * across, abs(box.height) * down) > MAX_SIDE:
            return None
        if self._face.has_color_png and (png := self.font.get_glyph_color_png(glyph).data):
            left, top = box.x_bearing * across, -box.y_bearing * down
            edges = (left, top, left + box.width * across, top - box.height * down)
            try:
                return _stretched(Image.open(io.BytesIO(png), formats=["PNG"]), edges, True, True)
            except (OSError, ValueError, SyntaxError):
                return None
        colored = self._is_colored and bool(
            self._face.glyph_has_color_paint(glyph) or self._face.get_glyph_color_layers(glyph)
        )
        painter = hb.RasterPaint() if colored else hb.RasterDraw()
        painter.transform = (across, 0, 0, -down, shift, 0)
        if colored:
            painter.foreground = hb.Color(255, 255, 255, 255)
            painter.set_glyph_extents(box)
            painter.paint_glyph(self.font, glyph)
        else:
            painter.draw_glyph(self.font, glyph)
        image = painter.render()
        if image is None or not (image.extents.width and image.extents.height):
            return None
        left, top, width, height, stride = image.extents
        if colored:
            painted = Image.frombytes("RGBA", (width, height), image.buffer, "raw", "BGRa", stride)
            return PaintedGlyph(np.asarray(painted), left, top, True)
        return PaintedGlyph(
            np.frombuffer(image.buffer, np.uint8).reshape(-1, stride)[:, :width], left, top
        )


class _Placed(NamedTuple):
    """Both the info and the position of a glyph that HarfBuzz has not shaped."""

    codepoint: int
    cluster: int
    x_advance: float
    x_offset: float = 0.0
    y_offset: float = 0.0


class BitmapFace:
    """A BMFont or a grid. A glyph's number is its character's."""

    is_emoji = is_scalable = False

    def __init__(self, font: BitmapFont, bold: bool = False, italic: bool = False) -> None:
        self._font, self.em, self._italic = font, float(font.em), italic
        self._smear = max(round(font.em / 16), 1) * bold
        self._styles = {(bold, italic): self}

    def has(self, char: str) -> bool:
        return char in self._font.glyphs

    def extents(self, size: float) -> tuple[float, float]:
        font = self._font
        return font.base * size / font.em, (font.line_height - font.base) * size / font.em

    def styled(self, bold: bool, italic: bool) -> "BitmapFace":
        if (bold, italic) not in self._styles:
            self._styles[bold, italic] = BitmapFace(self._font, bold, italic)
        return self._styles[bold, italic]

    def shape(self, line: str, start: int, end: int, level: int) -> tuple[list[Any], list[Any]]:
        text, chars = "".join(line[start:end]), list[tuple[str, int]]()
        for first, last in list(pairwise(cluster_edges(text)))[:: -1 if level % 2 else 1]:
            # It cannot put an accent on a letter itself.
            cluster = unicodedata.normalize("NFC", text[first:last])
            if level % 2:
                from bidi.mirror import MIRRORED  # type: ignore[import-untyped]

                cluster = MIRRORED.get(cluster, cluster)
            chars += [
                (char, start + first) for char in cluster if self.has(char) and char != "\xad"
            ]
        steps = pairwise(self._font.pens("".join(char for char, _ in chars)))
        placed = [
            _Placed(ord(char), cluster, after - before + self._smear)
            for (char, cluster), (before, after) in zip(chars, steps, strict=True)
        ]
        return placed, placed

    def paint(
        self, glyph: int, size: tuple[float, float], shift: float, smooth: bool
    ) -> PaintedGlyph | None:
        it, across, down = self._font.glyphs[chr(glyph)], size[0] / self.em, size[1] / self.em
        if not (it.width and it.height):
            return None
        pixels, left, top = it.pixels(), it.left, it.top - self._font.base
        if self._smear:
            wide = (
                np.pad(pixels, ((0, 0), (n, self._smear - n), (0, 0))) for n in (0, self._smear)
            )
            plain, moved = wide
            pixels = np.where(plain[..., 3:] >= moved[..., 3:], plain, moved)
        if self._italic:
            leans = [round(-(top + row) * SLANT) for row in range(len(pixels))]
            pads = (((lean - leans[-1], leans[0] - lean), (0, 0)) for lean in leans)
            pixels, left = np.array(list(map(np.pad, pixels, pads))), left + leans[-1]
        right = left + it.width + pixels.shape[1] - it.pixels().shape[1]
        edges = (
            left * across + shift,
            top * down,
            right * across + shift,
            (top + it.height) * down,
        )
        return _stretched(Image.fromarray(pixels), edges, smooth, False)


class IconFace:
    """A picture in the line, one em high, whose middle is that of the capitals."""

    is_emoji = is_scalable = False
    RISE = 0.86
    """The share of its height that is above the baseline."""

    def __init__(self, picture: Picture) -> None:
        self._picture, self.em = picture, picture.height

    def has(self, char: str) -> bool:
        return True

    def extents(self, size: float) -> tuple[float, float]:
        return size * self.RISE, size * (1 - self.RISE)

    def styled(self, bold: bool, italic: bool) -> "IconFace":
        return self

    def shape(self, line: str, start: int, end: int, level: int) -> tuple[list[Any], list[Any]]:
        placed = [_Placed(0, cluster, self._picture.width) for cluster in range(start, end)]
        return placed, placed

    def paint(
        self, glyph: int, size: tuple[float, float], shift: float, smooth: bool
    ) -> PaintedGlyph | None:
        top = round(-size[1] * self.RISE)
        edges = (0, top, self._picture.width * size[0] / self.em, top + size[1])
        return _stretched(Image.fromarray(self._picture.pixels), edges, smooth, True)


def _stretched(
    image: Image.Image, edges: tuple[float, ...], smooth: bool, colored: bool
) -> PaintedGlyph | None:
    left, top, right, bottom = (math.floor(edge + 0.5) for edge in edges)
    if not (0 < right - left <= MAX_SIDE and 0 < bottom - top <= MAX_SIDE):
        return None
    sampling = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
    pixels = np.asarray(image.convert("RGBA").resize((right - left, bottom - top), sampling))
    return PaintedGlyph(pixels, left, top, colored)


icon_face = functools.lru_cache(maxsize=256)(IconFace)
bitmap_face = functools.lru_cache(maxsize=32)(BitmapFace)


@functools.cache
def built_in_face() -> OutlineFace:
    return OutlineFace(_packaged("Roboto"), BUILT_IN_WEIGHT, is_built_in=True)


@functools.lru_cache(maxsize=32)
def file_face(path: Path) -> OutlineFace:
    """From memory, so that the file is not held open."""
    face = hb.Face(hb.Blob(path.read_bytes()))
    if not (face.glyph_count and {"cmap", "head"} <= set(face.table_tags)):
        raise BadFileError(f"font {path} cannot be read; give a .ttf, .otf or BMFont file")
    return OutlineFace(face)


@functools.cache
def _packaged(name: str) -> Any:
    file = importlib.resources.files("fontpkg_roboto") / "files" / f"{name}[wdth,wght].ttf"
    return hb.Face(hb.Blob(file.read_bytes()))
