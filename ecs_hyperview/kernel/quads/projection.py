"""Moves quads to the pixels of a target."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, cinline, doubles_of, longs_of, whole
from ecs_hyperview.kernel.common.quad_layout import (
    COLOR_BITS,
    IS_EXACT,
    IS_HUD,
    IS_SMOOTH,
    ORIGIN_X,
    ORIGIN_Y,
    QUAD_ENTITY,
    QUAD_FOOT,
    QUAD_INDEX,
    QUAD_PAINT,
    QUAD_WORDS,
    QUAD_Z,
    copy_words,
    new_records,
    read_edges,
    reals_of,
    write_edges,
)
from ecs_hyperview.kernel.quads.sorting import SORT_KEYS, precedes, sort_key, sorted_rows
from ecs_hyperview.kernel.quads.vertices import nearest

TIE_BREAK = 0.005
"""Pixels. Moves edges off pixel centres and samples off texel borders, where renderers differ."""

WHOLE_TOLERANCE = 1e-6
"""Pixels. Rounding error that still counts as unscaled, unturned, or exactly half way."""

LEVELS = 32
"""A mipmap level is this times the halvings across, plus the halvings down."""


def project_quads(
    records: NDArray[np.int64],
    camera: tuple[float, float, float, float],
    scale: float,
    size: tuple[float, float],
) -> NDArray[np.int64]:
    """New records for the quads that can show, from back to front.

    A scene point, as a complex number, is multiplied by the first half of `camera`, and the second
    half is added. A HUD point is multiplied by `scale`.
    """
    count: int = len(records)
    key_array, kept_array = np.empty((count, SORT_KEYS), np.int64), np.empty(count, np.int64)
    result = new_records(count)
    real, word = reals_of(records), longs_of(records)
    new_real, new_word = reals_of(result), longs_of(result)
    keys, kept = longs_of(key_array), longs_of(kept_array)
    width, height = size
    screen: tuple[float, float, float, float] = (scale, 0.0, 0.0, 0.0)
    found = 0
    is_ordered = True
    for at in range(0, count * QUAD_WORDS, QUAD_WORDS):
        hud = word[at + QUAD_PAINT] & IS_HUD
        ox, oy, ux, uy, vx, vy = _projected(read_edges(real, at), screen if hud else camera)
        if (
            word[at + QUAD_PAINT] & COLOR_BITS
            and abs(2 * ox + ux + vx - width) < abs(ux) + abs(vx) + width
            and abs(2 * oy + uy + vy - height) < abs(uy) + abs(vy) + height
            and WHOLE_TOLERANCE * WHOLE_TOLERANCE < abs(ux * vy - uy * vx) < INFINITY
        ):
            to = found * SORT_KEYS
            keys[to], keys[to + 1] = 1 if hud else 0, sort_key(real[at + QUAD_Z])
            keys[to + 2], keys[to + 3] = sort_key(real[at + QUAD_FOOT]), word[at + QUAD_ENTITY]
            kept[found] = at
            is_ordered = is_ordered and (found == 0 or not precedes(keys, found, found - 1))
            if is_ordered:
                write_edges(new_real, found * QUAD_WORDS, (ox, oy, ux, uy, vx, vy))
                copy_words(word, at, new_word, found * QUAD_WORDS)
            found += 1
    if not is_ordered:
        order_array = sorted_rows(keys, found)
        order = longs_of(order_array)
        for row in range(found):
            at, to = kept[order[row]], row * QUAD_WORDS
            hud = word[at + QUAD_PAINT] & IS_HUD
            write_edges(new_real, to, _projected(read_edges(real, at), screen if hud else camera))
            copy_words(word, at, new_word, to)
    return result[:found]


def settle_quads(
    records: NDArray[np.int64],
    pictures: list[Any],
    pixel_art: bool,
    bitmap: Any,
    texels_of: Callable[[Any], tuple[int, int, bool]],
    mipmap_of: Callable[[Any, int], Any],
) -> None:
    """Puts quads of their picture's own size on whole pixels, and marks those as exact.

    One at under half its size is given a mipmap, which joins `pictures`. For a picture of another
    type than `bitmap`, `texels_of` gives its width and height, and whether it can have mipmaps.
    A figure has no size, and stays where it is.
    """
    count: int = len(records)
    picture_count: int = len(pictures)
    # For each picture: 1 once it is measured, its texels, and its latest mipmap's level and place.
    known = np.zeros((picture_count, 6))
    real, word, size = reals_of(records), longs_of(records), doubles_of(known)
    mipmaps: dict[int, int] = {}
    kept_bits: int = ~(IS_EXACT | IS_SMOOTH) if pixel_art else ~IS_EXACT
    for at in range(0, count * QUAD_WORDS, QUAD_WORDS):
        index = word[at + QUAD_INDEX]
        if not 0 <= index < picture_count:
            raise IndexError(f"a quad shows picture {index}, but there are {picture_count}")
        own = 6 * index
        if size[own] == 0:
            picture: Any = pictures[index]
            if type(picture) is bitmap:
                shape: Any = picture.pixels.shape
                across, down, can_shrink = shape[1], shape[0], True
            else:
                across, down, can_shrink = texels_of(picture)
            size[own], size[own + 1] = 1.0, float(across)
            size[own + 2], size[own + 3] = float(down), 1.0 if can_shrink else 0.0
        word[at + QUAD_PAINT] &= kept_bits
        width, height = size[own + 1], size[own + 2]
        ox, oy, ux, uy, vx, vy = read_edges(real, at)
        misfit = abs(abs(ux) + abs(uy) - width) + abs(abs(vx) + abs(vy) - height)
        if misfit < WHOLE_TOLERANCE and min(abs(uy) + abs(vx), abs(ux) + abs(vy)) < WHOLE_TOLERANCE:
            word[at + QUAD_PAINT] |= IS_EXACT
            ox, oy = nearest(ox + WHOLE_TOLERANCE), nearest(oy + WHOLE_TOLERANCE)
            write_edges(real, at, (ox, oy, nearest(ux), nearest(uy), nearest(vx), nearest(vy)))
        elif width > 0:
            real[at + ORIGIN_X], real[at + ORIGIN_Y] = ox + TIE_BREAK, oy + TIE_BREAK
            if not (word[at + QUAD_PAINT] & IS_SMOOTH and size[own + 3] > 0):
                continue
            level = LEVELS * _halvings(width, ux, uy) + _halvings(height, vx, vy)
            if level == 0:
                continue
            if level != size[own + 4]:
                key = index * LEVELS * LEVELS + level
                if key not in mipmaps:
                    mipmaps[key] = len(pictures)
                    pictures.append(mipmap_of(pictures[index], level))
                size[own + 4], size[own + 5] = float(level), float(mipmaps[key])
            word[at + QUAD_INDEX] = whole(size[own + 5])


@cinline
def _projected(
    edges: tuple[float, float, float, float, float, float],
    camera: tuple[float, float, float, float],
) -> tuple[float, float, float, float, float, float]:
    ox, oy, ux, uy, vx, vy = edges
    cosine, sine, right, below = camera
    ox, oy = ox * cosine - oy * sine + right, ox * sine + oy * cosine + below
    ux, uy = ux * cosine - uy * sine, ux * sine + uy * cosine
    return ox, oy, ux, uy, vx * cosine - vy * sine, vx * sine + vy * cosine


@cinline
def _halvings(texels: float, x: float, y: float) -> int:
    """0 down to half size. Below that, as many as bring the texels nearest to the edge's length."""
    squared = x * x + y * y
    count = 0
    if 4 * squared + WHOLE_TOLERANCE < texels * texels:
        while texels > 1 and texels * texels > 2 * squared and count < LEVELS - 1:
            texels /= 2
            count += 1
    return count
