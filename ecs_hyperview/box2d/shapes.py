"""Pieces as Box2D's shapes."""

import math
from functools import cache
from typing import Any

import numpy as np
import pyb2d3

from ecs_hyperview.box2d.model import Build, Piece
from ecs_hyperview.box2d.units import LENGTH, clamp, pair
from ecs_hyperview.geometry.convex import area

_LEAST_MASS, _MOST_MASS = 1e-9, 1e12
_MOST_FRICTION = 1e6
_FAMILIES = 2**31 - 1


def give_shapes(body: Any, entity: int, build: Build) -> None:
    """Gives a new body its shapes, with its mass spread evenly over them."""
    definition = pyb2d3.ShapeDef()
    definition.user_data = entity
    definition.enable_contact_events = definition.enable_hit_events = True
    definition.update_body_mass = False
    definition.material.friction = clamp(build.friction, _MOST_FRICTION)
    definition.material.restitution = float(build.restitution)
    definition.filter.category_bits, definition.filter.mask_bits = build.flags, build.mask
    definition.filter.group_index = -(build.family % _FAMILIES)
    for piece in build.pieces:
        body.create_shape(definition, _shape(piece))
    body.apply_mass_from_shapes()
    if body.type == pyb2d3.BodyType.DYNAMIC:
        mass = max(_LEAST_MASS, min(float(build.mass), _MOST_MASS))
        data = body.mass_data
        spread = data.rotational_inertia / data.mass if data.mass > 0 else 0.0
        if not build.fixed_rotation:
            # Rounding can eat all the inertia of a small shape far from its origin.
            spread = max(spread, sum(map(_least_spread, build.pieces)) * LENGTH**2)
        data.mass, data.rotational_inertia = mass, mass * spread
        body.mass_data = data


def _least_spread(piece: Piece) -> float:
    """No shape has less inertia for its mass than half a disc of the same area."""
    return area(piece.points) / (4 * math.pi) + piece.radius**2 / 64


def _shape(piece: Piece) -> Any:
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
    return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
