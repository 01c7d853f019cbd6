"""Cutting polygons into convex parts."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview import math as hvmath

Ring = tuple[complex, ...]
"""A polygon's corners as `x + y * 1j`, wound to a positive area."""

_STRAIGHT = 1e-9
"""Edges that turn by less than this many radians are in line."""


def convex_parts(geometry: BaseGeometry, most_corners: int) -> list[Ring]:
    """Convex polygons that cover the geometry exactly and do not overlap."""
    parts: list[Ring] = []
    for polygon in shapely.get_parts(geometry):
        ring = _corners(_ring(polygon))
        if len(ring) <= most_corners and _is_convex(ring) and not polygon.interiors:
            parts.append(ring)
        else:
            triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(polygon))
            parts += _merge([_ring(triangle) for triangle in triangles], most_corners)
    return [ring for ring in parts if len(ring) >= 3]


def centroid(points: Sequence[complex]) -> complex:
    """The mean of some points. `sum` would round by the version of Python."""
    x, y = math.fsum(p.real for p in points), math.fsum(p.imag for p in points)
    return complex(x / len(points), y / len(points))


def area(ring: Ring) -> float:
    """Positive if the corners run from the x axis toward the y axis."""
    spokes = [corner - ring[0] for corner in ring]
    return math.fsum((p.conjugate() * q).imag for p, q in pairwise(spokes)) / 2


def _ring(polygon: Any) -> Ring:
    points = shapely.get_coordinates(shapely.remove_repeated_points(polygon.exterior))
    ring = tuple(complex(x, y) for x, y in points[:-1].tolist())
    return ring if area(ring) >= 0 else ring[::-1]


def _edges(ring: Ring) -> list[tuple[complex, complex]]:
    return list(zip(ring, ring[1:] + ring[:1], strict=True))


def _turns(ring: Ring) -> list[float]:
    """The sine of the turn at each corner."""
    ways = [(q - p) / hvmath.length(q - p) for p, q in _edges(ring)]
    return [(ways[i - 1].conjugate() * way).imag for i, way in enumerate(ways)]


def _is_convex(ring: Ring) -> bool:
    return all(turn > -_STRAIGHT for turn in _turns(ring))


def _corners(ring: Ring) -> Ring:
    return tuple(p for p, turn in zip(ring, _turns(ring), strict=True) if abs(turn) > _STRAIGHT)


def _merge(triangles: list[Ring], most_corners: int) -> list[Ring]:
    """Hertel and Mehlhorn's method: drops each inner edge that leaves a convex polygon."""
    rings = dict(enumerate(triangles))
    owner = {edge: index for index, ring in rings.items() for edge in _edges(ring)}
    # Long edges go first, as they are the ones that make slivers.
    for p, q in sorted(owner, key=lambda edge: -hvmath.length(edge[1] - edge[0])):
        if (p, q) not in owner or (q, p) not in owner or owner[p, q] == owner[q, p]:
            continue
        ours, theirs = rings[owner[p, q]], rings[owner[q, p]]
        i, j = ours.index(q), theirs.index(p)
        joined = (ours[i:] + ours[:i])[:-1] + (theirs[j:] + theirs[:j])[:-1]
        if _is_convex(joined) and len(_corners(joined)) <= most_corners:
            index = owner.pop((p, q))
            del rings[owner.pop((q, p))]
            rings[index] = joined
            owner.update(dict.fromkeys(_edges(joined), index))
    return [_corners(ring) for ring in rings.values()]
