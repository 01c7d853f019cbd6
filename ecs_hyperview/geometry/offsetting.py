"""Growing a shape, with the same result on every machine."""

from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

_GRID = 1 / 65536
"""Pixels."""


def grown(geometry: BaseGeometry, distance: float, **style: Any) -> BaseGeometry:
    """GEOS's buffer. That places corners by the platform's sine, so their last bits are dropped."""
    snapped = shapely.set_precision(geometry.buffer(distance, **style), _GRID)
    return shapely.set_precision(snapped, 0)
