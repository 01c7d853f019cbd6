"""Whether two shapes share area, and the shortest way out."""

from dataclasses import dataclass

import numpy as np
import shapely

from ecs_hyperview.geometry.arrays import (
    Floats,
    Ints,
    Mask,
    Vectors,
    batches,
    distinct,
    least_of_each,
    owners_of,
    spread,
    starts_of,
    unit,
)
from ecs_hyperview.geometry.shapes import Solids
from ecs_hyperview.geometry.sweep import BATCH, PARALLEL, TOUCH, Corners

OVERLAP = 1e-6
"""Pixels. Shapes that reach less far into each other lie side by side."""
_INSET = 0.4 * OVERLAP
_WELL_INSIDE = 0.05
"""A share of the smaller shape's area."""
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(slots=True)
class Overlaps:
    """How far into each other some pairs are."""

    pair: Ints
    """Which of the pairs that were asked about, in rising order."""
    depth: Floats
    """How far b must go along the normal to be free."""
    normal: Vectors
    point: Vectors
    """The deepest vertex, from a's centre."""


def suspects(solids: Solids, a: Ints, b: Ints, apart: Vectors) -> Ints:
    """The pairs that neither their boxes, their circles nor the line between them set apart."""
    half, distance = solids.half[a] + solids.half[b], np.abs(apart)
    pairs = (
        (distance < solids.radius[a] + solids.radius[b])
        & (np.abs(apart.real) < half.real - OVERLAP)
        & (np.abs(apart.imag) < half.imag - OVERLAP)
    ).nonzero()[0]
    if not len(pairs):
        return pairs
    axes = unit(apart[pairs])
    rows = np.concatenate([a[pairs], b[pairs]])
    lengths, _, counts = solids.project(rows, np.concatenate([axes, -axes]))
    reach = np.maximum.reduceat(lengths, starts_of(counts))
    return pairs[reach[: len(pairs)] + reach[len(pairs) :] > distance[pairs] + OVERLAP]


def share_area(solids: Solids, a: Ints, b: Ints, centres: Vectors) -> Mask:
    """Asks shapely whether these pairs overlap. `centres` has every row's."""
    if not len(a):
        return np.zeros(0, dtype=bool)
    rows = distinct(np.concatenate([a, b]))
    # Drawn in by a hair, shapes that only touch are apart, and the cheapest predicate decides.
    polygons = solids.polygons(rows, centres[rows], _INSET)
    return np.asarray(
        shapely.intersects(polygons[rows.searchsorted(a)], polygons[rows.searchsorted(b)])
    )


def overlap_points(solids: Solids, a: Ints, b: Ints, apart: Vectors) -> Vectors:
    """A point in the area that each pair shares, from a's centre."""
    shared = shapely.intersection(
        solids.polygons(a, np.zeros_like(apart)), solids.polygons(b, apart)
    )
    points = shapely.centroid(shared)
    astray = ~shapely.intersects(shared, points)
    points[astray] = shapely.point_on_surface(shared[astray])
    x, y = shapely.bounds(points)[:, :2].T
    return np.where(np.isnan(x), apart / 2, x + 1j * y)


def penetrations(
    solids: Solids, a: Ints, b: Ints, centres: Vectors, bold: bool = False
) -> Overlaps:
    """The pairs that overlap, and the way out for each. `centres` has every row's.

    The nearest face may only lead from one bump to the next. `bold` takes shapes that lie well
    inside each other all the way out instead.
    """
    apart = centres[b] - centres[a]
    pairs = suspects(solids, a, b, apart)
    # Between convex shapes the hulls decide, and shapely need not be asked.
    concave = (solids.dent[a[pairs]] + solids.dent[b[pairs]] > 0).nonzero()[0]
    if len(concave):
        shared = share_area(solids, a[pairs[concave]], b[pairs[concave]], centres)
        pairs = np.delete(pairs, concave[~shared])
    found = hull_exits(solids, a[pairs], b[pairs], apart[pairs])
    deep = found.depth > OVERLAP
    pairs = pairs[deep]
    found = Overlaps(pairs, found.depth[deep], found.normal[deep], found.point[deep])
    a, b, apart = a[pairs], b[pairs], apart[pairs]
    hollow = (found.depth <= 2 * (solids.dent[a] + solids.dent[b])).nonzero()[0]
    if bold and len(hollow):
        near = found.depth[hollow] <= 2 * np.minimum(solids.radius[a], solids.radius[b])[hollow]
        hollow = hollow[~(near & _well_inside(solids, a[hollow], b[hollow], apart[hollow]))]
    _shorten_exits(solids, a, b, apart, hollow, found)
    return found


