"""Where Gobs appear in a frame that falls between two steps, and the quads of their pictures."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Doubles,
    bytes_of,
    cfunc,
    doubles_of,
    floor,
    longs_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    ANCHOR_Y,
    ANGLE,
    DEPTH_SCALE,
    DRIFT_X,
    DRIFT_Y,
    FLIP_X,
    FLIP_Y,
    GOB_COLUMNS,
    HEIGHT,
    HUD,
    LAST_ANGLE,
    LAST_X,
    LAST_Y,
    LONGEST,
    OPACITY,
    PICTURE,
    POSE_COLUMNS,
    RED,
    REPEATS,
    SCALE,
    SMOOTH,
    VISIBLE,
    WIDTH,
    X,
    Y,
    Z,
)
from ecs_hyperview.kernel.quads.natives import cos, sin

SUDDEN_PIXELS = 12.0
"""A move this much longer than twice the one before is a jump, and is not drawn part way."""

SUDDEN_TURN = 1.0
"""Radians. A larger turn in one step is a jump."""

FULL_TURN = math.tau


def note_places(gobs: NDArray[np.float64], steps: int, longest: float) -> None:
    """Makes each Gob's place its last place. `steps` have passed since the last call, or 0."""
    count: int = len(gobs)
    gob = doubles_of(gobs)
    for row in range(count):
        at = row * GOB_COLUMNS
        pace = 0.0
        if steps > 0 and gob[at + LONGEST] > 0:
            dx, dy = gob[at + X] - gob[at + LAST_X], gob[at + Y] - gob[at + LAST_Y]
            pace = sqrt(dx * dx + dy * dy) / steps
        gob[at + LONGEST] = min(2 * pace + SUDDEN_PIXELS, longest)
        gob[at + LAST_X], gob[at + LAST_Y] = gob[at + X], gob[at + Y]
        gob[at + LAST_ANGLE] = gob[at + ANGLE]


def pose_gobs(
    gobs: NDArray[np.float64],
    chosen: NDArray[np.int64],
    margins: NDArray[np.float64],
    back: float,
    scroll: tuple[float, float],
    rect: tuple[float, float, float, float],
) -> list[NDArray[Any]]:
    """Poses those of the `chosen` rows that come within their margins of `rect`.

    There may be one margin for all.
    `back` is the share of the latest step to undo, and `scroll` how far the camera has gone.
    Returns their indices in `chosen`, their poses, and their quads' arrays from `index` to `hud`.
    """
    count: int = len(chosen)
    poses, edges = np.empty((count, POSE_COLUMNS)), np.empty((3, count, 2))
    numbers, flags = np.empty((2, count), np.int64), np.empty((2, count), np.bool_)
    colors = np.empty((count, 4), np.uint8)
    gob, rows, margin = doubles_of(gobs), longs_of(chosen), doubles_of(margins)
    pose, edge, number = doubles_of(poses), doubles_of(edges), longs_of(numbers)
    flag, color = bytes_of(flags), bytes_of(colors)
    left, top, right, bottom = rect
    each: int = min(len(margins) - 1, 1)
    found = 0
    for index in range(count):
        at = rows[index] * GOB_COLUMNS
        x, y, angle = gob[at + X], gob[at + Y], gob[at + ANGLE]
        if back > 0 and gob[at + LONGEST] > 0:
            dx, dy = x - gob[at + LAST_X], y - gob[at + LAST_Y]
            if sqrt(dx * dx + dy * dy) <= gob[at + LONGEST]:
                x, y = x - dx * back, y - dy * back
            angle -= _gentle_turn(angle - gob[at + LAST_ANGLE]) * back
        scale = gob[at + SCALE] * gob[at + DEPTH_SCALE]
        if scale <= 0:
            continue
        width, height = gob[at + WIDTH] * scale, gob[at + HEIGHT] * scale
        if gob[at + HUD] == 0:
            x, y = x + scroll[0] * gob[at + DRIFT_X], y + scroll[1] * gob[at + DRIFT_Y]
            reach: float = width * (abs(gob[at + ANCHOR_X] - 0.5) + 0.5)
            reach += height * (abs(gob[at + ANCHOR_Y] - 0.5) + 0.5)
            reach += margin[index * each] * max(scale, 1.0)
            if gob[at + REPEATS] == 0 and (
                x + reach < left or x - reach > right or y + reach < top or y - reach > bottom
            ):
                continue
        to = found * POSE_COLUMNS
        pose[to + X], pose[to + Y], pose[to + Z] = x, y, gob[at + Z]
        pose[to + ANGLE], pose[to + SCALE] = angle, scale
        number[found], number[count + found] = index, whole(gob[at + PICTURE])
        flag[found], flag[count + found] = whole(gob[at + SMOOTH]), whole(gob[at + HUD])
        _place_picture(gob, at, x, y, angle, width, height, edge, 2 * found, 2 * count)
        opacity = gob[at + OPACITY] * gob[at + VISIBLE]
        for channel in range(3):
            color[4 * found + channel] = whole(gob[at + RED + channel] * opacity + 0.5)
        color[4 * found + 3] = whole(255 * opacity + 0.5)
        found += 1
    arrays = [numbers[0], poses, numbers[1], *edges, colors, *flags]
    return [array[:found] for array in arrays]


@cfunc
def _place_picture(
    gob: Doubles,
    at: int,
    x: float,
    y: float,
    angle: float,
    width: float,
    height: float,
    edge: Doubles,
    to: int,
    stride: int,
) -> None:
    """Writes the origin, across and down, `stride` apart, by the rule of `transform.place`."""
    cosine, sine = cos(angle), sin(angle)
    left = (gob[at + FLIP_X] - gob[at + ANCHOR_X]) * width
    top = (gob[at + FLIP_Y] - gob[at + ANCHOR_Y]) * height
    width *= 1 - 2 * gob[at + FLIP_X]
    height *= 1 - 2 * gob[at + FLIP_Y]
    edge[to], edge[to + 1] = x + (left * cosine - top * sine), y + (left * sine + top * cosine)
    edge[to + stride], edge[to + stride + 1] = width * cosine, width * sine
    edge[to + 2 * stride], edge[to + 2 * stride + 1] = -height * sine, height * cosine


@cfunc
def _gentle_turn(turn: float) -> float:
    """The turn, the short way round, or 0 if it is a jump."""
    turn -= floor(turn / FULL_TURN + 0.5) * FULL_TURN
    return turn if abs(turn) <= SUDDEN_TURN else 0.0
