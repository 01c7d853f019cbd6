"""The components of the pieces that a Breakable entity leaves."""

import math
import weakref
from collections.abc import Callable
from copy import deepcopy
from dataclasses import fields, replace
from functools import cache, partial
from operator import attrgetter, call
from os import PathLike, fspath
from random import Random
from typing import Any

import shapely

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.boundary import Boundary
from ecs_hyperview.components.force import UnderForce
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.hit_points import Breakable, HitPoints
from ecs_hyperview.components.lifetime import Lifetime
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.pickable import Pickable
from ecs_hyperview.components.picture import BoxPicture, unchecked_cut
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shatter import rim_of
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Constructor
from ecs_hyperview.kernel.shatter.pieces import Burst
from ecs_hyperview.kernel.shatter.rim import Rim
from ecs_hyperview.kernel.shatter.shards import cut
from ecs_hyperview.systems.bodies import BodyCache, Outlines, Parts, Solver

INHERITED = (Filter, Boundary, Perspective, UnderForce, Lifetime)
"""The components of which every piece gets a copy."""
LEAST_AREA = 1e-6
"""Square pixels. Anything smaller leaves no pieces."""

_Maker = Callable[..., Any]
_new_outline = Constructor(Outline, "points")
_new_hit_points = Constructor(HitPoints, "points maximum damage_factor")
_traced_rims = weakref.WeakKeyDictionary[Picture, dict[tuple[Any, ...], Rim]]()
_WHOLE, _WEIGHTLESS = Outline(), Physics(0.0)


def pieces_of(world: World, entity: int, health: HitPoints) -> list[list[object]]:
    """The components of each piece. Together they cover the entity and carry its momentum."""
    parts = _without_circle(world, world.components(entity))
    breakable: Breakable = parts[Breakable]
    gob, size, rim = _source(world.resource(Assets), parts)
    origin, across, down = _placement(world.resource(Outlines), {**parts, Gob: gob}, size)
    wide, tall = hvmath.length(across), hvmath.length(down)
    if not rim.area * wide * tall > LEAST_AREA:
        return []
    if health.impact is None:
        x, y = rim.centroid()
    else:
        arm = complex(*health.impact) - origin
        x, y = rim.clamped((arm / across).real, (arm / down).real)

    random = Random(world.random.getrandbits(64)).random
    shards = cut(rim, x, y, breakable.min_pieces, breakable.max_pieces, random)
    burst = Burst(shards, origin, across, down, wide, tall)
    new_gob = _copier(gob, "image x y anchor width height")
    looks = burst.looks(gob, size, new_gob, unchecked_cut, _new_outline)

    solver = world.resource(BodyCache).solver_of(entity)
    tumble = 0.0 if solver and solver.turns_bodies else float(breakable.spin)
    physics = parts.get(Physics, _WEIGHTLESS)
    new_physics = _copier(physics, "mass vx vy spin motion")
    bodies = burst.bodies(physics, float(breakable.speed), tumble, LARGEST, random, new_physics)
    whole = float(health.maximum) if health.maximum and health.maximum > 0 else 1.0
    healths = burst.toughness(whole, health.damage_factor, _new_hit_points)

    large, small = _inheritance(parts, solver)
    pieces = []
    for area, look, body, points in zip(burst.areas, looks, bodies, healths, strict=True):
        makers = large if math.sqrt(area) >= breakable.min_size else small
        pieces.append([*map(call, makers), *look, body, points])
    return pieces


def middle_and_size(world: World, entity: int) -> tuple[complex, float]:
    """The middle of an entity's picture in the scene, and the square root of its area."""
    parts = world.components(entity)
    for kind in (Gob, Outline, Perspective):
        if kind in parts:
            SCHEMAS[kind].check(entity, parts[kind])
    gob = parts[Gob]
    looks: Parts = {kind: parts[kind] for kind in (Gob, Perspective) if kind in parts}
    _, left, top, width, height = world.resource(Outlines).fitter.fit(looks)
    arm = complex(left + width / 2, top + height / 2) * hvmath.rect(1, gob.angle)
    return complex(gob.x, gob.y) + arm, math.sqrt(abs(width * height))


