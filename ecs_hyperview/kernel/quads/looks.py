"""Reads the fields of Gobs that are not plain numbers into their table."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Bits, doubles_of, longs_of, masks_of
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
    HUD,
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
    """Fills the columns from WIDTH to DEPTH_SCALE, or the tint alone for a mask within `tint_bits`.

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
        cells[start + HUD], cells[start + DEPTH_SCALE] = 0.0, 1.0
    return len(measured) > 0
