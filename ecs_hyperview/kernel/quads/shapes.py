"""Turns the rows of a DrawList into quads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    bytes_of,
    cinline,
    doubles_of,
    longs_of,
    sqrt,
    whole,
)
from ecs_hyperview.kernel.common.quad_layout import (
    EXTRA_COLUMNS,
    IS_HUD,
    IS_SMOOTH,
    QUAD_ENTITY,
    QUAD_EXTRA,
    QUAD_PAINT,
    QUAD_STYLE,
    QUAD_WORDS,
    QUAD_Z,
    new_records,
    premultiplied,
    reals_of,
    write_quad,
)
from ecs_hyperview.kernel.quads.bands import cut_bands
from ecs_hyperview.kernel.quads.draw_list import (
    FILL,
    FILLED,
    LINE,
    ROUND,
    SHAPE_COLOR,
    SHAPE_COLUMNS,
    SHAPE_HUD,
    SHAPE_KIND,
    SHAPE_RADIUS,
    SHAPE_STYLE,
    SHAPE_WIDTH,
    SHAPE_Z,
    STAMP,
    DrawList,
)
from ecs_hyperview.kernel.quads.natives import cos, sin
from ecs_hyperview.kernel.quads.pen import WHOLE_ARC
from ecs_hyperview.kernel.quads.sprites import turned_box

WHOLE_TURN = -2.0
"""In the place of a cosine: the box is not cut to an arc."""

LARGEST_BOX = 1e18
"""Pixels, so that its square fits a 32-bit float."""


def place_shapes(
    shapes: DrawList, first: int, scale: float, zoom: float, stamps: NDArray[np.float64]
) -> tuple[Any, Any]:
    """The records and extras of all but the paths. Their entities count up from `first`.

    Picture 0 is the box, and the stamps follow. `stamps` has their left, top, width and height.
    """
    records, extras = new_records(shapes.count), np.empty((shapes.count, EXTRA_COLUMNS))
    real, word, extra = reals_of(records), longs_of(records), doubles_of(extras)
    row, stamp = doubles_of(shapes.rows), doubles_of(stamps)
    made = 0
    boxes = 0
    for number in range(shapes.count):
        at = number * SHAPE_COLUMNS
        z, style = row[at + SHAPE_Z], whole(row[at + SHAPE_STYLE])
        if row[at + SHAPE_KIND] < STAMP:
            magnify: float = scale if row[at + SHAPE_HUD] != 0 else zoom * scale
            edges = _rounded_box(row, at, magnify, extra, boxes * EXTRA_COLUMNS)
            write_quad(real, word, made, edges, z, first + number, 0, _ink(row, at, 1.0), style)
            word[made * QUAD_WORDS + QUAD_EXTRA] = boxes
            boxes += 1
            made += 1
        elif row[at + SHAPE_KIND] == STAMP:
            index, size = whole(row[at + 3]), row[at + SHAPE_RADIUS]
            left, top = stamp[4 * index] * size, stamp[4 * index + 1] * size
            width, height = stamp[4 * index + 2] * size, stamp[4 * index + 3] * size
            edges = turned_box((row[at], row[at + 1], row[at + 2]), left, top, width, height)
            paint = _ink(row, at, min(row[at + SHAPE_WIDTH], 1.0))
            write_quad(real, word, made, edges, z, first + number, index + 1, paint, style)
            made += 1
    return records[:made], extras[:boxes] if boxes else None


def place_paths(shapes: DrawList, first: int, scale: float, zoom: float) -> tuple[Any, Any, Any]:
    """As `cut_bands`, for the paths. Their entities count up from `first`."""
    row, point = doubles_of(shapes.rows), doubles_of(shapes.points)
    total = 0
    for at in range(0, shapes.count * SHAPE_COLUMNS, SHAPE_COLUMNS):
        if row[at + SHAPE_KIND] >= FILL:
            total += whole(row[at + 1])
    edges, magnify = np.empty((total, 8)), np.empty(shapes.count)
    counts, sources = np.empty(shapes.count, np.int64), np.empty(shapes.count, np.int64)
    filled = np.empty(shapes.count, np.bool_)
    edge, scales, is_filled = doubles_of(edges), doubles_of(magnify), bytes_of(filled)
    length, source = longs_of(counts), longs_of(sources)
    paths = 0
    to = 0
    for number in range(shapes.count):
        at = number * SHAPE_COLUMNS
        if row[at + SHAPE_KIND] < FILL:
            continue
        source[paths], length[paths] = number, whole(row[at + 1])
        is_filled[paths] = row[at + SHAPE_KIND] == FILL
        scales[paths] = scale if row[at + SHAPE_HUD] != 0 else zoom * scale
        start, radius = 2 * whole(row[at]), row[at + SHAPE_WIDTH] / 2
        for _ in range(length[paths]):
            edge[to], edge[to + 1] = point[start], point[start + 1]
            edge[to + 2], edge[to + 3] = point[start + 2], point[start + 3]
            edge[to + 4], edge[to + 5], edge[to + 6], edge[to + 7] = radius, radius, 1.0, 1.0
            start, to = start + 2, to + 8
        paths += 1
    records, extras, table = cut_bands(edges, counts[:paths], filled, magnify)
    real, word = reals_of(records), longs_of(records)
    count: int = len(records)
    for to in range(0, count * QUAD_WORDS, QUAD_WORDS):
        number = source[word[to + QUAD_ENTITY]]
        at = number * SHAPE_COLUMNS
        real[to + QUAD_Z], word[to + QUAD_ENTITY] = row[at + SHAPE_Z], first + number
        word[to + QUAD_STYLE], word[to + QUAD_PAINT] = (
            whole(row[at + SHAPE_STYLE]),
            _ink(row, at, 1.0),
        )
    return records, extras, table


@cinline
def _ink(row: Doubles, at: int, opacity: float) -> int:
    color = at + SHAPE_COLOR
    paint = premultiplied(
        row[color], row[color + 1], row[color + 2], opacity * row[color + 3] / 255
    )
    return paint | IS_SMOOTH | whole(row[at + SHAPE_HUD]) * IS_HUD


@cinline
def _rounded_box(
    row: Doubles, at: int, magnify: float, extra: Doubles, to: int
) -> tuple[float, float, float, float, float, float]:
    """The edges of a line, rectangle, circle or arc. It writes the extras for `box_cover`."""
    a, b, c, d = row[at], row[at + 1], row[at + 2], row[at + 3]
    kind, radius, width = row[at + SHAPE_KIND], row[at + SHAPE_RADIUS], row[at + SHAPE_WIDTH]
    x, y = (a + c) / 2, (b + d) / 2
    half_x: float = abs(c - a) / 2
    half_y: float = abs(d - b) / 2
    ahead_x = 1.0
    ahead_y = 0.0
    thickness: float = INFINITY
    extra[to + 6], extra[to + 7] = WHOLE_TURN, 0.0
    if kind == LINE:
        half_x, half_y = sqrt(half_x * half_x + half_y * half_y), width / 2
        if half_x > 0:
            ahead_x, ahead_y = (c - a) / 2 / half_x, (d - b) / 2 / half_x
    elif kind == ROUND:
        x, y, half_x, half_y = a, b, radius, radius
        if abs(d - c) < WHOLE_ARC:
            ahead_x, ahead_y = cos((c + d) / 2), sin((c + d) / 2)
            extra[to + 6], extra[to + 7] = cos(abs(d - c) / 2), sin(abs(d - c) / 2)
            thickness = 0.0 if c == d else thickness
    corner: float = min(radius, min(half_x, half_y))
    if kind != LINE and width < FILLED:
        half_x, half_y, thickness = half_x + width / 2, half_y + width / 2, min(thickness, width)
        if kind == ROUND or corner > 0:
            corner += width / 2
    thickness = min(thickness, 2 * min(half_x, half_y))
    half_x, half_y = min(half_x * magnify, LARGEST_BOX), min(half_y * magnify, LARGEST_BOX)
    extra[to], extra[to + 1], extra[to + 2], extra[to + 3] = half_x + 1, half_y + 1, half_x, half_y
    extra[to + 4] = min(corner * magnify, LARGEST_BOX)
    extra[to + 5] = min(thickness * magnify, LARGEST_BOX)
    across, down = 2 * extra[to] / magnify, 2 * extra[to + 1] / magnify
    ux, uy, vx, vy = ahead_x * across, ahead_y * across, -ahead_y * down, ahead_x * down
    return x - (ux + vx) / 2, y - (uy + vy) / 2, ux, uy, vx, vy
