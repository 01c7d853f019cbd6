"""Cutting a shape into pieces around a point of impact."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.geometry.arrays import Floats, Vectors, dot, unit, vectors

SAMPLES_EACH = 24
"""How many points are scattered over the shape for each piece, to choose the centres from."""
SLIVER = 0.08
"""A piece below this share of the average area joins a neighbour, if enough pieces remain."""
ON_RIM = 1e-6
"""A share of the shape's size. A point this near to the outline is on it."""
MAX_CORNERS = 400
"""A shape with more corners than this is simplified before it is cut."""


def shatter(
    shape: BaseGeometry, impact: complex, least: int, most: int, chance: np.random.Generator
) -> list[Polygon]:
    """From `least` to `most` polygons that cover the shape, the smaller ones near the impact.

    They are Voronoi cells, so pieces that move straight apart do not meet.
    """
    tolerance = shape.length * ON_RIM
    while shapely.get_num_coordinates(shape) > MAX_CORNERS and tolerance < shape.length:
        shape, tolerance = shape.simplify(tolerance), tolerance * 2
    if shapely.get_num_geometries(shape) > most:
        shape = shape.convex_hull
    count = int(chance.integers(least, most + 1))
    lines = shape.boundary
    if count > 1:
        centres = _centres(shape, impact, count, chance)
        sites = shapely.multipoints(centres.view(float).reshape(-1, 2))
        cracks = shapely.voronoi_polygons(sites, extend_to=shape, only_edges=True)
        # Noding the lines together gives neighbours exactly the same corners.
        lines = shapely.union(lines, cracks)
    faces = shapely.get_parts(shapely.polygonize([lines]))
    faces = faces[shapely.contains(shape, shapely.point_on_surface(faces))]
    return _merged(list(faces), least, most)


def with_fringe(pieces: list[Polygon], width: float) -> list[Vectors]:
    """Each piece's corners, with its share of the whole's rim moved outward by `width`.

    A simplified outline leaves out a picture's soft edge. Cut along these, the pieces keep it.
    """
    rings = [_corners(piece).tolist() for piece in pieces]
    sides = [list(zip(ring, ring[1:] + ring[:1], strict=True)) for ring in rings]
    every = {side for ring in sides for side in ring}
    rim = [(a, b) for ring in sides for a, b in ring if (b, a) not in every]
    normals: dict[complex, list[complex]] = {}
    for a, b in rim:
        for corner in (a, b):
            normals.setdefault(corner, []).append((b - a) / abs(b - a) * -1j)
    first, last = (np.array([pair[end] for pair in normals.values()]) for end in (0, -1))
    between = unit(first + last)
    shifts = between * width / np.maximum(dot(between, first), 0.5)
    moved = {corner: corner + shift for corner, shift in zip(normals, shifts.tolist(), strict=True)}
    grown = []
    for ring in sides:
        corners: list[complex] = []
        for a, b in ring:
            start, end = (a, b) if (b, a) in every else (moved[a], moved[b])
            corners += [end] if corners and corners[-1] == start else [start, end]
        grown.append(np.array(corners))
    return grown


def _corners(polygon: Polygon) -> Vectors:
    """The corners, wound to a positive area."""
    ring = shapely.get_exterior_ring(polygon)
    corners = vectors(*shapely.get_coordinates(ring)[:-1].T)
    return corners if shapely.is_ccw(ring) else corners[::-1]


def _centres(
    shape: BaseGeometry, impact: complex, count: int, chance: np.random.Generator
) -> Vectors:
    """Points inside the shape: evenly spread, but closer together near the impact."""
    samples = _scatter(shape, count * SAMPLES_EACH, chance)
    distance = np.abs(samples - impact)
    weight = (distance - distance.min() + 0.3 * np.sqrt(shape.area)) ** -2.0
    chosen = chance.choice(len(samples), count, replace=False, p=weight / weight.sum())
    for _ in range(3):
        cell = np.abs(samples[:, None] - samples[chosen]).argmin(axis=1)
        total = np.bincount(cell, weight, count)
        means = vectors(
            *(np.bincount(cell, weight * v, count) for v in (samples.real, samples.imag))
        )
        # A mean may lie outside a concave shape, so each cell takes its own nearest sample.
        gap = np.abs(samples - (means / total)[cell])
        chosen = np.where(cell[:, None] == np.arange(count), gap[:, None], np.inf).argmin(axis=0)
    return samples[chosen]


def _scatter(shape: BaseGeometry, count: int, chance: np.random.Generator) -> Vectors:
    """Points spread at random over the shape."""
    triangles: NDArray[Any] = shapely.get_parts(shapely.constrained_delaunay_triangles(shape))
    areas: Floats = shapely.area(triangles)
    corners = vectors(*shapely.get_coordinates(triangles).T).reshape(-1, 4)[:, :3]
    chosen = corners[chance.choice(len(areas), count, p=areas / areas.sum())]
    points: Vectors = (chosen * chance.dirichlet(np.ones(3), count)).sum(axis=1)
    return points


def _merged(faces: list[Any], least: int, most: int) -> list[Polygon]:
    """Joins the smallest faces to neighbours: a cell that spans a notch falls into several."""
    faces.sort(key=lambda face: face.area)
    sliver = SLIVER * sum(face.area for face in faces) / len(faces)
    done: list[Polygon] = []
    while faces and (count := len(faces) + len(done)) > least:
        if count <= most and faces[0].area >= sliver:
            break
        small = faces.pop(0)
        shared = shapely.length(shapely.intersection(small, faces))
        for index in np.argsort(-shared, kind="stable")[: np.count_nonzero(shared)].tolist():
            joined = small.union(faces[index])
            if isinstance(joined, Polygon) and not joined.interiors:
                faces[index] = joined
                faces.sort(key=lambda face: face.area)
                break
        else:
            done.append(small)
    return (done + faces)[-most:]
