"""A quad is a record of 64-bit words: first floats, and then whole numbers.

`graphics.quads.Quads` says what each means.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cfunc,
    cinline,
    doubles_of,
    whole,
)

ORIGIN_X, ORIGIN_Y, ACROSS_X, ACROSS_Y, DOWN_X, DOWN_Y, QUAD_Z, QUAD_FOOT = range(8)
QUAD_ENTITY, QUAD_INDEX, QUAD_STYLE, QUAD_EXTRA, QUAD_PAINT, QUAD_WORDS = range(8, 14)
"""QUAD_EXTRA is a row of a table that goes with the records, or -1."""

EXTRA_COLUMNS = 8

COLOR_BITS, IS_SMOOTH, IS_HUD, IS_EXACT = 0xFFFFFFFF, 0x1_00000000, 0x100_00000000, 0x10000_00000000
"""From its lowest byte up, QUAD_PAINT has red, green, blue, alpha and these three flags."""


def new_records(count: int) -> NDArray[np.int64]:
    return np.empty((count, QUAD_WORDS), np.int64)


@cfunc
def reals_of(records: Any) -> Doubles:
    """The view for a record's floats. `longs_of` gives that for the rest."""
    return doubles_of(records.view(np.float64))


@cinline
def write_quad(
    real: Doubles,
    word: Longs,
    row: int,
    edges: tuple[float, float, float, float, float, float],
    z: float,
    entity: int,
    index: int,
    paint: int,
    style: int,
) -> None:
    """`edges` are the origin, across and down."""
    at = row * QUAD_WORDS
    write_edges(real, at, edges)
    real[at + QUAD_Z], real[at + QUAD_FOOT] = z, -INFINITY
    word[at + QUAD_ENTITY], word[at + QUAD_INDEX] = entity, index
    word[at + QUAD_STYLE], word[at + QUAD_EXTRA], word[at + QUAD_PAINT] = style, -1, paint


@cinline
def write_edges(
    real: Doubles, at: int, edges: tuple[float, float, float, float, float, float]
) -> None:
    real[at + ORIGIN_X], real[at + ORIGIN_Y] = edges[0], edges[1]
    real[at + ACROSS_X], real[at + ACROSS_Y] = edges[2], edges[3]
    real[at + DOWN_X], real[at + DOWN_Y] = edges[4], edges[5]


@cinline
def read_edges(real: Doubles, at: int) -> tuple[float, float, float, float, float, float]:
    return real[at], real[at + 1], real[at + 2], real[at + 3], real[at + 4], real[at + 5]


@cinline
def copy_words(source: Longs, at: int, target: Longs, to: int) -> None:
    """Copies a record from its QUAD_Z on."""
    target[to + QUAD_Z], target[to + QUAD_FOOT] = source[at + QUAD_Z], source[at + QUAD_FOOT]
    target[to + QUAD_ENTITY] = source[at + QUAD_ENTITY]
    target[to + QUAD_INDEX] = source[at + QUAD_INDEX]
    target[to + QUAD_STYLE] = source[at + QUAD_STYLE]
    target[to + QUAD_EXTRA] = source[at + QUAD_EXTRA]
    target[to + QUAD_PAINT] = source[at + QUAD_PAINT]


@cinline
def premultiplied(red: float, green: float, blue: float, opacity: float) -> int:
    """Channels from 0 to 255, and an opacity from 0 to 1, as the COLOR_BITS."""
    low = whole(red * opacity + 0.5) | whole(green * opacity + 0.5) << 8
    return low | whole(blue * opacity + 0.5) << 16 | whole(255 * opacity + 0.5) << 24
