"""Puts blocks of text on their Gobs."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import doubles_of, longs_of
from ecs_hyperview.kernel.glyphs.runs import Lettering


def lettering_reaches(letterings: list[Lettering]) -> NDArray[np.float64]:
    """How far from its Gob each may lie."""
    count: int = len(letterings)
    reaches = np.empty(count)
    reach = doubles_of(reaches)
    for row in range(count):
        it: Lettering = letterings[row]
        reach[row] = it.width + it.height + 2 * it.margin + abs(it.right) + abs(it.below)
    return reaches


def place_letterings(
    letterings: list[Lettering], indices: NDArray[np.int64], poses: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The origins, acrosses and downs (3, n, 2) of their quads.

    `poses` (9, n) has x, y, the cosine and sine of the angle, the scale, the anchor, and the scaled
    size of the picture on which the text is centred. With no picture, the anchor places the text.
    """
    count: int = len(indices)
    edges = np.empty((3, count, 2))
    edge, index, pose = doubles_of(edges), longs_of(indices), doubles_of(poses)
    for row in range(count):
        it: Lettering = letterings[index[row]]
        cosine, sine = pose[2 * count + row], pose[3 * count + row]
        scale = pose[4 * count + row]
        anchor_x, anchor_y = pose[5 * count + row], pose[6 * count + row]
        width, height = pose[7 * count + row], pose[8 * count + row]
        left: float = -anchor_x * it.width * scale
        top: float = -anchor_y * it.height * scale
        if width != 0 and height != 0:
            left = (0.5 - anchor_x) * width - it.width * scale / 2
            top = (0.5 - anchor_y) * height - it.height * scale / 2
        left += (it.right - it.margin) * scale
        top += (it.below - it.margin) * scale
        width, height = (it.width + 2 * it.margin) * scale, (it.height + 2 * it.margin) * scale
        at = 2 * row
        edge[at] = pose[row] + left * cosine - top * sine
        edge[at + 1] = pose[count + row] + left * sine + top * cosine
        edge[at + 2 * count], edge[at + 2 * count + 1] = width * cosine, width * sine
        edge[at + 4 * count], edge[at + 4 * count + 1] = -height * sine, height * cosine
    return edges