def _well_inside(solids: Solids, a: Ints, b: Ints, apart: Vectors) -> Mask:
    first, second = solids.polygons(a, np.zeros_like(apart)), solids.polygons(b, apart)
    smaller = np.minimum(shapely.area(first), shapely.area(second))
    return np.asarray(shapely.area(shapely.intersection(first, second)) > _WELL_INSIDE * smaller)


def hull_exits(solids: Solids, a: Ints, b: Ints, apart: Vectors) -> Overlaps:
    """For every pair, the shortest move that parts their convex hulls; negative if they are."""
    count = len(a)
    found = Overlaps(np.arange(count), np.zeros(count), np.zeros_like(apart), np.zeros_like(apart))
    if not count:
        return found
    # Shapes on the very same spot would all leave along one line, so give each pair a lean.
    apart = np.where(apart == 0, OVERLAP * np.exp(1j * _GOLDEN_ANGLE * (a + b)), apart)
    for batch in batches(solids.hull_count[a] * solids.hull_count[b], BATCH):
        rows = np.concatenate([a[batch], b[batch]])
        toward = np.concatenate([apart[batch], -apart[batch]])
        pairs, counts = len(rows) // 2, solids.hull_count[rows]
        index = spread(solids.first[rows] + solids.hull_skip[rows], counts)
        corners = Corners.of(solids, rows, owners_of(counts), index)
        facing = corners.normals(solids).conj()
        other = corners.side - pairs
        each = counts[other]
        vertex = spread(starts_of(counts)[other], each)
        heights = (corners.start[vertex] * facing.repeat(each)).real
        depths = ((corners.start - toward[corners.side]) * facing).real
        depths -= np.minimum.reduceat(heights, starts_of(each))
        best = least_of_each(corners.side % pairs, depths)
        of_a = corners.side[best] < pairs
        trials = spread(starts_of(each)[best], each[best])
        deepest = vertex[trials[least_of_each(owners_of(each[best]), heights[trials])]]
        found.depth[batch] = depths[best]
        found.normal[batch] = facing[best].conj() * np.where(of_a, 1, -1)
        found.point[batch] = corners.start[deepest] + of_a * apart[batch]
    return found


def _shorten_exits(
    solids: Solids, a: Ints, b: Ints, apart: Vectors, hollow: Ints, found: Overlaps
) -> None:
    """Where a shape may lie in the other's hollow, leaves by the nearest face, not the hull."""
    if not len(hollow):
        return
    for batch in batches(solids.count[a[hollow]] * solids.count[b[hollow]], BATCH):
        some = hollow[batch]
        pairs, rows = len(some), np.concatenate([a[some], b[some]])
        toward = np.concatenate([apart[some], -apart[some]])
        margin = np.tile(found.depth[some], 2) * (1 + 1j)
        corners = Corners.of(solids, rows, *solids.vertices(rows))
        near_vertex, near_edge = corners.inside(toward, solids.half[np.roll(rows, pairs)] + margin)
        v, e = corners.opposite(near_vertex.nonzero()[0], near_edge.nonzero()[0], pairs)
        facing = corners.normals(solids).conj()
        middles = corners.start + corners.edge / 2 - toward[corners.side]
        offset = (corners.start[v] - middles[e]) * facing[e]
        keep = (
            (offset.real < -OVERLAP / 2)
            & (np.abs(offset.imag) <= np.abs(corners.edge)[e] / 2 + TOUCH)
            & (offset.real > -margin.real[corners.side][v])
        ).nonzero()[0]
        v, e, depths = v[keep], e[keep], -offset.real[keep]
        back, ahead, convex = corners.arms(solids, v, corners.index[v])
        leads = convex & (
            np.minimum((back * facing[e]).real, (ahead * facing[e]).real) >= -PARALLEL
        )
        v, e, depths = v[leads], e[leads], depths[leads]
        best = least_of_each(corners.side[v] % pairs, depths)
        v, e = v[best], e[best]
        pair, of_a = some[corners.side[v] % pairs], corners.side[e] < pairs
        found.depth[pair] = depths[best]
        found.normal[pair] = facing[e].conj() * np.where(of_a, 1, -1)
        found.point[pair] = corners.start[v] + of_a * apart[pair]
