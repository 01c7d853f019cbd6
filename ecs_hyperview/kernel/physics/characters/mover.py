"""One step of a character, by collide and slide: carried, pushed free, across, then up or down."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.characters.obstacles import NO_ROW, SOLID_CHARACTER, Obstacles
from ecs_hyperview.kernel.physics.shapes.shape_cast import may_touch
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.solver.depenetration import SQUEEZE_DEPTH, Depenetration
from ecs_hyperview.kernel.physics.store import BodyStore

MOST_FACES = 4
"""That one move slides along. What is left of the move after them is dropped."""
LEAST_MOVE = 1e-6
"""Pixels. A shorter move is not made."""
STEP_SLACK = 1e-4
"""Pixels added to a step's height, so that a step of exactly that height counts."""
SLOPE_SLACK = 1e-6
"""Radians added to the steepest slope, likewise."""
WALL_REACH = 2.0
"""Pixels. A wall this near can be jumped from."""
_SIDE_BLOW = 1.0
"""Pixels per step. A character that meets a side of the bounds faster than this has struck it."""


@final
@cclass
class CharacterMover:
    """Moves characters in turn, by swept moves alone, so that none can pass through a wall."""

    around: Obstacles
    x: float
    y: float
    """The character's centre."""
    ground: int
    """The row that it stands on, or NO_ROW."""
    step_height: float
    steepest: float
    """The tangent of the steepest ground."""
    hits: list[Any]
    """Everything that it has met on the way."""
    _walls: Depenetration

    def __init__(self, store: BodyStore, walls: Depenetration, roles: dict[int, int]) -> None:
        self.around, self.hits, self._walls = Obstacles(store, roles), [], walls

    @cfunc
    def begin(
        self, row: int, ground: int, max_slope: float, step_height: float, riders: Any
    ) -> None:
        """Takes up the character of a row, which stood on the entity `ground`, and puts it out of
        the still walls."""
        around = self.around
        body: Body = around.store.bodies[row]
        around.body, around.riders = body, riders
        around.level, rise = cos_sin(max_slope + SLOPE_SLACK)
        self.steepest, self.step_height = rise / around.level, step_height + STEP_SLACK
        self.x, self.y, self.hits = body.x + body.offset_x, body.y + body.offset_y, []
        self.ground = around.store.row_of(ground) if ground else NO_ROW
        if self._walls.put_out(body, self.x, self.y, 0.0, around.roles):
            self._walls.report(self.x, self.y)
            self.x, self.y = self._walls.x, self._walls.y

    @cfunc
    def pass_through(self, platforms: bool, ladders: bool) -> None:
        """Says which one-way floors it passes, and lets go of a ground that holds it no more."""
        around = self.around
        around.drops, around.climbs = platforms, ladders
        if self.ground in (NO_ROW, around.body.row):
            return
        if not around.blocks(around.store.bodies[self.ground]):
            self.ground = NO_ROW

    @cfunc
    def ride(
        self, carrier: int, was_x: float, was_y: float, was_angle: float, shovers: list[int]
    ) -> float:
        """Goes with its ground or ladder from where that row was, and gives way to these rows.

        Returns how far the carrier has gone down.
        """
        store = self.around.store
        carry_x = 0.0
        carry_y = 0.0
        if carrier not in (NO_ROW, self.around.body.row):
            ground: Body = store.bodies[carrier]
            cos, sin = cos_sin(ground.angle - was_angle)
            arm_x, arm_y = self.x - was_x, self.y + self.around.body.half_y - was_y
            carry_x = ground.x - was_x + arm_x * (cos - 1) - arm_y * sin
            carry_y = ground.y - was_y + arm_x * sin + arm_y * (cos - 1)
        goal_x, goal_y = self._shoved(carry_x, carry_y, shovers)
        shoved: bool = goal_x != carry_x or goal_y != carry_y
        shover: int = self.hits[len(self.hits) - 1][0] if shoved else NO_ROW
        goal_x += self.x
        goal_y += self.y
        # The ground has moved already, so it is ignored while catching up, but not in a push.
        self.around.catching_up, self.around.forced = True, shoved or carry_y < 0
        self._slide(carry_x, carry_y, self.ground)
        self.around.catching_up = False
        if shoved:
            # What pushed it has moved already, and if it is fast stands between here and there.
            self._slide(goal_x - self.x, goal_y - self.y, shover)
        self.around.forced = False
        return carry_y

    @cfunc
    def get_free(self) -> bool:
        """Slides out of moving walls and loose bodies. Tells whether a wall leaves it no room."""
        around = self.around
        for _ in range(MOST_FACES):
            depth = around.deepest(self.x, self.y)
            if not depth:
                return False
            self.hits += around.hits
            around.forced = around.store.immovable[around.row] != 0
            self._slide(-around.normal_x * depth, -around.normal_y * depth, around.row)
            around.forced = False
        if around.deepest(self.x, self.y) <= SQUEEZE_DEPTH:
            return False
        other: Body = around.store.bodies[around.row]
        return other.wall and around.role_of(other) != SOLID_CHARACTER

    @cfunc
    def walk(self, distance: float) -> int:
        """Goes right by `distance`, up slopes and steps. Gives the row that stopped it."""
        around, mx = self.around, distance
        my = 0.0
        for _ in range(MOST_FACES if abs(distance) > LEAST_MOVE else 0):
            self._advance(mx, my, NO_ROW)
            mx *= 1 - around.time
            if around.row == NO_ROW:
                break
            if around.normal_y < around.level:
                row, hits = around.row, around.hits
                if self.ground != NO_ROW and self._step_up(mx):
                    break
                self.hits += hits
                return row
            my = -mx * around.normal_x / around.normal_y
        return NO_ROW

    @cfunc
    def fall(self, my: float, reach: float) -> bool:
        """Goes down by `my`, or on to ground within `reach`. Tells whether it was stopped."""
        around, falls = self.around, my >= 0
        below: int = NO_ROW
        mx = 0.0
        stopped = False
        probe_x, probe_y = mx, reach if reach > abs(my) else my
        for _ in range(MOST_FACES):
            around.cast(self.x, self.y, probe_x, probe_y, NO_ROW)
            free_x, free_y = probe_x * around.time, probe_y * around.time
            nx, ny = around.normal_x, around.normal_y
            flat: bool = abs(ny) >= around.level
            if not flat and (around.row == NO_ROW or length_of(free_x, free_y) > length_of(mx, my)):
                self.x, self.y = self.x + mx, self.y + my
                break
            self.x, self.y = self.x + free_x, self.y + free_y
            self.hits += around.hits
            if ny > 0:
                below = around.row
            for hit in around.hits:  # Across two platforms it keeps to the one that it was on.
                if hit[0] == self.ground and hit[2] > 0:
                    below = self.ground
            mx -= free_x
            my -= free_y
            # Sliding off one steep face into another that faces it, it is wedged, and may jump.
            if flat or nx * mx > 0:
                stopped = True
                break
            into = mx * nx + my * ny
            mx, my = mx - nx * into, my - ny * into
            probe_x, probe_y = mx, my
        self.ground = below if stopped and falls else NO_ROW
        return stopped

    @cfunc
    def wall_beside(self, side: float) -> bool:
        """Whether something too steep to stand on is at hand, to the left at -1 or right at 1."""
        around = self.around
        around.cast(self.x, self.y, side * WALL_REACH, 0.0, NO_ROW)
        if around.row == NO_ROW or abs(around.normal_y) >= around.level:
            return False
        other: Body = around.store.bodies[around.row]
        return other.wall

    @cfunc
    def ladder(self, below: float) -> int:
        """The row of a ladder behind it, or within `below` under its feet; or else NO_ROW."""
        body = self.around.body
        top, feet = self.y - body.half_y, self.y + body.half_y - STEP_SLACK
        return self.around.ladder_at(self.x, body.half_x, top, feet + below)

    @cfunc
    def finish(self, vx: float, vy: float) -> None:
        """Leaves the character where it has got to, and reports what it met at this velocity."""
        store, body = self.around.store, self.around.body
        x, y = body.x + body.offset_x, body.y + body.offset_y
        if self._walls.stuck and self._walls.goes_through(
            body, x, y, self.x, self.y, self.around.roles
        ):
            self.x, self.y = x, y
        store.position[2 * body.row] = self.x - body.offset_x
        store.position[2 * body.row + 1] = self.y - body.offset_y
        store.pose(body)
        if body.solid:
            self._cover(self.x - x, self.y - y)
        for hit in self.hits:
            row: int = hit[0]
            nx: float = hit[1]
            ny: float = hit[2]
            speed = (vx - store.velocity[2 * row]) * nx + (vy - store.velocity[2 * row + 1]) * ny
            if row == body.row:
                if speed > _SIDE_BLOW:
                    store.hits.at_sides.append(body.entity)
                continue
            store.hits.add(
                body.entity, store.entity[row], hit[3], hit[4], nx, ny, max(speed, 0.0), 0.0, 0.0
            )

    @cfunc
    def _cover(self, mx: float, my: float) -> None:
        """Has the fat AABB hold the move just made, which sensors need, and more like it."""
        body: Body = self.around.body
        grown: float = min(abs(body.turn), 2.0) * body.arm
        x, y = body.x + body.offset_x, body.y + body.offset_y
        wide, tall = body.half_x + grown, body.half_y + grown
        left, top = x - max(mx, 0.0) - wide, y - max(my, 0.0) - tall
        right, bottom = x - min(mx, 0.0) + wide, y - min(my, 0.0) + tall
        self.around.store.broad_phase.cover_aabb(body, left, top, right, bottom, mx, my)

    @cfunc
    def _shoved(self, mx: float, my: float, shovers: list[int]) -> tuple[float, float]:
        """A move, with the pushes added of the rows that ran into the character."""
        around = self.around
        store, probe, body = around.store, around.store.probe, around.body
        row: int
        for _ in range(MOST_FACES):
            hit: Any = None
            most = 0.0
            push_x = 0.0
            push_y = 0.0
            for row in shovers:
                other: Body = store.bodies[row]
                vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
                dx, dy = (
                    other.x + other.offset_x - vx - self.x,
                    other.y + other.offset_y - vy - self.y,
                )
                near: bool = may_touch(body, other, dx, dy, mx - vx, my - vy)
                if not (near and other.flags & body.mask and around.blocks(other)):
                    continue
                if around.touch(other, dx, dy, mx - vx, my - vy):
                    nx, ny = probe.normal_x, probe.normal_y
                    depth = ((mx - vx) * nx + (my - vy) * ny) * (1 - probe.time)
                    if hit is None or depth > most:
                        most, push_x, push_y = depth, -nx * depth, -ny * depth
                        at_x, at_y = self.x + mx + probe.point_x, self.y + my + probe.point_y
                        hit = (row, nx, ny, at_x + push_x, at_y + push_y)
            if hit is None:
                break
            self.hits.append(hit)
            mx, my = mx + push_x, my + push_y
        return mx, my

    @cfunc
    def _step_up(self, distance: float) -> bool:
        """Tries up, across and down again. Tells whether it got on to a step that way."""
        around = self.around
        around.cast(self.x, self.y, 0.0, -self.step_height, NO_ROW)
        lift = self.step_height * around.time
        around.cast(self.x, self.y - lift, distance, 0.0, NO_ROW)
        across = distance * around.time
        if abs(across) <= LEAST_MOVE:
            return False
        around.cast(self.x + across, self.y - lift, 0.0, lift, NO_ROW)
        if around.normal_y < around.level:
            return False
        self.x, self.y = self.x + across, self.y - lift + lift * around.time
        return True

    @cfunc
    def _slide(self, mx: float, my: float, skip: int) -> None:
        around = self.around
        for _ in range(MOST_FACES):
            if length_of(mx, my) <= LEAST_MOVE:
                return
            self._advance(mx, my, skip)
            self.hits += around.hits
            mx, my = mx * (1 - around.time), my * (1 - around.time)
            into = mx * around.normal_x + my * around.normal_y
            mx, my = mx - around.normal_x * into, my - around.normal_y * into

    @cfunc
    def _advance(self, mx: float, my: float, skip: int) -> None:
        self.around.cast(self.x, self.y, mx, my, skip)
        self.x, self.y = self.x + mx * self.around.time, self.y + my * self.around.time
