"""The components of the pieces that a Breakable entity leaves."""

import math
from copy import deepcopy
from dataclasses import fields, replace
from functools import cache
from random import Random
from typing import TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.boundary import Boundary
from ecs_hyperview.components.force import UnderForce
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.hit_points import Breakable, HitPoints
from ecs_hyperview.components.lifetime import Lifetime
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.pickable import Pickable
from ecs_hyperview.components.picture import BoxPicture, Cut
from ecs_hyperview.components.rules import LARGEST, check
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.shatter import shatter
from ecs_hyperview.kernel.shatter.shards import Shard
from ecs_hyperview.systems.bodies import BodyCache, Outlines, Parts, Solver

INHERITED = (Filter, Boundary, Perspective, UnderForce, Lifetime)
"""The components of which every piece gets a copy."""
FRINGE = 1.5
"""Image pixels. How far a piece's picture reaches past the parent's outline."""
WALL_DENSITY = 1 / 400
"""The mass per square pixel of the pieces of something whose mass is infinite."""
LEAST_AREA = 1e-6
"""Square pixels. Anything smaller leaves no pieces."""

_Part = TypeVar("_Part")
_WHOLE = Outline()
_NOTHING = shapely.Polygon()


def pieces_of(world: World, entity: int, health: HitPoints) -> list[list[object]]:
    """The components of each piece. Together they cover the entity and carry its momentum."""
    parts = _without_circle(world, world.components(entity))
    breakable: Breakable = parts[Breakable]
    gob, size, shape = _source(world.resource(Assets), parts)
    origin, across, down = _placement(world.resource(Outlines), {**parts, Gob: gob}, size)
    wide, tall = hvmath.length(across), hvmath.length(down)
    if not shape.area * wide * tall > LEAST_AREA:
        return []
    if health.impact is None:
        impact = complex(*shapely.get_coordinates(shape.centroid)[0])
    else:
        left, top, right, bottom = shape.bounds
        arm = complex(*health.impact) - origin
        x, y = (arm / across).real, (arm / down).real
        impact = complex(min(max(x, left), right), min(max(y, top), bottom))

    chance = Random(world.random.getrandbits(64))
    shards = shatter(shape, impact, breakable.min_pieces, breakable.max_pieces, chance)
    places = [origin + shard.x * across + shard.y * down for shard in shards]
    areas = [shard.area * wide * tall for shard in shards]
    solver = world.resource(BodyCache).solver_of(entity)
    tumble = 0.0 if solver and solver.turns_bodies else breakable.spin
    bodies = _bodies(parts, places, areas, tumble, chance)
    whole = health.maximum if health.maximum and health.maximum > 0 else 1.0
    total, pieces = math.fsum(areas), []
    for shard, place, area, body in zip(shards, places, areas, bodies, strict=True):
        piece = _copy(gob)
        outline = _cut_out(piece, size, shard, place)
        given = _inheritance(parts, solver, can_break=math.sqrt(area) >= breakable.min_size)
        # A crack costs in proportion to its length, so toughness goes with width, not area.
        toughness = HitPoints(whole * math.sqrt(area / total), damage_factor=health.damage_factor)
        pieces.append([*given, piece, outline, body, toughness])
    return pieces


def middle_and_size(world: World, entity: int) -> tuple[complex, float]:
    """The middle of an entity's picture in the scene, and the square root of its area."""
    parts = world.components(entity)
    for kind in (Gob, Outline, Perspective):
        if kind in parts:
            check(entity, parts[kind])
    gob = parts[Gob]
    looks: Parts = {kind: parts[kind] for kind in (Gob, Perspective) if kind in parts}
    _, left, top, width, height = world.resource(Outlines).fit(looks)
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


def _source(assets: Assets, parts: Parts) -> tuple[Gob, complex, BaseGeometry]:
    """The Gob to cut, the size of its image, and the shape within that image."""
    gob, outline = parts[Gob], parts.get(Outline, _WHOLE)
    if isinstance(box := gob.image, BoxPicture) and outline.points is None:
        # Pieces are cut along whole pixels, which are coarse in a small box that is stretched.
        stretched = replace(box, width=gob.width or box.width, height=gob.height or box.height)
        gob = replace(gob, image=stretched)
    shape: BaseGeometry = _NOTHING
    if outline.points is not None:
        shape = shapely.polygons(outline.points)
    elif gob.image is not None and not isinstance(gob.image, BoxPicture):
        settings = (outline.alpha_min, outline.epsilon, outline.max_points, outline.all_pieces)
        shape = assets.traced(assets.get(gob.image), *settings)
    size = _image_size(assets, gob)
    return gob, size, shapely.box(0, 0, size.real, size.imag) if shape.is_empty else shape


