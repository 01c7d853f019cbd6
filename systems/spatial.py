"""Asking where a shape is, and what lies along a line or near a point."""

import shapely
from shapely.geometry.base import BaseGeometry, BaseMultipartGeometry

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.contact import RayHit
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL, Filter
from ecs_hyperview.components.rules import Point, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.physics.areas import bodies_meeting
from ecs_hyperview.kernel.physics.queries import bodies_within
from ecs_hyperview.kernel.physics.rays import cast_ray
from ecs_hyperview.kernel.physics.store import BodyStore
from ecs_hyperview.systems.bodies import BodyCache, Outlines, install

__all__ = [
    "filter",
    "install",
    "invalidate_outline",
    "outline",
    "overlapping",
    "raycast",
    "rect",
    "within",
]

_set_entity, _set_point, _set_normal = (
    vars(RayHit)[name].__set__ for name in RayHit.__match_args__
)


def outline(world: World, entity: int) -> BaseGeometry:
    """The shapely geometry by which the entity collides, in scene coordinates."""
    world.use(install)
    return world.resource(Outlines).geometry(entity)


def rect(world: World, entity: int) -> tuple[float, float, float, float]:
    """`(left, top, right, bottom)` around the turned sprite."""
    world.use(install)
    left, top, right, bottom = map(float, world.resource(Outlines).frame(entity).bounds())
    return left, top, right, bottom


def invalidate_outline(world: World, entity: int) -> None:
    """Reads and traces the entity's image again, after the picture changed."""
    world.use(install)
    if (image := world.get(entity, Gob).image) is not None:
        world.resource(Assets).invalidate(image)


def raycast(world: World, start: Point, end: Point, mask: int = ALL) -> RayHit | None:
    """The first outline that the line from `start` to `end` enters, or None."""
    cache = world.find_resource(BodyCache)
    if cache is None:
        world.use(install)
        cache = world.resource(BodyCache)
    store, bits = cache.read().store, ALL if mask is ALL else int(mask) & ALL
    try:
        found = cast_ray(store, start, end, bits)
    except (TypeError, ValueError, OverflowError):
        # Another kind of sequence, or no point at all.
        a, b = require_point("a ray's start", start), require_point("a ray's end", end)
        found = cast_ray(store, (a.real, a.imag), (b.real, b.imag), bits)
    if found is None:
        return None
    # Three times as fast as the `__init__` of a frozen dataclass.
    hit = object.__new__(RayHit)
    _set_entity(hit, cache.owners.get(found[0], found[0]))
    _set_point(hit, found[1])
    _set_normal(hit, found[2])
    return hit


def within(world: World, x: float, y: float, radius: float, mask: int = ALL) -> list[int]:
    """The entities whose outlines reach the circle, nearest first, then in id order."""
    centre = require_point("the centre of a search", (x, y))
    if not radius >= 0:
        raise ValueError(f"the radius of a search is {radius!r}; it must be 0 or more")
    world.use(install)
    cache = world.resource(BodyCache)
    store = cache.read().store
    found = bodies_within(store, centre.real, centre.imag, float(radius), int(mask) & ALL)
    return list(dict.fromkeys(cache.owners.get(entity, entity) for _, entity in sorted(found)))


def overlapping(world: World, shape: BaseGeometry, mask: int = ALL) -> list[int]:
    """The entities whose outlines meet a shapely geometry, in id order."""
    if not isinstance(shape, BaseGeometry):
        raise TypeError(
            f"overlapping takes a shapely geometry, such as shapely.box(...), not {shape!r}"
        )
    cache = world.find_resource(BodyCache)
    if cache is None:
        return []
    found = _meeting(cache.read().store, shape, int(mask) & ALL)
    return sorted({cache.owners.get(entity, entity) for entity in found}) if cache.owners else found


def _meeting(store: BodyStore, shape: BaseGeometry, mask: int) -> list[int]:
    if isinstance(shape, BaseMultipartGeometry):
        return sorted({entity for part in shape.geoms for entity in _meeting(store, part, mask)})
    points, filled = shapely.get_coordinates(shape), isinstance(shape, shapely.Polygon)
    ends = [len(points)]
    if filled and shapely.get_num_interior_rings(shape):
        ends = shapely.get_num_coordinates(shapely.get_rings(shape)).cumsum().tolist()
    return bodies_meeting(store, points, ends, filled, mask) if len(points) else []


def filter(world: World, flags: int) -> list[int]:
    """The entities whose `Filter.flags` share a bit with `flags`, in id order."""
    return [entity for entity, group in world.query(Filter) if int(group.flags) & int(flags)]
