"""Finds how far down the screen the quads of y-sorted entities stand."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import lower_bound
from ecs_hyperview.kernel.common.native import cinline, doubles_of, longs_of
from ecs_hyperview.kernel.common.quad_layout import (
    IS_HUD,
    QUAD_ENTITY,
    QUAD_FOOT,
    QUAD_PAINT,
    QUAD_WORDS,
    read_edges,
    reals_of,
)
from ecs_hyperview.kernel.quads.layout import DEPTH_SCALE, GOB_COLUMNS, HEIGHT, HUD, SCALE
from ecs_hyperview.kernel.quads.poses import place_of
from ecs_hyperview.kernel.quads.sprites import picture_edges


def find_feet(
    records: NDArray[np.int64],
    gobs: NDArray[np.float64],
    entities: NDArray[np.int64],
    members: NDArray[np.int64],
    carriers: NDArray[np.int64],
    drops: NDArray[np.float64],
    moment: tuple[float, float, float],
    downward: tuple[float, float],
) -> None:
    """Gives each quad of the sorted `members` the bottom edge of its carrier's picture.

    With no picture, a rider takes its carrier's place, and any other quad its own bottom edge.
    `drops` are added to what comes from a carrier: one for all quads, or one each. The dot product
    of a scene vector with `downward` is how far down the screen it goes.
    """
    count: int = len(records)
    size: int = len(entities)
    member_count: int = len(members)
    each: int = min(len(drops) - 1, 1)
    real, word, gob, ids = (
        reals_of(records),
        longs_of(records),
        doubles_of(gobs),
        longs_of(entities),
    )
    member, carrier, drop = longs_of(members), longs_of(carriers), doubles_of(drops)
    place = 0
    row = 0
    for number in range(count):
        to = number * QUAD_WORDS
        entity = word[to + QUAD_ENTITY]
        place = lower_bound(member, member_count, entity, place)
        if place == member_count or member[place] != entity:
            continue
        row = lower_bound(ids, size, carrier[place], row)
        if row == size or ids[row] != carrier[place]:
            continue
        at = row * GOB_COLUMNS
        scale = gob[at + SCALE] * gob[at + DEPTH_SCALE]
        if scale <= 0:
            continue
        if gob[at + HEIGHT] > 0 or ids[row] != entity:
            pose = place_of(gob, at, moment)
            edges = picture_edges(gob, at, pose, scale if gob[at + HEIGHT] > 0 else 0.0)
            real[to + QUAD_FOOT] = (
                _bottom(edges, gob[at + HUD] != 0, downward) + drop[number * each]
            )
        else:
            on_hud: bool = word[to + QUAD_PAINT] & IS_HUD != 0
            real[to + QUAD_FOOT] = _bottom(read_edges(real, to), on_hud, downward)


@cinline
def _bottom(
    edges: tuple[float, float, float, float, float, float],
    on_hud: bool,
    downward: tuple[float, float],
) -> float:
    x, y = downward
    if on_hud:
        x, y = 0.0, 1.0
    across, down = edges[2] * x + edges[3] * y, edges[4] * x + edges[5] * y
    return edges[0] * x + edges[1] * y + max(across, 0.0) + max(down, 0.0)
