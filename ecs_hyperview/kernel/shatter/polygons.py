"""Quick looks at lists of points, so that a new shard's picture and outline are cheap to check."""

from typing import Any

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    ceil,
    cfunc,
    doubles_of,
    floor,
    whole,
)

MOST_CORNERS = 100
"""Every edge is held against every other, so larger polygons are left to shapely."""
LARGEST_COORDINATE = 1e30
MARGIN = 1e-12
"""A cross product below this share of its terms could have its sign from rounding."""


def are_float_pairs(points: Any) -> bool:
    """Whether it is a tuple or list of three or more tuples, each of two finite floats."""
    if not _is_plain_sequence(points) or len(points) < 3:
        return False
    for point in points:
        if type(point) is not tuple or len(point) != 2 or not _plain(point[0], point[1]):
            return False
    return True


def pixel_bounds(points: Any) -> tuple[Any, Any, Any, Any]:
    """The left, top, right and bottom of the whole pixels around some pairs: one at least."""
    left: float = INFINITY
    top: float = INFINITY
    right: float = -INFINITY
    bottom: float = -INFINITY
    x: float
    y: float
    for x, y in points:
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    left, top = floor(left), floor(top)
    right, bottom = max(ceil(right), left + 1), max(ceil(bottom), top + 1)
    return _as_int(left), _as_int(top), _as_int(right), _as_int(bottom)


def is_plainly_simple(points: Any) -> bool:
    """Whether pairs of numbers ring an area with no edges that meet. False if in doubt."""
    if not (_is_plain_sequence(points) and 3 <= len(points) <= MOST_CORNERS):
        return False
    count: int = len(points)
    array = np.empty(2 * count + 2)
    xy = doubles_of(array)
    for index in range(count + 1):
        point = points[index if index < count else 0]
        if not (_is_plain_sequence(point) and len(point) == 2):
            return False
        for axis in range(2):
            number = point[axis]
            if type(number) is not float and not (type(number) is int and abs(number) < 2**53):
                return False
            xy[2 * index + axis] = float(number)
            if not abs(xy[2 * index + axis]) <= LARGEST_COORDINATE:
                return False
    for this in range(count):
        for that in range(this + 2, count if this else count - 1):
            if not (_clear(xy, this, that) or _beside(xy, this, that) or _beside(xy, that, this)):
                return False
    for corner in range(2, count):  # noqa: SIM110 - a generator would be no C loop
        if _turn(xy, 0, corner):
            return True
    return False


@cfunc
def _is_plain_sequence(items: Any) -> bool:
    return type(items) is tuple or type(items) is list


@cfunc
def _as_int(number: float) -> Any:
    if abs(number) < 1e15:
        return whole(number)
    return int(number)


@cfunc
def _plain(x: Any, y: Any) -> bool:
    if type(x) is not float or type(y) is not float:
        return False
    across: float = x
    down: float = y
    return abs(across) <= LARGEST_COORDINATE and abs(down) <= LARGEST_COORDINATE


@cfunc
def _beside(xy: Doubles, edge: int, other: int) -> bool:
    """Whether another edge lies wholly to one side of an edge's line."""
    return _turn(xy, edge, other) * _turn(xy, edge, other + 1) > 0


@cfunc
def _clear(xy: Doubles, this: int, that: int) -> bool:
    """Whether two edges' bounding boxes are apart. That settles two on one line."""
    for axis in range(2):
        a, b = xy[2 * this + axis], xy[2 * this + 2 + axis]
        c, d = xy[2 * that + axis], xy[2 * that + 2 + axis]
        if max(a, b) < min(c, d) or max(c, d) < min(a, b):
            return True
    return False


@cfunc
def _turn(xy: Doubles, edge: int, corner: int) -> int:
    """1 or -1 for a corner to the left or right of an edge, and 0 if it may be on its line."""
    x, y = xy[2 * edge], xy[2 * edge + 1]
    left = (xy[2 * edge + 2] - x) * (xy[2 * corner + 1] - y)
    right = (xy[2 * edge + 3] - y) * (xy[2 * corner] - x)
    if abs(left - right) <= MARGIN * (1 + abs(left) + abs(right)):
        return 0
    return 1 if left > right else -1
