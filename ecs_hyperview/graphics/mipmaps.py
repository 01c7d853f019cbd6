"""Smaller copies of pictures, so that one drawn at under half its size does not shimmer.

Each is a picture of its own, so it cannot take colour from a neighbour in the atlas.
"""

import weakref

import numpy as np
from PIL import Image

from ecs_hyperview.graphics.pictures import Bitmap, Pixels
from ecs_hyperview.kernel.quads.projection import LEVELS

_reduced = weakref.WeakKeyDictionary[Pixels, dict[int, Bitmap]]()


def mipmap_of(picture: Pixels, level: int) -> Bitmap:
    """The copy at a level: `LEVELS` for each halving across, and 1 for each down."""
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
