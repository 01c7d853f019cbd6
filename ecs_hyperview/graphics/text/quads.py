"""From blocks of text to quads, one a block, and from those to a quad for each glyph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.text.atlas import GLYPH_ATLAS
from ecs_hyperview.kernel.glyphs.expansion import GlyphExpander
from ecs_hyperview.kernel.glyphs.runs import Lettering


def lettering_quads(letterings: Sequence[Lettering], corners: ArrayLike, **style: Any) -> Quads:
    """Upright blocks, with their top left at `corners`. `style` is as for `Quads.build`."""
    boxes = np.array([box_of(it) for it in letterings]).reshape(-1, 4)
    origin, size = np.reshape(corners, (-1, 2)) + boxes[:, :2], boxes[:, 2:]
    return Quads.build(letterings, range(len(boxes)), origin, size * (1, 0), size * (0, 1), **style)


def box_of(it: Lettering) -> tuple[float, float, float, float]:
    """The left, top, width and height of its quad, from the place of its block."""
    margin = it.margin
    return it.right - margin, it.below - margin, it.width + 2 * margin, it.height + 2 * margin


def with_glyphs(
    records: Ints, pictures: list[Any], size: tuple[float, float], scale: float, seconds: float
) -> tuple[Ints, list[Any]]:
    """Records in a target of `size` and `scale`, and their pictures, with glyphs for Letterings."""
    GLYPH_ATLAS.stamp += 1
    expander = GlyphExpander(GLYPH_ATLAS, GLYPH_ATLAS.stamp, size, scale, seconds)
    try:
        return expander.expand(records, pictures), expander.pictures
    finally:
        GLYPH_ATLAS.trim()
