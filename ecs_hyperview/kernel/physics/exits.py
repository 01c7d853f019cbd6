"""Which way a body leaves what it overlaps."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.figure import Probe
from ecs_hyperview.kernel.physics.gaps import penetration


@cfunc
def way_out(probe: Probe, a: Body, b: Body, dx: float, dy: float, bold: bool) -> float:
    """As `penetration`, but a body whose centre is in front of a wall's face goes back that way.

    For a stick that pokes through near a corner, the shortest way is round the wall's end.
    """
    gap = penetration(probe, a, b, dx, dy, bold)
    wall, body = (a, b) if a.wall else (b, a)
    if -gap <= body.thickness or not (wall.wall and wall.convex) or wall.circle or body.circle:
        return gap
    sign = 1.0 if a.wall else -1.0
    faces, tips = probe.first, probe.second
    faces.load(wall, wall.rings, -sign * dx, -sign * dy)
    tips.load(body, body.rings, 0.0, 0.0)
    for edge in range(faces.count):
        nx, ny, length = faces.normal(edge)
        height = -faces.x[edge] * nx - faces.y[edge] * ny
        along = (faces.x[edge] * ny - faces.y[edge] * nx) * faces.side
        if height > 0 and 0 < along < length:
            probe.normal_x, probe.normal_y = sign * nx, sign * ny
            return min(height - tips.farthest(-nx, -ny), gap)
    return gap
