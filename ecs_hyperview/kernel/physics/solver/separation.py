"""Position correction: pushes apart what a turn, spawning, a teleport or a crowd left overlapping.

Only places change, never velocities, so no energy is added.
"""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, ceil, cfunc, whole
from ecs_hyperview.kernel.physics.body import (
    ANY_NORMAL,
    ONE_NORMAL,
    Body,
    Contact,
    add_contact,
    centres_apart,
    find_contact,
    is_gate,
    lets_through,
    may_meet,
    neighbours,
)
from ecs_hyperview.kernel.physics.shapes.overlap import may_overlap
from ecs_hyperview.kernel.physics.shapes.probe import Probe
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import OVERLAP, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.solver.coasting import locate
from ecs_hyperview.kernel.physics.solver.depenetration import minimum_translation
from ecs_hyperview.kernel.physics.solver.islands import SMALL_ISLAND, Islands
from ecs_hyperview.kernel.physics.store import BodyStore

PASSES = 3
"""How often in a step bodies are pushed. What still overlaps then is pushed in the next."""
MOST_OVERLAPS = 10_000
"""Past this many new overlaps in a step, bodies that have `_PLENTY` of contacts take no more."""
_PLENTY = 4
_MOST_SLICES = 64.0


@final
@cclass
class Separation:
    """Finds overlaps, makes contacts of them, and pushes each island out, never through a wall."""

    _store: BodyStore
    _islands: Islands
    _probe: Probe
    _found: int

    def __init__(self, store: BodyStore, islands: Islands) -> None:
        self._store, self._islands, self._probe, self._found = store, islands, store.probe, 0

    @cfunc
    def run(self, disturbed: list[Body]) -> None:
        """Looks at the bodies with `check_overlap`, and leaves it set on those moved or woken."""
        body: Body
        islands = self._islands
        self._found = 0
        suspects: list[Body] = []
        for body in disturbed:
            if body.awake or (body.check_overlap and not body.in_contact):
                suspects.append(body)
        for number in range(PASSES + 1):
            islands.stamp += 1
            mark = -islands.stamp
            for body in suspects:
                body.slot = mark
            woken: int = len(islands.woken)
            done = 0
            while done < len(suspects):
                self._find_overlaps(suspects[done], mark, number == PASSES - 1)
                done += 1
                while woken < len(islands.woken):
                    body = islands.woken[woken]
                    woken += 1
                    if body.slot != mark:
                        suspects.append(body)
            seeds, first = suspects, islands.stamp
            suspects = []
            for body in seeds:
                if body.in_contact and body.stamp <= first and number < PASSES:
                    self._push_island(body, suspects)
            if not suspects:
                return

    @cfunc
    def spin(self, body: Body, turn: float, disturbed: list[Body]) -> None:
        """Makes a free body's fast turn in slices, shoving aside what is in its way."""
        other: Body
        thinnest: float = INFINITY
        grown = min(abs(turn), 2.0) * body.arm
        for other in body.near:
            locate(self._store, other)
            dx, dy = centres_apart(body, other)
            if (
                abs(dx) < body.half_x + other.half_x + grown - TOUCH
                and abs(dy) < body.half_y + other.half_y + grown - TOUCH
                and length_of(dx + body.offset_x, dy + body.offset_y) < body.arm + other.radius
                and may_meet(body, other)
            ):
                thinnest = min(thinnest, other.thickness)
        travel = 2 * abs(turn) * body.arm
        slices = whole(min(ceil(travel / (thinnest + body.thickness)), _MOST_SLICES))
        for number in range(1, slices):
            body.turn_to(body.end_angle - turn * (slices - number) / slices)
            self._store.broad_phase.cover_sweep(
                body, body.x + body.origin_x, body.y + body.origin_y, 0.0, 0.0
            )
            for other in body.near.copy():
                if may_meet(body, other) and not is_gate(other) and self._shove(body, other):
                    disturbed.append(other)
        body.turn_to(body.end_angle)
        x, y = body.x + body.origin_x, body.y + body.origin_y
        self._store.broad_phase.cover_sweep(body, x, y, body.move_x, body.move_y)

    @cfunc
    def _shove(self, a: Body, b: Body) -> bool:
        """Returns whether b has become unsettled, and had no contacts."""
        probe = self._probe
        locate(self._store, b)
        dx, dy = centres_apart(a, b)
        gap = minimum_translation(probe, a, b, dx, dy, False)
        quiet: bool = not (b.check_overlap or b.in_contact or b.wall)
        if gap < 0:
            self._islands.active.reach(b, False)
            nx, ny = probe.normal_x, probe.normal_y
            x, y = a.x + a.origin_x + a.offset_x, a.y + a.origin_y + a.offset_y
            speed = max((a.vx - b.vx) * nx + (a.vy - b.vy) * ny, 0.0)
            x, y = x + probe.point_x, y + probe.point_y
            self._store.hits.add(a.entity, b.entity, x, y, nx, ny, speed, 0.0, 0.0)
            gap /= a.inverse_mass + b.inverse_mass
            self.push(a, nx * gap * a.inverse_mass, ny * gap * a.inverse_mass, False)
            if not b.wall:
                self.push(b, -nx * gap * b.inverse_mass, -ny * gap * b.inverse_mass, False)
        return quiet and gap < 0

    @cfunc
    def _find_overlaps(self, body: Body, mark: int, deep: bool) -> None:
        other: Body
        for other in body.near:
            if (other.slot == mark and other.entity < body.entity) or (body.wall and other.wall):
                continue
            locate(self._store, other)
            dx, dy = centres_apart(body, other)
            if may_overlap(body, other, dx, dy) and may_meet(body, other):
                a, b = (body, other) if body.entity < other.entity else (other, body)
                self._note_overlap(a, b, deep)

    @cfunc
    def _note_overlap(self, a: Body, b: Body, deep: bool) -> None:
        probe, islands = self._probe, self._islands
        if is_gate(a) or is_gate(b):
            return
        if a.convex and b.convex and find_contact(a, b, 0.0, 0.0, ANY_NORMAL) is not None:
            return
        if self._found > MOST_OVERLAPS and min(len(a.contacts), len(b.contacts)) >= _PLENTY:
            self._store.broad_phase.crowded = True
            return
        dx, dy = centres_apart(a, b)
        gap = minimum_translation(probe, a, b, dx, dy, deep)
        if gap == 0:
            return
        nx, ny, x, y = probe.normal_x, probe.normal_y, probe.point_x, probe.point_y
        if not (a.awake or b.awake) and find_contact(a, b, nx, ny, ONE_NORMAL) is not None:
            return
        islands.wake(a)
        islands.wake(b)
        contact: Contact | None = find_contact(a, b, nx, ny, ANY_NORMAL if deep else ONE_NORMAL)
        while deep and contact is not None:
            # What they touched on the way would only hold them inside each other.
            islands.end(contact)
            contact = find_contact(a, b, nx, ny, ANY_NORMAL)
        if contact is None:
            contact = add_contact(a, b)
            self._found += 1
        elif contact.gap - contact.closed_by(0.0) <= gap:
            return
        probe.answer(nx, ny, x, y)
        islands.locate(contact, gap)

    @cfunc
    def _push_island(self, seed: Body, pushed: list[Body]) -> None:
        """Adds to `pushed` the bodies that are worth another look in this step."""
        body: Body
        contact: Contact
        islands = self._islands
        islands.gather_in_order(seed)
        deepest = 0.0
        for body in islands.members:
            body.depth = 0.0
        for contact in islands.constraints:
            depth = contact.closed_by(0.0) - contact.gap
            contact.a.depth, contact.b.depth = (
                max(contact.a.depth, depth),
                max(contact.b.depth, depth),
            )
            deepest = max(deepest, depth)
        if deepest <= OVERLAP:
            return
        contact_solver = islands.contact_solver
        contact_solver.begin(len(islands.members) + len(islands.constraints))
        for body in islands.members:
            body.slot = contact_solver.add_body(0.0, 0.0, body.inverse_mass)
        for contact in islands.constraints:
            a, b, gap = contact.a, contact.b, contact.gap - contact.closed_by(0.0)
            ours, theirs = 0 if a.wall else a.slot, 0 if b.wall else b.slot
            contact_solver.add_contact(ours, theirs, contact.normal_x, contact.normal_y, gap)
        islands.solve()
        small: bool = len(islands.constraints) <= SMALL_ISLAND
        least = 1e-3 * OVERLAP if small else 1e-3 * deepest
        members = islands.members.copy()
        for body in members:
            x, y = contact_solver.velocity(body.slot)
            length = length_of(x, y)
            if length > least:
                # Little farther than its own overlap asks, or it would end deep in a bystander.
                most = max(body.depth, min(2 * deepest, 0.25 * body.thickness))
                share = min(most / length, 1.0)
                self.push(body, x * share, y * share, True)
                if small:
                    pushed.append(body)
        if small:
            for contact in islands.constraints:
                islands.follow(contact)

    @cfunc
    def push(self, body: Body, x: float, y: float, leans: bool) -> None:
        """Moves a body up to the first wall in its way, then along that to the next.

        With `leans`, such a wall becomes a contact, so that the next push knows of it.
        """
        other: Body
        probe = self._probe
        body.check_overlap = body.shoved = True
        if not leans:
            body.sleep_counter = 0
        for _ in range(2):
            self._store.broad_phase.cover_sweep(
                body, body.x + body.origin_x, body.y + body.origin_y, x, y
            )
            x, y = self._not_deeper(body, x, y)
            time, wall = 2.0, body
            nx = 0.0
            ny = 0.0
            for other in neighbours(body):
                if other.wall and may_meet(body, other):
                    dx, dy = centres_apart(body, other)
                    hit: bool = shape_cast(probe, body, other, dx, dy, x, y) and probe.time < time
                    if hit and not lets_through(body, other, probe.normal_x, probe.normal_y):
                        time, wall, nx, ny = probe.time, other, probe.normal_x, probe.normal_y
            body.origin_x += x * min(time, 1.0)
            body.origin_y += y * min(time, 1.0)
            if time > 1:
                break
            if leans:
                self._lean(body, wall, nx, ny)
            into = x * nx + y * ny
            x, y = (x - into * nx) * (1 - time), (y - into * ny) * (1 - time)
        if not leans:
            x, y = body.x + body.origin_x, body.y + body.origin_y
            self._store.broad_phase.cover_sweep(body, x, y, body.move_x, body.move_y)

    @cfunc
    def _not_deeper(self, body: Body, x: float, y: float) -> tuple[float, float]:
        """A push, less what would take the body farther into a wall that it is in already."""
        other: Body
        probe = self._probe
        for other in neighbours(body):
            if other.wall and may_meet(body, other) and not is_gate(other):
                dx, dy = centres_apart(body, other)
                if minimum_translation(probe, body, other, dx, dy, False) < 0:
                    into = max(x * probe.normal_x + y * probe.normal_y, 0.0)
                    x, y = x - into * probe.normal_x, y - into * probe.normal_y
        return x, y

    @cfunc
    def _lean(self, body: Body, wall: Body, nx: float, ny: float) -> None:
        a, b = body, wall
        if a.entity > b.entity:
            a, b, nx, ny = wall, body, -nx, -ny
        if find_contact(a, b, nx, ny, ANY_NORMAL if a.convex and b.convex else ONE_NORMAL) is None:
            contact = add_contact(a, b)
            contact.normal_x, contact.normal_y = nx, ny
            self._islands.follow(contact)
