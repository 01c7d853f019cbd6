"""The bodies that a step works on: from the table's columns to each Body, and back."""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.physics.body import JUST_PUT, Body, release
from ecs_hyperview.kernel.physics.shapes.vectors import shortest_turn
from ecs_hyperview.kernel.physics.solver.dormancy import SLEEP_STEPS, is_at_rest, rouse, sleep
from ecs_hyperview.kernel.physics.solver.response import capped
from ecs_hyperview.kernel.physics.store import FOR_ALL, FOR_SOLVER, BodyStore


@final
@cclass
class ActiveSet:
    """Those that are neither coasting nor dormant, and those that they reach on the way."""

    bodies: list[Body]
    disturbed: list[Body]
    """Those that have contacts, or may overlap something."""
    spun: list[tuple[Body, float]]
    """The free bodies that turn fast, each with its turn."""
    free: list[Body]
    """Those that have ended the step with nothing to change their velocity in the next."""
    sleepers: list[Body]
    """Those that have slept through it, and would through the next."""
    parked: list[Body]
    """The walls that have stood still, and that later steps will pass over."""
    moved: int
    """How many rows are in the store's first list: those whose place or angle was set."""
    turned: bool
    """Whether any angle was."""
    sped: int
    """The same for its second list, and velocities."""
    diverted: list[int]
    """The entities that were driven, and were struck on the way."""
    carriers: list[int]
    """The rows of the walls that have moved."""
    _store: BodyStore

    def __init__(self, store: BodyStore) -> None:
        self._store, self.bodies, self.disturbed, self.spun = store, [], [], []
        self.free, self.sleepers, self.diverted, self.carriers = [], [], [], []
        self.moved, self.sped, self.turned, self.parked = 0, 0, False, []

    @cfunc
    def clear(self) -> None:
        self.bodies.clear()
        self.disturbed.clear()
        self.spun.clear()
        self.free.clear()
        self.sleepers.clear()
        self.parked.clear()

    @cfunc
    def reach(self, body: Body, asleep: bool) -> None:
        """Adds an idle body in mid-step, with its island. `asleep` is for a late phase."""
        if not body.idle:
            return
        store = self._store
        if not store.dormant[body.row]:
            store.coasting[body.row] = 0
            self.prepare(body.row, False, True)
            return
        member: Body
        for member in rouse(store, body):
            self.prepare(member.row, False, True)
            if asleep and member.in_contact:
                sleep(member, store.hits)

    @cfunc
    def prepare(self, row: int, audit: bool, covered: bool) -> None:
        """Takes up a row. `covered` says that its fat AABB is to stay as it is."""
        store = self._store
        body: Body = store.bodies[row]
        x, y, angle = store.position[2 * row], store.position[2 * row + 1], store.angle[row]
        displaced: bool = x != store.last[2 * row] or y != store.last[2 * row + 1]
        ours: bool = store.has_physics[row] != 0 and not (
            store.delegated[row] or store.claimed[row]
        )
        solved: bool = ours and body.physical and body.solid
        if body.solved and not solved:
            release(body, True)
        store.set_solved(body, solved)
        if body.steered:
            store.broad_phase.set_steered(body, False)
        store.claimed[row], body.idle = 0, False
        vx, vy, turn = store.velocity[2 * row], store.velocity[2 * row + 1], store.spin[row]
        if store.deferred[row]:
            store.deferred[row] = 0
            if not (vx or vy or body.wall or store.travelled[row] or store.measured[row]):
                vx, vy = self._deferred_velocity(row, ours)
        if body.waypoints is not None:
            body.waypoints = None
        if not ours:
            body.move_x, body.move_y, body.moving = 0.0, 0.0, False
            store.last[2 * row], store.last[2 * row + 1] = x, y
            body.last_angle, store.check_overlap[row] = angle, 1
            if body.wall or not store.has_physics[row]:
                store.stale[row] &= FOR_ALL - FOR_SOLVER
            return
        body.driven = store.travelled[row] != 0 or store.measured[row] != 0
        body.end_angle = angle + turn
        if body.last_angle == JUST_PUT or (displaced and not body.driven):
            store.sensed_angle[row] = angle
        elif angle != body.last_angle:
            turn += shortest_turn(angle - body.last_angle)
        if not solved:
            body.move_x, body.move_y, body.moving, body.accel_x, body.accel_y = (
                0.0,
                0.0,
                False,
                0.0,
                0.0,
            )
            self._leave(body, vx, vy, vx, vy)
            self._note_if_free(body)
            return
        # A driven body has made its move already, so it is swept from where it was.
        body.x, body.y = (x - vx, y - vy) if body.driven else (x, y)
        stirred: bool = displaced or turn != 0 or angle != body.last_angle
        if body.wall:
            if stirred or vx or vy:
                release(body, False)
            if vx or vy:
                self.carriers.append(row)
        elif stirred or not (
            body.sleep_counter and is_at_rest(body, vx - body.first_vx, vy - body.first_vy)
        ):
            body.sleep_counter, body.first_vx, body.first_vy = 0, vx, vy
        body.vx = body.move_x = vx
        body.vy = body.move_y = vy
        body.accel_x = body.net_accel_x = store.acceleration[2 * row]
        body.accel_y = body.net_accel_y = store.acceleration[2 * row + 1]
        body.check_overlap = stirred or store.check_overlap[row] != 0 or (audit and not body.wall)
        body.impacts, body.struck = 0, False
        if turn:
            self._begin_turn(body, turn)
        elif not covered:
            body.turn_to(angle)
            store.broad_phase.shrink_aabb(body, vx, vy)
            store.broad_phase.cover_sweep(body, body.x, body.y, vx, vy)
        body.moving = vx != 0 or vy != 0 or body.turn != 0
        if body.check_overlap or body.in_contact:
            self.disturbed.append(body)
        self.bodies.append(body)

    @cfunc
    def _deferred_velocity(self, row: int, ours: bool) -> tuple[float, float]:
        """What `accelerate` and `measure` would have made of a velocity of 0."""
        store = self._store
        vx = (0.0 + store.acceleration[2 * row]) * (1 - store.drag[row])
        vy = (0.0 + store.acceleration[2 * row + 1]) * (1 - store.drag[row])
        if store.max_speed[row] < INFINITY:
            vx, vy = capped(vx, vy, store.max_speed[row])
        if not ours and store.has_physics[row]:
            self._set_velocity(row, vx, vy)
        return vx, vy

    @cfunc
    def _begin_turn(self, body: Body, turn: float) -> None:
        """What the game or its own infinite mass turns is a bat. Any other turn adds no energy."""
        bats: bool = (body.wall or body.driven) and (body.arm > 0 or body.friction > 0)
        body.turn_to(body.end_angle - turn if bats else body.end_angle)
        body.turn = turn
        self._store.broad_phase.shrink_aabb(body, body.vx, body.vy)
        self._store.broad_phase.cover_sweep(body, body.x, body.y, body.vx, body.vy)
        if not bats:
            body.turn = 0.0
            if 2 * abs(turn) * body.arm > body.thickness and not body.wall:
                self.spun.append((body, turn))

    @cfunc
    def finish(self, body: Body) -> None:
        store, row = self._store, body.row
        x, y = body.origin_x + body.move_x, body.origin_y + body.move_y
        if body.waypoints is not None:
            for corner in range(0, len(body.waypoints), 3):
                body.waypoints[corner + 1] = x - body.waypoints[corner + 1]
                body.waypoints[corner + 2] = y - body.waypoints[corner + 2]
        if body.struck and store.travelled[row] and not body.wall:
            self.diverted.append(body.entity)
        if body.in_contact:
            body.sleep_counter = (
                min(body.sleep_counter + 1, SLEEP_STEPS) if is_at_rest(body, x, y) else 0
            )
        else:
            body.sleep_counter = 0
        # A sweep never makes an overlap, but a turn, a push or a wall that did not wait may have.
        store.check_overlap[row] = (
            body.frozen or body.carried or body.awake or body.shoved or body.turn != 0
        )
        if body.sleep_counter >= SLEEP_STEPS and self._sleeps_on(body):
            self.sleepers.append(body)
        vx, vy = body.vx, body.vy
        if body.max_speed < INFINITY and not body.driven:
            vx, vy = capped(vx, vy, body.max_speed)
        body.origin_x = body.origin_y = body.move_x = body.move_y = body.since = body.turn = 0.0
        body.frozen = body.moving = body.awake = body.check_overlap = body.shoved = False
        body.carried = False
        self._leave(body, x, y, vx, vy)
        body.x, body.y = store.position[2 * row], store.position[2 * row + 1]
        if not (body.in_contact or store.check_overlap[row]):
            self._note_if_free(body)

    @cfunc
    def _leave(self, body: Body, shift_x: float, shift_y: float, vx: float, vy: float) -> None:
        """Writes where a row ends the step, having come this far."""
        store, row = self._store, body.row
        x, y, velocity = shift_x, shift_y, store.velocity
        if body.driven:
            x, y = x - velocity[2 * row], y - velocity[2 * row + 1]
        self._set_velocity(row, vx, vy)
        turned: bool = body.end_angle != store.angle[row]
        if x or y or turned:
            store.position[2 * row] += x
            store.position[2 * row + 1] += y
            store.listed[self.moved] = row
            self.moved += 1
        if turned or body.angle != body.end_angle:
            store.angle[row], self.turned = body.end_angle, self.turned or turned
            store.pose(body)
        store.last[2 * row] = store.position[2 * row]
        store.last[2 * row + 1] = store.position[2 * row + 1]
        if shift_x or shift_y or store.travelled[row] or body.waypoints is not None:
            store.shift[2 * row], store.shift[2 * row + 1], store.travelled[row] = (
                shift_x,
                shift_y,
                1,
            )
            store.mark(row)
        elif x or y or body.end_angle != body.last_angle:
            store.mark(row)
        elif body.wall:
            store.stale[row] &= FOR_ALL - FOR_SOLVER
            self.parked.append(body)
        body.last_angle = body.end_angle

    @cfunc
    def _set_velocity(self, row: int, vx: float, vy: float) -> None:
        store = self._store
        if vx != store.velocity[2 * row] or vy != store.velocity[2 * row + 1]:
            store.velocity[2 * row], store.velocity[2 * row + 1] = vx, vy
            store.listed[store.room + self.sped] = row
            self.sped += 1

    @cfunc
    def _note_if_free(self, body: Body) -> None:
        store, row = self._store, body.row
        if body.wall or body.driven or store.spin[row]:
            return
        if store.sensed_angle[row] != store.angle[row]:
            return
        if store.acceleration[2 * row] or store.acceleration[2 * row + 1]:
            return
        vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
        if not (vx or vy) or (
            not store.drag[row] and vx * vx + vy * vy <= body.max_speed * body.max_speed
        ):
            self.free.append(body)

    @cfunc
    def _sleeps_on(self, body: Body) -> bool:
        """Whether it came into the step with no velocity of its own, and gravity alone on it."""
        store, row = self._store, body.row
        if body.struck or body.driven or store.spin[row] or store.check_overlap[row]:
            return False
        vx, vy = self._deferred_velocity(row, True)
        return (
            is_at_rest(body, vx - body.first_vx, vy - body.first_vy)
            and (store.velocity[2 * row] == 0 and store.velocity[2 * row + 1] == 0)
            and body.accel_x == store.gravity_x * store.gravity_scale[row]
            and body.accel_y == store.gravity_y * store.gravity_scale[row]
        )
