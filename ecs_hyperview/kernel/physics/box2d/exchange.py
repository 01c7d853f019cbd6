"""Motion on its way from the body table to Box2D, and back.

A *mover* is a body in Box2D that is not static. One that is *led* has made its move already, by a
path, the game or the plain solver, and Box2D takes it along the same way.
"""

from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Bytes,
    Doubles,
    Longs,
    bytes_of,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.box2d.guard import WallGuard
from ecs_hyperview.kernel.physics.shapes.vectors import length_of, shortest_turn
from ecs_hyperview.kernel.physics.solver.response import capped
from ecs_hyperview.kernel.physics.store import BodyStore

AT_X, AT_Y, AT_VX, AT_VY, AT_ANGLE, AT_SPIN, MOTION = range(7)
"""The numbers of one motion, and how many they are."""
PUSHED = 1e-5
"""Pixels per step, or a share of a greater speed. A body pushed less has touched nothing."""
_OFF_COURSE = 1e-3
"""Pixels. The same for how far it ends from its free flight."""
_SLOW = 1.0
"""Pixels per step. No slower body is fast, however thin."""
_SINGLE = 1 / 8388608
"""The relative error of one single-precision number."""
IS_DYNAMIC, IS_PLAIN, IS_LED, IS_STEERED, IS_LOST = 1, 2, 4, 8, 16


