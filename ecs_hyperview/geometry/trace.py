"""Turns a mask of solid pixels into polygons. Pixel (0, 0) covers the square (0, 0) to (1, 1)."""

import math
from numbers import Integral, Real
from typing import Any, TypeAlias, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon

from ecs_hyperview.geometry.arrays import Mask

Ring: TypeAlias = NDArray[np.float64]
"""(n, 2) corners of a closed ring, without a repeat of the first."""

MAX_PIECES = 256
"""The most pieces that `all_pieces` keeps, largest first."""
MAX_EDGES = 1_000_000
"""Pixel edges between solid and clear. A mask with more is noise, and is traced coarser."""
MAX_CELLS = 4096 * 4096
"""A mask with more pixels is traced at half size, since contouring takes 30 bytes for each."""
LEAST_PIECE_POINTS = 4
"""Pieces share `max_points`, but none is left fewer than a box has."""
BRIDGE = 1 / 4096
"""Pixels. Half the width of the neck that joins two pixels which touch only at a corner."""
THIN_SHARE = 0.6
"""A piece that keeps less of its area than this did not survive simplifying."""
TOLERANCE_GROWTH = 1.15
"""The factor between one tolerance and the next, while an outline has too many points."""
MAX_CAREFUL_POINTS = 20_000
"""The longest ring worth the slow simplifier that avoids crossings."""
CLOSE_SHARE = 0.95
"""A piece that keeps less of its area than this is simplified again from other starting points."""
MAX_RETRIED_POINTS = 200
"""The longest ring worth simplifying again."""

_COMPASS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)])


def check_settings(alpha_min: Any, epsilon: Any, max_points: Any) -> None:
    """Raises ValueError unless these are settings that a trace can use."""
    if not (isinstance(alpha_min, Real) and 0 <= float(alpha_min) <= 255):
        raise ValueError(f"alpha_min must be from 0 to 255, not {alpha_min!r}")
    if not (isinstance(epsilon, Real) and 0 <= float(epsilon) < math.inf):
        raise ValueError(f"epsilon must be a finite number, 0 or more, not {epsilon!r}")
    if max_points is not None and not (isinstance(max_points, Integral) and int(max_points) >= 3):
        raise ValueError(f"max_points must be 3 or more, or None, not {max_points!r}")


def trace_mask(
    mask: Mask, epsilon: float = 1.0, max_points: int | None = 48, all_pieces: bool = False
) -> Polygon | MultiPolygon:
    """The valid, hole-free outline of a (height, width) mask; empty if no pixel is solid."""
    rings = _outer_rings(mask, MAX_PIECES if all_pieces else 1)
    if not rings:
        return Polygon()
    if len(rings) == 1:
        return _simplified(rings[0], epsilon, max_points)
    rings = _outermost(rings)
    if max_points is not None:
        max_points = min(max_points, max(LEAST_PIECE_POINTS, max_points // len(rings)))
    pieces = [_simplified(ring, epsilon, max_points) for ring in rings]
    if not MultiPolygon(pieces).is_valid:
        merged = shapely.get_parts(shapely.union_all(pieces))
        filled = shapely.union_all([Polygon(piece.exterior) for piece in merged])
        pieces = list(shapely.get_parts(filled))
    return pieces[0] if len(pieces) == 1 else MultiPolygon(pieces)


def _outer_rings(mask: Mask, most: int) -> list[Ring]:
    """The outer contours of the `most` largest pieces. Pixels that touch at a corner are joined."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return []
    origin = np.array([columns[0], rows[0]])
    mask = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    extent = mask.shape[::-1]
    if mask.all():
        return [_box_ring(origin, origin + extent)]
    cell = 1
    while mask.size > MAX_CELLS or _edge_count(mask) > MAX_EDGES:
        mask, cell = _halved(mask), cell * 2
    corners, offsets = _contours(mask)
    cross = corners[:-1, 0] * corners[1:, 1] - corners[:-1, 1] * corners[1:, 0]
    running = np.concatenate([[0], np.cumsum(cross)])
    areas = running[offsets[1:] - 2] - running[offsets[:-1]]
    last, first = corners[offsets[1:] - 2], corners[offsets[:-1]]
    areas += last[:, 0] * first[:, 1] - last[:, 1] * first[:, 0]
    # Holes wind the other way, so their areas are negative.
    largest = [index for index in np.argsort(-areas, kind="stable")[:most] if areas[index] > 0]
    rings = (corners[offsets[index] : offsets[index + 1] - 1] for index in largest)
    return [_bridged(_turning(np.minimum(ring * cell, extent))) + origin for ring in rings]


def _edge_count(mask: Mask) -> int:
    across, down = mask[:, 1:] != mask[:, :-1], mask[1:] != mask[:-1]
    return int(np.count_nonzero(across) + np.count_nonzero(down))


def _halved(mask: Mask) -> Mask:
    """Half the size, solid where any of four pixels is."""
    even = np.pad(mask, ((0, mask.shape[0] % 2), (0, mask.shape[1] % 2)))
    return even[::2, ::2] | even[1::2, ::2] | even[::2, 1::2] | even[1::2, 1::2]


def _contours(mask: Mask) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By marching squares: the pixel corners along every contour, (n, 2), and where each starts.

    The last row of each contour is padding.
    """
    import contourpy

    generator = contourpy.contour_generator(z=np.pad(mask, 1), line_type="ChunkCombinedOffset")
    # A level under one half joins solid pixels across a corner.
    (points,), (offsets,) = cast(Any, generator.lines(0.4))
    # The lines cross pixel edges, and each segment passes the one corner between two crossings.
    corners = np.floor((points + np.roll(points, -1, axis=0)) / 2).astype(np.int64)
    return corners, offsets.astype(np.int64)


def _turning(ring: NDArray[np.int64]) -> NDArray[np.int64]:
    """The corners at which the ring turns, starting from one on its convex hull."""
    arriving, leaving = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
    ring = ring[arriving[:, 0] * leaving[:, 1] != arriving[:, 1] * leaving[:, 0]]
    # Douglas-Peucker always keeps the first point, so it must be one that matters.
    start = int(np.lexsort((ring[:, 0], ring.sum(axis=1)))[0])
    return np.concatenate([ring[start:], ring[:start]])


def _bridged(ring: NDArray[np.int64]) -> Ring:
    """Bevels each corner that the ring visits twice, since a valid ring never touches itself."""
    keys = ring[:, 0] << 32 | ring[:, 1]
    _, which, visits = np.unique(keys, return_inverse=True, return_counts=True)
    twice = visits[which] > 1
    bevel = BRIDGE * twice[:, None]
    before = ring + bevel * np.sign(np.roll(ring, 1, axis=0) - ring)
    after = ring + bevel * np.sign(np.roll(ring, -1, axis=0) - ring)
    wanted = np.stack([np.ones_like(twice), twice], axis=1)
    return cast(Ring, np.stack([before, after], axis=1)[wanted])


def _box_ring(low: NDArray[Any], high: NDArray[Any]) -> Ring:
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])], dtype=np.float64)


