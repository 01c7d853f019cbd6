"""Outlines as arrays, ready to be tested in bulk.

A point or a vector is a complex number, `x + y * 1j`: one gather moves both coordinates, and a
product with a conjugate gives a dot product (its real part) and a cross product at once.
"""

import math
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.geometry.arrays import Floats, Ints, Vectors, owners_of, spread, unit

_VERTEX = np.dtype([("x", float), ("y", float), ("next", np.int64), ("previous", np.int64)])


class Shape:
    """One or more polygons without holes, about the middle of their bounding box."""

    __slots__ = ("__weakref__", "count", "dent", "geometry", "half", "middle", "radius", "vertices")

    def __init__(self, geometry: BaseGeometry) -> None:
        self.geometry = geometry
        left, top, right, bottom = geometry.bounds
        self.middle = complex(left + right, top + bottom) / 2
        self.half = complex(right - left, bottom - top) / 2
        parts = [geometry] if isinstance(geometry, shapely.Polygon) else shapely.get_parts(geometry)
        rings = [_ring(part, self.middle) for part in parts]
        self.count = sum(map(len, rings))
        hull = geometry.convex_hull
        self.dent = 0.0
        """How far the outline dips inside its convex hull; 0 if it is convex."""
        if len(rings) > 1:
            self.dent = abs(self.half)
        elif hull.area > geometry.area * (1 + 1e-12):
            corners = shapely.points(shapely.get_coordinates(geometry))
            self.dent = float(shapely.distance(corners, hull.boundary).max())
        self.vertices = np.concatenate([*rings, _ring(hull, self.middle)] if self.dent else rings)
        """`count` vertices of the outline, then those of its hull unless it is convex."""
        self.radius = float(np.hypot(self.vertices["x"], self.vertices["y"]).max())


def _ring(polygon: Any, middle: complex) -> NDArray[Any]:
    """A polygon's vertices, wound to a positive area, with the offsets to their neighbours."""
    ring = polygon.exterior
    points = shapely.get_coordinates(shapely.remove_repeated_points(ring))[:-1]
    if not ring.is_ccw:
        points = points[::-1]
    vertices = np.empty(len(points), _VERTEX)
    vertices["x"], vertices["y"] = points[:, 0] - middle.real, points[:, 1] - middle.imag
    vertices["next"], vertices["previous"] = 1, -1
    vertices["next"][-1], vertices["previous"][0] = 1 - len(points), len(points) - 1
    return vertices


class Pool:
    """The vertices of many shapes in flat arrays."""

    def __init__(self, shapes: Iterable[Shape] = ()) -> None:
        """Holds these shapes, with as much room again for more."""
        distinct = dict.fromkeys(shapes)
        room = 256 + 2 * sum(len(shape.vertices) for shape in distinct)
        self.x, self.y = np.zeros(room), np.zeros(room)
        self.next, self.previous = np.zeros(room, np.int64), np.zeros(room, np.int64)
        """Offsets from a vertex to its neighbours."""
        self._used = 0
        self._firsts = weakref.WeakKeyDictionary[Shape, int]()
        for shape in distinct:
            self.add(shape)

    def add(self, shape: Shape) -> int | None:
        """The index of the shape's first vertex, or None if there is no room for it."""
        if (first := self._firsts.get(shape)) is not None:
            return first
        first, end = self._used, self._used + len(shape.vertices)
        if end > len(self.x):
            return None
        for name in ("x", "y", "next", "previous"):
            getattr(self, name)[first:end] = shape.vertices[name]
        self._used, self._firsts[shape] = end, first
        return first


@dataclass(slots=True)
class Solids:
    """Shapes as they lie in the scene, one a row, each about its own centre.

    The pool's vertex `(x, y)` lies at `x * u + y * v` from the centre.
    """

    pool: Pool
    first: Ints
    count: Ints
    hull_skip: Ints
    """From `first` to the first vertex of the convex hull."""
    hull_count: Ints
    u: Vectors
    v: Vectors
    side: Floats
    """1, or -1 where the shape is mirrored."""
    half: Vectors
    """Half the size of an upright box that holds the shape."""
    radius: Floats
    """Of a circle that holds it."""
    dent: Floats

    def at(self, rows: Ints, index: Ints) -> Vectors:
        """Where pool vertices lie from the centres of their rows."""
        return self.u[rows] * self.pool.x[index] + self.v[rows] * self.pool.y[index]

    def vertices(self, rows: Ints) -> tuple[Ints, Ints]:
        """Every vertex of these rows: its place in `rows`, and its index in the pool."""
        counts = self.count[rows]
        return owners_of(counts), spread(self.first[rows], counts)

    def project(self, rows: Ints, axes: Vectors) -> tuple[Floats, Ints, Ints]:
        """Each vertex's distance along its row's axis, its pool index, and the count a row."""
        counts = self.count[rows]
        index = spread(self.first[rows], counts)
        along = axes.conj()
        lengths: Floats = self.pool.x[index] * (self.u[rows] * along).real.repeat(counts)
        lengths += self.pool.y[index] * (self.v[rows] * along).real.repeat(counts)
        return lengths, index, counts

    def polygons(self, rows: Ints, centres: Vectors, inset: float = 0.0) -> NDArray[Any]:
        """The rows as shapely geometry, each corner drawn `inset` pixels inward."""
        owner, index = self.vertices(rows)
        points = self.at(rows[owner], index)
        here = np.arange(len(index))
        previous = self.pool.previous[index]
        if inset:
            forward = unit(points[here + self.pool.next[index]] - points)
            inward = unit(forward + forward[here + previous]) * self.side[rows[owner]]
            points += inward * (1j * inset * math.sqrt(2))
        points += centres[owner]
        opens_ring = previous > 0
        rings = shapely.linearrings(
            points.view(float).reshape(-1, 2), indices=opens_ring.cumsum() - 1
        )
        polygons = np.asarray(shapely.polygons(rings))
        if len(polygons) == len(rows):
            return polygons
        return np.asarray(shapely.multipolygons(polygons, indices=owner[opens_ring]))
