"""Copies the pixels within a polygon, by scanline rasterisation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import bytes_of, doubles_of, whole
from ecs_hyperview.kernel.pixels.natives import channels_of


def cut_out(
    source: NDArray[np.uint8],
    size: tuple[float, float],
    points: tuple[Any, ...],
    bounds: tuple[float, float, float, float],
    longest: float,
) -> NDArray[np.uint8]:
    """The part of a source within `bounds`, with at most `longest` pixels along a side.

    The bounds are whole numbers. The source is stretched from 0 to `size`. A pixel is clear if its
    centre lies beyond that, or outside the polygon (even-odd).
    """
    left, top, right, bottom = bounds
    columns, rows = whole(min(right - left, longest)), whole(min(bottom - top, longest))
    pixels = np.zeros((max(rows, 1), max(columns, 1), 4), np.uint8)
    if rows < 1 or columns < 1:  # So far off that a float cannot tell its sides apart.
        return pixels
    across, down = (right - left) / columns, (bottom - top) / rows
    source_rows: int = source.shape[0]
    source_columns: int = source.shape[1]
    to_column, to_row = source_columns / size[0], source_rows / size[1]
    count: int = len(points)
    scratch = np.empty(3 * count)  # The corners, and then one row's crossings as columns.
    pixel, given, xy, cuts = bytes_of(pixels), channels_of(source), doubles_of(scratch), 2 * count
    for i in range(count):
        xy[2 * i], xy[2 * i + 1] = points[i]
    within: int = 0
    beyond: int = columns
    while within < beyond and left + (within + 0.5) * across < 0:
        within += 1
    while within < beyond and left + (beyond - 0.5) * across > size[0]:
        beyond -= 1
    is_exact: bool = within < beyond and across == 1 and size[0] == source_columns
    for row in range(rows):
        y, end = top + (row + 0.5) * down, cuts
        if not 0 <= y <= size[1]:
            continue
        for i in range(count):
            j = i + 1 if i + 1 < count else 0
            if (xy[2 * i + 1] <= y) == (xy[2 * j + 1] <= y):
                continue
            # Every edge runs downward, so that two neighbours round their shared edge alike.
            upper = j if xy[2 * i + 1] > xy[2 * j + 1] else i
            lower = i + j - upper
            x0, y0, x1, y1 = xy[2 * upper], xy[2 * upper + 1], xy[2 * lower], xy[2 * lower + 1]
            crossing = x0 + (y - y0) / (y1 - y0) * (x1 - x0)
            first: int = whole(min(max((crossing - left) / across - 1, 0.0), columns))
            while first < columns and left + (first + 0.5) * across < crossing:
                first += 1
            at = end
            while at > cuts and xy[at - 1] > first:
                xy[at] = xy[at - 1]
                at -= 1
            xy[at] = float(first)
            end += 1
        line = min(whole(y * to_row), source_rows - 1) * source_columns
        for span in range(cuts, end - 1, 2):
            start, stop = max(whole(xy[span]), within), min(whole(xy[span + 1]), beyond)
            at = 4 * row * columns
            if is_exact:
                read = 4 * (line + whole(left))
                for byte in range(4 * start, 4 * stop):
                    pixel[at + byte] = given[read + byte]
                continue
            for column in range(start, stop):
                x = left + (column + 0.5) * across
                read = 4 * (line + min(whole(x * to_column), source_columns - 1))
                for byte in range(4):
                    pixel[at + 4 * column + byte] = given[read + byte]
    return pixels
