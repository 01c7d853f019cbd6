"""Reads Bars into a table, and puts them over their Gobs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, cfunc, doubles_of, longs_of, whole
from ecs_hyperview.kernel.common.quad_layout import (
    IS_HUD,
    IS_SMOOTH,
    new_records,
    premultiplied,
    reals_of,
    write_quad,
)
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    ANCHOR_Y,
    GOB_COLUMNS,
    HEIGHT,
    HUD,
    OPACITY,
    POSE_ASKED,
    POSE_COLUMNS,
    POSE_GOB,
    POSE_SCALE,
    POSE_X,
    POSE_Y,
    VISIBLE,
    WIDTH,
    Z,
)

BAR_SHARE, BAR_WIDTH, BAR_HEIGHT, BAR_X, BAR_Y, BAR_REACH, BAR_COLORS = range(7)
"""A width of 0 is the picture's. The reach is how far from its Gob it may lie, or -1 if hidden."""
BAR_COLUMNS = BAR_COLORS + 8

BAR_GAP = 4.0
"""Pixels between a picture and the bar above it."""

BARE_WIDTH = 100.0
"""Pixels, for a bar whose Gob has no picture."""


def read_bars(
    table: NDArray[np.float64],
    entities: NDArray[np.int64],
    bars: Any,
    rows: NDArray[np.int64],
    find: Callable[[int, Any], Any],
    health_kind: type,
    rgba: Callable[[Any], Any],
) -> None:
    """Fills these rows of the table from `bars[row]`, which have been checked."""
    cells, ids, chosen = doubles_of(table), longs_of(entities), longs_of(rows)
    colors: dict[int, Any] = {}  # By identity: the Bars keep them alive.
    for index in range(len(rows)):
        bar, at = bars[chosen[index]], chosen[index] * BAR_COLUMNS
        value, maximum = bar.value, bar.maximum
        if value is None and (health := find(ids[chosen[index]], health_kind)) is not None:
            value, maximum = health.points, maximum or health.maximum
        share: float = 0.0 if value is None else _share(float(value), float(maximum or 1.0))
        right, below = bar.offset
        cells[at + BAR_SHARE], cells[at + BAR_WIDTH] = share, float(bar.width or 0.0)
        cells[at + BAR_HEIGHT] = float(bar.height)
        cells[at + BAR_X], cells[at + BAR_Y] = float(right), float(below)
        reach: float = max(cells[at + BAR_WIDTH], BARE_WIDTH) + cells[at + BAR_HEIGHT]
        reach += abs(cells[at + BAR_X]) + abs(cells[at + BAR_Y])
        cells[at + BAR_REACH] = -1.0 if share >= 1 and bar.hide_full else reach
        for side in range(2):
            color = bar.back if side else bar.color
            if (channels := colors.get(id(color))) is None:
                channels = colors[id(color)] = rgba(color)
            for channel in range(4):
                cells[at + BAR_COLORS + 4 * side + channel] = float(channels[channel])


def place_bars(
    gobs: NDArray[np.float64],
    entities: NDArray[np.int64],
    poses: NDArray[np.float64],
    table: NDArray[np.float64],
) -> NDArray[np.int64]:
    """Records of style 0, for the full part of each bar and for the empty part."""
    count: int = len(poses)
    records = new_records(2 * count)
    gob, ids, pose = doubles_of(gobs), longs_of(entities), doubles_of(poses)
    bar, real, word = doubles_of(table), reals_of(records), longs_of(records)
    made = 0
    for to in range(0, count * POSE_COLUMNS, POSE_COLUMNS):
        row, own = whole(pose[to + POSE_GOB]), whole(pose[to + POSE_ASKED]) * BAR_COLUMNS
        at, scale = row * GOB_COLUMNS, pose[to + POSE_SCALE]
        # The picture's unturned box, so that the bar holds still over something that spins.
        across, down = gob[at + WIDTH] * scale, gob[at + HEIGHT] * scale
        width, height, z = bar[own + BAR_WIDTH], bar[own + BAR_HEIGHT], gob[at + Z]
        if across > 0 and down > 0:
            width = width if width > 0 else across
            left = (0.5 - gob[at + ANCHOR_X]) * across - width / 2
            top = -gob[at + ANCHOR_Y] * down - BAR_GAP - height
            z = z if gob[at + HUD] != 0 else INFINITY
        else:
            width = width if width > 0 else BARE_WIDTH
            left, top = -gob[at + ANCHOR_X] * width, -gob[at + ANCHOR_Y] * height
        left = left + pose[to + POSE_X] + bar[own + BAR_X]
        top = top + pose[to + POSE_Y] + bar[own + BAR_Y]
        for side in range(2):
            start: float = bar[own + BAR_SHARE] if side else 0.0
            end: float = 1.0 if side else bar[own + BAR_SHARE]
            if end > start:
                color = own + BAR_COLORS + 4 * side
                opacity = gob[at + OPACITY] * gob[at + VISIBLE] * bar[color + 3] / 255
                paint = premultiplied(bar[color], bar[color + 1], bar[color + 2], opacity)
                paint |= IS_SMOOTH | whole(gob[at + HUD]) * IS_HUD
                edges = left + start * width, top, (end - start) * width, 0.0, 0.0, height
                write_quad(real, word, made, edges, z, ids[row], 0, paint, 0)
                made += 1
    return records[:made]


@cfunc
def _share(value: float, maximum: float) -> float:
    return 1.0 if value >= maximum else 0.0 if value <= 0 else value / maximum
