"""What the kernel's cheap tests leave to shapely."""

from typing import Any

import numpy as np
import shapely

from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.hits import HIT_X, HIT_Y, HitList
from ecs_hyperview.kernel.physics.overlap import INSET
from ecs_hyperview.kernel.physics.queries import corners_of
from ecs_hyperview.kernel.physics.sensors import Sensors


def settle_close_calls(sensors: Sensors) -> None:
    """Decides whether concave outlines that barely touch share any area."""
    pairs = sensors.unsure
    # Drawn in by a hair, shapes that only touch are apart, and the cheapest predicate decides.
    ours = _polygons([(a, 0.0, 0.0) for a, _, _, _ in pairs], INSET)
    theirs = _polygons([(b, dx, dy) for _, b, dx, dy in pairs], INSET)
    for (a, b, _, _), shared in zip(pairs, shapely.intersects(ours, theirs).tolist(), strict=True):
        if shared:
            sensors.confirm(a, b)


def find_points(sensors: Sensors, hits: HitList) -> None:
    """Gives each contact that begins as an overlap a point in the area that the two share."""
    rows, ours, theirs, dx, dy, left, top = zip(*sensors.vague, strict=True)
    shared = shapely.intersection(
        _polygons([(a, 0.0, 0.0) for a in ours], 0.0),
        _polygons(list(zip(theirs, dx, dy, strict=True)), 0.0),
    )
    points = shapely.centroid(shared)
    astray = ~shapely.intersects(shared, points)
    if astray.any():
        points[astray] = shapely.point_on_surface(shared[astray])
    x, y = shapely.bounds(points)[:, :2].T
    found = ~np.isnan(x)
    which = np.array(rows)[found]
    hits.table[which, HIT_X], hits.table[which, HIT_Y] = (x + left)[found], (y + top)[found]


def _polygons(placed: list[tuple[Body, float, float]], inset: float) -> Any:
    points, ring_of, owner = corners_of(placed, inset)
    polygons = np.asarray(shapely.polygons(shapely.linearrings(points, indices=ring_of)))
    return polygons if len(owner) == len(placed) else shapely.multipolygons(polygons, indices=owner)
