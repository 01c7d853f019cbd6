"""One step of a character, by collide and slide: carried, pushed free, across, then up or down."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.characters.controls import STEP_SLACK, CharacterControls
from ecs_hyperview.kernel.physics.characters.obstacles import NO_ROW, Obstacles
from ecs_hyperview.kernel.physics.characters.touches import TouchList
from ecs_hyperview.kernel.physics.columns import SOLID_CHARACTER
from ecs_hyperview.kernel.physics.shapes.shape_cast import may_touch
from ecs_hyperview.kernel.physics.shapes.vectors import length_of
from ecs_hyperview.kernel.physics.solver.depenetration import SQUEEZE_DEPTH, Depenetration
from ecs_hyperview.kernel.physics.store import BodyStore

MOST_FACES = 4
"""That one move slides along. What is left of the move after them is dropped."""
LEAST_MOVE = 1e-6
"""Pixels. A shorter move is not made."""
WALL_REACH = 2.0
"""Pixels. A wall this near can be jumped from."""
_SIDE_BLOW = 1.0
"""Pixels per step. A character that meets a side of the bounds faster than this has struck it."""


@final
@cclass
class CharacterFloors:
    """Holds the entities of one-way platforms and ladders, which a character may lie in."""

    _store: BodyStore

    def __init__(self, store: BodyStore) -> None:
        self._store = store

    def __contains__(self, entity: int) -> bool:
        row = self._store.find_row(entity)
        return row != NO_ROW and self._store.role[row] != 0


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
    touches: TouchList
    """Everything that it has met on the way is kept."""
    _step_height: float
    _clear: bool
    """Whether it began clear of everything, and has not been moved since."""
    _walls: Depenetration
    _floors: CharacterFloors

    def __init__(self, store: BodyStore, walls: Depenetration) -> None:
        self.touches, self._walls, self._floors = TouchList(), walls, CharacterFloors(store)
        self.around = Obstacles(store, self.touches)

    @cfunc
    def begin(self, controls: CharacterControls, riders: Any) -> None:
        """Takes up a character, and puts it out of the still walls."""
        around = self.around
        body: Body = around.store.bodies[controls.row]
        around.body, around.riders, around.level = body, riders, controls.level
        around.ahead_x = controls.vx
        around.ahead_y = controls.vy + (1.0 if controls.ground else 4 * controls.gravity)
        self.x, self.y = body.x + body.offset_x, body.y + body.offset_y
        self.ground, self._step_height = controls.ground_row, controls.step_height
        self.touches.count = self.touches.kept = 0
        self._clear, self._walls.stuck = not around.may_be_inside(self.x, self.y), False
        if not self._clear and self._walls.put_out(body, self.x, self.y, 0.0, self._floors):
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
            cos = 1.0
            sin = 0.0
            if ground.angle != was_angle:
                cos, sin = cos_sin(ground.angle - was_angle)
            arm_x, arm_y = self.x - was_x, self.y + self.around.body.half_y - was_y
            carry_x = ground.x - was_x + arm_x * (cos - 1) - arm_y * sin
            carry_y = ground.y - was_y + arm_x * sin + arm_y * (cos - 1)
        goal_x, goal_y = self._shoved(carry_x, carry_y, shovers)
        shoved: bool = goal_x != carry_x or goal_y != carry_y
        if not (shoved or carry_x or carry_y):
            return carry_y
        shover: int = self.touches.row(self.touches.kept - 1) if shoved else NO_ROW
        self._clear = False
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
        if self._clear:
            return False
        around = self.around
        for _ in range(MOST_FACES):
            depth = around.deepest(self.x, self.y)
            if not depth:
                return False
            self.touches.keep()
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
                row, before = around.row, self.touches.kept
                self.touches.keep()
                if self.ground != NO_ROW and self._step_up(mx):
                    self.touches.kept = before
                    break
                return row
            my = -mx * around.normal_x / around.normal_y
        return NO_ROW

    @cfunc
    def fall(self, my: float, reach: float) -> bool:
        """Goes down by `my`, or on to ground within `reach`. Tells whether it was stopped."""
        around = self.around
        falls: bool = my >= 0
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
            if ny > 0:
                below = around.row
            # Across two platforms it keeps to the one that it was on.
            for number in range(self.touches.kept, self.touches.count):
                if self.touches.row(number) == self.ground and self.touches.normal(number)[1] > 0:
                    below = self.ground
            self.touches.keep()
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
        if self._walls.stuck and self._walls.goes_through(body, x, y, self.x, self.y, self._floors):
            self.x, self.y = x, y
        store.position[2 * body.row] = self.x - body.offset_x
        store.position[2 * body.row + 1] = self.y - body.offset_y
        store.pose(body)
        if body.solid:
            self._cover(self.x - x, self.y - y)
        for number in range(self.touches.kept):
            row = self.touches.row(number)
            nx, ny = self.touches.normal(number)
            at_x, at_y = self.touches.point(number)
            speed = (vx - store.velocity[2 * row]) * nx + (vy - store.velocity[2 * row + 1]) * ny
            if row == body.row:
                if speed > _SIDE_BLOW:
                    store.hits.at_sides.append(body.entity)
                continue
            store.hits.add(
                body.entity, store.entity[row], at_x, at_y, nx, ny, max(speed, 0.0), 0.0, 0.0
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
            self.touches.discard()
            hit = False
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
                    if not hit or depth > most:
                        most, push_x, push_y = depth, -nx * depth, -ny * depth
                        at_x, at_y = self.x + mx + probe.point_x, self.y + my + probe.point_y
                        hit = True
                        self.touches.discard()
                        self.touches.add(row, nx, ny, at_x + push_x, at_y + push_y)
            if not hit:
                break
            self.touches.keep()
            mx, my = mx + push_x, my + push_y
        return mx, my

    @cfunc
    def _step_up(self, distance: float) -> bool:
        """Tries up, across and down again. Tells whether it got on to a step that way."""
        around = self.around
        around.cast(self.x, self.y, 0.0, -self._step_height, NO_ROW)
        lift = self._step_height * around.time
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
            self.touches.keep()
            mx, my = mx * (1 - around.time), my * (1 - around.time)
            into = mx * around.normal_x + my * around.normal_y
            mx, my = mx - around.normal_x * into, my - around.normal_y * into

    @cfunc
    def _advance(self, mx: float, my: float, skip: int) -> None:
        self.around.cast(self.x, self.y, mx, my, skip)
        self.x, self.y = self.x + mx * self.around.time, self.y + my * self.around.time
