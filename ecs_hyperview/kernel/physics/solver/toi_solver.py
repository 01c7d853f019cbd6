"""Event-driven continuous collision: takes bodies from each impact to the next, in time order."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import (
    ANY_NORMAL,
    ONE_NORMAL,
    Body,
    Contact,
    add_contact,
    find_contact,
    may_meet,
    neighbours,
    visit,
)
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING, OVERLAP, TOUCH
from ecs_hyperview.kernel.physics.solver.coasting import locate
from ecs_hyperview.kernel.physics.solver.islands import SMALL_ISLAND, Islands, is_packed
from ecs_hyperview.kernel.physics.solver.response import (
    capped,
    energy_of,
    greater_accel,
    parting_speed,
    rebound,
)
from ecs_hyperview.kernel.physics.solver.resting import bears_a_load
from ecs_hyperview.kernel.physics.solver.time_of_impact import queue_impact
from ecs_hyperview.kernel.physics.solver.toi_queue import ToiEvent, pop_event
from ecs_hyperview.kernel.physics.store import BodyStore

MOST_IMPACTS = 128
"""For one body in a step. It then waits, and keeps its velocity for the next."""
_BUSY_STEP = 2_000
"""Past this many impacts, and four for each body, a body waits after `_WHEN_BUSY` of them."""
_WHEN_BUSY = 2
_WORK_EACH = 1_000
"""This much of the contact solver's work counts as one more impact of the step."""
_IN_VAIN = 16
"""An impact that cannot be solved counts as this many."""
_COLLAPSE = 8
"""Below restitution 1, bodies that have had this many impacts in a step stop bouncing apart."""


@final
@cclass
class ToiSolver:
    """The queue of one step's touches, and what each does."""

    _store: BodyStore
    _islands: Islands
    _heap: list[ToiEvent]
    _most: int

    def __init__(self, store: BodyStore, islands: Islands) -> None:
        self._store, self._islands, self._heap, self._most = store, islands, [], MOST_IMPACTS

    @cfunc
    def run(self, active: list[Body]) -> None:
        body: Body
        other: Body
        heap, probe = self._heap, self._store.probe
        heap.clear()
        for place in range(len(active)):
            body = visit(active, place)
            for other in neighbours(body):
                # A pair is queued by its idle body's partner, or else by its first that moves.
                if other.idle:
                    locate(self._store, other)
                    ours: bool = body.moving or other.moving
                else:
                    ours = body.moving and (other.entity > body.entity or not other.moving)
                if ours and may_meet(body, other):
                    if other.entity > body.entity:
                        queue_impact(heap, probe, body, other)
                    else:
                        queue_impact(heap, probe, other, body)
        left: int = _BUSY_STEP + 4 * self._store.dynamic_count
        contact_solver = self._islands.contact_solver
        contact_solver.work = 0
        while heap:
            touch = pop_event(heap)
            if touch.versions == touch.a.version + touch.b.version:
                left -= 1
                self._most = MOST_IMPACTS if left * _WORK_EACH > contact_solver.work else _WHEN_BUSY
                self._collide(touch)

    @cfunc
    def _collide(self, touch: ToiEvent) -> None:
        a, b, nx, ny, time = touch.a, touch.b, touch.normal_x, touch.normal_y, touch.time
        self._islands.active.reach(a, True)
        self._islands.active.reach(b, True)
        speed = max(_closing_at(touch), 0.0)
        energy = energy_of(a, b, nx, ny, speed)
        x, y = touch.point_x, touch.point_y
        self._store.hits.add(a.entity, b.entity, x, y, nx, ny, speed, energy, time)
        if (a.wall and b.frozen) or (b.wall and a.frozen):
            # A wall does not wait, so the body goes with it, through other bodies if it must.
            body = b if a.wall else a
            body.frozen, body.carried, body.impacts = False, True, 0
        # What runs into a body that waits must wait too, as their velocities no longer part them.
        waits: bool = (a.frozen and not a.stops) or (b.frozen and not b.stops)
        _strike(a)
        _strike(b)
        closing = max(_closing_at(touch), 0.0)
        contact: Contact | None = None
        if a.in_contact or b.in_contact:
            contact = find_contact(
                a, b, nx, ny, ANY_NORMAL if a.convex and b.convex else ONE_NORMAL
            )
        parting = max(self._parting(touch, closing, contact), a.bumper_speed, b.bumper_speed)
        if parting or waits or ((a.wall or a.stops) and (b.wall or b.stops)):
            rebound(a, b, nx, ny, closing + parting, touch.drift_x, touch.drift_y)
            _cap(a, touch)
            _cap(b, touch)
            self._redirect(a, time, waits)
            self._redirect(b, time, waits)
            self._queue_impacts(a)
            self._queue_impacts(b)
        else:
            self._settle(touch, add_contact(a, b) if contact is None else contact, speed)

    @cfunc
    def _parting(self, touch: ToiEvent, closing: float, contact: Contact | None) -> float:
        a, b = touch.a, touch.b
        if touch.sunk:
            # It comes back out as fast as it sank, so that on the whole it keeps its depth.
            return closing
        restitution = min(a.restitution, b.restitution)
        if a.wall or b.wall:
            if (b if a.wall else a).turn:
                # It cannot turn into a wall, but is only moved aside for trying.
                return 0.0
        elif restitution < 1 and max(a.impacts, b.impacts) >= min(_COLLAPSE, self._most):
            return 0.0
        if restitution < 1 and is_packed(a, b):
            return 0.0
        pressing = (a.net_accel_x - b.net_accel_x) * touch.normal_x + (
            a.net_accel_y - b.net_accel_y
        ) * touch.normal_y
        heaped: bool = contact is not None or len(a.contacts) + len(b.contacts) > 1
        load = greater_accel(a, b) if heaped else pressing
        return parting_speed(closing, restitution, pressing, load, touch.time)

    @cfunc
    def _settle(self, touch: ToiEvent, contact: Contact, speed: float) -> None:
        """Makes a contact of a touch, and solves it together with those that it leans on."""
        body: Body
        islands, time = self._islands, touch.time
        gap = contact.gap - contact.closed_by(time)
        contact.normal_x, contact.normal_y = touch.normal_x, touch.normal_y
        contact.point_x, contact.point_y = touch.point_x, touch.point_y
        contact.drift_x, contact.drift_y = touch.drift_x, touch.drift_y
        contact.gap = contact.closed_by(time) + (gap if gap < -OVERLAP else 0.0)
        contact.rests, contact.touching, contact.speed = True, True, speed
        _support(touch)
        if not self._gather(contact, time):
            islands.soften(True)
            self._gather(contact, time)
        if not islands.solve_velocities(False):
            # It is being crushed, and will be back at once.
            touch.a.impacts += _IN_VAIN
            touch.b.impacts += _IN_VAIN
        for number in range(len(islands.constraints)):
            other: Contact = islands.constraints[number]
            if not other.touching and bears_a_load(
                other, islands.contact_solver.impulses(number)[0]
            ):
                islands.report(other, 0.0, False, time)
        for body in islands.members:
            vx, vy = islands.contact_solver.velocity(body.slot)
            changed: bool = abs(vx - body.vx) + abs(vy - body.vy) > 0.01 * LEAST_CLOSING
            body.slot = changed or body is touch.a or body is touch.b
            if body.slot:
                body.vx, body.vy, body.struck, body.sleep_counter = vx, vy, True, 0
                self._redirect(body, time, False)
        for body in islands.members:
            if body.slot:
                self._queue_impacts(body)

    @cfunc
    def _gather(self, first: Contact, time: float) -> bool:
        """Gathers the firm contacts that hold at this moment. False if they are too many."""
        contact: Contact
        islands = self._islands
        islands.begin()
        islands.take(first)
        done = 0
        while done < len(islands.members):
            body: Body = islands.members[done]
            done += 1
            if body.stops:
                continue
            for contact in body.contacts:
                if (
                    contact.stamp != islands.stamp
                    and (contact.rests and not contact.soft)
                    and not (_waits(contact.a, contact.b) or _waits(contact.b, contact.a))
                    and contact.gap - contact.closed_by(time) <= TOUCH
                ):
                    islands.take(contact)
            if len(islands.constraints) > SMALL_ISLAND:
                return False
        return True

    @cfunc
    def _redirect(self, body: Body, time: float, waits: bool) -> None:
        """Starts a segment at the body's velocity, or one that stands still."""
        if body.wall:
            return
        if not body.frozen and (
            waits or body.impacts >= (MOST_IMPACTS if body.carried else self._most)
        ):
            body.frozen = True
            # Or it would gain speed from a fall that it does not make.
            body.vx -= body.net_accel_x * (1 - time)
            body.vy -= body.net_accel_y * (1 - time)
        x, y = body.origin_x + body.move_x * time, body.origin_y + body.move_y * time
        if self._store.sensor_count and time > body.since:
            if body.waypoints is None:
                body.waypoints = []
            body.waypoints += [time, x, y]
        mx, my = (0.0, 0.0) if body.frozen else (body.vx, body.vy)
        body.origin_x += (body.move_x - mx) * time
        body.origin_y += (body.move_y - my) * time
        body.move_x, body.move_y, body.since = mx, my, max(time, body.since)
        body.version += 1
        self._store.broad_phase.cover_sweep(
            body, body.x + x, body.y + y, mx * (1 - time), my * (1 - time)
        )

    @cfunc
    def _queue_impacts(self, body: Body) -> None:
        other: Body
        if not body.wall:
            for other in neighbours(body):
                if may_meet(body, other):
                    locate(self._store, other)
                    a, b = (body, other) if body.entity < other.entity else (other, body)
                    queue_impact(self._heap, self._store.probe, a, b)


