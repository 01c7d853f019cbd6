"""Cuts polygons and strokes into level bands, so that a pixel looks at only the edges near it."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    cfunc,
    doubles_of,
    floor,
    longs_of,
    whole,
)

BAND_COLUMNS = 7
"""A band's path, its left, top, width and height, and its first edge and number of edges."""

LOWEST_BAND = 4.0
"""Pixels."""
MOST_BANDS = 256
EDGES_A_BAND = 3

FARTHEST_PIXELS = 1e15
"""No point is further than this from its path's first, so that its square fits a 32-bit float."""


def edges_in_pixels(
    edges: NDArray[np.float64], starts: NDArray[np.int64], magnify: NDArray[np.float64]
) -> None:
    """Measures each path's edges, in place, from its first point and in the target's pixels."""
    count: int = len(magnify)
    edge, start, scale = doubles_of(edges), longs_of(starts), doubles_of(magnify)
    for path in range(count):
        x, y = edge[8 * start[path]], edge[8 * start[path] + 1]
        for at in range(8 * start[path], 8 * start[path + 1], 8):
            edge[at], edge[at + 1] = edge[at] - x, edge[at + 1] - y
            edge[at + 2], edge[at + 3] = edge[at + 2] - x, edge[at + 3] - y
            for to in range(at, at + 6):
                edge[to] = min(max(edge[to] * scale[path], -FARTHEST_PIXELS), FARTHEST_PIXELS)


def cut_bands(
    edges: NDArray[np.float64], starts: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The bands of the paths, and the rows of `edges` that each looks at, one after another.

    An edge is (8,): its ends, their radii, and their opacities. Lengths are in pixels.
    """
    count: int = len(starts) - 1
    edge, start = doubles_of(edges), longs_of(starts)
    bands = np.empty((len(edges) // EDGES_A_BAND + count, BAND_COLUMNS))
    lists = np.empty(4 * len(edges), np.int64)
    band, listed = doubles_of(bands), longs_of(lists)
    room: int = len(lists)
    made = 0
    used = 0
    for path in range(count):
        begin, end = start[path], start[path + 1]
        top: float = INFINITY
        bottom: float = -INFINITY
        for row in range(begin, end):
            high, low = _heights(edge, 8 * row)
            top, bottom = min(top, high), max(bottom, low)
        if not top < bottom:
            continue
        most: float = min((end - begin) // EDGES_A_BAND, MOST_BANDS)
        pieces = whole(max(min(floor((bottom - top) / LOWEST_BAND), most), 1.0))
        for piece in range(pieces):
            upper = floor(top + (bottom - top) * piece / pieces)
            lower = floor(top + (bottom - top) * (piece + 1) / pieces)
            if piece + 1 == pieces:
                lower = floor(bottom) + 1
            if used + end - begin > room:
                room = 2 * room + end - begin
                lists = np.resize(lists, room)
                listed = longs_of(lists)
            first = used
            left: float = INFINITY
            right: float = -INFINITY
            for row in range(begin, end):
                high, low = _heights(edge, 8 * row)
                if high < lower and low > upper:
                    low, high = _sides(edge, 8 * row, upper, lower)
                    left, right = min(left, low), max(right, high)
                    listed[used] = row
                    used += 1
            if used > first:
                at = made * BAND_COLUMNS
                band[at], band[at + 1], band[at + 2] = float(path), floor(left), upper
                band[at + 3], band[at + 4] = floor(right) + 1 - floor(left), lower - upper
                band[at + 5], band[at + 6] = float(first), float(used - first)
                made += 1
    return bands[:made], lists[:used]


@cfunc
def _heights(edge: Doubles, at: int) -> tuple[float, float]:
    """The top and bottom of what an edge can touch."""
    reach = max(edge[at + 4], edge[at + 5]) + 1
    return min(edge[at + 1], edge[at + 3]) - reach, max(edge[at + 1], edge[at + 3]) + reach


@cfunc
def _sides(edge: Doubles, at: int, upper: float, lower: float) -> tuple[float, float]:
    """The left and right of what an edge can touch between two heights."""
    reach = max(edge[at + 4], edge[at + 5]) + 1
    x0, y0, x1, y1 = edge[at], edge[at + 1], edge[at + 2], edge[at + 3]
    first, last = x0, x1
    if abs(y1 - y0) > 1:
        first = x0 + (x1 - x0) * min(max((upper - reach - y0) / (y1 - y0), 0.0), 1.0)
        last = x0 + (x1 - x0) * min(max((lower + reach - y0) / (y1 - y0), 0.0), 1.0)
    return min(first, last) - reach, max(first, last) + reach