def _without_circle(world: World, parts: Parts) -> Parts:
    """The components, with a round Outline replaced by the polygon that stands for it."""
    gob, outline = parts[Gob], parts.get(Outline, _WHOLE)
    if outline.radius is None or outline.points is not None:
        return parts
    size = _image_size(world.resource(Assets), gob)
    circle = world.resource(Outlines).fit({Gob: gob, Outline: outline}).shape.geometry
    corners = shapely.get_coordinates(circle)[:-1] * outline.radius + (size.real / 2, size.imag / 2)
    return {**parts, Outline: Outline(corners.tolist())}


def _image_size(assets: Assets, gob: Gob) -> complex:
    if gob.image is None:
        return complex(gob.width or 0, gob.height or 0)
    picture = assets.get(gob.image)
    return complex(picture.width, picture.height)


def _source(assets: Assets, parts: Parts) -> tuple[Gob, complex, Rim]:
    """The Gob to cut, the size of its image, and the shape within that image."""
    gob, outline = parts[Gob], parts.get(Outline, _WHOLE)
    if isinstance(box := gob.image, BoxPicture) and outline.points is None:
        # Pieces are cut along whole pixels, which are coarse in a small box that is stretched.
        stretched = replace(box, width=gob.width or box.width, height=gob.height or box.height)
        gob = replace(gob, image=stretched)
    elif isinstance(gob.image, PathLike):
        gob = replace(gob, image=fspath(gob.image))
    size, most = _image_size(assets, gob), parts[Breakable].max_pieces
    if outline.points is not None:
        return gob, size, rim_of([(float(x), float(y)) for x, y in outline.points], most)
    whole = [(size.real, 0.0), (size.real, size.imag), (0.0, size.imag), (0.0, 0.0)]
    if gob.image is None or isinstance(gob.image, BoxPicture):
        return gob, size, rim_of(whole, most)
    picture = assets.get(gob.image)
    settings = (outline.alpha_min, outline.epsilon, outline.max_points, outline.all_pieces)
    known = _traced_rims.setdefault(picture, {})
    if (settings, most) not in known:
        traced = assets.traced(picture, *settings)
        known[settings, most] = rim_of(whole if traced.is_empty else traced, most)
    return gob, size, known[settings, most]


def _placement(outlines: Outlines, parts: Parts, size: complex) -> tuple[complex, complex, complex]:
    """Where the image lies: its pixel (x, y) is at `origin + x * across + y * down`."""
    gob, hand_set = parts[Gob], parts.get(Outline, _WHOLE).points is not None
    kinds = (Gob, Perspective, Outline) if hand_set else (Gob, Perspective)
    _, left, top, across, down = outlines.fitter.fit({k: parts[k] for k in kinds if k in parts})
    if not hand_set:
        across, down = across / (size.real or 1), down / (size.imag or 1)
    turn = hvmath.rect(1, gob.angle)
    return complex(gob.x, gob.y) + complex(left, top) * turn, across * turn, 1j * down * turn


def _inheritance(parts: Parts, solver: Solver | None) -> tuple[list[_Maker], list[_Maker]]:
    """What makes the rest of a large piece's components, and of a small one's.

    A later one replaces an earlier of the same type.
    """
    breakable = parts[Breakable]
    makers = [_copier(parts[kind]) for kind in INHERITED if kind in parts]
    if breakable.inherit:
        names = {getattr(kind, "__name__", kind) for kind in breakable.inherit} - {"Breakable"}
        makers += [partial(deepcopy, it) for kind, it in parts.items() if kind.__name__ in names]
    if Pickable in parts:
        makers.append(partial(_copier(parts[Pickable], "selected"), False))
    if solver and solver.for_piece(parts[solver.component]):
        makers.append(partial(solver.for_piece, parts[solver.component]))
    debris = makers.copy()
    if breakable.debris_seconds is not None:
        left = parts[Lifetime].seconds if Lifetime in parts else math.inf
        debris.append(partial(Lifetime, min(left, breakable.debris_seconds)))
    return [*makers, _copier(breakable)] if breakable.max_pieces > 1 else debris, debris


def _copier(part: Any, changed: str = "") -> _Maker:
    """Makes shallow copies of a component, given the values of the `changed` fields."""
    kind: type = type(part)
    constructor, read = _copying(kind, changed)
    return partial(constructor, *read(part))


@cache
def _copying(kind: type, changed: str) -> tuple[Constructor, _Maker]:
    kept = [field.name for field in fields(kind) if field.name not in changed.split()]
    read = attrgetter(*kept) if len(kept) > 1 else lambda it: [getattr(it, name) for name in kept]
    return Constructor(kind, " ".join([*kept, changed])), read
