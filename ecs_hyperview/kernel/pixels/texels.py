"""Makes pixels ready for a texture atlas."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import bytes_of
from ecs_hyperview.kernel.pixels.natives import channels_of

HALVES, LOW_BYTES = 0x0080_0080_0080, 0x00FF_00FF_00FF


def filled_box(pixels: NDArray[np.uint8]) -> tuple[int, int, int, int]:
    """The edges around all that is not clear, and the texel that it fades into. All 0 for none."""
    height: int = pixels.shape[0]
    width: int = pixels.shape[1]
    given = channels_of(pixels)
    left: int = width
    top: int = height
    right: int = 0
    bottom: int = 0
    for row in range(height):
        alphas: int = 4 * row * width + 3
        first: int = 0
        while first < width and not given[alphas + 4 * first]:
            first += 1
        if first < width:
            end: int = width
            while end > right and not given[alphas + 4 * end - 4]:
                end -= 1
            left, top, right, bottom = min(left, first), min(top, row), max(right, end), row + 1
    if right == 0:
        return 0, 0, 0, 0
    return max(left - 1, 0), max(top - 1, 0), min(right + 1, width), min(bottom + 1, height)


def texel_block(pixels: NDArray[np.uint8], edges: tuple[int, int, int, int]) -> NDArray[np.uint8]:
    """Part of a picture, whose edge repeats beyond it. Premultiplied, so clear lends no colour."""
    x0, y0, x1, y1 = edges
    height: int = pixels.shape[0]
    width: int = pixels.shape[1]
    rows, columns = y1 - y0, x1 - x0
    block = np.empty((rows, columns, 4), np.uint8)
    texel, given = bytes_of(block), channels_of(pixels)
    for row in range(rows):
        line = min(max(y0 + row, 0), height - 1) * width
        for column in range(columns):
            source = 4 * (line + min(max(x0 + column, 0), width - 1))
            target = 4 * (row * columns + column)
            alpha: int = given[source + 3]
            # The three products lie side by side in one number.
            color: int = given[source + 2]
            color = (color << 16 | given[source + 1]) << 16 | given[source]
            color = color * alpha + HALVES
            color += color >> 8 & LOW_BYTES
            texel[target], texel[target + 1] = color >> 8 & 255, color >> 24 & 255
            texel[target + 2], texel[target + 3] = color >> 40 & 255, alpha
    return block
