"""Cutting a shape into pieces around a point of impact."""

from random import Random

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.kernel.shatter.shards import Shard, cut

MAX_CORNERS = 400
"""A shape with more corners than this is simplified before it is cut."""
FIRST_TOLERANCE = 1e-6
"""A share of the shape's perimeter. Simplifying starts from this, and doubles it as it must."""


def shatter(
    shape: BaseGeometry, impact: complex, least: int, most: int, chance: Random
) -> list[Shard]:
    """From `least` to `most` polygons that cover the shape, the smaller ones near the impact.

    They are Voronoi cells, so pieces that move straight apart do not meet.
    """
    tolerance = FIRST_TOLERANCE
    while len(corners := shapely.get_coordinates(shape)) > MAX_CORNERS and tolerance < 1:
        shape, tolerance = shape.simplify(tolerance * shape.length), tolerance * 2
    rings = [corners.tolist()]
    if not isinstance(shape, shapely.Polygon) or shapely.get_num_interior_rings(shape):
        parts = shapely.get_parts(shape)
        outlines = shapely.get_exterior_ring(parts if len(parts) <= most else [shape.convex_hull])
        rings = [shapely.get_coordinates(ring).tolist() for ring in outlines]
    return cut(rings, impact.real, impact.imag, least, most, chance.random)
