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
    while shapely.get_num_coordinates(shape) > MAX_CORNERS and tolerance < 1:
        shape, tolerance = shape.simplify(tolerance * shape.length), tolerance * 2
    parts = [shape] if isinstance(shape, shapely.Polygon) else list(shapely.get_parts(shape))
    if len(parts) > most:
        parts = [shape.convex_hull]
    rings = [shapely.get_coordinates(shapely.get_exterior_ring(part)).tolist() for part in parts]
    return cut(rings, impact.real, impact.imag, least, most, chance.random)
