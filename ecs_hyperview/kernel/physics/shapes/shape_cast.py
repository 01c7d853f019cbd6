"""Shape casts: the exact time of impact of two linear sweeps, by vertices against edges."""

from ecs_hyperview.kernel.common.native import INFINITY, cfunc, sqrt
from ecs_hyperview.kernel.physics.shapes.collider import Collider
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape, Probe
from ecs_hyperview.kernel.physics.shapes.tolerances import (
    LEAST_CLOSING,
    OVERLAP,
    PARALLEL,
    SINK,
    TOUCH,
)
from ecs_hyperview.kernel.physics.shapes.vectors import direction, length_of, passes_within


@cfunc
def may_touch(a: Collider, b: Collider, dx: float, dy: float, mx: float, my: float) -> bool:
    """The cheap part of `shape_cast`: boxes and circles."""
    return (
        abs(dx - 0.5 * mx) <= a.half_x + b.half_x + 0.5 * abs(mx) + TOUCH
        and abs(dy - 0.5 * my) <= a.half_y + b.half_y + 0.5 * abs(my) + TOUCH
        and passes_within(dx, dy, mx, my, a.radius + b.radius + TOUCH)
    )


@cfunc
def shape_cast(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float, mx: float, my: float
) -> bool:
    """Whether a, moving by (mx, my) relative to b, runs into it. The probe has when and where.

    (dx, dy) leads from a's centre to b's at the start. Grazing along a face is not a touch, and
    neither is going deeper into a face that it is behind already.
    """
    if (mx == 0 and my == 0) or not may_touch(a, b, dx, dy, mx, my):
        return False
    if a.upright and b.upright and _slides_past(a, b, dx, dy, mx, my):
        return False
    probe.time = INFINITY
    if a.circle or b.circle:
        return _round_touch(probe, a, b, dx, dy, mx, my)
    first, second = probe.first, probe.second
    first.load(a, a.rings, 0.0, 0.0)
    second.load(b, b.rings, dx, dy)
    ax, ay = direction(dx, dy)
    gain = max(mx * ax + my * ay, 0.0) + TOUCH
    front, back = first.farthest(ax, ay), -second.farthest(-ax, -ay)
    if front + gain < back:
        return False
    wide, tall = 0.5 * abs(mx) + TOUCH, 0.5 * abs(my) + TOUCH
    first.choose(dx - mx / 2, dy - my / 2, b.half_x + wide, b.half_y + tall, ax, ay, back - gain)
    second.choose(mx / 2, my / 2, a.half_x + wide, a.half_y + tall, -ax, -ay, -front - gain)
    _vertices_on_edges(probe, first, second, mx, my, False)
    _vertices_on_edges(probe, second, first, -mx, -my, True)
    if probe.time > 1:
        return False
    if probe.flush:
        # Faces that lie flat on each other meet in the middle of what they share.
        probe.point_x = probe.flush_x / probe.flush_count
        probe.point_y = probe.flush_y / probe.flush_count
    return True


@cfunc
def _slides_past(a: Collider, b: Collider, dx: float, dy: float, mx: float, my: float) -> bool:
    """Whether one upright box moves along a face of another, as on a floor, or away from it."""
    if my * dy <= 0 and abs(dy) >= a.half_y + b.half_y - SINK:
        return True
    return mx * dx <= 0 and abs(dx) >= a.half_x + b.half_x - SINK


@cfunc
def _vertices_on_edges(
    probe: Probe, moving: PosedShape, still: PosedShape, mx: float, my: float, of_b: bool
) -> None:
    speed = length_of(mx, my)
    for chosen in range(still.chosen_count):
        edge = still.chosen[chosen]
        end = still.following[edge]
        x, y = still.x[edge], still.y[edge]
        if (mx * (still.y[end] - y) - my * (still.x[end] - x)) * still.side >= 0:
            continue
        nx, ny, length = still.normal(edge)
        closing, sliding = -mx * nx - my * ny, my * nx - mx * ny
        if closing <= LEAST_CLOSING + 1e-12 * speed:
            continue
        for other in range(moving.chosen_count):
            vertex = moving.chosen[other]
            rx, ry = moving.x[vertex] - x, moving.y[vertex] - y
            height = rx * nx + ry * ny
            if not -TOUCH <= height < closing - SINK:
                continue
            time = max(height, 0.0) / closing
            along = ry * nx - rx * ny + sliding * time - 0.5 * length * still.side
            beyond = abs(along) - 0.5 * length
            if beyond > TOUCH:
                # A vertex that slides over a shallow bend meets the next edge's line before its
                # start. It hits where it comes level with that edge, if only a hair behind it.
                time += (beyond - TOUCH) / max(-sliding if along > 0 else sliding, LEAST_CLOSING)
                if closing * time - height > TOUCH:
                    continue
            if time > 1 or (time - probe.time) * speed > TOUCH:
                continue
            lean = moving.lean(vertex, nx, ny)
            if lean < -PARALLEL:
                continue
            grazes = False
            corner = False
            if beyond >= -TOUCH and still.find_arms(end if along * still.side > 0 else edge):
                grazes, corner = _corner_on_corner(moving, still, nx, ny, mx, my)
            if grazes:
                continue
            px, py = moving.x[vertex], moving.y[vertex]
            if of_b:
                px, py = px + mx * time, py + my * time
            sign = 1.0 if of_b else -1.0
            _offer(
                probe, time, speed, closing, corner, lean <= PARALLEL, nx * sign, ny * sign, px, py
            )


