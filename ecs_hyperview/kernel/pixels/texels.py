"""Makes pixels ready for a texture atlas."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Bytes, bytes_of, cfunc


def filled_box(pixels: bytes, width: int, height: int) -> tuple[int, int, int, int]:
    """The edges around all that is not clear, and the texel that it fades into. All 0 for none."""
    left: int = width
    top: int = height
    right: int = 0
    bottom: int = 0
    for row in range(height):
        alphas: int = 4 * row * width + 3
        first: int = 0
        while first < width and not pixels[alphas + 4 * first]:
            first += 1
        if first < width:
            end: int = width
            while end > right and not pixels[alphas + 4 * end - 4]:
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
    left: int = max(-x0, 0)
    top: int = max(-y0, 0)
    right: int = min(x1, width) - x0
    bottom: int = min(y1, height) - y0
    block = np.empty((rows, columns, 4), np.uint8)
    block[top:bottom, left:right] = pixels[y0 + top : y0 + bottom, x0 + left : x0 + right]
    texel = bytes_of(block)
    for row in range(top, bottom):
        start = row * columns
        for place in range(start + left, start + right):
            alpha: int = texel[4 * place + 3]
            if alpha != 255:
                for at in range(4 * place, 4 * place + 3):
                    product: int = texel[at] * alpha + 128
                    texel[at] = (product + (product >> 8)) >> 8
        for column in range(left):
            _copy_texels(texel, start + left, start + column, 1)
        for column in range(right, columns):
            _copy_texels(texel, start + right - 1, start + column, 1)
    for row in range(top):
        _copy_texels(texel, top * columns, row * columns, columns)
    for row in range(bottom, rows):
        _copy_texels(texel, (bottom - 1) * columns, row * columns, columns)
    return block


@cfunc
def _copy_texels(texel: Bytes, source: int, target: int, count: int) -> None:
    for i in range(4 * count):
        texel[4 * target + i] = texel[4 * source + i]
