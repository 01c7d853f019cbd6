"""The walls that have gone or changed since the last step, as a save holds them.

A body that a new wall has buried may not leave through one of these.
"""

from typing import Any

import numpy as np

from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.rings import Rings


def wall_state(wall: Body) -> list[Any]:
    rings = wall.rings
    pose = [wall.x, wall.y, wall.angle, wall.rest_x, wall.rest_y, wall.across, wall.down]
    group = [wall.entity, wall.family, wall.flags, wall.mask]
    outline = [rings.points.copy(), list(rings.sizes), rings.circle]
    return [*group, [*pose, wall.gate_x, wall.gate_y], *outline]


def wall_from(state: Any) -> Body:
    """The inverse of `wall_state`. Raises if the data is not what that gives."""
    entity, family, flags, mask, numbers, corners, sizes, circle = state
    x, y, angle, left, top, across, down, gate_x, gate_y = numbers = list(map(float, numbers))
    points = np.array(corners, float).reshape(-1, 2)
    if not (np.abs([*numbers, *points.flat]) <= LARGEST**2).all():
        raise ValueError(f"entity {entity}: a number of its former wall is not finite")
    polygons = np.split(points, np.cumsum(sizes)[:-1])
    if min(map(len, polygons)) < 3:
        raise ValueError(f"entity {entity}: its former wall has no area")
    rings = Rings([polygon.tolist() for polygon in polygons], bool(circle))
    if rings.count == len(points):
        # They were centred already, and doing that again may round them.
        rings.points[:], rings.middle_x, rings.middle_y = points, 0.0, 0.0
    wall = Body(rings, int(entity))
    wall.fit(rings, left, top, across, down)
    wall.set_angle(angle)
    wall.x, wall.y, wall.gate_x, wall.gate_y = x, y, gate_x, gate_y
    wall.family, wall.flags, wall.mask = int(family), int(flags), int(mask)
    return wall
