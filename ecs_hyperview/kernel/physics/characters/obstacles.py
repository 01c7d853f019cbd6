"""What a character runs into."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.characters.touches import TouchList
from ecs_hyperview.kernel.physics.columns import LADDER, ONE_WAY, PASSING_CHARACTER, SOLID_CHARACTER
from ecs_hyperview.kernel.physics.shapes.overlap import may_overlap
from ecs_hyperview.kernel.physics.shapes.shape_cast import may_touch, shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import clamp, length_of
from ecs_hyperview.kernel.physics.solver.depenetration import minimum_translation
from ecs_hyperview.kernel.physics.store import BodyStore

NO_ROW = -1
_ROOM, _LONGEST_COVER = 2.0, 64.0
"""Pixels. Its fat AABB reaches so far beyond a sweep, and is not stretched over a longer one."""
_STEPS_COVERED = 6.0
_NUDGE = 1e-3
"""Pixels. Enough to tell a corner from the face beside it."""


@final
@cclass
class Obstacles:
    """The bodies around one character at a time, as the solvers have left them."""

    store: BodyStore
    body: Body
    ahead_x: float
    ahead_y: float
    """A guess at its velocity in the steps to come."""
    level: float
    """The least downward part of a normal that the character can stand on."""
    drops: bool
    """Whether it passes every one-way platform."""
    climbs: bool
    """Whether it passes the tops of ladders, and the platforms that a ladder goes on under."""
    catching_up: bool
    """Whether it is being carried after walls that have moved already, maybe into it."""
    forced: bool
    """Whether a wall is moving it, so that loose bodies must give way."""
    riders: Any
    """The entities that stand on it, which it carries and is not stopped by."""
    # What the latest `cast` or `deepest` found.
    time: float
    row: int
    normal_x: float
    normal_y: float
    """Into the obstacle."""
    touches: TouchList
    """After the kept ones, each thing touched at that moment."""

    def __init__(self, store: BodyStore, touches: TouchList) -> None:
        self.store, self.riders, self.touches = store, (), touches
        self.drops = self.climbs = self.catching_up = self.forced = False

    @cfunc
    def role_of(self, other: Body) -> int:
        return 0 if other.row == NO_ROW else self.store.role[other.row]

    @cfunc
    def near(self, x: float, y: float, mx: float, my: float) -> list[Body]:
        """By entity, all that it may meet on a move of its centre, and maybe more.

        That is its own `near` if the move can be kept within its fat AABB, which spares a search.
        """
        body, broad_phase = self.body, self.store.broad_phase
        wide, tall = body.half_x + 2 * TOUCH, body.half_y + 2 * TOUCH
        left, top = x + min(mx, 0.0) - wide, y + min(my, 0.0) - tall
        right, bottom = x + max(mx, 0.0) + wide, y + max(my, 0.0) + tall
        inside: bool = (
            (left > body.left) & (top > body.top) & (right < body.right) & (bottom < body.bottom)
        )
        if inside and not body.stale_proxy:
            return body.near
        off = abs(x - body.x - body.offset_x) + abs(y - body.y - body.offset_y)
        if not body.solid or off + abs(mx) + abs(my) > _LONGEST_COVER:
            return broad_phase.query(x, y, body.half_x, body.half_y, mx, my, body.mask)
        mx = clamp(_STEPS_COVERED * self.ahead_x, -_LONGEST_COVER, _LONGEST_COVER)
        my = clamp(_STEPS_COVERED * self.ahead_y, -_LONGEST_COVER, _LONGEST_COVER)
        room = _ROOM + off
        left, top = left + min(mx, 0.0) - room, top + min(my, 0.0) - room
        right, bottom = right + max(mx, 0.0) + room, bottom + max(my, 0.0) + room
        body.aabb_margin = 0.25 * (right - left + bottom - top) - 0.5 * (wide + tall)
        broad_phase.cover_aabb(body, left, top, right, bottom, 0.0, 0.0)
        return body.near

    @cfunc
    def may_be_inside(self, x: float, y: float) -> bool:
        """False if, with its centre here, it is clear of all that blocks it."""
        other: Body
        for other in self.near(x, y, 0.0, 0.0):
            dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
            if may_overlap(self.body, other, dx, dy) and self.role_of(other) != PASSING_CHARACTER:
                return True
        return False

    @cfunc
    def blocks(self, other: Body) -> bool:
        body, role = self.body, self.role_of(other)
        if other.row == NO_ROW:
            return True
        if other.family == body.family or not other.mask & body.flags:
            return False
        if role == SOLID_CHARACTER:
            return self.role_of(body) == SOLID_CHARACTER and other.entity not in self.riders
        if role == LADDER:
            return not (self.climbs or self.drops)
        if role == ONE_WAY and self.drops:
            return False
        return other.physical and other.solid and role != PASSING_CHARACTER

    @cfunc
    def touch(self, other: Body, dx: float, dy: float, mx: float, my: float) -> bool:
        """`shape_cast`, but for the faces that the character passes."""
        probe, role = self.store.probe, self.role_of(other)
        if not shape_cast(probe, self.body, other, dx, dy, mx, my):
            return False
        if role != ONE_WAY and role != LADDER:
            return True
        if probe.normal_y < self.level:
            # A foot that comes exactly to the tip of a ramp may be said to hit it from the side.
            time, x, y = probe.time, probe.point_x, probe.point_y
            if not probe.corner:
                return False
            if not shape_cast(probe, self.body, other, dx, dy + _NUDGE, mx, my):
                return False
            if probe.normal_y < self.level or (probe.time - time) * length_of(mx, my) > 1:
                return False
            probe.time, probe.point_x, probe.point_y = time, x, y
        if role == LADDER:
            top = other.y + other.offset_y - other.half_y
            return (
                self.ladder_at(other.x + other.offset_x, 0.0, top - 2 * _NUDGE, top - _NUDGE)
                == NO_ROW
            )
        if self.climbs:
            x = other.x + other.offset_x - dx + mx * probe.time
            feet = other.y + other.offset_y - dy + my * probe.time + self.body.half_y
            lowest = feet + 2 * self.body.half_y
            under = min(other.y + other.offset_y + other.half_y + _NUDGE, lowest)
            return self.ladder_at(x, self.body.half_x, under, lowest + _NUDGE) == NO_ROW
        return True

    @cfunc
    def _sinks_into(self, other: Body, dx: float, dy: float, mx: float, my: float) -> bool:
        """Whether a move goes deeper into a wall that it overlaps, which no sweep would see."""
        probe = self.store.probe
        if not (other.still_since if self.catching_up else other.immovable) or self.role_of(other):
            return False
        if minimum_translation(probe, self.body, other, dx, dy, False) >= -TOUCH:
            return False
        probe.time = 0.0
        return mx * probe.normal_x + my * probe.normal_y > LEAST_CLOSING

    @cfunc
    def cast(self, x: float, y: float, mx: float, my: float, skip: int) -> None:
        """Sweeps the character's centre from (x, y), ignoring the row `skip`.

        A side of the bounds has no row, so the character's own stands for it.
        """
        other: Body
        body, probe, length = self.body, self.store.probe, length_of(mx, my)
        self.time, self.row, self.normal_x, self.normal_y = 1.0, NO_ROW, 0.0, 0.0
        self.touches.discard()
        most = 0.0
        near = self.near(x, y, mx, my)
        if body.enclosed:
            near = near + body.sides
        for other in near:
            dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
            if not may_touch(body, other, dx, dy, mx, my):
                continue
            row = body.row if other.row == NO_ROW else other.row
            if other.row == skip != NO_ROW or not self.blocks(other):
                continue
            if self.forced and not (other.wall or other.immovable):
                continue
            if not (self._sinks_into(other, dx, dy, mx, my) or self.touch(other, dx, dy, mx, my)):
                continue
            lead = (self.time - probe.time) * length
            if lead < -TOUCH:
                continue
            if lead > TOUCH:
                self.row = NO_ROW
                self.touches.discard()
            self.time = min(self.time, probe.time)
            nx, ny = probe.normal_x, probe.normal_y
            at_x, at_y = x + mx * probe.time + probe.point_x, y + my * probe.time + probe.point_y
            self.touches.add(row, nx, ny, at_x, at_y)
            if self.row == NO_ROW or nx * mx + ny * my > most:
                self.row, self.normal_x, self.normal_y, most = row, nx, ny, nx * mx + ny * my

    @cfunc
    def deepest(self, x: float, y: float) -> float:
        """How far the character, with its centre here, is inside what it is deepest in.

        A wall counts before any loose body.
        """
        other: Body
        body, probe = self.body, self.store.probe
        most = 0.0
        in_wall = False
        for other in self.near(x, y, 0.0, 0.0):
            role = self.role_of(other)
            if role != ONE_WAY and role != LADDER and self.blocks(other):
                dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
                depth = -minimum_translation(probe, body, other, dx, dy, False)
                if depth > most if other.immovable == in_wall else other.immovable and depth > 0:
                    most, self.row, in_wall = depth, other.row, other.immovable
                    self.normal_x, self.normal_y = probe.normal_x, probe.normal_y
                    at_x, at_y = x + probe.point_x, y + probe.point_y
                    self.touches.discard()
                    self.touches.add(other.row, probe.normal_x, probe.normal_y, at_x, at_y)
        return most

    @cfunc
    def ladder_at(self, x: float, reach: float, top: float, bottom: float) -> int:
        """A ladder whose box meets an upright line, or has its middle within `reach` of that."""
        other: Body
        middle, half = (top + bottom) / 2, (bottom - top) / 2
        for other in self.store.broad_phase.query(x, middle, reach, half, 0.0, 0.0, self.body.mask):
            if (
                self.role_of(other) == LADDER
                and other.mask & self.body.flags
                and abs(other.x + other.offset_x - x) <= max(other.half_x, reach)
                and abs(other.y + other.offset_y - middle) < other.half_y + half
            ):
                return other.row
        return NO_ROW
