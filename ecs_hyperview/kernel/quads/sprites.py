"""The quads of posed Gobs' pictures, and of their icons.

These and the other loops over poses take the table of Gobs, its entities, and the poses.
"""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import lower_bound
from ecs_hyperview.kernel.common.native import Doubles, cinline, doubles_of, longs_of, whole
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
    BLUE,
    FLIP_X,
    FLIP_Y,
    GOB_COLUMNS,
    GREEN,
    HEIGHT,
    HUD,
    OPACITY,
    PICTURE,
    POSE_ANGLE,
    POSE_ASKED,
    POSE_COLUMNS,
    POSE_GOB,
    POSE_SCALE,
    POSE_X,
    POSE_Y,
    RED,
    SMOOTH,
    VISIBLE,
    WIDTH,
    Z,
)
from ecs_hyperview.kernel.quads.natives import cos, sin
from ecs_hyperview.kernel.quads.vertices import nearest

ICON_SIZE, ICON_IMAGE, ICON_RED, ICON_GREEN, ICON_BLUE, ICON_COLUMNS = range(6)


def place_pictures(
    gobs: NDArray[np.float64],
    entities: NDArray[np.int64],
    poses: NDArray[np.float64],
    hidden: NDArray[np.int64] | None,
) -> NDArray[np.int64]:
    """A record for each pose, or with `hidden` for each that has a picture and is not in that."""
    count: int = len(poses)
    every: bool = hidden is None
    left_out = entities[:0] if hidden is None else hidden
    barred_count: int = len(left_out)
    records = new_records(count)
    gob, ids, pose = doubles_of(gobs), longs_of(entities), doubles_of(poses)
    real, word, barred = reals_of(records), longs_of(records), longs_of(left_out)
    made = 0
    skipped = 0
    for to in range(0, count * POSE_COLUMNS, POSE_COLUMNS):
        row = whole(pose[to + POSE_GOB])
        at = row * GOB_COLUMNS
        index = whole(gob[at + PICTURE])
        if index < 0 and not every:
            continue
        if barred_count > 0:
            skipped = lower_bound(barred, barred_count, ids[row], skipped)
            if skipped < barred_count and barred[skipped] == ids[row]:
                continue
        place = pose[to + POSE_X], pose[to + POSE_Y], pose[to + POSE_ANGLE]
        edges = picture_edges(gob, at, place, pose[to + POSE_SCALE])
        write_quad(real, word, made, edges, gob[at + Z], ids[row], index, paint_of(gob, at), -1)
        made += 1
    return records[:made]


def place_icons(
    gobs: NDArray[np.float64],
    entities: NDArray[np.int64],
    poses: NDArray[np.float64],
    icons: NDArray[np.float64],
    aspects: NDArray[np.float64],
    scale: float,
    pixel: tuple[float, float],
) -> NDArray[np.int64]:
    """Records of style 0. `pixel` is the top edge of one of the target's, in the scene.

    `aspects` has each image's height over its width, and `scale` is as a Viewpoint's.
    """
    count: int = len(poses)
    records = new_records(count)
    gob, ids, pose = doubles_of(gobs), longs_of(entities), doubles_of(poses)
    icon, aspect = doubles_of(icons), doubles_of(aspects)
    real, word = reals_of(records), longs_of(records)
    made = 0
    for to in range(0, count * POSE_COLUMNS, POSE_COLUMNS):
        row, own = whole(pose[to + POSE_GOB]), whole(pose[to + POSE_ASKED]) * ICON_COLUMNS
        at = row * GOB_COLUMNS
        if gob[at + HUD] != 0 or gob[at + VISIBLE] == 0:
            continue
        index = whole(icon[own + ICON_IMAGE])
        # A whole number of the target's pixels, so that all look alike.
        side: float = max(nearest(icon[own + ICON_SIZE] * scale), 1.0)
        ux, uy = side * pixel[0], side * pixel[1]
        vx, vy = -uy * aspect[index], ux * aspect[index]
        x, y = pose[to + POSE_X] - 0.5 * (ux + vx), pose[to + POSE_Y] - 0.5 * (uy + vy)
        paint = premultiplied(
            icon[own + ICON_RED], icon[own + ICON_GREEN], icon[own + ICON_BLUE], 1.0
        )
        paint |= whole(gob[at + SMOOTH]) * IS_SMOOTH
        write_quad(real, word, made, (x, y, ux, uy, vx, vy), gob[at + Z], ids[row], index, paint, 0)
        made += 1
    return records[:made]


@cinline
def paint_of(gob: Doubles, at: int) -> int:
    opacity = gob[at + OPACITY] * gob[at + VISIBLE]
    flags = whole(gob[at + SMOOTH]) * IS_SMOOTH | whole(gob[at + HUD]) * IS_HUD
    return flags | premultiplied(gob[at + RED], gob[at + GREEN], gob[at + BLUE], opacity)


@cinline
def picture_edges(
    gob: Doubles, at: int, place: tuple[float, float, float], scale: float
) -> tuple[float, float, float, float, float, float]:
    """The origin, across and down of a Gob's picture, by the rule of `transform.place`."""
    width, height = gob[at + WIDTH] * scale, gob[at + HEIGHT] * scale
    left = (gob[at + FLIP_X] - gob[at + ANCHOR_X]) * width
    top = (gob[at + FLIP_Y] - gob[at + ANCHOR_Y]) * height
    width *= 1 - 2 * gob[at + FLIP_X]
    height *= 1 - 2 * gob[at + FLIP_Y]
    return turned_box(place, left, top, width, height)


@cinline
def turned_box(
    place: tuple[float, float, float], left: float, top: float, width: float, height: float
) -> tuple[float, float, float, float, float, float]:
    """The origin, across and down of a box that is given from an x and y, before an angle."""
    x, y, angle = place
    if angle == 0:
        return x + left, y + top, width, 0.0, 0.0, height
    cosine, sine = cos(angle), sin(angle)
    x, y = x + (left * cosine - top * sine), y + (left * sine + top * cosine)
    return x, y, width * cosine, width * sine, -height * sine, height * cosine