def _placement(outlines: Outlines, parts: Parts, size: complex) -> tuple[complex, complex, complex]:
    """Where the image lies: its pixel (x, y) is at `origin + x * across + y * down`."""
    gob, hand_set = parts[Gob], parts.get(Outline, _WHOLE).points is not None
    kinds = (Gob, Perspective, Outline) if hand_set else (Gob, Perspective)
    _, left, top, across, down = outlines.fit({k: parts[k] for k in kinds if k in parts})
    if not hand_set:
        across, down = across / (size.real or 1), down / (size.imag or 1)
    turn = hvmath.rect(1, gob.angle)
    return complex(gob.x, gob.y) + complex(left, top) * turn, across * turn, 1j * down * turn


def _cut_out(gob: Gob, size: complex, shard: Shard, place: complex) -> Outline:
    """Turns a copy of the parent's Gob into a piece's, anchored at its centre of mass."""
    cut = Cut(gob.image or "", shard.fringed(FRINGE))
    left, top, right, bottom = cut.bounds
    width, height = right - left, bottom - top
    s, t = (shard.x - left) / width, (shard.y - top) / height
    gob.x, gob.y = place.real, place.imag
    gob.anchor = (1 - s if gob.flip_x else s, 1 - t if gob.flip_y else t)
    if gob.image is None:
        gob.width, gob.height = width, height
    else:
        gob.image = cut
        if gob.width is not None:
            gob.width = width * gob.width / size.real
        if gob.height is not None:
            gob.height = height * gob.height / size.imag
    return Outline(shard.corners(left, top))


def _bodies(
    parts: Parts, places: list[complex], areas: list[float], tumble: float, chance: Random
) -> list[Physics]:
    """Each piece's Physics. Turning and flying apart add up to no momentum."""
    breakable, physics = parts[Breakable], parts.get(Physics) or Physics(0.0)
    total, middle, spread = math.fsum(areas), 0j, 0.0
    for place, area in zip(places, areas, strict=True):
        middle += place * (area / total)
    arms = [place - middle for place in places]
    for arm, area in zip(arms, areas, strict=True):
        spread += (arm.real * arm.real + arm.imag * arm.imag) * (area / total)
    outward = breakable.speed / math.sqrt(spread) if len(places) > 1 and spread else 0.0
    bodies = [_copy(physics) for _ in places]
    own, burst = complex(physics.vx, physics.vy), complex(outward, physics.spin)
    for body, arm, area in zip(bodies, arms, areas, strict=True):
        velocity = own + arm * burst
        mass = area * WALL_DENSITY if math.isinf(physics.mass) else area / total * physics.mass
        body.mass = min(max(float(mass), 2 / LARGEST), LARGEST) if physics.mass else 0.0
        body.vx, body.vy, body.motion = velocity.real, velocity.imag, True
        body.spin = float(physics.spin + chance.uniform(-tumble, tumble))
    return bodies


def _inheritance(parts: Parts, solver: Solver | None, can_break: bool) -> list[object]:
    """What a piece takes from its parent. A later one replaces an earlier of the same type."""
    breakable = parts[Breakable]
    given = [_copy(parts[kind]) for kind in INHERITED if kind in parts]
    if breakable.inherit:
        names = {getattr(kind, "__name__", kind) for kind in breakable.inherit} - {"Breakable"}
        given += [deepcopy(part) for kind, part in parts.items() if kind.__name__ in names]
    if Pickable in parts:
        given.append(replace(parts[Pickable], selected=False))
    if solver and (body := solver.for_piece(parts[solver.component])):
        given.append(body)
    if can_break and breakable.max_pieces > 1:
        given.append(_copy(breakable))
    elif breakable.debris_seconds is not None:
        left = parts[Lifetime].seconds if Lifetime in parts else math.inf
        given.append(Lifetime(min(left, breakable.debris_seconds)))
    return given


def _copy(part: _Part) -> _Part:
    """A shallow copy of a dataclass, many times as fast as `copy` makes one."""
    kind: type = type(part)
    made: _Part = object.__new__(kind)
    for name in _field_names(kind):
        setattr(made, name, getattr(part, name))
    return made


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))
