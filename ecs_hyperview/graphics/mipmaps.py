"""Smaller copies of pictures, so that one drawn at under half its size does not shimmer.

Each is a picture of its own, so it cannot take colour from a neighbour in the atlas.
"""

import weakref
from dataclasses import replace
from typing import cast

import numpy as np
from PIL import Image

from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.pictures import Bitmap, Pixels
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.projection import LEVELS

_reduced = weakref.WeakKeyDictionary[Pixels, dict[int, Bitmap]]()


def with_mipmaps(quads: Quads, levels: Ints) -> Quads:
    """Gives each quad the copy at its level: `LEVELS` for each halving across, and 1 down."""
    rows = np.flatnonzero(levels)
    keys, which = np.unique(quads.index[rows] * LEVELS**2 + levels[rows], return_inverse=True)
    copies = [
        _copy(cast(Pixels, quads.pictures[key // LEVELS**2]), key % LEVELS**2)
        for key in keys.tolist()
    ]
    index = quads.index.copy()
    index[rows] = len(quads.pictures) + which
    return replace(quads, pictures=[*quads.pictures, *copies], index=index)


def _copy(picture: Pixels, level: int) -> Bitmap:
    known = _reduced.setdefault(picture, {})
    if level not in known:
        image = Image.fromarray(picture.pixels)
        across, down = divmod(level, LEVELS)
        size = -(-image.width >> across), -(-image.height >> down)  # Rounded up.
        # A box of whole texels is exact for halves, but would take an uneven number otherwise.
        even = (size[0] << across, size[1] << down) == image.size
        sampling = Image.Resampling.BOX if even else Image.Resampling.BILINEAR
        known[level] = Bitmap(np.asarray(image.resize(size, sampling)))
    return known[level]
