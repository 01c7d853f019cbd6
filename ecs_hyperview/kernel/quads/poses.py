"""Where Gobs appear in a frame that falls between two steps."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import lower_bound
from ecs_hyperview.kernel.common.native import (
    Doubles,
    cfunc,
    cinline,
    doubles_of,
    floor,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.quads.layout import (
    ANCHOR_X,
    ANCHOR_Y,
    ANGLE,
    DEPTH_SCALE,
    DRIFT_X,
    DRIFT_Y,
    GOB_COLUMNS,
    HEIGHT,
    HUD,
    LAST_ANGLE,
    LAST_X,
    LAST_Y,
    LONGEST,
    POSE_ANGLE,
    POSE_ASKED,
    POSE_COLUMNS,
    POSE_GOB,
    POSE_SCALE,
    POSE_X,
    POSE_Y,
    REPEATS,
    SCALE,
    WIDTH,
    X,
    Y,
    Z,
)

SUDDEN_PIXELS = 12.0
"""A move this much longer than twice the one before is a jump, and is not drawn part way."""

SUDDEN_TURN = 1.0
"""Radians. A larger turn in one step is a jump."""

FULL_TURN = math.tau

EVERY_LAYER = np.array([[-math.inf, math.inf]])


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


def blended_place(gobs: NDArray[np.float64], row: int, back: float) -> tuple[float, float, float]:
    """A Gob's x, y and angle, with this share of the latest step undone."""
    return place_of(doubles_of(gobs), row * GOB_COLUMNS, (back, 0.0, 0.0))


def pose_gobs(
    gobs: NDArray[np.float64],
    entities: NDArray[np.int64],
    wanted: NDArray[np.int64],
    margins: NDArray[np.float64],
    moment: tuple[float, float, float],
    rect: tuple[float, float, float, float],
    layers: Any,
    without: NDArray[np.int64],
) -> NDArray[np.float64]:
    """The poses of the `wanted` entities that come within their margins of `rect`.

    There may be one margin for all, and a negative one leaves its entity out. So does a z in none
    of the `layers`, or being among the sorted `without`. `moment` is as for `place_of`.
    """
    count: int = len(wanted)
    size: int = len(entities)
    ranges = layer_table(layers)
    layer_count: int = len(ranges)
    barred_count: int = len(without)
    poses = np.empty((count, POSE_COLUMNS))
    gob, ids, asked = doubles_of(gobs), longs_of(entities), longs_of(wanted)
    margin, layer, barred = doubles_of(margins), doubles_of(ranges), longs_of(without)
    pose = doubles_of(poses)
    left, top, right, bottom = rect
    each: int = min(len(margins) - 1, 1)
    found = 0
    row = 0
    skipped = 0
    for index in range(count):
        if margin[index * each] < 0:
            continue
        if barred_count > 0:
            skipped = lower_bound(barred, barred_count, asked[index], skipped)
            if skipped < barred_count and barred[skipped] == asked[index]:
                continue
        row = lower_bound(ids, size, asked[index], row)
        at = row * GOB_COLUMNS
        if (
            row == size
            or ids[row] != asked[index]
            or not in_layers(gob[at + Z], layer, layer_count)
        ):
            continue
        scale = gob[at + SCALE] * gob[at + DEPTH_SCALE]
        x, y, angle = place_of(gob, at, moment)
        reach: float = gob[at + WIDTH] * scale * (abs(gob[at + ANCHOR_X] - 0.5) + 0.5)
        reach += gob[at + HEIGHT] * scale * (abs(gob[at + ANCHOR_Y] - 0.5) + 0.5)
        reach += margin[index * each] * max(scale, 1.0)
        # Written in any case, and kept by counting it: a branch here could not be predicted.
        to = found * POSE_COLUMNS
        pose[to + POSE_X], pose[to + POSE_Y] = x, y
        pose[to + POSE_ANGLE], pose[to + POSE_SCALE] = angle, scale
        pose[to + POSE_GOB], pose[to + POSE_ASKED] = float(row), float(index)
        away: float = max(max(left - x, x - right), max(top - y, y - bottom))
        if gob[at + HUD] + gob[at + REPEATS] > 0:
            away = 0.0
        if scale > 0:
            found += away <= reach
    return poses[:found]


@cfunc
def layer_table(layers: Any) -> NDArray[np.float64]:
    """(n, 2) A Viewpoint's `layers`."""
    if layers is None:
        return EVERY_LAYER
    table = np.empty((len(layers), 2))
    layer = doubles_of(table)
    for number in range(len(layers)):
        layer[2 * number], layer[2 * number + 1] = (
            float(layers[number][0]),
            float(layers[number][1]),
        )
    return table


@cinline
def in_layers(z: float, layer: Doubles, count: int) -> bool:
    for number in range(count):  # noqa: SIM110 - a generator would be no C loop
        if layer[2 * number] <= z <= layer[2 * number + 1]:
            return True
    return False


@cinline
def place_of(
    gob: Doubles, at: int, moment: tuple[float, float, float]
) -> tuple[float, float, float]:
    """The x, y and angle at which a Gob is drawn.

    `moment` is the share of the latest step to undo, and how far the camera has scrolled.
    """
    x, y, angle = gob[at + X], gob[at + Y], gob[at + ANGLE]
    back = moment[0]
    if back > 0 and gob[at + LONGEST] > 0:
        dx, dy = x - gob[at + LAST_X], y - gob[at + LAST_Y]
        if dx * dx + dy * dy <= gob[at + LONGEST] * gob[at + LONGEST]:
            x, y = x - dx * back, y - dy * back
        if angle != gob[at + LAST_ANGLE]:
            angle -= _gentle_turn(angle - gob[at + LAST_ANGLE]) * back
    if gob[at + HUD] == 0:
        x, y = x + moment[1] * gob[at + DRIFT_X], y + moment[2] * gob[at + DRIFT_Y]
    return x, y, angle


@cinline
def _gentle_turn(turn: float) -> float:
    """The turn, the short way round, or 0 if it is a jump."""
    turn -= floor(turn / FULL_TURN + 0.5) * FULL_TURN
    return turn if abs(turn) <= SUDDEN_TURN else 0.0
