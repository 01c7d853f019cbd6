"""Cuts polygons and strokes into level bands, so that a pixel looks at only the edges near it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    bytes_of,
    cinline,
    doubles_of,
    floor,
    longs_of,
    whole,
)
from ecs_hyperview.kernel.common.quad_layout import (
    COLOR_BITS,
    EXTRA_COLUMNS,
    IS_SMOOTH,
    QUAD_EXTRA,
    QUAD_WORDS,
    new_records,
    reals_of,
    write_quad,
)
from ecs_hyperview.kernel.quads.natives import singles_of

LOWEST_BAND = 4.0
"""Pixels."""
MOST_BANDS = 256
EDGES_A_BAND = 3

FARTHEST_PIXELS = 1e15
"""No point is further than this from its path's first, so that its square fits a 32-bit float."""


def cut_bands(
    edges: NDArray[np.float64],
    counts: NDArray[np.int64],
    filled: NDArray[np.bool_],
    magnify: NDArray[np.float64],
) -> tuple[Any, Any, Any]:
    """A white record for each band, whose entity is its path, with the extras and their table.

    The arguments are those of `graphics.paths.path_quads`.
    """
    count: int = len(counts)
    room: int = 4 * len(edges)
    most_bands: int = len(edges) // EDGES_A_BAND + count
    records, extras = new_records(most_bands), np.empty((most_bands, EXTRA_COLUMNS))
    table, heights = np.empty((2 * room, 4), np.float32), np.empty((len(edges), 2))
    edge, length, is_filled = doubles_of(edges), longs_of(counts), bytes_of(filled)
    real, word, extra = reals_of(records), longs_of(records), doubles_of(extras)
    listed, height, scales = singles_of(table), doubles_of(heights), doubles_of(magnify)
    made = 0
    used = 0
    end = 0
    for path in range(count):
        begin, scale = end, scales[path]
        end += length[path]
        x, y = edge[8 * begin], edge[8 * begin + 1]
        top: float = INFINITY
        bottom: float = -INFINITY
        for row in range(end - begin):
            high, low = _in_pixels(edge, 8 * (begin + row), x, y, scale)
            height[2 * row], height[2 * row + 1] = high, low
            top, bottom = min(top, high), max(bottom, low)
        if not top < bottom:
            continue
        most: float = min((end - begin) // EDGES_A_BAND, MOST_BANDS)
        pieces = whole(max(min((bottom - top) / LOWEST_BAND, most), 1.0))
        lower = floor(top)
        for piece in range(1, pieces + 1):
            upper, lower = lower, floor(bottom) + 1
            if piece < pieces:
                lower = floor(top + (bottom - top) * piece / pieces)
            if used + end - begin > room:
                room = 2 * room + end - begin
                table = np.resize(table, (2 * room, 4))
                listed = singles_of(table)
            first = used
            left: float = INFINITY
            right: float = -INFINITY
            for row in range(end - begin):
                if height[2 * row] < lower and height[2 * row + 1] > upper:
                    at = 8 * (begin + row)
                    low, high = _sides(edge, at, upper, lower)
                    left, right = min(left, low), max(right, high)
                    for column in range(8):
                        listed[8 * used + column] = edge[at + column]
                    used += 1
            if used == first:
                continue
            left, to = floor(left), made * EXTRA_COLUMNS
            across, down = floor(right) + 1 - left, lower - upper
            extra[to], extra[to + 1], extra[to + 2], extra[to + 3] = left, upper, across, down
            extra[to + 4], extra[to + 5] = float(2 * first), float(used - first)
            extra[to + 6], extra[to + 7] = float(is_filled[path]), 0.0
            box = x + left / scale, y + upper / scale, across / scale, 0.0, 0.0, down / scale
            write_quad(real, word, made, box, 0.0, path, 0, COLOR_BITS | IS_SMOOTH, -1)
            word[made * QUAD_WORDS + QUAD_EXTRA] = made
            made += 1
    return records[:made], extras[:made], table[: 2 * used]


@cinline
def _in_pixels(edge: Doubles, at: int, x: float, y: float, scale: float) -> tuple[float, float]:
    """Measures an edge from a point, in place. Returns the top and bottom of what it can touch."""
    edge[at], edge[at + 1] = edge[at] - x, edge[at + 1] - y
    edge[at + 2], edge[at + 3] = edge[at + 2] - x, edge[at + 3] - y
    for to in range(at, at + 6):
        edge[to] = min(max(edge[to] * scale, -FARTHEST_PIXELS), FARTHEST_PIXELS)
    reach = max(edge[at + 4], edge[at + 5]) + 1
    return min(edge[at + 1], edge[at + 3]) - reach, max(edge[at + 1], edge[at + 3]) + reach


@cinline
def _sides(edge: Doubles, at: int, upper: float, lower: float) -> tuple[float, float]:
    """The left and right of what an edge can touch between two heights."""
    reach = max(edge[at + 4], edge[at + 5]) + 1
    x0, y0, x1, y1 = edge[at], edge[at + 1], edge[at + 2], edge[at + 3]
    first, last = x0, x1
    if abs(y1 - y0) > 1:
        rate = 1 / (y1 - y0)
        first = x0 + (x1 - x0) * min(max((upper - reach - y0) * rate, 0.0), 1.0)
        last = x0 + (x1 - x0) * min(max((lower + reach - y0) * rate, 0.0), 1.0)
    return min(first, last) - reach, max(first, last) + reach
