"""A line round a picture's shape, as a picture of its own that is drawn behind it."""

import math
import struct
import weakref
from typing import Any

import numpy as np
from PIL import Image

from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.graphics.pictures import Bitmap, Bytes, Figures, Pixels, Surface
from ecs_hyperview.graphics.quads import Quads

MAX_SIDE = 1024
"""Texels. The rim of a larger picture is painted coarser, and stretched."""

STEPS_AN_OCTAVE = 8
"""A picture that grows or shrinks has its rim painted again this often."""

KEPT = 32
"""The most rims that one picture keeps."""

LENGTH_DIGITS = 8
_LOOK = np.dtype("V32")

_rims = weakref.WeakKeyDictionary[Pixels, dict[tuple[int, int, float], Bitmap]]()


def rims_of(quads: Quads, widths: Floats) -> tuple[Quads, Ints]:
    """Quads for the rims of these, and the row that each is for."""
    # Each kind of rim is looked up once, however many quads have it. A turn is no new kind.
    lengths = [np.hypot(*edge.T).round(LENGTH_DIGITS) for edge in (quads.across, quads.down)]
    looks = np.column_stack([quads.index, *lengths, widths]).view(_LOOK)[:, 0]
    kinds: dict[bytes, int] = {}
    which = np.array([kinds.setdefault(look, len(kinds)) for look in looks.tolist()], np.intp)
    places, bitmaps, margins = np.full(len(kinds), -1), list[Bitmap](), []
    for kind, (index, across, down, width) in enumerate(struct.iter_unpack("4d", b"".join(kinds))):
        picture: Any = quads.pictures[int(index)]
        if isinstance(picture, Surface | Figures) or not (0 < across * down < math.inf):
            continue
        shrink = min(MAX_SIDE / max(across, down), 1)
        height, length = picture.pixels.shape[:2]
        key = (
            _texels(across * shrink, length),
            _texels(down * shrink, height),
            round(width * shrink, 1),
        )
        known = _rims.setdefault(picture, {})
        if key not in known:
            if len(known) >= KEPT:
                del known[next(iter(known))]
            known[key] = _painted(picture.pixels, *key)
        places[kind] = len(bitmaps)
        bitmaps.append(known[key])
        margins.append((math.ceil(key[2]) / key[0], math.ceil(key[2]) / key[1]))
    kept = np.flatnonzero(places[which] >= 0)
    rims, shown = quads.take(kept), places[which[kept]]
    margin = np.array(margins).reshape(-1, 2, 1)[shown]
    sideways, upward = rims.across * margin[:, 0], rims.down * margin[:, 1]
    rims.pictures, rims.index, rims.extra = bitmaps, shown, None
    rims.origin = rims.origin - sideways - upward
    rims.across, rims.down = rims.across + 2 * sideways, rims.down + 2 * upward
    return rims, kept


def _texels(pixels: float, own: int) -> int:
    """A whole size is kept. Any other is rounded to a few steps from the picture's own."""
    if abs(pixels - round(pixels)) > 1e-6:
        pixels = own * 2 ** (round(math.log2(pixels / own) * STEPS_AN_OCTAVE) / STEPS_AN_OCTAVE)
    return max(round(pixels), 1)


def _painted(pixels: Bytes, width: int, height: int, rim: float) -> Bitmap:
    """White, wherever a point of the shape is within `rim`, but not deep inside it."""
    enlarged = width >= pixels.shape[1] and height >= pixels.shape[0]
    sampling = Image.Resampling.NEAREST if enlarged else Image.Resampling.BILINEAR
    alpha = np.asarray(Image.fromarray(pixels[..., 3]).resize((width, height), sampling))
    margin = math.ceil(rim)
    wide = np.pad(alpha, margin)
    grown = wide.copy()
    # Each row of a disc is a run of texels, and the runs get longer toward its middle.
    run, reached = wide.copy(), 0
    for rise in range(margin, -1, -1):
        half = math.sqrt(max((rim + 0.5) ** 2 - rise**2, 0)) - 0.5
        if half < 0:
            continue
        while reached < math.floor(half):
            run, reached = _widened(run), reached + 1
        part = half - reached
        row = np.rint(run * (1 - part) + _widened(run) * part).astype(np.uint8)
        np.maximum(grown[rise:], row[: len(row) - rise], out=grown[rise:])
        np.maximum(grown[: len(row) - rise], row[rise:], out=grown[: len(row) - rise])
    solid_inside = _widened(_widened(~wide).T).T == 0
    image = np.full((*wide.shape, 4), 255, np.uint8)
    image[..., 3] = np.where(solid_inside, 0, grown)
    return Bitmap(image)


def _widened(alpha: Bytes) -> Bytes:
    """Each texel takes the greatest of itself and those to its left and right."""
    wide = alpha.copy()
    np.maximum(wide[:, 1:], alpha[:, :-1], out=wide[:, 1:])
    np.maximum(wide[:, :-1], alpha[:, 1:], out=wide[:, :-1])
    return wide