@cfunc
def _offer(
    probe: Probe,
    time: float,
    speed: float,
    closing: float,
    corner: bool,
    flush: bool,
    nx: float,
    ny: float,
    px: float,
    py: float,
) -> None:
    """Of the hits at the first moment, a face goes before a corner, then the most opposed one."""
    if (time - probe.time) * speed > TOUCH:
        return
    if (probe.time - time) * speed > TOUCH:
        probe.score, probe.flush_count, probe.flush_x, probe.flush_y = INFINITY, 0, 0.0, 0.0
    probe.time = min(probe.time, time)
    if flush:
        probe.flush_count += 1
        probe.flush_x += px
        probe.flush_y += py
    score = -closing / speed
    if corner:
        score = 2 + (-score if probe.gentle else score)
    if score < probe.score:
        probe.score, probe.corner, probe.flush = score, corner, flush
        probe.answer(nx, ny, px, py)


@cfunc
def _corner_on_corner(
    moving: PosedShape, still: PosedShape, nx: float, ny: float, mx: float, my: float
) -> tuple[bool, bool]:
    """Whether a corner only grazes the corner that it meets, and whether the normal is a choice.

    A line along one of their four arms may separate the two. If the motion does not cross such
    a line, they pass each other; that is how a box slides over the seam between two tiles.
    """
    choice = False
    for line in range(8):
        figure = moving if line < 4 else still
        lx = -figure.back_y if line & 2 else -figure.ahead_y
        ly = figure.back_x if line & 2 else figure.ahead_x
        if line & 1:
            lx, ly = -lx, -ly
        if (
            moving.back_x * lx + moving.back_y * ly >= -PARALLEL
            and moving.ahead_x * lx + moving.ahead_y * ly >= -PARALLEL
            and still.back_x * lx + still.back_y * ly <= PARALLEL
            and still.ahead_x * lx + still.ahead_y * ly <= PARALLEL
            and abs(ny * lx - nx * ly) > PARALLEL
        ):
            if mx * lx + my * ly >= -2 * SINK:
                return True, True
            choice = True
    return False, choice


@cfunc
def _round_touch(
    probe: Probe, a: Collider, b: Collider, dx: float, dy: float, mx: float, my: float
) -> bool:
    if a.circle and b.circle:
        time = time_to_circle(dx, dy, mx, my, a.radius + b.radius, SINK)
        if time > 1:
            return False
        nx, ny = direction(dx - mx * time, dy - my * time)
        probe.time, probe.corner = time, False
        probe.answer(nx, ny, nx * a.radius, ny * a.radius)
        return True
    if a.circle:
        probe.first.load(b, b.rings, dx, dy)
        return circle_on_figure(probe, probe.first, a.radius, mx, my)
    probe.first.load(a, a.rings, -dx, -dy)
    if not circle_on_figure(probe, probe.first, b.radius, -mx, -my):
        return False
    px, py = probe.point_x + dx - mx * probe.time, probe.point_y + dy - my * probe.time
    probe.answer(-probe.normal_x, -probe.normal_y, px, py)
    return True


@cfunc
def time_to_circle(x: float, y: float, mx: float, my: float, radius: float, sink: float) -> float:
    """When a point from the origin enters a circle at (x, y), if it gets more than `sink` deep."""
    along, square = x * mx + y * my, mx * mx + my * my
    distance = length_of(x, y)
    if along <= LEAST_CLOSING * distance or distance < radius - TOUCH or square == 0:
        return INFINITY
    if radius <= sink or not passes_within(x, y, mx, my, radius - sink):
        return INFINITY
    if distance <= radius:
        return 0.0
    aside = x * my - y * mx
    inside = sqrt(max(radius * radius * square - aside * aside, 0.0))
    return min((distance - radius) * (distance + radius) / (along + inside), 1.0)


@cfunc
def circle_on_figure(probe: Probe, figure: PosedShape, radius: float, mx: float, my: float) -> bool:
    """As `shape_cast`, for a circle that starts at the origin."""
    speed = length_of(mx, my)
    probe.time = INFINITY
    grown = radius + TOUCH
    figure.choose(mx / 2, my / 2, abs(mx) / 2 + grown, abs(my) / 2 + grown, 0.0, 0.0, 0.0)
    for chosen in range(figure.chosen_count):
        edge = figure.chosen[chosen]
        x, y = figure.x[edge], figure.y[edge]
        nx, ny, length = figure.normal(edge)
        closing, height = -mx * nx - my * ny, -x * nx - y * ny - radius
        if closing > LEAST_CLOSING + 1e-12 * speed and -TOUCH <= height < closing - SINK:
            time = max(height, 0.0) / closing
            along = ((my * time - y) * nx - (mx * time - x) * ny) * figure.side
            if -TOUCH <= along <= length + TOUCH:
                _offer(
                    probe, time, speed, closing, False, False, -nx, -ny, -nx * radius, -ny * radius
                )
        # A circle that rolls along a floor has sunk by a hair, and must not trip on a seam.
        time = time_to_circle(x, y, mx, my, radius, OVERLAP)
        if time <= 1:
            nx, ny = direction(x - mx * time, y - my * time)
            _offer(
                probe, time, speed, mx * nx + my * ny, True, False, nx, ny, nx * radius, ny * radius
            )
    return probe.time <= 1
