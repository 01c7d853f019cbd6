"""Reads the fields of Gobs that are not plain numbers into their table."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Bits, doubles_of, longs_of, masks_of, whole
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    ANCHOR_Y,
    BLUE,
    DEPTH_SCALE,
    FLIP_X,
    FLIP_Y,
    GOB_COLUMNS,
    GREEN,
    HEIGHT,
    PICTURE,
    RED,
    SMOOTH,
    VISIBLE,
    WIDTH,
)


def read_looks(
    table: NDArray[np.float64],
    gobs: list[Any],
    rows: NDArray[np.int64],
    masks: NDArray[np.uint64],
    tint_bits: Bits,
    measure: Callable[[Any], tuple[int, float, float]],
    rgb: Callable[[Any], Sequence[float]],
) -> bool:
    """Fills the columns from WIDTH to PICTURE, or the tint alone for a mask within `tint_bits`.

    `measure` gives an image's index, width and height. Returns whether it was needed.
    """
    cells, chosen, changed = doubles_of(table), longs_of(rows), masks_of(masks)
    size: int = len(table)
    # By identity, because hashing a made picture reads every one of its fields.
    measured: dict[int, tuple[Any, Any]] = {}
    for index in range(min(len(rows), len(masks))):
        row: int = chosen[index]
        if not 0 <= row < min(size, len(gobs)):
            raise IndexError(f"there is no row {row} among {size}")
        gob = gobs[row]
        start: int = row * GOB_COLUMNS
        tint = gob.tint
        red, green, blue = tint if type(tint) is tuple else rgb(tint)
        cells[start + RED], cells[start + GREEN] = float(red), float(green)
        cells[start + BLUE] = float(blue)
        if not changed[index] & ~tint_bits:
            continue
        image = gob.image
        if (key := id(image)) not in measured:
            measured[key] = image, measure(image)
        picture, width, height = measured[key][1]
        across, down = gob.anchor
        cells[start + WIDTH] = float(width if gob.width is None else gob.width)
        cells[start + HEIGHT] = float(height if gob.height is None else gob.height)
        cells[start + ANCHOR_X], cells[start + ANCHOR_Y] = float(across), float(down)
        cells[start + FLIP_X] = 1.0 if gob.flip_x else 0.0
        cells[start + FLIP_Y] = 1.0 if gob.flip_y else 0.0
        cells[start + SMOOTH] = 1.0 if gob.smooth else 0.0
        cells[start + VISIBLE] = 1.0 if gob.visible else 0.0
        cells[start + PICTURE] = float(picture)
        cells[start + DEPTH_SCALE] = 1.0
    return len(measured) > 0


def drop_unused_pictures(table: NDArray[np.float64], pictures: list[Any]) -> list[Any]:
    """Those of `pictures` that some Gob shows. The table is numbered to match."""
    size: int = len(table)
    unseen: int = len(pictures)
    numbers = np.zeros(unseen + 1, np.int64)
    cells, number = doubles_of(table), longs_of(numbers)
    number[0] = -1
    for row in range(size):
        place = whole(cells[row * GOB_COLUMNS + PICTURE]) + 1
        if number[place] == 0:
            number[place] = 1
            unseen -= 1
            if unseen == 0:
                return pictures
    kept: list[Any] = []
    for index in range(len(pictures)):
        if number[index + 1]:
            number[index + 1] = len(kept)
            kept.append(pictures[index])
    for at in range(PICTURE, size * GOB_COLUMNS, GOB_COLUMNS):
        cells[at] = float(number[whole(cells[at]) + 1])
    return kept
