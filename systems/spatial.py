"""Asking what lies along a line or near a point."""

from itertools import compress

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.components.contact import RayHit
from ecs_hyperview.components.outline import ALL, Filter
from ecs_hyperview.components.rules import Point, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shapes import outlines_of
from ecs_hyperview.kernel.physics.queries import bodies_along, bodies_within, cast_ray
from ecs_hyperview.systems.bodies import BodyCache


def raycast(world: World, start: Point, end: Point, mask: int) -> RayHit | None:
    """The first face that the ray enters. It leaves a shape that it starts in without a hit."""
    origin = require_point("a ray's start", start)
    ray = require_point("a ray's end", end) - origin
    cache = world.resource(BodyCache)
    store = cache.for_query().store
    if not ray:
        return None
    entity, share, nx, ny = cast_ray(
        store, origin.real, origin.imag, ray.real, ray.imag, int(mask) & ALL
    )
    if not entity:
        return None
    entity = cache.owners.get(entity, entity)
    return RayHit(
        entity, (origin.real + share * ray.real, origin.imag + share * ray.imag), (nx, ny)
    )


def within(world: World, x: float, y: float, radius: float, mask: int) -> list[int]:
    """The entities whose outlines reach the circle, nearest first, then in id order."""
    centre = require_point("the centre of a search", (x, y))
    if not radius >= 0:
        raise ValueError(f"the radius of a search is {radius!r}; it must be 0 or more")
    cache = world.resource(BodyCache)
    store = cache.for_query().store
    found = bodies_within(store, centre.real, centre.imag, float(radius), int(mask) & ALL)
    return list(dict.fromkeys(cache.owners.get(entity, entity) for _, entity in sorted(found)))


def overlapping(world: World, shape: BaseGeometry, mask: int = ALL) -> list[int]:
    """The entities whose outlines meet a shapely geometry, in id order."""
    if not isinstance(shape, BaseGeometry):
        raise TypeError(
            f"overlapping takes a shapely geometry, such as shapely.box(...), not {shape!r}"
        )
    cache = world.find_resource(BodyCache)
    if cache is None or shape.is_empty:
        return []
    left, top, right, bottom = shape.bounds
    middle = require_point("the middle of a shape", ((left + right) / 2, (top + bottom) / 2))
    x, y, store = middle.real, middle.imag, cache.for_query().store
    near = bodies_along(store, x, y, right - x, bottom - y, 0.0, 0.0, int(mask) & ALL)
    if not near:
        return []
    placed = [(body, body.x + body.offset_x, body.y + body.offset_y) for body in near]
    meets = shapely.intersects(shape, outlines_of(placed))
    for number, (body, x, y) in enumerate(placed):
        if body.circle:
            meets[number] = shapely.dwithin(shape, shapely.Point(x, y), body.radius)
    met = (body.entity for body in compress(near, meets))
    return sorted({cache.owners.get(entity, entity) for entity in met})


def matching(world: World, flags: int) -> list[int]:
    """The entities that have a Filter with one of these flags."""
    return [entity for entity, group in world.query(Filter) if int(group.flags) & int(flags)]
