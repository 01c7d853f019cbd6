"""Merges a layer's solid tiles into few polygons."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.limits import SOLID_CORNERS, Budget
from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.geometry.colliders import MAX_CORNERS, moved, simple_pieces, snapped
from ecs_hyperview.geometry.lattice import Numbers
from ecs_hyperview.systems.levels.layer import BLOCK, LiveLayer

_FIRST_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
"""Where a cell's top, right, bottom and left sides start, going clockwise."""


class Site(NamedTuple):
    """Where a wall belongs: its square of cells, and its group of tiles."""

    down: int
    across: int
    group: int


def merge_solids(layer: LiveLayer, budget: limits.Budget) -> list[tuple[Site, tuple[Point, ...]]]:
    """Returns the walls of a layer that has no edits, with their corners in the scene."""
    if not any(layer.groups):
        return []
    plan, lattice = layer.plan, layer.lattice
    groups, whole = np.array(layer.groups), np.array(layer.whole)
    groups = groups.astype(np.min_scalar_type(groups.max()))

    # Everything is counted before any is merged, so that a map past the limit is refused at once.
    areas = np.array(layer.areas, object)
    shaped = ((groups > 0) & ~whole)[plan.numbers]
    corners = shapely.get_num_coordinates(areas)
    budget.spend(limits.SOLID_CORNERS, int(corners[plan.numbers[shaped]].sum()))
    traced, cells = trace_cells((groups * whole)[plan.numbers], BLOCK, budget)
    first, size = (plan.column, plan.row), (lattice.width, lattice.height)
    traced = shapely.transform(traced, lambda points: (points + first) * size)

    def sites(columns: np.ndarray, rows: np.ndarray) -> list[Site]:
        found = rows // BLOCK, columns // BLOCK, groups[plan.numbers[rows, columns]]
        return list(map(Site, *(each.tolist() for each in found)))

    rows, columns = np.nonzero(shaped)
    places = lattice.corners(plan.column + columns, plan.row + rows)
    mixed: dict[Site, list[BaseGeometry]] = defaultdict(list)
    copies = moved(areas[plan.numbers[rows, columns]], places)
    for site, area in zip(sites(columns, rows), copies, strict=True):
        mixed[site].append(area)

    simple = shapely.get_num_coordinates(traced) - 1 <= MAX_CORNERS
    simple &= shapely.get_num_interior_rings(traced) == 0
    walls: list[tuple[Site, BaseGeometry]] = []
    uncut: list[tuple[Site, BaseGeometry]] = []
    for site, area, ready in zip(sites(*cells.T), traced, simple.tolist(), strict=True):
        if site in mixed:
            mixed[site].append(area)
        else:
            (walls if ready else uncut).append((site, area))
    budget.spend(limits.COLLIDERS, len(walls))
    uncut += [(site, snapped(shapely.union_all(parts))) for site, parts in mixed.items()]
    for owner, piece in simple_pieces([area for _, area in uncut]):
        budget.spend(limits.COLLIDERS, 1)
        walls.append((uncut[owner][0], piece))
    walls.sort(key=lambda wall: wall[0])

    polygons = np.array([area for _, area in walls], object)
    points = tuple(
        zip(*(shapely.get_coordinates(polygons) + layer.style.offset).T.tolist(), strict=True)
    )
    ends = shapely.get_num_coordinates(polygons).cumsum().tolist()
    spans = zip(walls, [0, *ends], ends, strict=False)
    return [(site, points[start : end - 1]) for (site, _), start, end in spans]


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
