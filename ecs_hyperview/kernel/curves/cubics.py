"""Turns a Spline's points (n, 3) into cubic curves end to end.

Those are *controls* (3k + 1, 3): a point on the path, two handles, a point on the path, and so on.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, cfunc, cinline, doubles_of, sqrt

TINY = 1e-300
"""Stands in for a length of 0 that is to be divided by."""


def plain_points(points: Any, largest: float) -> tuple[Any, ...] | None:
    """As tuples of floats, if they are a list or tuple of such, each of 2 or 3 numbers in range."""
    if type(points) is not list and type(points) is not tuple:
        return None
    found = []
    for point in points:
        if (type(point) is not tuple and type(point) is not list) or not 2 <= len(point) <= 3:
            return None
        floats: bool = type(point) is tuple
        for number in point:
            if type(number) is not float:
                floats = False
                if type(number) is not int or not -(2**62) < number < 2**62:
                    return None
            size: float = number
            if not abs(size) <= largest:
                return None
        found.append(point if floats else tuple([float(number) for number in point]))
    return tuple(found)


def in_depth(points: tuple[Any, ...]) -> NDArray[np.float64]:
    """(n, 3), from what `plain_points` gave."""
    array = np.empty((len(points), 3))
    xyz = doubles_of(array)
    for index in range(len(points)):
        point: tuple[Any, ...] = points[index]
        xyz[3 * index], xyz[3 * index + 1] = point[0], point[1]
        xyz[3 * index + 2] = point[2] if len(point) == 3 else 0.0
    return array


def catmull_rom(given: NDArray[np.float64]) -> NDArray[np.float64]:
    """A centripetal curve through the points. If the last is the first, it closes smoothly."""
    # With a point more at each end, from which the first and last tangents come.
    padded = np.empty((len(given) + 2, 3))
    points, source = doubles_of(padded), doubles_of(given)
    count = 0
    for index in range(len(given)):
        for axis in range(3):
            points[3 * count + 3 + axis] = source[3 * index + axis]
        if count == 0 or _differ(points, count + 1, count):
            count += 1
    if count < 3:
        return straight(padded[[1, count]])
    closed: bool = count > 3 and not _differ(points, 1, count)
    for axis in range(3):
        first, last = 3 + axis, 3 * count + axis
        points[axis] = points[last - 3] if closed else 2 * points[first] - points[first + 3]
        points[last + 3] = points[first + 3] if closed else 2 * points[last] - points[last - 3]

    array = np.empty((3 * count - 2, 3))
    controls = doubles_of(array)
    for index in range(count):
        before, after = _knot_span(points, index), _knot_span(points, index + 1)
        for axis in range(3):
            at, to = 3 * index + 3 + axis, 9 * index + axis
            rate_in = (points[at] - points[at - 3]) / before
            rate_out = (points[at + 3] - points[at]) / after
            tangent = (rate_in * after + rate_out * before) / (before + after)
            controls[to] = points[at]
            if index > 0:
                controls[to - 3] = points[at] - tangent * (before / 3)
            if index < count - 1:
                controls[to + 3] = points[at] + tangent * (after / 3)
    return array


def bezier(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two points left over at the end make a quadratic curve, and one makes a line."""
    spare: int = (len(points) - 1) % 3
    if not spare:
        return points
    last: int = len(points) - 1
    start, end = points[last - spare], points[last]
    control = points[last - 1] if spare == 2 else (start + end) / 2
    cubic = [start + (control - start) * 2 / 3, end + (control - end) * 2 / 3, end]
    return np.vstack([points[: last - spare + 1], *cubic])


def straight(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Lines. Each curve's handles lie on its ends."""
    return points.repeat(3, axis=0)[1:-1]


@cinline
def norm(x: float, y: float, z: float) -> float:
    return sqrt(x * x + y * y + z * z)


@cfunc
def chord(points: Doubles, index: int) -> tuple[float, float, float]:
    """From one of some points to the next."""
    at = 3 * index
    x, y = points[at + 3] - points[at], points[at + 4] - points[at + 1]
    return x, y, points[at + 5] - points[at + 2]


@cfunc
def _knot_span(points: Doubles, index: int) -> float:
    x, y, z = chord(points, index)
    return sqrt(max(norm(x, y, z), TINY))


@cfunc
def _differ(points: Doubles, this: int, that: int) -> bool:
    a, b = 3 * this, 3 * that
    return (
        points[a] != points[b] or points[a + 1] != points[b + 1] or points[a + 2] != points[b + 2]
    )
