"""One step of the plain solver: from the table's columns to the bodies, and back."""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.physics.body import BODY_LINES, JUST_PUT, Body, release
from ecs_hyperview.kernel.physics.prefetching import prefetch_item
from ecs_hyperview.kernel.physics.shapes.vectors import shortest_turn
from ecs_hyperview.kernel.physics.solver.carrying import Carrying
from ecs_hyperview.kernel.physics.solver.islands import Islands
from ecs_hyperview.kernel.physics.solver.response import capped
from ecs_hyperview.kernel.physics.solver.resting import (
    SLEEP_STEPS,
    is_at_rest,
    sleep,
    solve_resting,
)
from ecs_hyperview.kernel.physics.solver.separation import Separation
from ecs_hyperview.kernel.physics.solver.toi_solver import ToiSolver
from ecs_hyperview.kernel.physics.store import FOR_ALL, FOR_SOLVER, BodyStore


@final
@cclass
class Stepper:
    """Pushes apart what overlaps, solves resting contacts, and sweeps what arrives."""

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
    _carrying: Carrying
    _islands: Islands
    _separation: Separation
    _toi_solver: ToiSolver
    _active: list[Body]
    _spun: list[tuple[Body, float]]
    _disturbed: list[Body]
    """Those of the active that have contacts, or may overlap something."""

    def __init__(self, store: BodyStore) -> None:
        self._store, self._islands = store, Islands(store.probe, store.hits)
        self._separation = Separation(store, self._islands)
        self._carrying, self.carriers = Carrying(store, self._separation), []
        self._toi_solver = ToiSolver(store, self._islands)
        self._active, self._disturbed, self._spun, self.diverted = [], [], [], []
        self.moved, self.sped, self.turned = 0, 0, False

    def step(self, audit: bool) -> None:
        """Moves every plain row that is not `claimed`. With `audit`, tests them all for overlap."""
        body: Body
        store = self._store
        self.moved, self.sped, self.turned = 0, 0, False
        self._disturbed.clear()
        self.diverted.clear()
        self.carriers.clear()
        self._active.clear()
        for row in range(store.count):
            if store.stale[row] & FOR_SOLVER:
                prefetch_item(store.bodies, row + 4, BODY_LINES)
                self._prepare(row, audit)
        for body, turn in self._spun:
            self._separation.spin(body, turn, self._disturbed)
        self._spun.clear()
        if self._disturbed:
            self._rest()
        self._toi_solver.run(self._active)
        for place in range(len(self._active)):
            prefetch_item(self._active, place + 4, BODY_LINES)
            self._finish(self._active[place])
        self._active.clear()
        self._islands.begin()

    def carry(self, rows: list[int]) -> list[int]:
        """Has these walls, which have `travelled`, take their loads along. Gives those."""
        return sorted(self._carrying.run([self._store.bodies[row] for row in rows]))

    @cfunc
    def _prepare(self, row: int, audit: bool) -> None:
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
        body.solved, store.claimed[row] = solved, 0
        if body.waypoints is not None:
            body.waypoints = None
        if not ours:
            store.last[2 * row], store.last[2 * row + 1] = x, y
            body.last_angle, store.check_overlap[row] = angle, 1
            if body.wall or not store.has_physics[row]:
                store.stale[row] &= FOR_ALL - FOR_SOLVER
            return
        vx, vy, turn = store.velocity[2 * row], store.velocity[2 * row + 1], store.spin[row]
        body.driven = store.travelled[row] != 0 or store.measured[row] != 0
        body.end_angle = angle + turn
        if body.last_angle == JUST_PUT or (displaced and not body.driven):
            store.sensed_angle[row] = angle
        elif angle != body.last_angle:
            turn += shortest_turn(angle - body.last_angle)
        if not solved:
            self._leave(body, vx, vy, vx, vy)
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
        else:
            body.turn_to(angle)
            store.broad_phase.shrink_aabb(body, vx, vy)
            store.broad_phase.cover_sweep(body, body.x, body.y, vx, vy)
        body.moving = vx != 0 or vy != 0 or body.turn != 0
        if body.check_overlap or body.in_contact:
            self._disturbed.append(body)
        self._active.append(body)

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
                self._spun.append((body, turn))

    @cfunc
    def _rest(self) -> None:
        """Deals with the contacts and overlaps that the step begins with."""
        body: Body
        islands, store, woken = self._islands, self._store, self._islands.woken
        for body in self._disturbed:
            if body.in_contact and body.sleep_counter < SLEEP_STEPS:
                islands.wake(body)
        self._separation.run(self._disturbed)
        first = islands.stamp
        for body in self._disturbed + woken:
            if body.awake and body.in_contact and body.stamp <= first:
                solve_resting(islands, body)
        for body in woken:
            body.moving = body.move_x != 0 or body.move_y != 0 or body.turn != 0
            x, y = body.x + body.origin_x, body.y + body.origin_y
            store.broad_phase.cover_sweep(body, x, y, body.move_x, body.move_y)
        for body in self._disturbed:
            if body.in_contact and not body.awake:
                sleep(body, store.hits)
        woken.clear()
        self._disturbed.clear()

    @cfunc
    def _finish(self, body: Body) -> None:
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
        vx, vy = body.vx, body.vy
        if body.max_speed < INFINITY and not body.driven:
            vx, vy = capped(vx, vy, body.max_speed)
        body.origin_x = body.origin_y = body.move_x = body.move_y = body.since = body.turn = 0.0
        body.frozen = body.moving = body.awake = body.check_overlap = body.shoved = False
        body.carried = False
        self._leave(body, x, y, vx, vy)
        body.x, body.y = store.position[2 * row], store.position[2 * row + 1]

    @cfunc
    def _leave(self, body: Body, shift_x: float, shift_y: float, vx: float, vy: float) -> None:
        """Writes where a row ends the step, having come this far."""
        store, row = self._store, body.row
        x, y, velocity = shift_x, shift_y, store.velocity
        if body.driven:
            x, y = x - velocity[2 * row], y - velocity[2 * row + 1]
        if vx != velocity[2 * row] or vy != velocity[2 * row + 1]:
            velocity[2 * row], velocity[2 * row + 1] = vx, vy
            store.listed[store.room + self.sped] = row
            self.sped += 1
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
        body.last_angle = body.end_angle
