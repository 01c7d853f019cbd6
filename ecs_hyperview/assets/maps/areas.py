"""The areas that objects and tiles cover."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps.limits import MAX_TANGLE
from ecs_hyperview.assets.maps.model import CellTile
from ecs_hyperview.assets.maps.pose import Point
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.geometry.colliders import repaired
from ecs_hyperview.geometry.lattice import Lattice
from ecs_hyperview.geometry.offsetting import grown

_LINE_WIDTH = 1.0
"""Pixels. A solid polyline needs some area."""


def area_of(shape: str, points: Sequence[Point]) -> BaseGeometry:
    """Returns the valid, perhaps empty, area that an object with these points covers."""
    if len(points) > MAX_TANGLE:
        line = shapely.LineString(points) if shape == "polyline" else shapely.LinearRing(points)
        if not line.is_simple:
            raise BadFileError(
                f"a {shape} that starts at {points[0]} crosses itself and is past "
                f"the limit of {MAX_TANGLE} points for such a shape; untangle it in the editor"
            )
    if shape == "polyline" and len(points) > 1:
        return grown(
            shapely.LineString(points), _LINE_WIDTH / 2, cap_style="flat", join_style="mitre"
        )
    if len(points) < 3:
        return shapely.Polygon()
    return repaired(shapely.Polygon(points))


def cell_area(placed: CellTile, lattice: Lattice) -> BaseGeometry:
    """Returns what a solid tile fills, from the top left of its cell's box."""
    tile = placed.tile
    if tile.shape is None:
        return shapely.Polygon(lattice.shape())

    def place(points: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.reshape(placed.pose.map((points / tile.size).tolist()), (-1, 2))

    return repaired(shapely.transform(shapely.from_wkb(tile.shape), place))
