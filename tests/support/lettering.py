"""The oracle for text: HarfBuzz shapes each run that a test names, and paints them in one go."""

import os
import sys
from pathlib import Path

import fontpkg_roboto
import numpy as np
import pytest
import uharfbuzz as hb
from pictures import shot

import ecs_hyperview as hv
from ecs_hyperview.systems.labels.text import layout_of

UPRIGHT, ITALIC = (
    fontpkg_roboto.ROOT / "files" / f"{name}[wdth,wght].ttf" for name in ("Roboto", "Roboto-Italic")
)
EIGHTH_OF_A_PIXEL = 48
"""Levels of 255. Glyphs stand on quarters of a pixel, and two edges may share one."""


def font_of(path, **variations):
    font = hb.Font(hb.Face(hb.Blob.from_file_path(path)))
    font.set_variations(variations)
    return font


BUILT_IN = font_of(UPRIGHT, wght=500)


def installed(name: str) -> Path:
    """A font from Debian's packages. Without it, skips; in CI on Linux, fails."""
    path = next(Path("/usr/share/fonts").rglob(name), None)
    if path is None:
        is_promised = os.environ.get("CI") and sys.platform == "linux"
        (pytest.fail if is_promised else pytest.skip)(f"needs {name}")
    return path


def shaped(text, font):
    buffer = hb.Buffer()
    buffer.add_str(text.removeprefix("\u200f"))
    if text.startswith("\u200f"):
        buffer.direction = "rtl"
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    return list(zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True))


def width_of(text, font, size=20) -> float:
    return sum(place.x_advance for _, place in shaped(text, font)) * size / font.face.upem


def by_harfbuzz(runs, x, baseline, size=20) -> np.ndarray:
    """White on black, 200 by 100. Runs go from left to right; U+200F turns one that is neutral."""
    painter = hb.RasterDraw()
    painter.extents = hb.RasterExtents(0, 0, 200, 100, 200)
    for text, font in runs:
        scale = size / font.face.upem
        for info, place in shaped(text, font):
            pen = x + place.x_offset * scale, round(baseline - place.y_offset * scale)
            painter.transform = (scale, 0, 0, -scale, *pen)
            painter.draw_glyph(font, info.codepoint)
            x += place.x_advance * scale
    cover = np.frombuffer(painter.render().buffer, np.uint8).reshape(100, 200, 1)
    return cover.repeat(3, axis=2).astype(int)


def assert_drawn_as(scene, wanted) -> None:
    """Where glyphs overlap, one lies over the other, and their coverage is not summed."""
    difference = np.abs(shot(scene) - wanted)
    assert difference.max() <= 2 * EIGHTH_OF_A_PIXEL
    assert (difference > EIGHTH_OF_A_PIXEL).sum() <= 0.01 * np.count_nonzero(wanted)


def lines_of(world, text, **style) -> list[str]:
    return [str(line.text) for line in layout_of(world, hv.Text(text, **style)).lines]
