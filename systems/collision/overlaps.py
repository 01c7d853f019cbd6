"""What the kernel's cheap tests leave to shapely, which is imported on first use."""

import numpy as np

from ecs_hyperview.geometry.shapes import outlines_of
from ecs_hyperview.kernel.physics.contacts.hits import HIT_X, HIT_Y, HitList
from ecs_hyperview.kernel.physics.contacts.sensors import Sensors
from ecs_hyperview.kernel.physics.shapes.overlap import INSET


def resolve_grazes(sensors: Sensors) -> None:
    """Decides whether concave outlines that barely touch share any area."""
    import shapely

    pairs = sensors.grazing
    # Drawn in by a hair, shapes that only touch are apart, and the cheapest predicate decides.
    ours = outlines_of([(a, 0.0, 0.0) for a, _, _, _ in pairs], INSET)
    theirs = outlines_of([(b, dx, dy) for _, b, dx, dy in pairs], INSET)
    for (a, b, _, _), shared in zip(pairs, shapely.intersects(ours, theirs).tolist(), strict=True):
        if shared:
            sensors.confirm(a, b)


def find_points(sensors: Sensors, hits: HitList) -> None:
    """Gives each contact that begins as an overlap a point in the area that the two share."""
    import shapely

    rows, ours, theirs, dx, dy, left, top = zip(*sensors.unlocated, strict=True)
    shared = shapely.intersection(
        outlines_of([(a, 0.0, 0.0) for a in ours], 0.0),
        outlines_of(list(zip(theirs, dx, dy, strict=True)), 0.0),
    )
    points = shapely.centroid(shared)
    astray = ~shapely.intersects(shared, points)
    if astray.any():
        points[astray] = shapely.point_on_surface(shared[astray])
    x, y = shapely.bounds(points)[:, :2].T
    found = ~np.isnan(x)
    which = np.array(rows)[found]
    hits.table[which, HIT_X], hits.table[which, HIT_Y] = (x + left)[found], (y + top)[found]
