"""Making a face that hits flat come away flat.

Box2D bounces the two corners of a face one after the other, once. That misses the rebound by about
a tenth, either way, and leaves a spin. Here both corners are solved together. Units are Box2D's.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

_SAME_FACE = 0.999
"""Normals whose cosine is above this belong to one face."""
_LEVEL = 0.1
"""Corners hit together if they differ by less than this share of the way that they close."""
_SLIDE = 0.25
"""The share of its width by which a face may have slid since its corners were seen."""
_SINGULAR = 1e-9
"""Below this share of its terms, a determinant is rounding: neither body can turn."""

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


class _Side(NamedTuple):
    """One of two bodies that hit."""

    body: Any
    way: complex
    """The direction in which the hit pushes it."""
    inverse_mass: float
    inverse_inertia: float
    arms: tuple[float, float]
    """The torque of a unit push at each corner."""


class Faces:
    """The corners of each pair that has come near and has not yet hit."""

    def __init__(self) -> None:
        self._corners: dict[Pair, tuple[complex, list[Corner]]] = {}

    def note(self, pair: Pair, normal: complex, corners: Iterable[Corner]) -> None:
        """Adds to the pair's face: a body of several parts may land on more than one."""
        known = self._corners.get(pair)
        if known and (normal * known[0].conjugate()).real > _SAME_FACE:
            known[1].extend(corners)
        else:
            self._corners[pair] = (normal, list(corners))

    def forget(self, pair: Pair) -> None:
        self._corners.pop(pair, None)

    def __contains__(self, pair: Pair) -> bool:
        return pair in self._corners

    def level(
        self, hit: Hit, bodies: tuple[Any, Any], spin_of: Callable[[int], float], seconds: float
    ) -> None:
        """Corrects the rebound of a hit, if it was flat. `spin_of` is from before the hit."""
        normal, corners = self._corners.pop(hit.pair)
        if len(corners) < 2 or (normal * hit.normal.conjugate()).real < _SAME_FACE:
            return
        corners.sort(key=lambda corner: _cross(normal, corner[0]))
        (first, first_gap), (last, last_gap) = corners[0], corners[-1]
        width = _cross(normal, last - first)
        slid = min((hit.point - point for point, _ in corners), key=abs)
        if (
            abs(first_gap - last_gap) <= _LEVEL * hit.speed * seconds
            and abs(_cross(normal, slid)) < _SLIDE * width
            and abs(spin_of(hit.pair[0]) - spin_of(hit.pair[1])) * width <= _LEVEL * hit.speed
        ):
            ends = (first + slid, last + slid)
            _rebound(hit, [_side(bodies[0], -hit.normal, ends), _side(bodies[1], hit.normal, ends)])


def _cross(p: complex, q: complex) -> float:
    return (p.conjugate() * q).imag


def _side(body: Any, way: complex, ends: tuple[complex, complex]) -> _Side:
    centre, mass, inertia = (
        complex(*body.world_center_of_mass()),
        body.mass,
        body.rotational_inertia(),
    )
    arms = (_cross(ends[0] - centre, way), _cross(ends[1] - centre, way))
    return _Side(
        body, way, 1 / mass if mass else 0.0, 1 / inertia if mass and inertia else 0.0, arms
    )


def _rebound(hit: Hit, sides: list[_Side]) -> None:
    """Pushes at both corners so that each parts at the speed that the restitution gives."""
    k00, k01, k11 = (
        sum(s.inverse_mass + s.inverse_inertia * s.arms[i] * s.arms[j] for s in sides)
        for i, j in ((0, 0), (0, 1), (1, 1))
    )
    determinant = k00 * k11 - k01 * k01
    # With a corner that would have to pull, the bodies tip over the other, as Box2D has it.
    if determinant <= _SINGULAR * k00 * k11 or k01 > min(k00, k11):
        return
    motions = [(complex(*s.body.linear_velocity), s.body.angular_velocity) for s in sides]
    short = [hit.restitution * hit.speed] * 2
    for side, (velocity, spin) in zip(sides, motions, strict=True):
        for i, arm in enumerate(side.arms):
            short[i] -= (velocity * side.way.conjugate()).real + spin * arm
    first = (k11 * short[0] - k01 * short[1]) / determinant
    last = (k00 * short[1] - k01 * short[0]) / determinant
    for side, (velocity, spin) in zip(sides, motions, strict=True):
        if side.inverse_mass:
            after = velocity + side.way * (first + last) * side.inverse_mass
            twist = first * side.arms[0] + last * side.arms[1]
            side.body.linear_velocity = (after.real, after.imag)
            side.body.angular_velocity = spin + twist * side.inverse_inertia
