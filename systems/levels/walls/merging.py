"""Merges a layer's solid tiles into few polygons."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.geometry.colliders import MAX_CORNERS, corners_of, moved, simple_pieces, snapped
from ecs_hyperview.geometry.lattice import Numbers
from ecs_hyperview.kernel.tiles.tracing import CellTracer
from ecs_hyperview.systems.levels.layer import BLOCK, LiveLayer
from ecs_hyperview.systems.levels.walls.boxes import Boxed, boxed, scene_corners


class Site(NamedTuple):
    """Where a wall belongs: its square of cells, and its group of tiles."""

    down: int
    across: int
    group: int


def merge_solids(layer: LiveLayer, budget: limits.Budget) -> dict[Site, list[Boxed]]:
    """Returns the walls of a layer that has no edits, in the order of their sites."""
    if not any(layer.groups):
        return {}
    plan, lattice = layer.plan, layer.lattice
    groups, whole = np.array(layer.groups), np.array(layer.whole)
    groups = groups.astype(np.min_scalar_type(groups.max()))

    # Shapes are counted before any is merged, so that a map past the limit is refused at once.
    areas = np.array(layer.areas, object)
    shaped = ((groups > 0) & ~whole)[plan.numbers]
    corners = shapely.get_num_coordinates(areas)
    budget.spend(limits.SOLID_CORNERS, int(corners[plan.numbers[shaped]].sum()))
    walls = dict(_trace_squares(layer, (groups * whole)[plan.numbers], budget))
    if not shaped.any():
        return walls

    rows, columns = np.nonzero(shaped)
    numbers, offset = plan.numbers[rows, columns], layer.style.offset
    copies = moved(areas[numbers], lattice.corners(plan.column + columns, plan.row + rows))
    sites = map(Site, *(it.tolist() for it in (rows // BLOCK, columns // BLOCK, groups[numbers])))
    mixed: dict[Site, list[BaseGeometry]] = defaultdict(list)
    for site, area in zip(sites, copies, strict=True):
        mixed[site].append(area)
    for site, together in mixed.items():
        squares = map(scene_corners, walls.pop(site, ()))
        together += [shapely.Polygon(np.subtract(points, offset).round()) for points in squares]
    owners = list(mixed)
    for owner, piece in simple_pieces([snapped(shapely.union_all(it)) for it in mixed.values()]):
        budget.spend(limits.COLLIDERS, 1)
        walls.setdefault(owners[owner], []).append(boxed(corners_of(piece, offset)))
    return dict(sorted(walls.items()))


@lru_cache(maxsize=8)
def tracer_for(width: int, height: int) -> CellTracer:
    """Returns a tracer for blocks of cells of this size."""
    return CellTracer(BLOCK, MAX_CORNERS, float(width), float(height))


def _trace_squares(
    layer: LiveLayer, groups: Numbers, budget: limits.Budget
) -> Iterator[tuple[Site, list[Boxed]]]:
    """Yields, in the order of their sites, the walls of the tiles that fill their cells."""
    plan, (x, y) = layer.plan, layer.style.offset
    width, height = layer.lattice.width, layer.lattice.height
    tracer = tracer_for(width, height)
    for row in range(0, groups.shape[0], BLOCK):
        for column in range(0, groups.shape[1], BLOCK):
            left, top = (plan.column + column) * width + x, (plan.row + row) * height + y
            block = groups[row : row + BLOCK, column : column + BLOCK]
            pieces = sorted(tracer.trace(block, float(left), float(top)), key=itemgetter(0))
            budget.spend(limits.SOLID_CORNERS, sum([len(piece[2][4]) for piece in pieces]))
            budget.spend(limits.COLLIDERS, len(pieces))
            for group, alike in groupby(pieces, itemgetter(0)):
                yield Site(row // BLOCK, column // BLOCK, group), [piece[2] for piece in alike]
