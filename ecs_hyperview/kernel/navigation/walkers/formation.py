"""Spots for a group to stand on."""

from typing import Any

import numpy as np

from ecs_hyperview.kernel.common.native import cinline, doubles_of, whole
from ecs_hyperview.kernel.navigation.open_list import OpenList
from ecs_hyperview.kernel.navigation.roadmap.segments import Footprint, norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls

_ROW_PITCH = 0.8660254037844386
_SPAN = 1048694
"""A point of the lattice is one number: its row times this, plus its column in half spacings.
It is no power of two, or every row would fall on the same places of a set."""
_SQUEEZE = 0.5
"""The flood passes where so much of the footprint does, or it would miss narrow passages."""


def standing_place(
    walls: StillWalls, footprint: Footprint, x: float, y: float, from_x: float, from_y: float
) -> tuple[float, float]:
    """The first place that is clear of walls, on the way from a point back to where a group is."""
    grid = walls.grid
    steps = whole(min(norm(from_x - x, from_y - y) / footprint.half_x, 2000.0)) + 1
    for i in range(steps):
        at_x, at_y = x + (from_x - x) * i / steps, y + (from_y - y) * i / steps
        if grid.is_clear(footprint, 1.0, at_x, at_y, 0.0, 0.0, 0) and not grid.is_inside(
            footprint, at_x, at_y
        ):
            return at_x, at_y
    return x, y


def spots_around(
    walls: StillWalls, footprint: Footprint, x: float, y: float, spacing: float, count: int
) -> Any:
    """Floods a hexagonal lattice from a point, nearest first, as far as the walls let it.

    It returns an N by 2 array: fewer than `count` if there is no more room, but at least the point.
    """
    grid, confined = walls.grid, walls.in_area(x, y)
    first: int = _SPAN // 2 * _SPAN + _SPAN // 2
    waiting: OpenList = OpenList()
    waiting.push(first, 0.0)
    array = np.empty((count, 2))
    spots, found = doubles_of(array), 1
    spots[0], spots[1] = x, y
    seen: set[int] = {first}
    for _ in range(100 * count):
        here = waiting.pop()
        if here < 0 or found == count:
            break
        dx, dy = _lattice_point(here, spacing)
        is_open: bool = grid.is_open(footprint, x + dx, y + dy, spacing, spacing)
        if here != first and (
            is_open or grid.is_clear(footprint, 1.0, x + dx, y + dy, 0.0, 0.0, 0)
        ):
            spots[2 * found], spots[2 * found + 1] = x + dx, y + dy
            found += 1
        for turn in range(6):
            way = 1 if turn & 1 else -1
            there = here + (2 * way if turn < 2 else way + (_SPAN if turn < 4 else -_SPAN))
            to_x, to_y = _lattice_point(there, spacing)
            if there in seen or (confined and not walls.in_area(x + to_x, y + to_y)):
                continue
            if is_open or grid.is_clear(
                footprint, _SQUEEZE, x + dx, y + dy, to_x - dx, to_y - dy, 0
            ):
                seen.add(there)
                waiting.push(there, norm(to_x, to_y))
    return array[:found]


@cinline
def _lattice_point(number: int, spacing: float) -> tuple[float, float]:
    column, row = number % _SPAN - _SPAN // 2, number // _SPAN - _SPAN // 2
    return 0.5 * spacing * column, _ROW_PITCH * spacing * row
