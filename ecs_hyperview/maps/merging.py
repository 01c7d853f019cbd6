"""Merges a layer's solid tiles into few polygons."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.geometry.colliders import MAX_CORNERS, moved, simple_pieces, snapped
from ecs_hyperview.maps import limits
from ecs_hyperview.maps.contours import trace_cells
from ecs_hyperview.maps.layer import BLOCK, LiveLayer
from ecs_hyperview.maps.pose import Point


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
