"""What a character runs into."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.shape_cast import shape_cast
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING, TOUCH
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.solver.depenetration import minimum_translation
from ecs_hyperview.kernel.physics.store import BodyStore

NO_ROW = -1
ONE_WAY, LADDER, PASSING_CHARACTER, SOLID_CHARACTER = range(1, 5)
"""The roles of bodies that are no plain obstacle."""
_NUDGE = 1e-3
"""Pixels. Enough to tell a corner from the face beside it."""


@final
@cclass
class Obstacles:
    """The bodies around one character at a time, as the solvers have left them."""

    store: BodyStore
    roles: dict[int, int]
    """By entity."""
    body: Body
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
    hits: list[Any]
    """Each thing touched at that moment, as its row, a normal and a point."""

    def __init__(self, store: BodyStore, roles: dict[int, int]) -> None:
        self.store, self.roles, self.riders, self.hits = store, roles, (), []
        self.drops = self.climbs = self.catching_up = self.forced = False
        store.update_broad_phase()

    @cfunc
    def role_of(self, other: Body) -> int:
        role: int = self.roles.get(other.entity, 0)
        return role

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
        self.time, self.row, self.normal_x, self.normal_y, self.hits = 1.0, NO_ROW, 0.0, 0.0, []
        most = 0.0
        near = self.store.broad_phase.query(x, y, body.half_x, body.half_y, mx, my, body.mask)
        near.extend(body.sides)
        for other in near:
            dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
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
                self.row, self.hits = NO_ROW, []
            self.time = min(self.time, probe.time)
            nx, ny = probe.normal_x, probe.normal_y
            at_x, at_y = x + mx * probe.time + probe.point_x, y + my * probe.time + probe.point_y
            self.hits.append((row, nx, ny, at_x, at_y))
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
        for other in self.store.broad_phase.query(
            x, y, body.half_x, body.half_y, 0.0, 0.0, body.mask
        ):
            role = self.role_of(other)
            if role != ONE_WAY and role != LADDER and self.blocks(other):
                dx, dy = other.x + other.offset_x - x, other.y + other.offset_y - y
                depth = -minimum_translation(probe, body, other, dx, dy, False)
                if depth > most if other.immovable == in_wall else other.immovable and depth > 0:
                    most, self.row, in_wall = depth, other.row, other.immovable
                    self.normal_x, self.normal_y = probe.normal_x, probe.normal_y
                    at_x, at_y = x + probe.point_x, y + probe.point_y
                    self.hits = [(other.row, probe.normal_x, probe.normal_y, at_x, at_y)]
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