def _outermost(rings: list[Ring]) -> list[Ring]:
    """Drops the islands that lie in another piece's hole."""
    pieces = [Polygon(ring) for ring in rings]
    starts = shapely.points([ring[0] for ring in rings])
    _, inner = shapely.STRtree(starts).query(pieces, predicate="contains_properly")
    islands = set(inner.tolist())
    return [ring for index, ring in enumerate(rings) if index not in islands]


def _simplified(ring: Ring, epsilon: float, max_points: int | None) -> Polygon:
    budget = max_points or len(ring)
    whole = Polygon(ring)
    if len(ring) == LEAST_PIECE_POINTS <= budget:  # A box, which any simplifying would spoil.
        return whole
    if epsilon > 0:
        points = _douglas_peucker(ring, epsilon)
        if len(points) < 3 or Polygon(points).area < THIN_SHARE * whole.area:
            ring = _box_ring(ring.min(axis=0), ring.max(axis=0))
            return Polygon(ring[: max(budget, 3)])
    elif len(ring) <= budget:
        return whole
    fitted = _fitted(ring, epsilon or 0.5, budget)
    if fitted is None or fitted.area < THIN_SHARE * whole.area:
        return _hull_within(whole, budget)
    if len(ring) <= MAX_RETRIED_POINTS and fitted.area < CLOSE_SHARE * whole.area:
        # Where Douglas-Peucker starts decides which corners it keeps, and on a small sprite one
        # lost corner is much of the area.
        starts = np.unique((ring[:, None] * _COMPASS).sum(axis=2).argmax(axis=0))
        others = (
            _fitted(np.roll(ring, -start, axis=0), epsilon or 0.5, budget) for start in starts
        )
        return min([fitted, *filter(None, others)], key=lambda fit: (fit ^ whole).area)
    return fitted


def _douglas_peucker(ring: Ring, tolerance: float) -> Ring:
    line = shapely.linestrings(np.concatenate([ring, ring[:1]]))
    return shapely.get_coordinates(shapely.simplify(line, tolerance, preserve_topology=False))[:-1]


def _fitted(ring: Ring, tolerance: float, budget: int) -> Polygon | None:
    """The first valid outline within the budget as the tolerance grows, if there is one."""
    while len(points := _douglas_peucker(ring, tolerance)) >= 3:
        if len(points) <= budget:
            polygon = Polygon(points)
            if not polygon.is_valid and len(ring) <= MAX_CAREFUL_POINTS:
                polygon = cast(Polygon, Polygon(ring).simplify(tolerance))
            if polygon.is_valid and len(polygon.exterior.coords) - 1 <= budget:
                return polygon
        tolerance *= 2 if len(points) > 8 * budget else TOLERANCE_GROWTH
    return None


def _hull_within(polygon: Polygon, budget: int) -> Polygon:
    """The convex hull, simplified by Visvalingam-Whyatt: the shape of last resort."""
    ring = shapely.get_coordinates(polygon.convex_hull)[:-1]
    while len(ring) > budget:
        back, ahead = np.roll(ring, 1, axis=0) - ring, np.roll(ring, -1, axis=0) - ring
        lost = np.abs(back[:, 0] * ahead[:, 1] - back[:, 1] * ahead[:, 0])
        ring = np.delete(ring, lost.argmin(), axis=0)
    return Polygon(ring)
