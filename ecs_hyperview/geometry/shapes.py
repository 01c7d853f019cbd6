"""An outline, both for the kernel and for shapely, which is imported on first use."""

import math
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.physics.queries import corners_of
from ecs_hyperview.kernel.physics.shapes.rings import Rings

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

CIRCLE_CORNERS = 64
"""Of the polygon that stands for a circle where only a polygon will do."""


class Shape:
    """One or more polygons. Holes are left out of the `rings`."""

    __slots__ = ("__weakref__", "rings", "source")

    def __init__(
        self, source: "BaseGeometry | Sequence[tuple[float, float]]", circle: bool = False
    ) -> None:
        """From shapely geometry, or from the corners of one polygon."""
        self.source: Any = source
        """Either of those."""
        polygons: list[Any] = [source]
        if hasattr(source, "geom_type"):
            import shapely

            outlines = shapely.get_exterior_ring(shapely.get_parts(polygons[0]))
            polygons = [shapely.get_coordinates(ring).tolist() for ring in outlines]
        self.rings = Rings(polygons, circle)

    @classmethod
    def unit_circle(cls) -> "Shape":
        """Of radius 1, about the origin."""
        quarter = CIRCLE_CORNERS // 4
        # Rounded, so that the corners on the axes lie exactly there.
        cos = [round(hvmath.cos(math.tau * n / CIRCLE_CORNERS), 12) for n in range(quarter + 1)]
        arc = [complex(cos[n], cos[quarter - n]) for n in range(quarter)]
        corners = [point * turn for turn in (1, 1j, -1, -1j) for point in arc]
        return cls([(point.real, point.imag) for point in corners], circle=True)

    @property
    def circle(self) -> bool:
        return self.rings.circle

    @property
    def geometry(self) -> "BaseGeometry":
        if not hasattr(self.source, "geom_type"):
            import shapely

            self.source = shapely.polygons(np.array(self.source))
        geometry: BaseGeometry = self.source
        return geometry


def outlines_of(placed: list[Any], inset: float = 0.0) -> Any:
    """Shapely's form of solids, each given with its centre's x and y, drawn in by `inset`."""
    import shapely

    points, ring_of, owner = corners_of(placed, inset)
    polygons = np.asarray(shapely.polygons(shapely.linearrings(points, indices=ring_of)))
    return polygons if len(owner) == len(placed) else shapely.multipolygons(polygons, indices=owner)


_edges = weakref.WeakKeyDictionary[Shape, Floats]()


def edges_of(shape: Shape) -> Floats:
    """(n, 4) The ends of each edge, those of holes too, wound so that the area is positive."""
    if shape not in _edges:
        import shapely

        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape.geometry)))
        points, ring = shapely.get_coordinates(rings, return_index=True)
        _edges[shape] = np.hstack([points[:-1], points[1:]])[ring[:-1] == ring[1:]]
    return _edges[shape]
