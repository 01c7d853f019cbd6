"""The components of the pieces that a Breakable entity leaves."""

import cmath
import math
from copy import copy, deepcopy
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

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
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Vectors, vectors
from ecs_hyperview.geometry.shatter import shatter, with_fringe
from ecs_hyperview.systems.bodies import BodyCache, Outlines, Parts, Solver

INHERITED = (Filter, Boundary, Perspective, UnderForce, Lifetime)
"""The components of which every piece gets a copy."""
FRINGE = 1.5
"""Image pixels. How far a piece's picture reaches past the parent's outline."""
WALL_DENSITY = 1 / 400
"""The mass per square pixel of the pieces of something whose mass is infinite."""
LEAST_AREA = 1e-6
"""Square pixels. Anything smaller leaves no pieces."""

_WHOLE = Outline()


def pieces_of(world: World, entity: int, health: HitPoints) -> list[list[object]]:
    """The components of each piece. Together they cover the entity and carry its momentum."""
    parts = world.components(entity)
    breakable: Breakable = parts[Breakable]
    gob, size, shape = _source(world.resource(Assets), parts)
    origin, across, down = _placement(world.resource(Outlines), {**parts, Gob: gob}, size)
    if not shape.area * abs(across) * abs(down) > LEAST_AREA:
        return []
    impact = complex(*shape.centroid.coords[0])
    if health.impact is not None:
        left, top, right, bottom = shape.bounds
        arm = complex(*health.impact) - origin
        x, y = (arm / across).real, (arm / down).real
        impact = complex(min(max(x, left), right), min(max(y, top), bottom))

    chance = np.random.default_rng(world.random.getrandbits(64))
    polygons = shatter(shape, impact, breakable.min_pieces, breakable.max_pieces, chance)
    middles = vectors(*shapely.get_coordinates(shapely.centroid(polygons)).T)
    places = origin + middles.real * across + middles.imag * down
    areas = shapely.area(polygons) * abs(across) * abs(down)
    solver = world.resource(BodyCache).solver_of(entity)
    tumble = 0.0 if solver and solver.turns_bodies else breakable.spin
    bodies = _bodies(parts, places, areas, tumble, chance)
    whole = health.maximum if health.maximum and health.maximum > 0 else 1.0

    pieces = []
    for index, fringed in enumerate(with_fringe(polygons, FRINGE)):
        piece, corner = _gob(gob, size, fringed, complex(middles[index]), complex(places[index]))
        corners = shapely.get_coordinates(polygons[index])[:-1] - (corner.real, corner.imag)
        # A crack costs in proportion to its length, so toughness goes with width, not area.
        points = whole * math.sqrt(areas[index] / areas.sum())
        pieces.append(
            [
                *_inheritance(
                    parts, solver, can_break=math.sqrt(areas[index]) >= breakable.min_size
                ),
                piece,
                Outline(tuple(map(tuple, corners.tolist()))),
                bodies[index],
                HitPoints(points, damage_factor=health.damage_factor),
            ]
        )
    return pieces


def _source(assets: Assets, parts: Parts) -> tuple[Gob, complex, BaseGeometry]:
    """The Gob to cut, the size of its image, and the shape within that image."""
    gob, outline = parts[Gob], parts.get(Outline, _WHOLE)
    if isinstance(box := gob.image, BoxPicture) and outline.points is None:
        # Pieces are cut along whole pixels, which are coarse in a small box that is stretched.
        stretched = replace(box, width=gob.width or box.width, height=gob.height or box.height)
        gob = replace(gob, image=stretched)
    picture = None if gob.image is None else assets.get(gob.image)
    width, height = (picture.width, picture.height) if picture else (gob.width, gob.height)
    shape: BaseGeometry = shapely.Polygon()
    if outline.points is not None:
        shape = shapely.Polygon(outline.points)
    elif picture and not isinstance(gob.image, BoxPicture):
        settings = (outline.alpha_min, outline.epsilon, outline.max_points, outline.all_pieces)
        shape = assets.traced(picture, *settings)
    size = complex(width or 0, height or 0)
    return gob, size, shapely.box(0, 0, size.real, size.imag) if shape.is_empty else shape


