"""A Gate as one-sided faces, which Box2D collides only with what is in front of them."""

import math
from collections.abc import Iterator

import shapely

from ecs_hyperview import math as hvmath
from ecs_hyperview.systems.rigid import pieces
from ecs_hyperview.systems.rigid.box2d.model import SHORTEST_FACE, OpenFace, Piece

_WIDEST = math.pi / 3
"""Radians. As for plain bodies, a face shuts if it looks no farther than this from the way."""


def shut_faces(shape: tuple[Piece, ...], way: complex) -> tuple[OpenFace, ...]:
    """The faces that look along `way`, which like the pieces is in the body's own frame."""
    if (outline := pieces.outline(shape)) is None:
        return ()
    whole = shapely.orient_polygons(outline.geometry.simplify(SHORTEST_FACE / 8))
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(whole)))
    along = 1j * way / hvmath.length(way)
    return tuple(
        face for ring in rings for face in _faces([complex(*xy) for xy in ring[:-1]], along)
    )


def _faces(ring: list[complex], along: complex) -> Iterator[OpenFace]:
    def slant(side: complex) -> float:
        return hvmath.phase(side / along)

    def held_in(side: complex) -> complex:
        """Box2D lets a corner push as far round as the next face looks, so limit that."""
        return along * hvmath.rect(1, max(-_WIDEST, min(slant(side), _WIDEST)))

    for i in range(len(ring)):
        before, start, end, after = ring[i - 3], ring[i - 2], ring[i - 1], ring[i]
        if abs(slant(end - start)) < _WIDEST and hvmath.length(end - start) >= SHORTEST_FACE:
            yield OpenFace(start - held_in(start - before), start, end, end + held_in(after - end))
