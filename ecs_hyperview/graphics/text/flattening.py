"""Text as one picture, for what works on a whole picture, as a shader or a rim does."""

import math

import numpy as np

from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.pictures import WHITE, Bitmap
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.software import PillowRenderer
from ecs_hyperview.graphics.view import Viewpoint, project, quantize_scale
from ecs_hyperview.kernel.glyphs.runs import Lettering

MAX_PIXELS = 8_000_000
"""A larger block is painted coarser, and stretched."""


def flattened(quads: Quads, rows: Ints, view: Viewpoint) -> Quads:
    """Each Lettering among these rows becomes a Bitmap, cut down to its ink."""
    texts = [
        (row, picture)
        for row in rows.tolist()
        if isinstance(picture := quads.pictures[quads.index[row]], Lettering)
    ]
    if not texts:
        return quads
    quads, pictures = quads.copy(), list(quads.pictures)
    for row, text in texts:
        size = text.width + 2 * text.margin, text.height + 2 * text.margin
        if not all(size):  # An empty text. Its quad has no area, so nothing shows.
            quads.index[row] = len(pictures)
            pictures.append(WHITE)
            continue
        across, down, smooth = (
            quads.across[row] / size[0],
            quads.down[row] / size[1],
            quads.smooth[row],
        )
        magnify = math.hypot(*across) * (1 if quads.hud[row] else view.zoom)
        density = view.scale * quantize_scale(magnify) if smooth and magnify else 1.0
        density = min(density, math.sqrt(MAX_PIXELS / (size[0] * size[1])))
        if text.flat is None or text.flat[0] != (density, smooth):
            text.flat = (density, smooth), *_painted(text, size, density, smooth)
        _, bitmap, (left, top, right, bottom) = text.flat
        quads.origin[row] += across * left + down * top
        quads.across[row], quads.down[row] = across * (right - left), down * (bottom - top)
        quads.index[row] = len(pictures)
        pictures.append(bitmap)
    quads.pictures = pictures
    return quads


def _painted(
    text: Lettering, size: tuple[float, float], density: float, smooth: bool
) -> tuple[Bitmap, list[float]]:
    """The picture, and its edges in the Lettering's quad."""
    view = Viewpoint(size, 0, 0, scale=density)
    whole = Quads.build([text], 0, (0, 0), (size[0], 0), (0, size[1]), smooth=smooth, hud=True)
    image = PillowRenderer().picture([project(whole, view)], view.pixels, (0, 0, 0, 0))
    box = tuple(np.add(image.getbbox() or (0, 0, 0, 0), (-1, -1, 1, 1)).tolist())
    return Bitmap(np.asarray(image.convert("RGBA").crop(box))), [edge / density for edge in box]
