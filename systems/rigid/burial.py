"""Getting a body out of walls that have come over it.

Box2D pushes a body out of each convex piece by itself, so where pieces adjoin, it is only passed
from one to the next.
"""

import cmath
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.components.rigid_body import BodyKind
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.geometry.broad import pairs_between, swept_boxes
from ecs_hyperview.systems.bodies import BodyCache, BodyTable, Outlines
from ecs_hyperview.systems.rigid import pieces
from ecs_hyperview.systems.rigid.box2d.model import Build
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies

_REACHES = (64, 256, 1024)
"""Pixels. How far a way out is looked for, in turn. A body that is deeper stays."""
_SAME_WAY = 0.01
"""Pixels."""


def free_buried(world: World, in_space: SpaceBodies, walls: list[int]) -> None:
    """Moves each unjointed body whose core is in one of these walls to the nearest open place."""
    bodies, builds = world.resource(BodyCache), in_space.builds
    rows, geometry = bodies.rows, cache(world.resource(Outlines).geometry)
    loose = (rows.delegated & ~rows.wall).nonzero()[0]
    i, j = pairs_between(_boxes(rows, rows.entity.searchsorted(walls)), _boxes(rows, loose))
    for row, index in sorted(zip(loose[j].tolist(), i.tolist(), strict=True)):
        entity, wall = int(rows.entity[row]), walls[index]
        body = builds.get(entity)
        if not body or body.kind is not BodyKind.DYNAMIC or not _blocks(builds[wall], body):
            continue
        core = rows.position[row] + pieces.core(body.pieces) * cmath.rect(1, rows.angle[row])
        inside = shapely.intersects_xy(geometry(wall), core.real, core.imag)
        if not inside or in_space.space.is_jointed(entity):
            continue
        room = min(rows.half[row].real, rows.half[row].imag)
        way = _way_out_of_all(rows, builds, geometry, body, core, room)
        alone = _way_out(geometry(wall), core, room)
        if way and (len(builds[wall].pieces) > 1 or abs(way - alone) > _SAME_WAY):
            bodies.write_positions(np.array([row]), rows.position[[row]] + way)


def _way_out_of_all(
    rows: BodyTable,
    builds: Mapping[int, Build],
    geometry: Callable[[int], BaseGeometry],
    body: Build,
    core: complex,
    room: float,
) -> complex:
    walls, at = rows.solid.nonzero()[0], np.array([core])
    for reach in _REACHES:
        about = swept_boxes(at, at, np.array([(reach + room) * (1 + 1j)]))
        near = rows.entity[walls[pairs_between(about, _boxes(rows, walls))[1]]].tolist()
        solid = [geometry(wall) for wall in near if wall in builds and _blocks(builds[wall], body)]
        if (
            solid
            and abs(way := _way_out(shapely.union_all(shapely.get_parts(solid)), core, room))
            <= reach
        ):
            return way
    return 0j


def _way_out(solid: BaseGeometry, point: complex, room: float) -> complex:
    """The shortest move that leaves a point inside it with this much room outside."""
    edge = solid.buffer(room, quad_segs=2).boundary
    line = shapely.shortest_line(shapely.Point(point.real, point.imag), edge)
    return complex(*line.coords[1]) - point


def _blocks(wall: Build, body: Build) -> bool:
    if wall.kind is not BodyKind.STATIC or wall.gate or 0 < wall.family == body.family:
        return False
    return bool(wall.flags & body.mask and body.flags & wall.mask)


def _boxes(rows: BodyTable, which: Ints) -> Floats:
    centre = rows.centre[which]
    return swept_boxes(centre, centre, rows.half[which])
