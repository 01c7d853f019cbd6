"""Ray casts against the bodies' outlines."""

from typing import Any

from ecs_hyperview.kernel.common.native import INFINITY, Bits, cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape
from ecs_hyperview.kernel.physics.shapes.shape_cast import time_to_circle
from ecs_hyperview.kernel.physics.shapes.tolerances import PARALLEL, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import direction, length_of, passes_within
from ecs_hyperview.kernel.physics.store import BodyStore

_FARTHEST_END = 1e30


def cast_ray(store: BodyStore, start: tuple[Any, ...], end: tuple[Any, ...], mask: Bits) -> Any:
    """The entity whose face a ray enters first, the point and the face's normal; or None.

    Of two that it enters at once, the lower entity counts.
    """
    x: float
    y: float
    to_x: float
    to_y: float
    (x, y), (to_x, to_y) = start, end
    if not _all_within(x, y, to_x, to_y):
        raise ValueError("a ray's end is out of range")
    mx, my = to_x + 0.0 - x, to_y + 0.0 - y
    if mx == 0 and my == 0:
        return None
    if not store.proxies_current:
        store.update_broad_phase()
    figure, broad_phase = store.probe.first, store.broad_phase
    entity = 0
    first: float = INFINITY
    out_x = 0.0
    out_y = 0.0
    broad_phase.begin_ray()
    while True:
        short_x, short_y = mx * min(first, 1.0), my * min(first, 1.0)
        body: Body | None = broad_phase.next_on_ray(x, y, short_x, short_y, mask)
        if body is None:
            break
        dx, dy = body.x - x + body.offset_x, body.y - y + body.offset_y
        if not passes_within(dx, dy, short_x, short_y, body.radius + TOUCH):
            continue
        if body.circle:
            time = time_to_circle(dx, dy, mx, my, body.radius, 0.0)
            nx, ny = direction(mx * min(time, 1.0) - dx, my * min(time, 1.0) - dy)
        else:
            figure.load(body, body.rings, dx, dy)
            time, nx, ny = _ray_on_figure(figure, mx, my)
        if time < first or (time == first and body.entity < entity):
            entity, first, out_x, out_y = body.entity, time, nx, ny
    if not entity:
        return None
    return entity, (x + first * mx, y + first * my), (out_x + 0.0, out_y + 0.0)


@cfunc
def _all_within(a: float, b: float, c: float, d: float) -> bool:
    most: float = _FARTHEST_END
    return abs(a) <= most and abs(b) <= most and abs(c) <= most and abs(d) <= most


@cfunc
def _ray_on_figure(figure: PosedShape, mx: float, my: float) -> tuple[float, float, float]:
    first: float = INFINITY
    face = 0
    length = length_of(mx, my)
    for i in range(figure.count):
        x, y, j = figure.x[i], figure.y[i], figure.following[i]
        edge_x, edge_y = figure.x[j] - x, figure.y[j] - y
        across = mx * edge_y - my * edge_x
        if across * figure.side < -PARALLEL * length * (abs(edge_x) + abs(edge_y)):
            time, share = (x * edge_y - y * edge_x) / across, (x * my - y * mx) / across
            if (
                abs(share - 0.5) <= 0.5 + PARALLEL
                and abs(time - 0.5) <= 0.5 + 1e-12
                and time < first
            ):
                first, face = time, i
    nx, ny, length = figure.normal(face)
    return first, nx, ny
