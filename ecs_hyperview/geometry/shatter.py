"""Makes a shape ready for the kernel to cut into pieces."""

from collections.abc import Sequence
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.kernel.shatter.rim import Rim

MAX_CORNERS = 400
"""A shape with more corners than this is simplified before it is cut."""
FIRST_TOLERANCE = 1e-6
"""A share of the shape's perimeter. Simplifying starts from this, and doubles it as it must."""


def rim_of(shape: BaseGeometry | Sequence[Any], most: int) -> Rim:
    """From shapely geometry, or the corners of one polygon. More parts than `most` become one."""
    if not isinstance(shape, BaseGeometry):
        if len(shape) < MAX_CORNERS:
            return Rim([[*shape, shape[0]]])
        shape = shapely.Polygon(shape)
    tolerance = FIRST_TOLERANCE
    while len(corners := shapely.get_coordinates(shape)) > MAX_CORNERS and tolerance < 1:
        shape, tolerance = shape.simplify(tolerance * shape.length), tolerance * 2
    rings = [corners.tolist()]
    if not isinstance(shape, shapely.Polygon) or shapely.get_num_interior_rings(shape):
        parts = shapely.get_parts(shape)
        outlines = shapely.get_exterior_ring(parts if len(parts) <= most else [shape.convex_hull])
        rings = [shapely.get_coordinates(ring).tolist() for ring in outlines]
    return Rim(rings)
