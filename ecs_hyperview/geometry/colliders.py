"""Cutting areas into outlines that are cheap to collide with."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

MAX_CORNERS = 48
"""A collider with more is cut in two, because a contact costs in proportion to its corners."""
SNAP = 1 / 256
"""Pixels. Corners move to multiples of this, which removes hairline spikes and gaps."""
LEAST_AREA = 1e-6
"""Square pixels. Anything smaller is a sliver left by rounding."""

_SLIT = 0.296875
"""Pixels below the middle of a hole at which it is opened: off any line that a game would aim."""


def repaired(area: BaseGeometry) -> BaseGeometry:
    """Returns an area without the crossings that a careless hand or rounding left in it."""
    if area.is_valid:
        return area
    return shapely.make_valid(area, method="structure", keep_collapsed=False)


def snapped(area: BaseGeometry) -> BaseGeometry:
    """Returns an area with its corners on multiples of SNAP."""
    return shapely.set_precision(shapely.set_precision(area, SNAP), 0)


def moved(shapes: NDArray[np.object_], by: NDArray[np.float64]) -> NDArray[np.object_]:
    """Returns n shapes, each shifted by its row of (n, 2)."""
    shifts = np.repeat(by, shapely.get_num_coordinates(shapes), axis=0)
    return shapely.transform(shapes, lambda points: points + shifts)


def corners_of(
    polygon: BaseGeometry, shift: tuple[float, float] = (0.0, 0.0)
) -> tuple[tuple[float, float], ...]:
    """Returns the points of a polygon without holes."""
    return tuple(map(tuple, (shapely.get_coordinates(polygon)[:-1] + shift).tolist()))


def simple_pieces(areas: Sequence[BaseGeometry]) -> Iterator[tuple[int, shapely.Polygon]]:
    """Yields polygons without holes, and with few corners, each with its place in `areas`.

    Snap the areas first. The cuts are not snapped, or one through a tiny hole could miss it.
    """
    waiting, owners = np.array(areas, object), np.arange(len(areas))
    while len(waiting):
        parts, index = shapely.get_parts(waiting, return_index=True)
        large = shapely.area(parts) >= LEAST_AREA
        pieces, owners = _straightened(parts[large]), owners[index[large]]
        holed = shapely.get_num_interior_rings(pieces) > 0
        bounds = shapely.bounds(pieces)
        sizes = bounds[:, 2:] - bounds[:, :2]
        few = (shapely.get_num_coordinates(pieces) - 1 <= MAX_CORNERS) | (sizes.max(1) < 2)
        done = few & ~holed
        yield from zip(owners[done].tolist(), pieces[done], strict=True)
        if done.all():
            return
        halves = []
        for row in np.flatnonzero(~done).tolist():
            left, top, right, bottom = bounds[row].tolist()
            wide, tall = right - left, bottom - top
            if not holed[row] and wide > tall:
                cut = round(left + wide / 2)
                halves += [(left, top, cut, bottom), (cut, top, right, bottom)]
            else:
                # A level cut opens a hole and leaves no joint in the floor.
                level = hole_level(pieces[row]) if holed[row] else round(top + tall / 2)
                halves += [(left, top, right, level), (left, level, right, bottom)]
        waiting = shapely.intersection(pieces[~done].repeat(2), shapely.box(*np.transpose(halves)))
        owners = owners[~done].repeat(2)


def _straightened(polygons: NDArray[np.object_]) -> NDArray[np.object_]:
    """Takes out any corner in a straight side. Finding who has one is far quicker than that."""
    rings, owners = shapely.get_rings(polygons, return_index=True)
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    within = ring_of[1:] == ring_of[:-1]
    sides, ring_of = np.diff(points, axis=0)[within], ring_of[1:][within]
    after = np.arange(1, len(sides) + 1)
    lasts = np.flatnonzero(np.diff(ring_of, append=-1))
    after[lasts] = np.append(0, lasts + 1)[:-1]
    turns = sides[:, 0] * sides[after, 1] - sides[:, 1] * sides[after, 0]
    suspects = np.unique(owners[ring_of[np.abs(turns) < LEAST_AREA]])
    if len(suspects):
        polygons[suspects] = shapely.simplify(polygons[suspects], 0)
    return polygons


def hole_level(polygon: BaseGeometry) -> float:
    """Returns the y of the middle of a polygon's middle hole."""
    holes = shapely.bounds(shapely.get_rings(polygon)[1:])
    return float(np.sort(holes[:, 1] + holes[:, 3])[len(holes) // 2] / 2)


def without_holes(area: BaseGeometry) -> list[shapely.Polygon]:
    """Opens each hole with a hairline slit, since the pieces of one shape may not share an edge."""
    done, waiting = [], list(shapely.get_parts(area))
    while waiting:
        piece = waiting.pop()
        if piece.interiors:
            level = hole_level(piece)
            level += min(_SLIT, max((ring.bounds[3] - level) / 2 for ring in piece.interiors))
            left, _, right, _ = piece.bounds
            slit = shapely.box(left - 1, level, right + 1, level + SNAP)
            opened = shapely.get_parts(piece.difference(slit))
            if shapely.get_num_interior_rings(opened).sum() < len(piece.interiors):
                waiting.extend(opened)
                continue
        done.append(shapely.simplify(shapely.Polygon(piece.exterior), 0))
    return done
