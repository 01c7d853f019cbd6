"""Puts blocks of text on their Gobs."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import doubles_of, longs_of
from ecs_hyperview.kernel.glyphs.runs import Lettering

BLOCK_WIDTH, BLOCK_HEIGHT, MARGIN, RIGHT, BELOW, REACH, BLOCK_COLUMNS = range(7)


def block_table(letterings: list[Lettering]) -> NDArray[np.float64]:
    """(n, BLOCK_COLUMNS) Their sizes side by side, and how far from its Gob each may lie."""
    count: int = len(letterings)
    blocks = np.empty((count, BLOCK_COLUMNS))
    block = doubles_of(blocks)
    for row in range(count):
        it: Lettering = letterings[row]
        at = row * BLOCK_COLUMNS
        block[at + BLOCK_WIDTH], block[at + BLOCK_HEIGHT] = it.width, it.height
        block[at + MARGIN], block[at + RIGHT], block[at + BELOW] = it.margin, it.right, it.below
        block[at + REACH] = it.width + it.height + 2 * it.margin + abs(it.right) + abs(it.below)
    return blocks


def place_letterings(
    blocks: NDArray[np.float64], indices: NDArray[np.int64], poses: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The origins, acrosses and downs (3, n, 2) of their quads.

    `poses` (9, n) has x, y, the cosine and sine of the angle, the scale, the anchor, and the scaled
    size of the picture on which the text is centred. With no picture, the anchor places the text.
    """
    count: int = len(indices)
    edges = np.empty((3, count, 2))
    edge, index, pose = doubles_of(edges), longs_of(indices), doubles_of(poses)
    block = doubles_of(blocks)
    for row in range(count):
        first = index[row] * BLOCK_COLUMNS
        across, down = block[first + BLOCK_WIDTH], block[first + BLOCK_HEIGHT]
        margin = block[first + MARGIN]
        cosine, sine = pose[2 * count + row], pose[3 * count + row]
        scale = pose[4 * count + row]
        anchor_x, anchor_y = pose[5 * count + row], pose[6 * count + row]
        width, height = pose[7 * count + row], pose[8 * count + row]
        left: float = -anchor_x * across * scale
        top: float = -anchor_y * down * scale
        if width != 0 and height != 0:
            left = (0.5 - anchor_x) * width - across * scale / 2
            top = (0.5 - anchor_y) * height - down * scale / 2
        left += (block[first + RIGHT] - margin) * scale
        top += (block[first + BELOW] - margin) * scale
        width, height = (across + 2 * margin) * scale, (down + 2 * margin) * scale
        at = 2 * row
        edge[at] = pose[row] + left * cosine - top * sine
        edge[at + 1] = pose[count + row] + left * sine + top * cosine
        edge[at + 2 * count], edge[at + 2 * count + 1] = width * cosine, width * sine
        edge[at + 4 * count], edge[at + 4 * count + 1] = -height * sine, height * cosine
    return edges
