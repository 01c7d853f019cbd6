"""Computes the time of impact of two bodies on their present linear sweeps, and queues it."""

from ecs_hyperview.kernel.common.native import INFINITY, cfunc
from ecs_hyperview.kernel.physics.body import (
    Body,
    Contact,
    centres_apart,
    find_contact,
    lets_through,
)
from ecs_hyperview.kernel.physics.shapes.advancement import conservative_advancement, turn_speed
from ecs_hyperview.kernel.physics.shapes.probe import Probe
from ecs_hyperview.kernel.physics.shapes.shape_cast import may_touch, shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING, OVERLAP, SAME_FACE, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.solver.islands import sink_allowed
from ecs_hyperview.kernel.physics.solver.toi_queue import ToiEvent, push_event


@cfunc
def queue_impact(heap: list[ToiEvent], probe: Probe, a: Body, b: Body) -> None:
    """Queues the pair's next touch, if it has one in this step. a is the lower entity."""
    if (a.frozen or a.carried or b.frozen or b.carried) and not _still_meet(a, b):
        return
    start = max(a.since, b.since)
    mx, my = a.move_x - b.move_x, a.move_y - b.move_y
    if a.turn or b.turn:
        _queue_turning(heap, probe, a, b, mx, my, start)
        return
    dx, dy = centres_apart(a, b)
    dx, dy, left = dx - mx * start, dy - my * start, 1 - start
    if (mx == 0 and my == 0) or not may_touch(a, b, dx, dy, mx * left, my * left):
        return
    known = False
    if a.in_contact or b.in_contact:
        known = _queue_sinking(heap, a, b, mx, my, start)
        if known and a.convex and b.convex:
            return
    # What slides from one wall onto the next comes to the corner that they share exactly.
    probe.gentle = (a.wall and b.in_contact) or (b.wall and a.in_contact)
    hit: bool = shape_cast(probe, a, b, dx, dy, mx * left, my * left)
    probe.gentle = False
    if hit:
        if lets_through(a, b, probe.normal_x, probe.normal_y):
            return
        if known:
            contact: Contact | None = find_contact(a, b, probe.normal_x, probe.normal_y, SAME_FACE)
            if contact is not None and contact.soft:
                return
        time = min(start + probe.time * left, 1.0)
        touch = _event_at(a, b, time, probe, a.offset_x, a.offset_y)
        if probe.corner:
            # A corner takes its turn after a face at the same moment, which may make it a graze.
            touch.order += TOUCH / length_of(mx, my)
        push_event(heap, touch)


@cfunc
def _still_meet(a: Body, b: Body) -> bool:
    """For a pair of which one has halted, or has run out of impacts."""
    if not (a.wall or b.wall):
        return not (a.carried or b.carried or (a.frozen and b.frozen))
    body = b if a.wall else a
    return not body.frozen or not (body.stops or body.carried)


@cfunc
def _queue_sinking(
    heap: list[ToiEvent], a: Body, b: Body, mx: float, my: float, start: float
) -> bool:
    """Bodies that overlap may part but not go deeper, unless a little and softly.

    Returns whether the pair has a contact that says all there is to say along its normal.
    """
    contact: Contact
    known = False
    serial = 0
    shorter: bool = b.wall or (not a.wall and len(a.contacts) <= len(b.contacts))
    for contact in a.contacts if shorter else b.contacts:
        if contact.a is not a or contact.b is not b:
            continue
        closing = mx * contact.normal_x + my * contact.normal_y
        gap = contact.gap - contact.closed_by(start)
        time: float = INFINITY
        if contact.soft:
            known, allowed = True, sink_allowed(a, b)
            if closing * (1 - start) > 0.5 * allowed:
                time = start + max(gap + allowed, 0.0) / closing
        elif closing <= LEAST_CLOSING + 1e-12 * (abs(mx) + abs(my)):
            known = True
        elif gap < -OVERLAP:
            known, time = True, start
        if time <= 1:
            touch: ToiEvent = ToiEvent(a, b)
            serial += 1
            touch.order, touch.time, touch.serial = time, time, serial
            touch.normal_x, touch.normal_y = contact.normal_x, contact.normal_y
            touch.point_x, touch.point_y = contact.point_x, contact.point_y
            push_event(heap, touch)
    return known


@cfunc
def _queue_turning(
    heap: list[ToiEvent], probe: Probe, a: Body, b: Body, mx: float, my: float, start: float
) -> None:
    dx, dy = (b.x - a.x) + (b.origin_x - a.origin_x), (b.y - a.y) + (b.origin_y - a.origin_y)
    if conservative_advancement(probe, a, b, dx, dy, mx, my, start, 1.0):
        if lets_through(a, b, probe.normal_x, probe.normal_y):
            return
        time = probe.time
        touch = _event_at(a, b, time, probe, 0.0, 0.0)
        dx, dy, touch.sunk = dx - mx * time, dy - my * time, probe.sunk
        touch.drift_x, touch.drift_y = turn_speed(a, b, dx, dy, probe.point_x, probe.point_y)
        push_event(heap, touch)


@cfunc
def _event_at(
    a: Body, b: Body, time: float, probe: Probe, from_x: float, from_y: float
) -> ToiEvent:
    touch: ToiEvent = ToiEvent(a, b)
    touch.order = touch.time = time
    touch.normal_x, touch.normal_y = probe.normal_x, probe.normal_y
    touch.point_x = a.x + from_x + (a.origin_x + a.move_x * time) + probe.point_x
    touch.point_y = a.y + from_y + (a.origin_y + a.move_y * time) + probe.point_y
    return touch
