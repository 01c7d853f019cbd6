"""The contacts that last: following them from step to step, and solving them in islands."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import (
    ONE_NORMAL,
    Body,
    Contact,
    centres_apart,
    find_contact,
    lets_through,
    remove_contact,
)
from ecs_hyperview.kernel.physics.contacts.hits import HitList
from ecs_hyperview.kernel.physics.shapes.advancement import turn_speed
from ecs_hyperview.kernel.physics.shapes.distance import gap_along
from ecs_hyperview.kernel.physics.shapes.probe import Probe
from ecs_hyperview.kernel.physics.shapes.tolerances import OVERLAP, TOUCH
from ecs_hyperview.kernel.physics.solver.active import ActiveSet
from ecs_hyperview.kernel.physics.solver.contact_solver import ContactSolver
from ecs_hyperview.kernel.physics.solver.response import (
    energy_of,
    greater_accel,
    response_inverse_mass,
)

SMALL_ISLAND = 48
"""Up to this many contacts are solved exactly. Those of a larger island are soft."""
_EXACT_PASSES = 200
_SOFT_PASSES = 12
_SINK_SHARE = 0.25
_ONE_SIDE = 0.7
"""A contact whose normal turns to a lower cosine than this in a step has gone round a corner."""


@cfunc
def sink_allowed(a: Body, b: Body) -> float:
    """Pixels. How far the bodies of a soft contact may overlap."""
    return _SINK_SHARE * min(a.thickness, b.thickness)


@cfunc
def is_packed(a: Body, b: Body) -> bool:
    """Whether a pair is in the thick of a heap or a crowd."""
    if a.wall or b.wall:
        return len(a.contacts) + len(b.contacts) > 2
    return len(a.contacts) > 1 and len(b.contacts) > 1


@final
@cclass
class Islands:
    """Gathers bodies that are joined by contacts, walls apart, and works on one such island."""

    members: list[Body]
    constraints: list[Contact]
    woken: list[Body]
    """In this step."""
    stamp: int
    """Rises with each island. Its members and constraints have it too."""
    contact_solver: ContactSolver
    active: ActiveSet
    _probe: Probe
    _hits: HitList

    def __init__(self, probe: Probe, hits: HitList, active: ActiveSet) -> None:
        self.active = active
        self.members, self.constraints, self.woken, self.stamp = [], [], [], 0
        self.contact_solver, self._probe, self._hits = ContactSolver(), probe, hits

    @cfunc
    def begin(self) -> None:
        self.stamp += 1
        self.members.clear()
        self.constraints.clear()

    @cfunc
    def take(self, contact: Contact) -> None:
        contact.stamp = self.stamp
        self.constraints.append(contact)
        self.take_body(contact.a)
        self.take_body(contact.b)

    @cfunc
    def take_body(self, body: Body) -> None:
        if body.stamp != self.stamp and not body.wall:
            body.stamp = self.stamp
            self.members.append(body)

    @cfunc
    def gather(self, seed: Body) -> None:
        contact: Contact
        self.begin()
        self.take_body(seed)
        done = 0
        while done < len(self.members):
            body: Body = self.members[done]
            done += 1
            for contact in body.contacts:
                if contact.stamp != self.stamp:
                    contact.stamp = self.stamp
                    self.constraints.append(contact)
                    other = contact.b if contact.a is body else contact.a
                    if other.stamp != self.stamp and not other.wall:
                        other.stamp = self.stamp
                        self.members.append(other)

    @cfunc
    def gather_in_order(self, seed: Body) -> None:
        """From the island's lowest entity, so that no result depends on where it was found."""
        body: Body
        self.gather(seed)
        lowest = seed
        for body in self.members:
            if body.entity < lowest.entity:
                lowest = body
        if lowest is not seed:
            self.gather(lowest)

    @cfunc
    def wake(self, seed: Body) -> None:
        """Wakes a body's island, and brings its contacts up to the start of this step."""
        if seed.awake or seed.wall:
            return
        body: Body
        contact: Contact
        self.active.reach(seed, False)
        self.gather(seed)
        for contact in self.constraints:
            contact.sunk = False
            self.follow(contact)
        for body in self.members:
            body.awake = body.check_overlap = True
            self.woken.append(body)

    @cfunc
    def follow(self, contact: Contact) -> None:
        """Finds where a contact is now, or ends it."""
        a, b, probe = contact.a, contact.b, self._probe
        nx, ny = contact.normal_x, contact.normal_y
        # A gap that gravity or a crowd would close again in a step is better solved with the rest.
        below = 2 * sink_allowed(a, b) if contact.soft else TOUCH
        above = max(0.25 * below, TOUCH)
        lasting: bool = (a.circle and b.circle) or is_packed(a, b)
        if min(a.restitution, b.restitution) < 1:
            if a.accel_x or a.accel_y or b.accel_x or b.accel_y:
                above = max(above, min(greater_accel(a, b), sink_allowed(a, b)))
            if lasting:
                above = max(above, 0.5 * sink_allowed(a, b))
        dx, dy = centres_apart(a, b)
        gap = gap_along(probe, a, b, dx, dy, nx, ny, below, above)
        likeness = probe.normal_x * nx + probe.normal_y * ny
        if likeness < _ONE_SIDE:
            contact.impulse = contact.tangent_impulse = 0.0
            above = -OVERLAP
        elif likeness < 1 - 1e-12 and (a.wall or b.wall) and not (lasting or a.turn or b.turn):
            # A circle that has rolled past the end of one tile is the next one's to carry.
            above = -OVERLAP
        if gap > above or lets_through(a, b, probe.normal_x, probe.normal_y):
            self.end(contact)
            return
        self.locate(contact, gap)
        if not (a.convex and b.convex):
            twin: Contact | None = find_contact(a, b, probe.normal_x, probe.normal_y, ONE_NORMAL)
            if twin is not contact:
                self.end(contact)

    @cfunc
    def locate(self, contact: Contact, gap: float) -> None:
        """Gives a contact the probe's answer, at the start of the step."""
        a, b, probe = contact.a, contact.b, self._probe
        contact.normal_x, contact.normal_y = probe.normal_x, probe.normal_y
        x, y = probe.point_x + a.offset_x, probe.point_y + a.offset_y
        contact.point_x, contact.point_y = a.x + a.origin_x + x, a.y + a.origin_y + y
        dx, dy = (b.x - a.x) + (b.origin_x - a.origin_x), (b.y - a.y) + (b.origin_y - a.origin_y)
        contact.drift_x, contact.drift_y = turn_speed(a, b, dx, dy, x, y)
        contact.gap = gap + contact.closed_by(0.0)
        if gap < -OVERLAP:
            contact.sunk = True

    @cfunc
    def end(self, contact: Contact) -> None:
        if contact.sunk:
            self.report(contact, max(contact.closing(), 0.0), False, 0.0)
        remove_contact(contact)

    @cfunc
    def report(self, contact: Contact, speed: float, costly: bool, time: float) -> None:
        a, b, nx, ny = contact.a, contact.b, contact.normal_x, contact.normal_y
        energy = energy_of(a, b, nx, ny, speed) if costly else 0.0
        x, y = contact.point_x, contact.point_y
        self._hits.add(a.entity, b.entity, x, y, nx, ny, speed, energy, time)
        contact.touching = True

    @cfunc
    def solve_velocities(self, at_the_start: bool) -> bool:
        """Leaves in `contact_solver` velocities at which none of the constraints close.

        Returns whether they are exact.
        """
        body: Body
        contact: Contact
        contact_solver = self.contact_solver
        contact_solver.begin(len(self.members) + len(self.constraints))
        for body in self.members:
            body.slot = contact_solver.add_body(body.vx, body.vy, response_inverse_mass(body))
        for contact in self.constraints:
            a, b, nx, ny = contact.a, contact.b, contact.normal_x, contact.normal_y
            x = contact.drift_x + (a.vx if a.wall else 0.0) - (b.vx if b.wall else 0.0)
            y = contact.drift_y + (a.vy if a.wall else 0.0) - (b.vy if b.wall else 0.0)
            gap = contact.gap - contact.closed_by(0.0) if at_the_start else 0.0
            allowed = (gap if gap > TOUCH else 0.0) - x * nx - y * ny
            contact_solver.add_contact(
                0 if a.wall else a.slot, 0 if b.wall else b.slot, nx, ny, allowed
            )
            impulse, tangent_impulse = (
                (contact.impulse, contact.tangent_impulse) if at_the_start else (0.0, 0.0)
            )
            contact_solver.set_last(
                a.friction * b.friction, y * nx - x * ny, impulse, tangent_impulse
            )
        if at_the_start:
            self.soften(len(self.constraints) > SMALL_ISLAND)
        return self.solve()

    @cfunc
    def soften(self, soft: bool) -> None:
        contact: Contact
        for contact in self.constraints:
            contact.soft = soft and not (contact.a.wall or contact.b.wall)

    @cfunc
    def solve(self) -> bool:
        """Runs the contact solver for as long as an island of this size may take."""
        count: int = len(self.constraints)
        if count <= SMALL_ISLAND:
            return self.contact_solver.solve(_EXACT_PASSES)
        return self.contact_solver.solve(max(_SOFT_PASSES, _EXACT_PASSES * SMALL_ISLAND // count))
