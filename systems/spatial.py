"""Asking what lies along a line or near a point."""

import numpy as np
import shapely

from ecs_hyperview.components.contact import RayHit
from ecs_hyperview.components.outline import ALL, Filter
from ecs_hyperview.components.rules import Point, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints, dot
from ecs_hyperview.geometry.sweep import PARALLEL, Corners
from ecs_hyperview.systems.bodies import BodyCache, BodyTable


def raycast(world: World, start: Point, end: Point, mask: int) -> RayHit | None:
    """The first face that the ray enters. It leaves a shape that it starts in without a hit."""
    origin = require_point("a ray's start", start)
    ray = require_point("a ray's end", end) - origin
    rows = world.resource(BodyCache).read()
    if not ray:
        return None
    which = _candidates(rows, mask)
    toward = rows.centre[which] - origin
    nearest = (toward / ray).real.clip(0, 1)
    near = np.abs(toward - nearest * ray) <= rows.radius[which] * (1 + PARALLEL)
    which, toward = which[near], toward[near]
    corners = Corners.of(rows, which, *rows.vertices(which))
    normals = corners.normals(rows)
    facing = (dot(normals, np.asarray(ray)) < -PARALLEL * abs(ray)).nonzero()[0]
    # In units of the ray, it runs from 0 to 1 along the real axis.
    first, edge = (toward[corners.side] + corners.start)[facing] / ray, corners.edge[facing] / ray
    share = -first.imag / edge.imag
    time = first.real + share * edge.real
    met = (np.abs(share - 0.5) <= 0.5 + PARALLEL) & (np.abs(time - 0.5) <= 0.5 + 1e-12)
    if not met.any():
        return None
    best = np.where(met, time, np.inf).argmin()
    point, normal = complex(origin + time[best] * ray), complex(normals[facing[best]])
    entity = int(rows.entity[corners.row[facing[best]]])
    return RayHit(entity, (point.real, point.imag), (normal.real + 0.0, normal.imag + 0.0))


def within(world: World, x: float, y: float, radius: float, mask: int) -> list[int]:
    """The entities whose outlines reach the circle, nearest first, then in id order."""
    centre = require_point("the centre of a search", (x, y))
    if not radius >= 0:
        raise ValueError(f"the radius of a search is {radius!r}; it must be 0 or more")
    rows = world.resource(BodyCache).read()
    which = _candidates(rows, mask)
    toward = rows.centre[which] - centre
    near = np.abs(toward) <= (radius + rows.radius[which]) * (1 + PARALLEL)
    if not near.any():
        return []
    distances = shapely.distance(rows.polygons(which[near], toward[near]), shapely.Point(0, 0))
    order = distances.argsort(kind="stable")
    found: list[int] = rows.entity[which[near]][order[distances[order] <= radius]].tolist()
    return found


def matching(world: World, flags: int) -> list[int]:
    """The entities that have a Filter with one of these flags."""
    return [entity for entity, group in world.query(Filter) if int(group.flags) & int(flags)]


def _candidates(rows: BodyTable, mask: int) -> Ints:
    return np.flatnonzero(rows.solid & ((rows.flags & np.uint64(int(mask) & ALL)) != 0))
