"""Making a face that hits flat come away flat.

Box2D bounces the two corners of a face one after the other, once. That misses the rebound by about
a tenth, either way, and leaves a spin. Here the corners are solved together. Units are Box2D's.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.systems.rigid.box2d.units import vector_of

_LEAST_PIVOT = 1e-13
"""As a share of the diagonal: what is left below it is rounding."""
_SAME_FACE = 0.999
"""Normals whose cosine is above this belong to one face."""
_LEVEL = 0.1
"""Corners hit together if they differ by less than this share of the way that they close."""
_SLIDE = 0.25
"""The share of its width by which a face may have slid since its corners were seen."""

Pair = tuple[int, int]
Corner = tuple[complex, float]
"""A point of contact, and the gap there."""


class Hit(NamedTuple):
    pair: Pair
    point: complex
    normal: complex
    """From the first of the pair to the second."""
    speed: float
    restitution: float
    friction: float


class Faces:
    """The corners of each pair that has come near and has not yet hit."""

    def __init__(self) -> None:
        self._corners: dict[Pair, tuple[complex, list[Corner]]] = {}

    def __contains__(self, pair: Pair) -> bool:
        return pair in self._corners

    def note(self, pair: Pair, normal: complex, corners: Iterable[Corner]) -> None:
        """Adds to the pair's face: a body of several parts may land on more than one."""
        known = self._corners.get(pair)
        if known and (normal * known[0].conjugate()).real > _SAME_FACE:
            known[1].extend(corners)
        else:
            self._corners[pair] = (normal, list(corners))

    def forget(self, pair: Pair) -> None:
        self._corners.pop(pair, None)

    def take(self, hit: Hit, seconds: float) -> tuple[complex, complex] | None:
        """Forgets the pair. Returns the ends of its face, if it lay flat."""
        normal, corners = self._corners.pop(hit.pair)
        if (normal * hit.normal.conjugate()).real < _SAME_FACE:
            return None
        corners.sort(key=lambda corner: _cross(normal, corner[0]))
        (first, first_gap), (last, last_gap) = corners[0], corners[-1]
        slid = min((hit.point - point for point, _ in corners), key=hvmath.length)
        level = abs(first_gap - last_gap) <= _LEVEL * hit.speed * seconds
        in_place = abs(_cross(normal, slid)) < _SLIDE * _cross(normal, last - first)
        return (first + slid, last + slid) if level and in_place else None


def rebound(hit: Hit, ends: tuple[complex, complex], bodies: list[Any], before: Floats) -> None:
    """Corrects the motion of two bodies whose faces have hit between these ends.

    `before` is (6,): each body's vx, vy and spin as the step began.
    """
    inertias = np.array([(b.mass, b.mass, b.rotational_inertia() * bool(b.mass)) for b in bodies])
    yields = np.divide(1, inertias, out=np.zeros((2, 3)), where=inertias > 0).ravel()
    if not yields[2::3].any():
        return
    first, second = (vector_of(body.world_center_of_mass()) for body in bodies)
    # From the six motions to how fast each end parts, and how fast the faces slip.
    pushes = ((ends[0], hit.normal), (ends[1], hit.normal), (ends[0], hit.normal * 1j))
    rates = np.array([[*_push(at - first, -way), *_push(at - second, way)] for at, way in pushes])
    was = (rates * before).sum(axis=1)
    if not np.abs(was[:2] + hit.speed).max() <= _LEVEL * hit.speed:
        return  # It was turning, or something else hit it first.
    grips = abs(was[2]) < hit.friction * hit.speed
    count = 3 if grips else 2
    rates, wanted = rates[:count], np.array([hit.restitution * hit.speed] * 2 + [0])[:count]
    motions = [(body.linear_velocity, body.angular_velocity) for body in bodies]
    now = np.array([(velocity.x, velocity.y, spin) for velocity, spin in motions]).ravel()
    shortfalls = np.column_stack([wanted - was[:count], wanted - (rates * now).sum(axis=1)])
    impulses = _solve((rates[:, None] * yields * rates).sum(axis=2), shortfalls)
    if impulses is None:
        return
    whole, rest = impulses.T
    if whole[:2].min() < 0:
        return  # One end would have to pull, so the bodies tip over the other.
    after = (now + yields * (rest[:, None] * rates).sum(axis=0)).reshape(2, 3).tolist()
    for body, (vx, vy, spin) in zip(bodies, after, strict=True):
        if body.mass:
            body.linear_velocity, body.angular_velocity = (vx, vy), spin


def _solve(matrix: Floats, sides: Floats) -> Floats | None:
    """Gauss-Jordan elimination of a positive definite system, or None if that is singular.

    LAPACK's last bits depend on the processor.
    """
    count, rows = len(matrix), np.hstack([matrix, sides])
    if not np.isfinite(rows).all():
        return None
    for n in range(count):
        if not rows[n, n] > _LEAST_PIVOT * matrix[n, n]:
            return None
        pivot = rows[n] / rows[n, n]
        rows -= rows[:, n, None] * pivot
        rows[n] = pivot
    return rows[:, count:]


def _push(arm: complex, way: complex) -> tuple[float, float, float]:
    """The force and torque of a unit push."""
    return way.real, way.imag, _cross(arm, way)


def _cross(p: complex, q: complex) -> float:
    return (p.conjugate() * q).imag
