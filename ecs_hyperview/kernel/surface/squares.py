"""A square's solid pixels as polygons that are cheap to collide with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.surface.contours import SOLID, Contours
from ecs_hyperview.kernel.surface.smoothing import Smoother


def trace_square(
    alpha: NDArray[np.uint8], left: float, top: float, most_corners: int
) -> list[list[tuple[float, float]]]:
    """Polygons without holes that cover what is solid between the centres of these pixels.

    The first pixel's centre is at (left, top). Neighbours share a row or column of pixels, and so
    do the halves into which a square is cut if it has a hole or too many corners.
    """
    if alpha.max() < SOLID:
        return []
    if alpha.min() >= SOLID:
        right, bottom = left + alpha.shape[1] - 1, top + alpha.shape[0] - 1
        return [[(left, top), (right, top), (right, bottom), (left, bottom)]]
    rings: Contours = Contours(alpha)
    if rings.hole_rows:
        # A level cut opens a hole and leaves no joint in the floor.
        row: int = sorted(rings.hole_rows)[len(rings.hole_rows) // 2]
    else:
        smoother: Smoother = Smoother(rings)
        polygons: list[Any] = []
        most = 0
        for ring in range(len(rings.starts) - 1):
            corners = smoother.corners_of(rings.starts[ring], rings.starts[ring + 1], left, top)
            polygons.append(corners)
            most = max(most, len(corners))
        if most <= most_corners:
            return polygons
        row = rings.height // 2
        if rings.width > rings.height:
            column = rings.width // 2
            polygons = trace_square(alpha[:, : column + 1], left, top, most_corners)
            return polygons + trace_square(alpha[:, column:], left + column, top, most_corners)
    polygons = trace_square(alpha[: row + 1], left, top, most_corners)
    return polygons + trace_square(alpha[row:], left, top + row, most_corners)
