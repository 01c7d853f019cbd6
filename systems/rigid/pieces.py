"""An entity's shape as the convex pieces that Box2D takes."""

import math
import weakref
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.body_shapes import (
    SHAPES,
    BodyShape,
    BoxShape,
    CapsuleShape,
    CircleShape,
    PolygonShape,
)
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.picture import DiscPicture
from ecs_hyperview.geometry.convex import Ring, area, centroid, convex_parts
from ecs_hyperview.geometry.offsetting import grown
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.kernel.shatter.convex import thick_part
from ecs_hyperview.systems.bodies import Parts, is_traced
from ecs_hyperview.systems.rigid.box2d.model import MOST_CORNERS, Piece

REMEMBERED = 256
"""How many shapes' results are kept, since bodies are mostly spawned many of a kind."""
_THINNEST = 1e-3
"""Pixels. A piece thinner than this is left out."""
_PRECISION = 1 / (1 << 20)
"""So is one thinner than this share of its distance from the origin: it would round to a line."""
_SHORTEST_CAPSULE = 0.2
"""Pixels. Box2D makes no shape of a shorter one."""
_QUARTER_CIRCLE = 8
"""How many edges stand for it in an outline."""
_SLIT_WIDTH = 1e-4
"""Pixels."""
_SLIT_WAY = complex(0.37, -0.93)
"""A direction along which nothing is likely to be aimed."""

_rings = weakref.WeakKeyDictionary[Shape, list[Ring]]()


class Pieces(tuple[Piece, ...]):
    """Those of one shape."""

    @cached_property
    def extent(self) -> float:
        """How far they reach from the origin, in pixels."""
        return max([max(map(hvmath.length, it.points)) + it.radius for it in self], default=0.0)

    @cached_property
    def core(self) -> complex:
        """A point well inside them: the middle of the largest."""
        if len(self) < 2:
            return centroid(self[0].points) if self else 0j
        return centroid(max(self, key=lambda p: area(p.points) + 3 * p.radius * p.radius).points)


def of_outline(fit: tuple[Any, ...], parts: Parts) -> Pieces:
    """The pieces of a Fit. A round one or a traced disc is a true circle, which rolls."""
    shape, left, top, across, down = fit
    image = parts[Gob].image
    if isinstance(image, DiscPicture) and is_traced(parts) and abs(across) == abs(down):
        centre = complex(left + image.radius * across, top + image.radius * down)
        return _circle(centre, image.radius * abs(across))
    if shape.rings.circle and math.isclose(abs(across), abs(down), rel_tol=1e-12):
        return _circle(complex(left, top), abs(across))
    return _fitted(shape, left, top, across, down)


@lru_cache(REMEMBERED)
def _circle(centre: complex, radius: float) -> Pieces:
    return _usable([Piece((centre + 0j,), radius)])  # The cache takes -0.0 for 0.0.


@lru_cache(REMEMBERED)
def _fitted(shape: Shape, left: float, top: float, across: float, down: float) -> Pieces:
    left, top = left + 0.0, top + 0.0
    if shape not in _rings:
        _rings[shape] = convex_parts(shape.source, MOST_CORNERS)
    winding = 1 if across * down > 0 else -1
    return _usable(
        Piece(
            tuple([complex(left + p.real * across, top + p.imag * down) for p in ring[::winding]])
        )
        for ring in _rings[shape]
    )


def of_shapes(shapes: Iterable[BodyShape]) -> Pieces:
    made = (piece for shape in shapes for piece in _of_shape(shape))
    return _usable(Piece(tuple([p + 0j for p in points]), radius) for points, radius in made)


def composite(shapes: tuple[BodyShape, ...]) -> tuple[Pieces, Shape | None]:
    """The pieces of a body's shapes, and the outline around them. None, if any is not valid."""
    try:
        hash(shapes)
    except TypeError:  # A centre may be a list.
        return _composite.__wrapped__(shapes)
    return _composite(shapes)


@lru_cache(REMEMBERED)
def _composite(shapes: tuple[BodyShape, ...]) -> tuple[Pieces, Shape | None]:
    made = of_shapes(shapes) if SHAPES.allows(shapes) else Pieces()
    return made, outline(made)


def as_shapes(pieces: Iterable[Piece]) -> tuple[BodyShape, ...]:
    """The inverse of `of_outline`."""
    corners = (([(p.real, p.imag) for p in piece.points], piece.radius) for piece in pieces)
    return tuple(
        CircleShape(radius, center=points[0]) if radius else PolygonShape(points)
        for points, radius in corners
    )


def outline(pieces: Iterable[Piece]) -> Shape | None:
    """The one outline around these pieces."""
    polygons = []
    for piece in pieces:
        hull = shapely.multipoints([(p.real, p.imag) for p in piece.points]).convex_hull
        polygons.append(
            grown(hull, piece.radius, quad_segs=_QUARTER_CIRCLE) if piece.radius else hull
        )
    if not polygons:
        return None
    return Shape(_without_holes(shapely.union_all(polygons)))


def _without_holes(solid: BaseGeometry) -> BaseGeometry:
    """Opens each hole by a slit too fine to pass, since the kernel's outlines have none."""
    left, top, right, bottom = solid.bounds
    way = _SLIT_WAY * (right - left + bottom - top)
    for part in shapely.get_parts(solid):
        for hole in part.interiors:
            x, y = shapely.Polygon(hole).representative_point().coords[0]
            slit = shapely.LineString([(x, y), (x + way.real, y + way.imag)])
            solid = solid.difference(grown(slit, _SLIT_WIDTH / 2, cap_style="flat"))
    return solid


def _of_shape(shape: BodyShape) -> list[Piece]:
    match shape:
        case CircleShape():
            return [Piece((complex(*shape.center),), float(shape.radius))]
        case CapsuleShape():
            start, end = complex(*shape.start), complex(*shape.end)
            long = hvmath.length(end - start) > max(
                _SHORTEST_CAPSULE, _PRECISION * hvmath.length(start)
            )
            return [Piece((start, end) if long else (start,), float(shape.radius))]
        case BoxShape():
            centre, turn = complex(*shape.center), hvmath.rect(1, shape.angle)
            half = complex(shape.width, shape.height) / 2
            corners = (-half, half.conjugate(), half, -half.conjugate())
            return [Piece(tuple(centre + corner * turn for corner in corners))]
        case PolygonShape():
            rings = convex_parts(shape.points, MOST_CORNERS)
            return [Piece(ring) for ring in rings]


def _usable(pieces: Iterable[Piece]) -> Pieces:
    usable = []
    for points, radius in pieces:
        if radius:
            if radius > _THINNEST:
                usable.append(Piece(points, radius))
        elif kept := thick_part(points, _THINNEST, _PRECISION):
            usable.append(Piece(kept))
    return Pieces(usable)