def _placement(outlines: Outlines, parts: Parts, size: complex) -> tuple[complex, complex, complex]:
    """Where the image lies: its pixel (x, y) is at `origin + x * across + y * down`."""
    gob, hand_set = parts[Gob], parts.get(Outline, _WHOLE).points is not None
    kinds = (Gob, Perspective, Outline) if hand_set else (Gob, Perspective)
    _, left, top, across, down = outlines.fit({k: parts[k] for k in kinds if k in parts})
    if not hand_set:
        across, down = across / (size.real or 1), down / (size.imag or 1)
    turn = cmath.rect(1, gob.angle)
    return complex(gob.x, gob.y) + complex(left, top) * turn, across * turn, 1j * down * turn


def _gob(
    parent: Gob, size: complex, fringed: Vectors, middle: complex, place: complex
) -> tuple[Gob, complex]:
    """A piece's Gob, anchored at its centre of mass, and its top left in the parent's image."""
    points = zip(fringed.real.tolist(), fringed.imag.tolist(), strict=True)
    cut = Cut(parent.image or "", tuple(points))
    left, top, right, bottom = cut.bounds
    s, t = (middle.real - left) / (right - left), (middle.imag - top) / (bottom - top)
    gob = copy(parent)
    gob.x, gob.y = place.real, place.imag
    gob.anchor = (1 - s if parent.flip_x else s, 1 - t if parent.flip_y else t)
    if parent.image is None:
        gob.width, gob.height = right - left, bottom - top
        return gob, complex(left, top)
    gob.image = cut
    if parent.width is not None:
        gob.width = (right - left) * parent.width / size.real
    if parent.height is not None:
        gob.height = (bottom - top) * parent.height / size.imag
    return gob, complex(left, top)


def _bodies(
    parts: Parts, places: Vectors, areas: Floats, tumble: float, chance: np.random.Generator
) -> list[Physics]:
    """Each piece's Physics. Turning and flying apart add up to no momentum."""
    breakable, physics = parts[Breakable], parts.get(Physics) or Physics(0.0)
    shares = areas / areas.sum()
    arms = places - (places * shares).sum()
    typical = math.sqrt((np.abs(arms) ** 2 * shares).sum())
    outward = breakable.speed / typical if len(places) > 1 and typical else 0.0
    velocities = complex(physics.vx, physics.vy) + arms * complex(outward, physics.spin)
    masses = areas * WALL_DENSITY if math.isinf(physics.mass) else shares * physics.mass
    if physics.mass:
        masses = masses.clip(2 / LARGEST, LARGEST)
    spins = physics.spin + chance.uniform(-tumble, tumble, len(places))
    return [
        replace(physics, mass=mass, vx=velocity.real, vy=velocity.imag, spin=spin, motion=True)
        for mass, velocity, spin in zip(
            masses.tolist(), velocities.tolist(), spins.tolist(), strict=True
        )
    ]


def _inheritance(parts: Parts, solver: Solver | None, can_break: bool) -> list[object]:
    """What a piece takes from its parent. A later one replaces an earlier of the same type."""
    breakable = parts[Breakable]
    names = {getattr(kind, "__name__", kind) for kind in breakable.inherit} - {"Breakable"}
    given = [copy(parts[kind]) for kind in INHERITED if kind in parts]
    given += [deepcopy(part) for kind, part in parts.items() if kind.__name__ in names]
    if Pickable in parts:
        given.append(replace(parts[Pickable], selected=False))
    if solver and (body := solver.for_piece(parts[solver.component])):
        given.append(body)
    if can_break and breakable.max_pieces > 1:
        given.append(copy(breakable))
    elif breakable.debris_seconds is not None:
        left = parts[Lifetime].seconds if Lifetime in parts else math.inf
        given.append(Lifetime(min(left, breakable.debris_seconds)))
    return given
