"""The body table's rows: their columns, their Body objects, and the broad phase over them."""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Bits,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.physics.body import BODY_LINES, JUST_PUT, NO_SIDES, Body, release
from ecs_hyperview.kernel.physics.broad_phase import BroadPhase
from ecs_hyperview.kernel.physics.columns import BodyColumns
from ecs_hyperview.kernel.physics.contacts.hits import HitList
from ecs_hyperview.kernel.physics.prefetching import prefetch_item
from ecs_hyperview.kernel.physics.shapes.probe import Probe
from ecs_hyperview.kernel.physics.shapes.rings import Rings
from ecs_hyperview.kernel.physics.shapes.vectors import direction
from ecs_hyperview.kernel.physics.sides import sides_of

FOR_SOLVER, FOR_SENSORS, FOR_BROAD_PHASE = 1, 2, 4
FOR_ALL = 7
HAS_PHYSICS, RESPONDS, STOPS, MEASURED, DELEGATED, ASKS, ABSENT = 1, 2, 4, 8, 16, 32, 64
"""What `describe` is told of an entity. One that ASKS has contacts even if it is not physical."""
IMMOVABLE, WALKS, SLIPPERY = 128, 256, 512
"""Another solver holds it still, whatever its mass; it is a character; it has no friction."""


@final
@cclass
class BodyStore(BodyColumns):
    """One row for each entity, in id order."""

    bodies: list[Body]
    broad_phase: BroadPhase
    probe: Probe
    hits: HitList
    """This step's, so far."""
    sensor_count: int
    """How many solid rows can be in a pair that no solver deals with, walls aside."""
    dragged: int
    """How many rows have drag."""
    dynamic_count: int
    """How many rows are `solved`, walls aside."""
    riders: int
    accelerated: bool
    """Whether any row may have an acceleration."""
    gravity_x: float
    gravity_y: float
    """As `accelerate` last had it."""
    any_dormant: bool
    """Whether any row has ever been."""
    wakeups: list[Body]
    """The dormant bodies that have been woken since the solver last looked."""
    proxies_current: bool
    """Whether no row is stale FOR_BROAD_PHASE."""
    immovables: int
    """How many rows are one."""
    removed_walls: list[Body]
    """The still walls that have gone or changed since `Depenetration` ran, as they were."""
    _sides: dict[Any, list[Body]]
    """By the bounds that they stand at."""
    _live_count: int
    """-1 while `live_rows` is out of date."""

    def __init__(self) -> None:
        BodyColumns.__init__(self)
        self.bodies, self.broad_phase, self.probe, self.hits = [], BroadPhase(), Probe(), HitList()
        self.sensor_count = self.dragged = self.riders = self.dynamic_count = 0
        self.accelerated, self.proxies_current, self.any_dormant = False, True, False
        self.gravity_x, self.gravity_y, self.wakeups, self._live_count = 0.0, 0.0, [], 0
        self.immovables, self.removed_walls, self._sides = 0, [], {}

    def row_of(self, entity: int) -> int:
        """-1 if it has none."""
        return self.find_row(entity)

    @cfunc
    def find_row(self, entity: int) -> int:
        row = self.place_of(entity)
        return row if row < self.count and self.entity[row] == entity else -1

    @cfunc
    def delete(self, rows: list[int]) -> None:
        """Takes out these rows, which rise."""
        runs: list[int] = []
        for number in range(len(rows)):
            row: int = rows[number]
            body: Body = self.bodies[row]
            self._withdraw(body)
            self._tally(row, -1)
            if body.still_since:
                self.removed_walls.append(body)
            body.row, self.hits.resting_stale = (
                -1,
                self.hits.resting_stale or self.dormant[row] != 0,
            )
            runs += [
                row + 1,
                rows[number + 1] if number + 1 < len(rows) else self.count,
                -1 - number,
            ]
        self.slide(runs)
        kept: int = rows[0]
        for row in range(kept, self.count):
            prefetch_item(self.bodies, row + 16, 1)
            body = self.bodies[row]
            if body.row >= 0:
                self.bodies[kept], body.row = body, kept
                kept += 1
        del self.bodies[kept:]
        self.count, self._live_count = kept, -1
        if self.room > 64 + 8 * kept:
            self.reserve(16 + 2 * kept)
        if not kept:
            self.broad_phase = BroadPhase()

    @cfunc
    def insert(self, entities: list[int], rings: Rings) -> list[int]:
        """Makes rows for these rising entities, to be described, and returns them."""
        count: int = len(entities)
        if self.count + count > self.room:
            self.reserve((self.count + count) * 5 // 4 + 16)
        places = [self.place_of(entity) for entity in entities]
        places.append(self.count)
        runs: list[int] = []
        for number in range(count, 0, -1):
            if places[number - 1] < places[number]:
                runs += [places[number - 1], places[number], number]
        self.slide(runs)
        later = self.bodies[places[0] :]
        del self.bodies[places[0] :]
        rows: list[int] = []
        for number in range(count):
            row: int = len(self.bodies)
            rows.append(row)
            self.bodies.append(Body(rings, entities[number]))
            if later:
                self.bodies += later[places[number] - places[0] : places[number + 1] - places[0]]
            self.entity[row], self.parent[row] = entities[number], 0
            self.acceleration[2 * row] = self.acceleration[2 * row + 1] = self.drag[row] = 0.0
            self.solid[row] = self.travelled[row] = self.claimed[row] = self.immovable[row] = 0
            self.live[row] = self.stale[row] = self.coasting[row] = 0
            self.dormant[row] = self.deferred[row] = 0
            self.last[2 * row] = INFINITY
            self.velocity[2 * row] = self.velocity[2 * row + 1] = self.spin[row] = 0.0
        self.count, self._live_count = self.count + count, -1
        for row in range(rows[0], self.count):
            body: Body = self.bodies[row]
            body.row = row
        return rows

    @cfunc
    def describe(
        self,
        row: int,
        rings: Rings,
        fit: tuple[float, float, float, float],
        traits: int,
        material: tuple[float, float, float, float, float, float],
        flags: Bits,
        mask: Bits,
        parent: int,
    ) -> None:
        """Gives a row all but its motion, which must be in the columns already.

        `fit` is as for `Collider.fit`. `material` is mass, restitution, friction, drag, gravity
        scale and greatest speed. Saying the same again wakes nothing.
        """
        body: Body = self.bodies[row]
        mass, restitution, friction, drag, gravity_scale, max_speed = material
        old_rings, old_x, old_y = body.rings, body.rest_x, body.rest_y
        same: bool = body.across == fit[2] and body.down == fit[3] and old_rings is rings
        before: Body | None = _copy_of(body) if body.still_since else None
        has_size: bool = body.fit_to(rings, fit[0], fit[1], fit[2], fit[3])
        physical: bool = mass > 0 and traits & RESPONDS != 0
        solid: bool = has_size and not traits & ABSENT and (physical or traits & ASKS != 0)
        wall: bool = mass == INFINITY
        stops: bool = traits & STOPS != 0 and not wall
        inverse_mass, friction = 1 / mass if mass else 0.0, sqrt(friction)
        regrouped: bool = (
            solid != body.solid or wall != body.wall or flags != body.flags or mask != body.mask
        )
        if regrouped:
            self._withdraw(body)
        same = same and old_x == body.rest_x and old_y == body.rest_y
        if regrouped or not (
            same
            and (physical == body.physical and stops == body.stops)
            and (inverse_mass == body.inverse_mass and restitution == body.restitution)
            and friction == body.friction
        ):
            release(body, True)
            self.check_overlap[row] = 1
        self._tally(row, -1)
        fixed: bool = (wall or traits & IMMOVABLE != 0) and not traits & WALKS
        body.immovable = fixed and solid and physical
        if before is not None and (regrouped or not (same and body.immovable)):
            self.removed_walls.append(before)
            body.still_since = 0
        self.immovable[row], self.changed[row] = body.immovable, 1
        body.solid, body.physical, body.wall, body.stops = solid, physical, wall, stops
        body.inverse_mass, body.restitution, body.friction = inverse_mass, restitution, friction
        body.slippery = traits & SLIPPERY != 0
        body.max_speed, body.flags, body.mask = max_speed, flags, mask
        self.solid[row], self.physical[row] = solid, physical
        self.wall[row], self.stops[row] = wall, stops
        self.has_physics[row] = traits & HAS_PHYSICS != 0
        self.measured[row], self.delegated[row] = traits & MEASURED != 0, traits & DELEGATED != 0
        self.inverse_mass[row], self.restitution[row] = inverse_mass, restitution
        self.drag[row], self.gravity_scale[row], self.max_speed[row] = (
            drag,
            gravity_scale,
            max_speed,
        )
        self.flags[row], self.mask[row], self.parent[row] = flags, mask, parent
        self.rest_half[2 * row] = abs(body.across) * rings.half_x
        self.rest_half[2 * row + 1] = abs(body.down) * rings.half_y
        self.radius[row] = body.radius
        self._tally(row, 1)
        if wall or not self.has_physics[row]:
            self.acceleration[2 * row] = self.acceleration[2 * row + 1] = 0.0
        if self.last[2 * row] == INFINITY:
            self.put(row, self.position[2 * row], self.position[2 * row + 1], self.angle[row])
        self.pose(body)
        self.mark(row)

    @cfunc
    def equip(self, row: int, bumper_speed: float, gate_x: float, gate_y: float) -> None:
        """Makes a row a bumper or a gate, or with zeros neither."""
        body: Body = self.bodies[row]
        if gate_x or gate_y:
            gate_x, gate_y = direction(gate_x, gate_y)
        if bumper_speed != body.bumper_speed or gate_x != body.gate_x or gate_y != body.gate_y:
            release(body, True)
            body.still_since = 0
            body.bumper_speed, body.gate_x, body.gate_y, self.check_overlap[row] = (
                bumper_speed,
                gate_x,
                gate_y,
                1,
            )

    @cfunc
    def enclose(self, row: int, bounds: Any) -> None:
        """Makes a row bounce off the sides of this left, top, right and bottom, or off none."""
        body: Body = self.bodies[row]
        sides: list[Body] = NO_SIDES
        if bounds is not None:
            if bounds not in self._sides:
                self._sides[bounds] = sides_of(bounds[0], bounds[1], bounds[2], bounds[3])
            sides = self._sides[bounds]
        if sides is not body.sides:
            release(body, True)
            body.sides, body.enclosed = sides, bounds is not None

    def forget_sides(self) -> None:
        """Says that the scene's bounds have changed, so that every row is to be enclosed anew."""
        self._sides.clear()

    @cfunc
    def put(self, row: int, x: float, y: float, angle: float) -> None:
        """Says that a row was put here, so that only what it does from here on is motion."""
        body: Body = self.bodies[row]
        release(body, False)
        self.last[2 * row], self.last[2 * row + 1] = x, y
        body.last_angle = angle if self.measured[row] else JUST_PUT
        self.sensed_angle[row] = angle
        self.check_overlap[row] = self.changed[row] = 1
        body.still_since = 0
        self.mark(row)

    def notice(self, rows: NDArray[np.int64], by_a_solver: bool) -> None:
        """Says that the place, angle or velocity of these rows was written."""
        chosen = longs_of(rows)
        for i in range(len(rows)):
            row = chosen[i]
            body: Body = self.bodies[row]
            if body.angle != self.angle[row]:
                self.pose(body)
                self.check_overlap[row] = 1
            if by_a_solver:
                body.last_angle = body.angle
            self.mark(row)

    def set_families(self, roots: NDArray[np.int64]) -> None:
        """Gives each row the entity at the top of its chain of parents."""
        root = longs_of(roots)
        for row in range(min(self.count, len(roots))):
            body: Body = self.bodies[row]
            if body.family != root[row]:
                release(body, True)
                body.family, self.check_overlap[row] = root[row], 1
                self.mark(row)

    def begin_step(self) -> None:
        """Forgets the last step's moves and hits, and the rows that no loop is waiting for."""
        self.hits.count, self.broad_phase.crowded = 0, False
        self.hits.at_sides.clear()
        rows, travelled, stale = self.live_rows, self.travelled, self.stale
        kept = 0
        for i in range(self.count_live()):
            row = rows[i]
            travelled[row] = 0
            if stale[row] or (self.immovable[row] and self.changed[row]):
                rows[kept] = row
                kept += 1
            else:
                self.live[row] = 0
        self._live_count = kept

    def claim(self, rows: NDArray[np.int64]) -> None:
        """Leaves these rows to another solver for this step."""
        chosen = longs_of(rows)
        for i in range(len(rows)):
            self.claimed[chosen[i]] = 1
            self.mark(chosen[i])

    def note_travel(self, entities: NDArray[np.int64], shifts: NDArray[np.float64]) -> None:
        """Notes how far these entities have travelled in this step; `shifts` is (n, 2)."""
        named, shift = longs_of(entities), doubles_of(shifts)
        row = -1
        for i in range(len(entities)):
            row += 1
            if row >= self.count or self.entity[row] != named[i]:
                row = self.place_of(named[i])
            if row < self.count and self.entity[row] == named[i]:
                self.shift[2 * row], self.shift[2 * row + 1] = shift[2 * i], shift[2 * i + 1]
                self.travelled[row] = 1
                self.mark(row)

    def update_broad_phase(self) -> None:
        """Brings each Body's place, and its fat AABB, up to the columns. Call it before a query."""
        if self.proxies_current:
            return
        for i in range(self.count_live()):
            row = self.live_rows[i]
            if self.stale[row] & FOR_BROAD_PHASE:
                self.stale[row] &= FOR_ALL - FOR_BROAD_PHASE
                prefetch_item(self.bodies, row + 8, 1 if self.coasting[row] else BODY_LINES)
                body: Body = self.bodies[row]
                if self.coasting[row] and self.physical[row]:
                    body.x, body.y = self.position[2 * row], self.position[2 * row + 1]
                    continue
                self.pose(body)
                if body.solid:
                    self.broad_phase.cover_sweep(body, body.x, body.y, 0.0, 0.0)
        self.proxies_current = True

    @cfunc
    def mark(self, row: int) -> None:
        """Has every loop look at a row. Call it after writing any of its columns."""
        self.stale[row], self.coasting[row], self.proxies_current = FOR_ALL, 0, False
        if not self.live[row]:
            self.live[row], self._live_count = 1, -1

    @cfunc
    def count_live(self) -> int:
        """Brings `live_rows` up to date, and returns its length."""
        if self._live_count < 0:
            rows, live = self.live_rows, self.live
            count = 0
            for row in range(self.count):
                rows[count] = row
                count += live[row]
            self._live_count = count
        return self._live_count

    @cfunc
    def count_busy(self) -> int:
        """Fills `busy_rows`, and returns its length. It has no branch, which would mispredict."""
        rows, busy, coasting = self.live_rows, self.busy_rows, self.coasting
        count = 0
        for i in range(self.count_live()):
            busy[count] = rows[i]
            count += coasting[rows[i]] == 0
        return count

    @cfunc
    def pose(self, body: Body) -> None:
        """Puts a Body where its row says, and notes in the row how its shape then lies."""
        row = body.row
        body.x, body.y = self.position[2 * row], self.position[2 * row + 1]
        body.turn_to(self.angle[row])
        self.offset[2 * row], self.offset[2 * row + 1] = body.offset_x, body.offset_y
        self.half[2 * row], self.half[2 * row + 1] = body.half_x, body.half_y

    @cfunc
    def set_solved(self, body: Body, solved: bool) -> None:
        if solved != body.solved and not body.wall:
            self.dynamic_count += 1 if solved else -1
        body.solved = solved

    @cfunc
    def _withdraw(self, body: Body) -> None:
        release(body, True)
        self.broad_phase.remove(body)
        self.set_solved(body, False)
        body.solid = False

    @cfunc
    def _tally(self, row: int, sign: int) -> None:
        if self.solid[row] and (self.parent[row] or not self.physical[row]):
            self.sensor_count += sign
        if self.drag[row]:
            self.dragged += sign
        if self.parent[row]:
            self.riders += sign
        if self.immovable[row]:
            self.immovables += sign


@cfunc
def _copy_of(wall: Body) -> Body:
    """Its shape, pose and filter."""
    copy: Body = Body(wall.rings, wall.entity)
    left = wall.rest_x - wall.rings.middle_x * wall.across
    top = wall.rest_y - wall.rings.middle_y * wall.down
    copy.fit_to(wall.rings, left, top, wall.across, wall.down)
    copy.turn_to(wall.angle)
    copy.x, copy.y, copy.flags, copy.mask = wall.x, wall.y, wall.flags, wall.mask
    copy.family, copy.gate_x, copy.gate_y = wall.family, wall.gate_x, wall.gate_y
    return copy
