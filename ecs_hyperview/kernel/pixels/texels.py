"""Makes pixels ready for a texture atlas."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Bytes, bytes_of, cfunc


def filled_box(alphas: NDArray[np.uint8]) -> tuple[int, int, int, int]:
    """The left, top, right and bottom around all that is not 0. With none, right is 0."""
    rows: int = alphas.shape[0]
    columns: int = alphas.shape[1]
    alpha = bytes_of(alphas)
    left: int = columns
    top: int = rows
    right: int = 0
    bottom: int = 0
    for row in range(rows):
        first: int = 0
        while first < columns and not alpha[row * columns + first]:
            first += 1
        if first < columns:
            end: int = columns
            while end > right and not alpha[row * columns + end - 1]:
                end -= 1
            left, top, right, bottom = min(left, first), min(top, row), max(right, end), row + 1
    return left, top, right, bottom


def premultiply_and_extend(
    block: NDArray[np.uint8], left: int, top: int, right: int, bottom: int
) -> None:
    """Premultiplies the pixels within these edges, and repeats the outermost beyond them."""
    rows: int = block.shape[0]
    columns: int = block.shape[1]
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


@cfunc
def _copy_texels(texel: Bytes, source: int, target: int, count: int) -> None:
    for i in range(4 * count):
        texel[4 * target + i] = texel[4 * source + i]
