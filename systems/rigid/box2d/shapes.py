"""Pieces as Box2D's shapes."""

import math
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyb2d3

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.convex import area, centroid
from ecs_hyperview.systems.rigid.box2d.model import Build, OpenFace, Piece
from ecs_hyperview.systems.rigid.box2d.units import LENGTH, clamp, pair

_LEAST_MASS, _MOST_MASS = 1e-9, 1e12
_MOST_FRICTION = 1e6
_FAMILIES = 2**31 - 1
_CORE_DEPTH = 1.0
"""Pixels."""


def give_shapes(body: Any, entity: int, build: Build, group: int) -> None:
    """Gives a new body its shapes, with its mass spread evenly. `group` is its sides', or 0."""
    definition = pyb2d3.ShapeDef()
    definition.user_data = entity
    definition.enable_contact_events = definition.enable_hit_events = True
    definition.update_body_mass = False
    definition.material.friction = clamp(build.friction, _MOST_FRICTION)
    definition.material.restitution = float(build.restitution)
    definition.filter.category_bits, definition.filter.mask_bits = build.flags, build.mask
    definition.filter.group_index = -(build.family % _FAMILIES) or group
    pieces = build.pieces
    if build.faces is not None:
        _give_faces(body, definition, build.faces)
        # A face has no inside, so a core pushes out whatever is put behind one.
        pieces = () if build.gate else tuple(filter(None, map(_core, pieces)))
    for piece in pieces:
        body.create_shape(definition, shape_of(piece))
    body.apply_mass_from_shapes()
    if group and build.family:
        # A shape has one group, so a twin of each meets the sides.
        definition.filter.mask_bits, definition.filter.group_index, definition.density = 0, group, 0
        for piece in pieces:
            body.create_shape(definition, shape_of(piece))
    if body.type == pyb2d3.BodyType.DYNAMIC:
        mass = max(_LEAST_MASS, min(float(build.mass), _MOST_MASS))
        data = body.mass_data
        spread = data.rotational_inertia / data.mass if data.mass > 0 else 0.0
        if not build.fixed_rotation:
            # Rounding can eat all the inertia of a small shape far from its origin.
            spread = max(spread, math.fsum(map(_least_spread, build.pieces)) * LENGTH * LENGTH)
        data.mass, data.rotational_inertia = mass, mass * spread
        body.mass_data = data


def _give_faces(body: Any, shape: Any, faces: tuple[OpenFace, ...]) -> None:
    chain = pyb2d3.ChainDef()
    chain.materials, chain.filter = [shape.material], shape.filter
    for face in faces:
        chain.points = np.array([pair(point, LENGTH) for point in face], dtype=np.float32)
        body.create_chain(chain)
    for segment in body.shapes:
        segment.user_data = shape.user_data


def _core(piece: Piece) -> Piece | None:
    """The polygon with its sides drawn in out of a contact's reach, if it is thick enough."""
    middle = centroid(piece.points)
    spokes = [point - middle for point in piece.points]
    depth = min(
        (p.conjugate() * q).imag / hvmath.length(q - p) for p, q in pairwise([*spokes, spokes[0]])
    )
    if depth < 2 * _CORE_DEPTH:
        return None
    return Piece(tuple(middle + spoke * (1 - _CORE_DEPTH / depth) for spoke in spokes))


@lru_cache(64)
def _least_spread(piece: Piece) -> float:
    """No shape has less inertia for its mass than half a disc of the same area."""
    return area(piece.points) / (4 * math.pi) + piece.radius * piece.radius / 64


@lru_cache(64)
def shape_of(piece: Piece) -> Any:
    """Plain geometry, of which a body takes a copy."""
    points, radius = [pair(point, LENGTH) for point in piece.points], piece.radius * LENGTH
    if len(points) == 1:
        return pyb2d3.circle(points[0], radius)
    if len(points) == 2:
        return pyb2d3.capsule(*points, radius)
    # compute_hull would weld corners within 0.6 px, and Hull's setter overruns its array. So
    # take a hull with the right number of corners, and write ours over them.
    hull = pyb2d3.compute_hull(_regular_polygon(len(points)))
    hull.points[:] = points
    return pyb2d3.polygon(hull=hull)


@cache
def _regular_polygon(corners: int) -> Any:
    angles = np.arange(corners) * math.tau / corners
    return np.column_stack([hvmath.cos(angles), hvmath.sin(angles)]).astype(np.float32)