@cfunc
def _closing_at(touch: ToiEvent) -> float:
    x, y = touch.a.vx - touch.b.vx + touch.drift_x, touch.a.vy - touch.b.vy + touch.drift_y
    return x * touch.normal_x + y * touch.normal_y


@cfunc
def _waits(body: Body, partner: Body) -> bool:
    return (body.frozen and not body.stops) or (body.carried and not partner.wall)


@cfunc
def _strike(body: Body) -> None:
    if not body.wall:
        body.impacts, body.struck, body.sleep_counter = body.impacts + 1, True, 0
        if body.stops:
            body.vx = body.vy = body.net_accel_x = body.net_accel_y = 0.0
            body.frozen = True


@cfunc
def _cap(body: Body, touch: ToiEvent) -> None:
    """Holds a body to its greatest speed, unless its partner would then run into it again."""
    if not (body.wall or body.driven):
        vx, vy = body.vx, body.vy
        body.vx, body.vy = capped(vx, vy, body.max_speed)
        if _closing_at(touch) > 0:
            body.vx, body.vy = vx, vy


@cfunc
def _support(touch: ToiEvent) -> None:
    """The one of a pair that is pulled toward the other is now held up by it."""
    a, b, nx, ny = touch.a, touch.b, touch.normal_x, touch.normal_y
    ours, theirs = a.net_accel_x * nx + a.net_accel_y * ny, b.net_accel_x * nx + b.net_accel_y * ny
    if ours > theirs:
        body, change = (a, theirs - ours) if abs(ours) > abs(theirs) else (b, ours - theirs)
        body.net_accel_x += change * nx
        body.net_accel_y += change * ny
