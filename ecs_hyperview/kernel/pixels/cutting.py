"""Scanline rasterisation of a polygon, as a mask."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import bytes_of, ceil, doubles_of, whole


def clear_outside(
    pixels: NDArray[np.uint8],
    points: tuple[Any, ...],
    grid: tuple[float, float, float, float],
    size: tuple[float, float],
) -> None:
    """Clears each pixel whose centre is outside a polygon (even-odd), or beyond 0 to `size`.

    `grid` is the left and top of the pixels, and one's width and height.
    """
    rows: int = pixels.shape[0]
    columns: int = pixels.shape[1]
    count: int = len(points)
    corners, flips = np.empty(2 * count), np.zeros(columns + 1, np.uint8)
    pixel, xy, flip = bytes_of(pixels), doubles_of(corners), bytes_of(flips)
    for i in range(count):
        xy[2 * i], xy[2 * i + 1] = points[i]
    left, top, across, down = grid
    start: int = 0
    stop: int = columns
    while start < stop and left + (start + 0.5) * across < 0:
        start += 1
    while start < stop and left + (stop - 0.5) * across > size[0]:
        stop -= 1
    for row in range(rows):
        y = top + (row + 0.5) * down
        for i in range(count):
            j = i + 1 if i + 1 < count else 0
            if (xy[2 * i + 1] <= y) == (xy[2 * j + 1] <= y):
                continue
            # Every edge runs downward, so that two neighbours round their shared edge alike.
            upper = j if xy[2 * i + 1] > xy[2 * j + 1] else i
            lower = i + j - upper
            x0, y0, x1, y1 = xy[2 * upper], xy[2 * upper + 1], xy[2 * lower], xy[2 * lower + 1]
            crossing = x0 + (y - y0) / (y1 - y0) * (x1 - x0)
            first: int = whole(min(max(ceil((crossing - left) / across) - 2, 0.0), columns))
            while first < columns and left + (first + 0.5) * across < crossing:
                first += 1
            flip[first] ^= 1
        inside: int = 0
        end: int = stop if 0 <= y <= size[1] else 0
        for column in range(columns):
            inside ^= flip[column]
            flip[column] = 0
            pixel[4 * (row * columns + column) + 3] *= inside & (column >= start) & (column < end)