@final
@cclass
class MotionExchange:
    """One set of movers. A step is `begin`, Box2D's, `finish`, `sweep_cores` and `write`."""

    known: NDArray[np.float64]
    """(n, MOTION): what Box2D has."""
    start: NDArray[np.float64]
    end: NDArray[np.float64]
    push: NDArray[np.float64]
    """(n, 2): what contacts and joints added to the velocity."""
    placed: list[int]
    sped: list[int]
    """The movers whose place, and whose velocity, Box2D must be given."""
    forced: list[tuple[int, float, float]]
    """Those that have an acceleration besides gravity, and that acceleration."""
    fast: list[tuple[int, float]]
    """The rigid ones that move more than their thickness, and how many times that."""
    reach: float
    turn: float
    """The most that any mover is set to move, and to turn."""
    lost: list[int]
    """The movers for which Box2D's answer is out of range. They end where they began."""
    diverted: list[int]
    """The entities that were driven, and were struck on the way."""
    store: BodyStore
    guard: WallGuard
    count: int
    rows: Longs
    traits: Bytes
    cores: Doubles
    _known: Doubles
    starts: Doubles
    ends: Doubles
    pushes: Doubles
    _arrays: Any

    def __init__(
        self,
        store: BodyStore,
        guard: WallGuard,
        rows: NDArray[np.int64],
        dynamic: NDArray[np.bool_],
        known: NDArray[np.float64],
        cores: NDArray[np.float64],
    ) -> None:
        """`cores` is (n, 2): a point well inside each mover, in its own frame."""
        self.store, self.guard, self.count = store, guard, len(rows)
        self._arrays = rows, dynamic.astype(np.uint8), cores
        self.rows, self.traits = longs_of(rows), bytes_of(self._arrays[1])
        self.known, self.start, self.end = known, known.copy(), known.copy()
        self.push = np.zeros((len(rows), 2))
        self._known, self.starts = doubles_of(known), doubles_of(self.start)
        self.ends, self.pushes = doubles_of(self.end), doubles_of(self.push)
        self.cores = doubles_of(cores)
        self.placed, self.sped, self.forced, self.lost, self.diverted = [], [], [], [], []
        self.fast = []
        self.reach = self.turn = 0.0

    @cfunc
    def place_of(self, entity: int) -> int:
        """Among the movers; -1 if it is none."""
        low = 0
        high = self.count
        while low < high:
            middle = (low + high) >> 1
            if self.store.entity[self.rows[middle]] < entity:
                low = middle + 1
            else:
                high = middle
        return low if low < self.count and self.store.entity[self.rows[low]] == entity else -1

    @cfunc
    def inverse_mass(self, entity: int) -> float:
        i = self.place_of(entity)
        return (
            self.store.inverse_mass[self.rows[i]] if i >= 0 and self.traits[i] & IS_DYNAMIC else 0.0
        )

    def begin(self, gravity_x: float, gravity_y: float) -> None:
        """Works out how each mover starts, and what Box2D has yet to hear of that."""
        self.placed, self.sped, self.forced, self.fast = [], [], [], []
        self.reach = self.turn = 0.0
        store, start, known = self.store, self.starts, self._known
        squared = 0.0
        for i in range(self.count):
            row, at = self.rows[i], MOTION * i
            dynamic: bool = self.traits[i] & IS_DYNAMIC != 0
            plain: bool = not store.delegated[row]
            led: bool = store.travelled[row] + store.measured[row] > 0 or (plain and not dynamic)
            self.traits[i] = dynamic * IS_DYNAMIC + plain * IS_PLAIN + led * IS_LED
            x, y = store.position[2 * row], store.position[2 * row + 1]
            vx, vy = store.velocity[2 * row], store.velocity[2 * row + 1]
            if led:
                x, y = x - vx, y - vy
            elif store.max_speed[row] < INFINITY:
                vx, vy = capped(vx, vy, store.max_speed[row])
            start[at + AT_X], start[at + AT_Y], start[at + AT_VX], start[at + AT_VY] = x, y, vx, vy
            start[at + AT_ANGLE] = store.angle[row]
            start[at + AT_SPIN] = 0.0 if plain and dynamic else store.spin[row]
            self.pushes[2 * i] = self.pushes[2 * i + 1] = 0.0
            placed: bool = x != known[at + AT_X] or y != known[at + AT_Y]
            placed = placed or ((led or plain) and (vx != 0 or vy != 0))
            if not dynamic:
                placed = self._steer(i, placed)
            elif not (led or plain):
                self._apply_acceleration(i, gravity_x, gravity_y)
            if dynamic and not plain and vx * vx + vy * vy > _SLOW * _SLOW:
                self._note_speed(i, length_of(vx, vy))
            spin = start[at + AT_SPIN]
            if placed or start[at + AT_ANGLE] != known[at + AT_ANGLE]:
                self.placed.append(i)
            if vx != known[at + AT_VX] or vy != known[at + AT_VY] or spin != known[at + AT_SPIN]:
                self.sped.append(i)
            squared, self.turn = max(squared, vx * vx + vy * vy), max(self.turn, abs(spin))
        self.reach = max(self.reach, sqrt(squared))

    @cfunc
    def _note_speed(self, i: int, speed: float) -> None:
        body: Body = self.store.bodies[self.rows[i]]
        if speed > body.thickness > 0:
            self.fast.append((body.entity, speed / body.thickness))

    @cfunc
    def _steer(self, i: int, placed: bool) -> bool:
        """Makes a spin of any turn that a wall was given. Returns whether it must be placed."""
        start, known, at = self.starts, self._known, MOTION * i
        body: Body = self.store.bodies[self.rows[i]]
        if self.traits[i] & IS_PLAIN:
            start[at + AT_ANGLE] -= start[at + AT_SPIN]
        jump = length_of(start[at + AT_X] - known[at + AT_X], start[at + AT_Y] - known[at + AT_Y])
        turn = shortest_turn(start[at + AT_ANGLE] - known[at + AT_ANGLE])
        if jump < _OFF_COURSE and abs(turn) > _SINGLE:
            self.traits[i] += IS_STEERED
            start[at + AT_ANGLE] -= turn
            start[at + AT_SPIN] += turn
        spin, speed = start[at + AT_SPIN], length_of(start[at + AT_VX], start[at + AT_VY])
        self.reach = max(self.reach, speed + abs(spin) * body.arm)
        if placed or turn or spin or speed:
            self.guard.discard(body.entity)
        else:
            self.guard.add(body.entity)
        # Box2D's own sum of a turn falls a little short.
        exact: bool = self.traits[i] & (IS_PLAIN + IS_STEERED) != 0
        return placed or spin != known[at + AT_SPIN] or (exact and spin != 0)

    @cfunc
    def _apply_acceleration(self, i: int, gravity_x: float, gravity_y: float) -> None:
        store, row = self.store, self.rows[i]
        x, y = store.acceleration[2 * row], store.acceleration[2 * row + 1]
        if store.max_speed[row] < INFINITY:
            vx, vy = self.starts[MOTION * i + AT_VX], self.starts[MOTION * i + AT_VY]
            most_x, most_y = capped(vx + x, vy + y, store.max_speed[row])
            if most_x != vx + x or most_y != vy + y:
                x, y = most_x - vx, most_y - vy
        self.pushes[2 * i], self.pushes[2 * i + 1] = -x, -y
        x -= store.gravity_scale[row] * gravity_x
        y -= store.gravity_scale[row] * gravity_y
        if x or y:
            self.forced.append((i, x, y))

    def finish(
        self, answer: NDArray[np.float64], origin_x: float, origin_y: float, reach: float
    ) -> None:
        """Takes Box2D's motions (n, MOTION), whose places are from its origin and within `reach`.

        A number that it has only rounded keeps its full precision.
        """
        self.lost, self.diverted = [], []
        raw, start, end = doubles_of(answer), self.starts, self.ends
        for i in range(self.count):
            at = MOTION * i
            size = 0.0
            for k in range(at, at + MOTION):
                size += abs(raw[k])
            if not size <= reach:
                self.lost.append(i)
                self.traits[i] += IS_LOST
                for k in range(at, at + MOTION):
                    end[k] = start[k]
                self.pushes[2 * i] = self.pushes[2 * i + 1] = 0.0
            else:
                end[at + AT_X] = _unrounded(raw[at + AT_X], start[at + AT_X], origin_x)
                end[at + AT_Y] = _unrounded(raw[at + AT_Y], start[at + AT_Y], origin_y)
                end[at + AT_VX] = _unrounded(raw[at + AT_VX], start[at + AT_VX], 0.0)
                end[at + AT_VY] = _unrounded(raw[at + AT_VY], start[at + AT_VY], 0.0)
                end[at + AT_SPIN] = _unrounded(raw[at + AT_SPIN], start[at + AT_SPIN], 0.0)
                turn = shortest_turn(raw[at + AT_ANGLE] - start[at + AT_ANGLE])
                end[at + AT_ANGLE] = start[at + AT_ANGLE] + (turn if abs(turn) > 4 * _SINGLE else 0)
                self.pushes[2 * i] += end[at + AT_VX] - start[at + AT_VX]
                self.pushes[2 * i + 1] += end[at + AT_VY] - start[at + AT_VY]
            if self.traits[i] & (IS_PLAIN + IS_LED + IS_STEERED):
                self._keep_free_flight(i, origin_x, origin_y)
            for k in range(at, at + MOTION):
                self._known[k] = end[k]

    @cfunc
    def _keep_free_flight(self, i: int, origin_x: float, origin_y: float) -> None:
        """A plain or led body that has touched nothing ends just where it would without Box2D."""
        store, start, end = self.store, self.starts, self.ends
        row, at, traits = self.rows[i], MOTION * i, self.traits[i]
        if traits & (IS_PLAIN + IS_STEERED):
            end[at + AT_ANGLE] = store.angle[row] + (0.0 if traits & IS_PLAIN else store.spin[row])
        if not traits & (IS_PLAIN + IS_LED):
            return
        vx, vy = start[at + AT_VX], start[at + AT_VY]
        x, y = store.position[2 * row], store.position[2 * row + 1]
        if not traits & IS_LED:
            x, y = x + vx, y + vy
        if traits & IS_DYNAMIC:
            speed = length_of(vx, vy)
            size = length_of(x - origin_x, y - origin_y) + speed + store.radius[row]
            off = length_of(end[at + AT_X] - x, end[at + AT_Y] - y)
            pushed = length_of(end[at + AT_VX] - vx, end[at + AT_VY] - vy)
            # A rigid body's origin swings about its centre of mass, which is no disturbance.
            strayed: bool = off > _OFF_COURSE + 16 * _SINGLE * size and start[at + AT_SPIN] == 0
            if strayed or pushed > PUSHED * (1 + speed) or traits & IS_LOST:
                if store.travelled[row]:
                    self.diverted.append(store.entity[row])
                return
        end[at + AT_X], end[at + AT_Y], end[at + AT_VX], end[at + AT_VY] = x, y, vx, vy

    def write(self) -> int:
        """Puts the ends in the table. Returns how many rows, in its first list, have changed."""
        store, start, end = self.store, self.starts, self.ends
        count = 0
        for i in range(self.count):
            row, at = self.rows[i], MOTION * i
            x, y, angle = end[at + AT_X], end[at + AT_Y], end[at + AT_ANGLE]
            vx, vy, spin = end[at + AT_VX], end[at + AT_VY], end[at + AT_SPIN]
            if self.traits[i] & (IS_PLAIN + IS_STEERED):
                spin = store.spin[row]
            if store.max_speed[row] < INFINITY and not self.traits[i] & IS_LED:
                vx, vy = capped(vx, vy, store.max_speed[row])
            shift_x, shift_y = x - start[at + AT_X], y - start[at + AT_Y]
            if shift_x or shift_y or store.travelled[row]:
                store.shift[2 * row], store.shift[2 * row + 1] = shift_x, shift_y
                store.travelled[row] = 1
                store.mark(row)
            store.last[2 * row], store.last[2 * row + 1] = x, y
            if (
                (x != store.position[2 * row] or y != store.position[2 * row + 1])
                or (vx != store.velocity[2 * row] or vy != store.velocity[2 * row + 1])
                or (angle != store.angle[row] or spin != store.spin[row])
            ):
                store.position[2 * row], store.position[2 * row + 1] = x, y
                store.velocity[2 * row], store.velocity[2 * row + 1] = vx, vy
                store.angle[row], store.spin[row], store.listed[count] = angle, spin, row
                count += 1
        return count


