"""The Pillow renderer's share of figures, lights and blend modes, worked out with numpy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from ecs_hyperview.geometry.arrays import Floats, Ints, owners_of, spread
from ecs_hyperview.graphics.figures import COVERS
from ecs_hyperview.graphics.pictures import Figures, Surface
from ecs_hyperview.kernel.quads.projection import TIE_BREAK

_NO_TABLE = np.empty((0, 4))


def covered(
    figures: Figures, extra: Sequence[float], inverse: Sequence[float], size: Sequence[int]
) -> tuple[Ints, Ints, Floats]:
    """The rows and columns of the pixels inside a quad, and how much its figure covers each.

    `inverse` maps pixels, counted from the corner of a box of `size`, to the quad's unit square.
    """
    middles = np.arange(size[1]) + 0.5
    first, last = np.zeros(size[1]), np.full(size[1], float(size[0]))
    for along, down, start in (inverse[:3], inverse[3:]):
        # Off centre, so that a pixel on the edge between two quads is in just one of them.
        at_left = along * (0.5 - TIE_BREAK) + down * (middles - TIE_BREAK / 3) + start
        if abs(along) > 1e-100:
            ends = np.ceil(np.sort([-at_left / along, (1 - at_left) / along], axis=0))
            first, last = np.maximum(first, ends[0]), np.minimum(last, ends[1])
        else:
            last = last * ((at_left >= 0) & (at_left < 1))
    counts = np.maximum(last - first, 0).astype(np.int64)
    ys, xs = owners_of(counts), spread(np.minimum(first, size[0]).astype(np.int64), counts)
    s, t = (a * (xs + 0.5) + b * (ys + 0.5) + c for a, b, c in (inverse[:3], inverse[3:]))
    table = _NO_TABLE if figures.table is None else figures.table
    return ys, xs, COVERS[figures.kind](s, t, extra, table)


def light_of(surface: Surface) -> Floats:
    """(height, width, 3) The light at each pixel of the frame."""
    quads, (width, height) = surface.frame.quads, surface.texels
    shrink = np.divide(surface.texels, surface.frame.size)
    quads = replace(
        quads, origin=quads.origin * shrink, across=quads.across * shrink, down=quads.down * shrink
    )
    low, high = (np.rint(edge).clip(0, surface.texels) for edge in quads.bounds())
    total, extras = np.empty((height, width, 3), np.float32), quads.extra
    total[:] = surface.background[:3]
    for row, inverse in enumerate(quads.inverses(low).tolist()):
        figures, (left, top) = quads.pictures[quads.index[row]], low[row].astype(int)
        assert isinstance(figures, Figures)
        assert extras is not None
        size = (high[row] - low[row]).astype(int).tolist()
        ys, xs, cover = covered(figures, extras[row].tolist(), inverse, size)
        total[top + ys, left + xs] += cover[:, None] * (quads.color[row, :3] / 255)
    planes = (Image.fromarray(total[..., channel]) for channel in range(3))
    return np.dstack(
        [
            np.asarray(plane.resize(surface.frame.size, Image.Resampling.BILINEAR))
            for plane in planes
        ]
    )


def composite(
    canvas: Image.Image,
    box: tuple[int, ...],
    where: tuple[Any, ...],
    source: Floats,
    blend: str,
    light: Floats | None,
    tint: Sequence[int],
) -> None:
    """Mixes premultiplied colours, from 0 to 255, into the pixels `where` of a box."""
    left, top, right, bottom = box
    color, alpha = source[..., :3], source[..., 3:]
    if light is not None:
        color = np.minimum(color * light[top:bottom, left:right][where], alpha if tint[3] else 255)
    pixels = np.array(canvas.crop((left, top, right, bottom)))
    mixed = pixels[where].astype(float)
    behind, clear = mixed[..., :3], 1 - alpha / 255
    if blend == "multiply":
        behind *= color / 255 + clear
    elif blend == "add":
        behind += color
    else:
        behind[:] = color + behind * (clear if blend == "normal" else 1 - color / 255)
        mixed[..., 3:] = alpha + mixed[..., 3:] * clear
    pixels[where] = np.minimum(mixed + 0.5, 255)
    canvas.paste(
        Image.frombytes("RGBa", (right - left, bottom - top), pixels.tobytes()), (left, top)
    )
