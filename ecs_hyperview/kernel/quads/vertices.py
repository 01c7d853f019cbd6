"""Writes the vertices of quads, whose pictures lie in patches of texture pages."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Bits,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
    masks_of,
    whole,
)
from ecs_hyperview.kernel.common.quad_layout import (
    COLOR_BITS,
    EXTRA_COLUMNS,
    IS_EXACT,
    IS_SMOOTH,
    QUAD_EXTRA,
    QUAD_INDEX,
    QUAD_PAINT,
    QUAD_STYLE,
    QUAD_WORDS,
    read_edges,
    reals_of,
)
from ecs_hyperview.kernel.quads.natives import singles_of

PATCH_COLUMNS = 9
"""Left, top, right and bottom as shares of the picture, the same of the page, and the page."""

SUBPIXELS = 256.0
"""Corners are rounded to this part of a pixel, so quads that share an edge leave no crack."""

HUGE_EDGE = 16384.0
"""Pixels. A quad with a longer edge is cut down to the target, or 32-bit floats would bend it."""

FARTHEST = 1e30
"""Pixels. No corner is further off than this, so none overflows a 32-bit float."""

ROUNDER = 6755399441055744.0
"""1.5 times 2 to the 52nd. A sum with it has no fraction left."""


def write_vertices(
    quads: Any,
    size: tuple[float, float],
    known: dict[int, bytes],
    patches_of: Callable[[Any], bytes],
    plain: Any,
) -> tuple[Any, Any, Any, list[Any]]:
    """For each patch of each quad: its vertices (m, 4, 4), their colours and extras. Then runs.

    A picture's patches are packed floats: `known` by its id, or else given by `patches_of`. One
    that has a texture of its own has a negative page.
    A run of patches that one call can draw is its first, how many, its page or such a picture,
    whether it is smooth, and its style, which is `plain` for quads that have none.
    """
    records, pictures, styles = quads.records, quads.pictures, [plain, *quads.styles]
    count: int = len(records)
    real, word = reals_of(records), longs_of(records)
    places, patches, total_patches = _patch_table(records, pictures, known, patches_of)
    total: int = total_patches
    style_count: int = len(styles)
    code_array = np.zeros(style_count, np.int64)
    place, patch, codes = longs_of(places), doubles_of(patches), longs_of(code_array)
    vertices, colors = np.empty((total, 4, 4), np.float32), np.empty((total, 2), np.uint64)
    has_extras: bool = quads.extras is not None
    extras = quads.extras if has_extras else patches
    # Left unset for the quads that have none, since their programs read none.
    corner_extras = np.empty((4 * total if has_extras else 0, EXTRA_COLUMNS), np.float32)
    vertex, color = singles_of(vertices), masks_of(colors)
    extra, corner_extra = doubles_of(extras), singles_of(corner_extras)
    distinct: dict[Any, int] = {}
    starts: list[Any] = []
    done = 0
    last_page = 0
    last_smooth = 0
    last_code = 0
    for at in range(0, count * QUAD_WORDS, QUAD_WORDS):
        ox, oy, ux, uy, vx, vy = read_edges(real, at)
        index, paint, style = (
            word[at + QUAD_INDEX],
            word[at + QUAD_PAINT],
            word[at + QUAD_STYLE] + 1,
        )
        if not 0 <= style < style_count:
            raise IndexError(f"a quad has style {style - 1}, but there are {style_count - 1}")
        if codes[style] == 0:
            codes[style] = distinct.setdefault(styles[style], style + 1)
        # An exact quad looks the same either way: it joins the run before it, or is nearest, which
        # is cheaper, if it comes first, as backgrounds do.
        sampling: int = last_smooth if paint & IS_EXACT else paint & IS_SMOOTH
        tint: Bits = paint & COLOR_BITS
        tint |= tint << 32
        for number in range(place[2 * index] - 1, place[2 * index + 1] - 1):
            own = number * PATCH_COLUMNS
            page: int = whole(patch[own + 8]) if patch[own + 8] >= 0 else -1 - index
            if page != last_page or sampling != last_smooth or codes[style] != last_code:
                last_page, last_smooth, last_code = page, sampling, codes[style]
                source = page if page >= 0 else pictures[index]
                starts.append((done, source, sampling != 0, styles[last_code - 1]))
            left, top, right, bottom = patch[own], patch[own + 1], patch[own + 2], patch[own + 3]
            s0, t0, s1, t1 = patch[own + 4], patch[own + 5], patch[own + 6], patch[own + 7]
            is_huge: bool = max(abs(ux) + abs(vx), abs(uy) + abs(vy)) > HUGE_EDGE
            if is_huge:
                area = ux * vy - uy * vx
                low, high = _shares(vy / area, -vx / area, ox, oy, size)
                left, right, s0, s1 = _narrowed(left, right, s0, s1, low, high)
                low, high = _shares(-uy / area, ux / area, ox, oy, size)
                top, bottom, t0, t1 = _narrowed(top, bottom, t0, t1, low, high)
            x0, y0, x1, y1 = ox + left * ux, oy + left * uy, ox + right * ux, oy + right * uy
            to = 16 * done
            vertex[to], vertex[to + 1] = _snapped(x0 + top * vx, y0 + top * vy, is_huge)
            vertex[to + 2], vertex[to + 3] = s0, t0
            vertex[to + 4], vertex[to + 5] = _snapped(x1 + top * vx, y1 + top * vy, is_huge)
            vertex[to + 6], vertex[to + 7] = s1, t0
            vertex[to + 8], vertex[to + 9] = _snapped(x1 + bottom * vx, y1 + bottom * vy, is_huge)
            vertex[to + 10], vertex[to + 11] = s1, t1
            vertex[to + 12], vertex[to + 13] = _snapped(x0 + bottom * vx, y0 + bottom * vy, is_huge)
            vertex[to + 14], vertex[to + 15] = s0, t1
            color[2 * done], color[2 * done + 1] = tint, tint
            if has_extras and word[at + QUAD_EXTRA] >= 0:
                for column in range(EXTRA_COLUMNS):
                    value = extra[word[at + QUAD_EXTRA] * EXTRA_COLUMNS + column]
                    to = 4 * EXTRA_COLUMNS * done + column
                    corner_extra[to], corner_extra[to + EXTRA_COLUMNS] = value, value
                    corner_extra[to + 2 * EXTRA_COLUMNS] = value
                    corner_extra[to + 3 * EXTRA_COLUMNS] = value
            done += 1
    runs = []
    for run in range(len(starts)):
        first, source, smooth, look = starts[run]
        end = starts[run + 1][0] if run + 1 < len(starts) else total
        runs.append((first, end - first, source, smooth, look))
    return vertices, colors, corner_extras if has_extras else None, runs


@cfunc
def _patch_table(
    records: NDArray[np.int64], pictures: Any, known: dict[int, bytes], patches_of: Any
) -> tuple[Any, Any, Any]:
    """Each picture's first and end in a table, counted from 1; the table; the quads' total."""
    count: int = len(records)
    places = np.zeros((len(pictures), 2), np.int64)
    word, place = longs_of(records), longs_of(places)
    tables: list[bytes] = []
    size = 1
    total = 0
    for at in range(QUAD_INDEX, count * QUAD_WORDS, QUAD_WORDS):
        own = 2 * word[at]
        if place[own] == 0:
            picture = pictures[word[at]]
            table: bytes = known.get(id(picture)) or patches_of(picture)
            tables.append(table)
            place[own] = size
            size += len(table) // (8 * PATCH_COLUMNS)
            place[own + 1] = size
        total += place[own + 1] - place[own]
    return places, np.frombuffer(bytearray().join(tables)), total


@cinline
def nearest(value: float) -> float:
    """The nearest whole number, or of two the even one. It is exact up to 2 to the 51st."""
    return (value + ROUNDER) - ROUNDER


@cinline
def _snapped(x: float, y: float, is_huge: bool) -> tuple[float, float]:
    if is_huge:
        x, y = min(max(x, -FARTHEST), FARTHEST), min(max(y, -FARTHEST), FARTHEST)
    return nearest(x * SUBPIXELS) / SUBPIXELS, nearest(y * SUBPIXELS) / SUBPIXELS


@cfunc
def _shares(
    along_x: float, along_y: float, ox: float, oy: float, size: tuple[float, float]
) -> tuple[float, float]:
    """The least and greatest of `along . (point - o)` over the target, with a pixel to spare."""
    left, right = along_x * (-1 - ox), along_x * (size[0] + 1 - ox)
    top, bottom = along_y * (-1 - oy), along_y * (size[1] + 1 - oy)
    return min(left, right) + min(top, bottom), max(left, right) + max(top, bottom)


@cfunc
def _narrowed(
    start: float, end: float, first: float, last: float, low: float, high: float
) -> tuple[float, float, float, float]:
    """The part of a stretch between `low` and `high`, and of the texels that lie along it."""
    low, high = min(max(low, start), end), min(max(high, start), end)
    rate = (last - first) / (end - start)
    return low, high, first + (low - start) * rate, first + (high - start) * rate
