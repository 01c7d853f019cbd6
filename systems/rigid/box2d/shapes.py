"""Builds as Box2D's bodies, and pieces as its shapes."""

import math
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyb2d3

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.convex import area, centroid
from ecs_hyperview.systems.rigid.box2d.model import DYNAMIC, KINEMATIC, Build, OpenFace, Piece
from ecs_hyperview.systems.rigid.box2d.units import LENGTH, clamp, pair

_LEAST_MASS, _MOST_MASS = 1e-9, 1e12
_MOST_FRICTION = 1e6
_FAMILIES = 2**31 - 1
_CORE_DEPTH = 1.0
"""Pixels."""
_CREATE = {
    1: pyb2d3.Body.create_circle_shape,
    2: pyb2d3.Body.create_capsule_shape,
    3: pyb2d3.Body.create_polygon_shape,
}
"""By a piece's number of points."""


class BodyTemplate:
    """Box2D's definitions for the bodies of one Build, which mostly come many at a time."""

    def __init__(self, build: Build, group: int) -> None:
        """`group` is that of their sides, or 0."""
        self.group, self._build, self._mass_data = group, build, None
        self._pose: tuple[float, bool] | None = None
        body = self._body = pyb2d3.BodyDef()
        body.type = getattr(pyb2d3.BodyType, build.kind.name)
        body.gravity_scale = clamp(build.gravity_scale, 1e6)
        body.fixed_rotation, body.is_bullet = build.fixed_rotation, build.bullet
        body.enable_sleep, body.is_enabled = build.can_sleep, build.enabled
        if build.kind is KINEMATIC:
            body.sleep_threshold = 1e-9
        self._shape = _shape_definition(build, build.mask, -(build.family % _FAMILIES) or group)
        # A shape has one group, so in a family a twin of each meets the sides.
        self._twin = _shape_definition(build, 0, group) if group and build.family else None
        if self._twin is not None:
            self._twin.density = 0
        pieces = build.pieces
        if build.faces is not None:
            # A face has no inside, so a core pushes out whatever is put behind one.
            pieces = () if build.gate else tuple(filter(None, map(_core, pieces)))
        self._parts = [(_CREATE[min(len(it.points), 3)], shape_of(it)) for it in pieces]

    def make(self, world: Any, entity: int, place: Any, angle: float, awake: bool) -> Any:
        """A body at rest, with its mass spread evenly."""
        definition, shape, build = self._body, self._shape, self._build
        definition.position = place
        if self._pose != (angle, awake):
            self._pose = angle, awake
            definition.rotation, definition.is_awake = rotation(angle), awake
        body = world.create_body_from_def(definition)
        shape.user_data = entity
        if build.faces is not None:
            _give_faces(body, shape, build.faces)
        for create, geometry in self._parts:
            create(body, shape, geometry)
        body.apply_mass_from_shapes()
        if self._twin is not None:
            self._twin.user_data = entity
            for create, geometry in self._parts:
                create(body, self._twin, geometry)
        if build.kind is DYNAMIC:
            if self._mass_data is None:
                self._mass_data = _with_mass(body.mass_data, build)
            body.mass_data = self._mass_data
        return body


def rotation(angle: float) -> Any:
    return pyb2d3.Rot(math.remainder(angle + 0.0, math.tau))


def _shape_definition(build: Build, mask: int, group: int) -> Any:
    definition = pyb2d3.ShapeDef()
    definition.enable_contact_events = definition.enable_hit_events = True
    definition.update_body_mass = False
    material, meets = definition.material, definition.filter
    material.friction = clamp(build.friction, _MOST_FRICTION)
    material.restitution = float(build.restitution)
    meets.category_bits, meets.mask_bits, meets.group_index = build.flags, mask, group
    return definition


def _with_mass(data: Any, build: Build) -> Any:
    mass = max(_LEAST_MASS, min(float(build.mass), _MOST_MASS))
    spread = data.rotational_inertia / data.mass if data.mass > 0 else 0.0
    if not build.fixed_rotation:
        # Rounding can eat all the inertia of a small shape far from its origin.
        spread = max(spread, math.fsum(map(_least_spread, build.pieces)) * LENGTH * LENGTH)
    data.mass, data.rotational_inertia = mass, mass * spread
    return data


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
