"""Traces the outlines of square cells, all at once."""

import numpy as np
import shapely
from numpy.typing import NDArray

from ecs_hyperview.maps.limits import SOLID_CORNERS, Budget
from ecs_hyperview.systems.tiles import Numbers

_FIRST_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
"""Where a cell's top, right, bottom and left sides start, going clockwise."""


def trace_cells(
    groups: Numbers, block: int, budget: Budget
) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """Returns a polygon for each patch of equal numbers above 0, and one cell (x, y) of each.

    Patches end every `block` cells. The polygons are in cells, have no corner in a straight
    side, and may have holes.
    """
    down, across = (np.arange(0, size, block) for size in groups.shape)
    apart = np.insert(np.insert(groups, down, 0, axis=0), across, 0, axis=1)
    apart = np.pad(apart, ((0, 1), (0, 1)))
    starts, sides, following = _edges(apart.ravel(), apart.shape[1], budget)
    if not len(starts):
        return np.empty(0, object), np.empty((0, 2), np.intp)
    corners = starts + (_FIRST_CORNERS @ (1, apart.shape[1]))[sides]
    order, firsts = _rings(following.tolist(), corners.tolist())
    cells = np.stack(np.divmod(starts[order], apart.shape[1])[::-1], axis=1)
    cells -= cells // (block + 1) + 1
    ring_of = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(order)))
    rings = shapely.linearrings(cells + _FIRST_CORNERS[sides[order]], indices=ring_of)
    outer = shapely.is_ccw(rings)
    return _with_holes(np.asarray(rings), outer, cells[firsts]), cells[firsts][outer]


def _edges(
    cells: Numbers, width: int, budget: Budget
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """For each straight edge: the cell at its start, which side it is, and the next edge."""
    steps = 1, width, -1, -width
    starts, onward = [], []
    for side, ahead in enumerate(steps):
        outward = steps[side - 1]
        exposed = (cells != 0) & (cells != np.roll(cells, -outward))
        goes_on = np.roll(exposed, -ahead) & (cells == np.roll(cells, -ahead)) & exposed
        budget.spend(SOLID_CORNERS, int(np.count_nonzero(exposed) - np.count_nonzero(goes_on)))
        first = np.flatnonzero(exposed & ~np.roll(goes_on, ahead))
        last = np.flatnonzero(exposed & ~goes_on)
        if side % 2:
            # Only in the order of columns do the ends of upright edges pair up.
            by_first, by_last = ((each % width).argsort(kind="stable") for each in (first, last))
            last[by_first] = last[by_last]
        turns_in = cells[last + ahead] == cells[last]
        cell = np.where(turns_in, last + ahead + outward, last)
        onward.append((side + np.where(turns_in, 3, 1)) % 4 * len(cells) + cell)
        starts.append(side * len(cells) + first)
    keys = np.concatenate(starts)
    return keys % len(cells), keys // len(cells), keys.searchsorted(np.concatenate(onward))


def _rings(following: list[int], corners: list[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The edges ring by ring, and the place in that order where each ring begins.

    `corners` numbers the point at which each edge starts. Where two cells meet only at a corner,
    the way round may come to it twice, and is parted there, since no ring may touch itself.
    """
    order: list[int] = []
    firsts = []
    for edge in range(len(following)):
        way: dict[int, int] = {}
        while (after := following[edge]) >= 0:
            way[corners[edge]], following[edge], edge = edge, -1, after
            if corners[edge] in way:
                ring = [way.popitem()[1]]
                while corners[edge] in way:
                    ring.append(way.popitem()[1])
                firsts.append(len(order))
                order += reversed(ring)
    return np.array(order), np.array(firsts)


def _with_holes(
    rings: NDArray[np.object_], outer: NDArray[np.bool_], cells: NDArray[np.intp]
) -> NDArray[np.object_]:
    """Gives each inner ring to the smallest outer ring around the cell beside it."""
    shells, holes = rings[outer], rings[~outer]
    polygons = np.asarray(shapely.polygons(shells))
    if len(holes):
        beside = shapely.points(cells[~outer] + 0.5)
        hole, shell = shapely.STRtree(polygons).query(np.asarray(beside), predicate="intersects")
        order = np.lexsort((shapely.area(polygons)[shell], hole))
        owners = shell[order][np.unique(hole[order], return_index=True)[1]]
        owners = np.append(np.arange(len(shells)), owners)
        order = owners.argsort(kind="stable")
        together = np.append(shells, holes)[order]
        polygons = np.asarray(shapely.polygons(together, indices=owners[order]))
    return polygons