def roles_unchanged(
    store: BodyStore, rows: NDArray[np.int64], known: NDArray[np.float64], roles: NDArray[np.bool_]
) -> bool:
    """Whether no body has been put elsewhere, begun to move, or been taken up or left by a path.

    Each line of `known` begins with a motion. `roles` is (n, 3): static, dynamic and led.
    """
    row_of, motion, role = longs_of(rows), doubles_of(known), bytes_of(roles)
    width: int = known.shape[1]
    for i in range(len(rows)):
        row, at = row_of[i], width * i
        led: bool = store.delegated[row] != 0 and store.travelled[row] + store.measured[row] > 0
        if led != role[3 * i + 2]:
            return False
        x, y = store.position[2 * row], store.position[2 * row + 1]
        if (role[3 * i] or role[3 * i + 1]) and (x != motion[at + AT_X] or y != motion[at + AT_Y]):
            return False
        if role[3 * i] and (
            store.angle[row] != motion[at + AT_ANGLE]
            or (store.velocity[2 * row] or store.velocity[2 * row + 1] or store.spin[row])
        ):
            return False
    return True


@cfunc
def _unrounded(single: float, before: float, origin: float) -> float:
    """Box2D's number, or the one that it was given if it has done no more than round that."""
    given = before - origin
    return before if abs(single - given) <= 0.5 * _SINGLE * abs(given) else single + origin
