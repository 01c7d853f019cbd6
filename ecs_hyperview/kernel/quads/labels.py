"""Puts blocks of text on their Gobs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import doubles_of, longs_of, whole
from ecs_hyperview.kernel.common.quad_layout import new_records, reals_of, write_quad
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    ANCHOR_Y,
    GOB_COLUMNS,
    HEIGHT,
    POSE_ANGLE,
    POSE_ASKED,
    POSE_COLUMNS,
    POSE_GOB,
    POSE_SCALE,
    POSE_X,
    POSE_Y,
    WIDTH,
    Z,
)
from ecs_hyperview.kernel.quads.sprites import paint_of, turned_box

BLOCK_WIDTH, BLOCK_HEIGHT, BLOCK_MARGIN, BLOCK_RIGHT, BLOCK_BELOW = range(5)
BLOCK_REACH, BLOCK_COLUMNS = range(5, 7)
"""How far from its Gob a block may lie."""


def measure_blocks(blocks: NDArray[np.float64], letterings: list[Any], rows: list[int]) -> None:
    """Fills these rows of the table from the Letterings in them."""
    block = doubles_of(blocks)
    for row in rows:
        text = letterings[row]
        at: int = row * BLOCK_COLUMNS
        block[at + BLOCK_WIDTH], block[at + BLOCK_HEIGHT] = text.width, text.height
        block[at + BLOCK_RIGHT], block[at + BLOCK_BELOW] = text.right, text.below
        block[at + BLOCK_MARGIN] = text.margin
        size = block[at + BLOCK_WIDTH] + block[at + BLOCK_HEIGHT] + 2 * block[at + BLOCK_MARGIN]
        block[at + BLOCK_REACH] = size + abs(block[at + BLOCK_RIGHT]) + abs(block[at + BLOCK_BELOW])


def place_blocks(
    gobs: NDArray[np.float64],
    entities: NDArray[np.int64],
    poses: NDArray[np.float64],
    blocks: NDArray[np.float64],
) -> NDArray[np.int64]:
    """A record for each pose. The text is centred on the picture, or else placed by the anchor."""
    count: int = len(poses)
    records = new_records(count)
    gob, ids, pose = doubles_of(gobs), longs_of(entities), doubles_of(poses)
    block, real, word = doubles_of(blocks), reals_of(records), longs_of(records)
    for made in range(count):
        to = made * POSE_COLUMNS
        row, index = whole(pose[to + POSE_GOB]), whole(pose[to + POSE_ASKED])
        at, own, scale = row * GOB_COLUMNS, index * BLOCK_COLUMNS, pose[to + POSE_SCALE]
        across, down = block[own + BLOCK_WIDTH], block[own + BLOCK_HEIGHT]
        width, height = gob[at + WIDTH] * scale, gob[at + HEIGHT] * scale
        margin = block[own + BLOCK_MARGIN]
        left: float = -gob[at + ANCHOR_X] * across * scale
        top: float = -gob[at + ANCHOR_Y] * down * scale
        if width != 0 and height != 0:
            left = (0.5 - gob[at + ANCHOR_X]) * width - across * scale / 2
            top = (0.5 - gob[at + ANCHOR_Y]) * height - down * scale / 2
        left += (block[own + BLOCK_RIGHT] - margin) * scale
        top += (block[own + BLOCK_BELOW] - margin) * scale
        width, height = (across + 2 * margin) * scale, (down + 2 * margin) * scale
        place = pose[to + POSE_X], pose[to + POSE_Y], pose[to + POSE_ANGLE]
        edges = turned_box(place, left, top, width, height)
        write_quad(real, word, made, edges, gob[at + Z], ids[row], index, paint_of(gob, at), -1)
    return records
