"""Cutting polygons into convex parts."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.kernel.shatter.convex import convex_corners, merge_triangles, ring_of

Ring = tuple[complex, ...]
"""A polygon's corners as `x + y * 1j`, wound to a positive area."""


def convex_parts(shape: BaseGeometry | Sequence[Any], most_corners: int) -> list[Ring]:
    """From shapely geometry, or from the (x, y) corners of one polygon."""
    parts: list[Ring] = []
    polygon: Any
    for polygon in shapely.get_parts(shape) if isinstance(shape, BaseGeometry) else [shape]:
        plain = not isinstance(polygon, BaseGeometry)
        if plain or not polygon.interiors:
            points = polygon if plain else shapely.get_coordinates(polygon).tolist()
            ring = convex_corners(ring_of(points))
            if ring is not None and len(ring) <= most_corners:
                parts.append(ring)
                continue
        cut = shapely.constrained_delaunay_triangles(
            shapely.polygons(polygon) if plain else polygon
        )
        triangles = shapely.get_coordinates(cut).reshape(-1, 4, 2).tolist()
        parts += merge_triangles([*map(ring_of, triangles)], most_corners)
    return [ring for ring in parts if len(ring) >= 3]


def centroid(points: Sequence[complex]) -> complex:
    """The mean of some points. `sum` would round by the version of Python."""
    x, y = math.fsum([p.real for p in points]), math.fsum([p.imag for p in points])
    return complex(x / len(points), y / len(points))


def area(ring: Ring) -> float:
    """Positive if the corners run from the x axis toward the y axis."""
    spokes = [corner - ring[0] for corner in ring]
    return math.fsum([(p.conjugate() * q).imag for p, q in pairwise(spokes)]) / 2
