"""The edges of the strokes that Trails draw."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import INFINITY, cfunc, doubles_of, longs_of, sqrt

LOOK_COLUMNS = 9
"""The head's x and y, the steps that it lasts, both ends' radii, the tail's opacity, `hud`, and
how far Parallax shifts the points."""

LARGEST_NUMBER = 1e30


def streak_edges(
    trails: list[Any],
    looks: NDArray[np.float64],
    back: float,
    longest: float,
    rect: tuple[float, float, float, float],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Edges as `cut_bands` takes them, and how many each trail has: none if it is out of `rect`.

    A trail is its points, latest first. The head takes the first one's place, since the frame lies
    `back` steps before that. An edge over `longest` is a jump, and is left clear. Bad points raise.
    """
    count: int = len(trails)
    if np.shape(looks) != (count, LOOK_COLUMNS):
        raise ValueError(f"streak_edges takes {LOOK_COLUMNS} numbers for each trail")
    edges, counts = np.empty((sum(map(len, trails)), 8)), np.zeros(count, np.int64)
    edge, made, look = doubles_of(edges), longs_of(counts), doubles_of(looks)
    used = 0
    for row in range(count):
        points: tuple[Any, ...] = tuple(trails[row])
        at = row * LOOK_COLUMNS
        length: int = len(points) - 1
        if length < 1:
            continue
        steps, head, tail, fade = look[at + 2], look[at + 3], look[at + 4], look[at + 5] - 1
        x, y = look[at], look[at + 1]
        last_x, last_y = _numbers_of(points[0])
        left, top, right, bottom = x, y, x, y
        for age in range(length):
            next_x, next_y = _numbers_of(points[age + 1])
            to = 8 * (used + age)
            young = min(max((age - back) / steps, 0.0), 1.0)
            old = min(max((age + 1 - back) / steps, 0.0), 1.0)
            end_x, end_y = next_x + look[at + 7], next_y + look[at + 8]
            edge[to], edge[to + 1], edge[to + 2], edge[to + 3] = x, y, end_x, end_y
            edge[to + 4], edge[to + 5] = head + (tail - head) * young, head + (tail - head) * old
            edge[to + 6], edge[to + 7] = 1 + fade * young, 1 + fade * old
            dx, dy = next_x - last_x, next_y - last_y
            if sqrt(dx * dx + dy * dy) > longest:
                edge[to + 2], edge[to + 3], edge[to + 6], edge[to + 7] = x, y, 0.0, 0.0
            x, y, last_x, last_y = end_x, end_y, next_x, next_y
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
        reach: float = INFINITY if look[at + 6] else max(head, tail)
        if max(rect[0] - right, rect[1] - bottom, left - rect[2], top - rect[3]) <= reach:
            made[row] = length
            used += length
    return edges[:used], counts


@cfunc
def _numbers_of(point: Any) -> tuple[float, float]:
    pair: tuple[Any, ...] = tuple(point)
    if len(pair) != 2:
        raise ValueError("a point is not a pair")
    x: float = pair[0]
    y: float = pair[1]
    if not (abs(x) <= LARGEST_NUMBER and abs(y) <= LARGEST_NUMBER):
        raise ValueError("a point is not finite")
    return x, y
