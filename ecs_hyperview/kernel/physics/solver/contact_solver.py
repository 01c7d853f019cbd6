"""Sequential impulses with a warm start: the least impulses that keep contacts from closing."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
)
from ecs_hyperview.kernel.physics.shapes.vectors import clamp

_VX, _VY, _INVERSE_MASS, _SUM_X, _SUM_Y, _SLOT = range(6)
_NX, _NY, _ALLOWED, _MASS, _IMPULSE, _FRICTION, _SLIP, _TANGENT, _EXCESS, _WAY, _ROW = range(11)
_EXACT = 1e-11
"""Pixels per step. Contacts that close no faster than this are solved."""
_FEW = 64


@final
@cclass
class ContactSolver:
    """Projected Gauss-Seidel passes, with conjugate gradients among the contacts that bear a load.

    Each move lowers the kinetic energy, so stopping early never adds any. Slot 0 is a still wall.
    """

    slots: int
    rows: int
    work: int
    """Grows by one for each contact in each pass."""
    _slot: Doubles
    _row: Doubles
    _ends: Longs
    _arrays: Any
    _room: int
    _scale: float

    def __init__(self) -> None:
        self.slots = self.rows = self.work = self._room = 0

    @cfunc
    def begin(self, most: int) -> None:
        """Starts a problem with at most this many bodies, and as many contacts."""
        if most >= self._room:
            room = self._room = 2 * most + 16
            self._arrays = (
                np.zeros(room * _SLOT),
                np.zeros(room * _ROW),
                np.zeros(2 * room, np.int64),
            )
            self._slot, self._row = doubles_of(self._arrays[0]), doubles_of(self._arrays[1])
            self._ends = longs_of(self._arrays[2])
        self.slots, self.rows, self._scale = 0, 0, 0.0
        self.add_body(0.0, 0.0, 0.0)

    @cfunc
    def add_body(self, vx: float, vy: float, inverse_mass: float) -> int:
        at = self.slots * _SLOT
        self._slot[at + _VX], self._slot[at + _VY], self._slot[at + _INVERSE_MASS] = (
            vx,
            vy,
            inverse_mass,
        )
        self._scale = max(self._scale, abs(vx) + abs(vy))
        self.slots += 1
        return self.slots - 1

    @cfunc
    def add_contact(self, a: int, b: int, nx: float, ny: float, allowed: float) -> None:
        """Slot a may close on slot b along the normal no faster than `allowed`."""
        row, at = self._row, self.rows * _ROW
        self._ends[2 * self.rows], self._ends[2 * self.rows + 1] = a * _SLOT, b * _SLOT
        inverse = self._slot[a * _SLOT + _INVERSE_MASS] + self._slot[b * _SLOT + _INVERSE_MASS]
        row[at + _NX], row[at + _NY], row[at + _ALLOWED] = nx, ny, allowed
        row[at + _MASS] = 1 / inverse if inverse else 0.0
        row[at + _IMPULSE] = row[at + _FRICTION] = row[at + _TANGENT] = row[at + _SLIP] = 0.0
        self._scale = max(self._scale, -allowed)
        self.rows += 1

    @cfunc
    def set_last(
        self, friction: float, slip: float, impulse: float, tangent_impulse: float
    ) -> None:
        """Gives the latest contact friction, a speed at which it slides, and a first guess."""
        row, at = self._row, (self.rows - 1) * _ROW
        row[at + _FRICTION], row[at + _SLIP] = friction, slip
        row[at + _IMPULSE], row[at + _TANGENT] = impulse, tangent_impulse if friction else 0.0

    @cfunc
    def velocity(self, slot: int) -> tuple[float, float]:
        return self._slot[slot * _SLOT + _VX], self._slot[slot * _SLOT + _VY]

    @cfunc
    def impulses(self, contact: int) -> tuple[float, float]:
        return self._row[contact * _ROW + _IMPULSE], self._row[contact * _ROW + _TANGENT]

    @cfunc
    def solve(self, passes: int) -> bool:
        """Returns whether that many passes were enough. If not, walls have had the last word."""
        exact = _EXACT + 1e-13 * self._scale
        self._warm_start()
        done = 0
        while done < passes:
            if self._gauss_seidel(False) <= exact or self._gauss_seidel(False) <= exact:
                return True
            done += 2
            done += 2 * self._conjugate_gradient(
                min(2 * self.rows + 2, (passes - done) >> 1), exact
            )
        if self._gauss_seidel(False) <= exact:
            return True
        for _ in range(4):
            if self._gauss_seidel(True) <= exact:
                break
        return False

    @cfunc
    def _warm_start(self) -> None:
        """Applies as large a share of the first guess as does good."""
        slot, row, ends = self._slot, self._row, self._ends
        self._clear_sums()
        good = 0.0
        for contact in range(self.rows):
            at, a, b = contact * _ROW, ends[2 * contact], ends[2 * contact + 1]
            impulse, tangent_impulse = row[at + _IMPULSE], row[at + _TANGENT]
            x = impulse * row[at + _NX] - tangent_impulse * row[at + _NY]
            y = impulse * row[at + _NY] + tangent_impulse * row[at + _NX]
            good += (slot[a + _VX] - slot[b + _VX]) * x + (slot[a + _VY] - slot[b + _VY]) * y
            good += tangent_impulse * row[at + _SLIP] - impulse * row[at + _ALLOWED]
            self._add_to_sums(a, b, x, y)
        cost = self._cost_of_sums()
        share = clamp(good / cost, 0.0, 1.0) if cost else 0.0
        for contact in range(self.rows):
            row[contact * _ROW + _IMPULSE] *= share
            row[contact * _ROW + _TANGENT] *= share
        self._apply_sums(share)

    @cfunc
    def _gauss_seidel(self, walls_only: bool) -> float:
        """Solves each contact in turn, and returns the greatest change of speed."""
        slot, row, ends = self._slot, self._row, self._ends
        self.work += self.rows
        worst = 0.0
        for contact in range(self.rows):
            at, a, b = contact * _ROW, ends[2 * contact], ends[2 * contact + 1]
            if walls_only and a and b:
                continue
            nx, ny, old = row[at + _NX], row[at + _NY], row[at + _IMPULSE]
            vx, vy = slot[a + _VX] - slot[b + _VX], slot[a + _VY] - slot[b + _VY]
            change = max((vx * nx + vy * ny - row[at + _ALLOWED]) * row[at + _MASS], -old)
            row[at + _IMPULSE] = old + change
            x, y = change * nx, change * ny
            size: float = abs(change)
            if row[at + _FRICTION]:
                most, old = row[at + _FRICTION] * (old + change), row[at + _TANGENT]
                tangent_impulse = old + (vy * nx - vx * ny + row[at + _SLIP]) * row[at + _MASS]
                row[at + _TANGENT] = tangent_impulse = clamp(tangent_impulse, -most, most)
                x, y, size = (
                    x - (tangent_impulse - old) * ny,
                    y + (tangent_impulse - old) * nx,
                    size + abs(tangent_impulse - old),
                )
            inverse_a, inverse_b = slot[a + _INVERSE_MASS], slot[b + _INVERSE_MASS]
            slot[a + _VX] -= x * inverse_a
            slot[a + _VY] -= y * inverse_a
            slot[b + _VX] += x * inverse_b
            slot[b + _VY] += y * inverse_b
            worst = max(worst, size * (inverse_a + inverse_b))
        return worst

    @cfunc
    def _conjugate_gradient(self, most: int, exact: float) -> int:
        """Takes conjugate steps, and returns how many. A contact that lets go stays out of them.

        A stack of n needs n of these, whatever its masses; passes alone need many times n squared.
        """
        slot, row, ends = self._slot, self._row, self._ends
        before = 0.0
        for claimed in range(most):
            self.work += 2 * self.rows
            error = 0.0
            worst = 0.0
            for contact in range(self.rows):
                at, a, b = contact * _ROW, ends[2 * contact], ends[2 * contact + 1]
                vx, vy = slot[a + _VX] - slot[b + _VX], slot[a + _VY] - slot[b + _VY]
                excess = vx * row[at + _NX] + vy * row[at + _NY] - row[at + _ALLOWED]
                row[at + _EXCESS] = excess = excess if row[at + _IMPULSE] > 0 else 0.0
                error += excess * excess * row[at + _MASS]
                worst = max(worst, abs(excess))
            if worst <= 0.1 * exact or error == 0:
                return claimed
            self._clear_sums()
            limit: float = INFINITY
            kept = error / before if before else 0.0
            first = -1
            for contact in range(self.rows):
                at = contact * _ROW
                way = row[at + _EXCESS] * row[at + _MASS] + (
                    kept * row[at + _WAY] if before else 0.0
                )
                row[at + _WAY] = way
                if way < 0 and -way * limit > row[at + _IMPULSE]:
                    limit, first = row[at + _IMPULSE] / -way, at
                a, b = ends[2 * contact], ends[2 * contact + 1]
                self._add_to_sums(a, b, way * row[at + _NX], way * row[at + _NY])
            cost = self._cost_of_sums()
            if cost <= 1e-9 * error:
                # A body is crushed, and no impulse is large enough.
                return claimed + 1
            length = min(error / cost, limit)
            for contact in range(self.rows):
                at = contact * _ROW
                row[at + _IMPULSE] = max(row[at + _IMPULSE] + length * row[at + _WAY], 0.0)
            self._apply_sums(length)
            before = error
            if length == limit:
                if self.rows > _FEW:
                    # Among many some contact is always about to, and passes then do better.
                    return claimed + 1
                row[first + _IMPULSE] = before = 0.0
        return max(most, 0)

    @cfunc
    def _clear_sums(self) -> None:
        for body in range(self.slots):
            self._slot[body * _SLOT + _SUM_X] = self._slot[body * _SLOT + _SUM_Y] = 0.0

    @cfunc
    def _add_to_sums(self, a: int, b: int, x: float, y: float) -> None:
        slot = self._slot
        slot[a + _SUM_X] -= x
        slot[a + _SUM_Y] -= y
        slot[b + _SUM_X] += x
        slot[b + _SUM_Y] += y

    @cfunc
    def _cost_of_sums(self) -> float:
        slot = self._slot
        cost = 0.0
        for body in range(1, self.slots):
            x, y = slot[body * _SLOT + _SUM_X], slot[body * _SLOT + _SUM_Y]
            cost += (x * x + y * y) * slot[body * _SLOT + _INVERSE_MASS]
        return cost

    @cfunc
    def _apply_sums(self, share: float) -> None:
        slot = self._slot
        for body in range(1, self.slots):
            at = body * _SLOT
            slot[at + _VX] += slot[at + _SUM_X] * share * slot[at + _INVERSE_MASS]
            slot[at + _VY] += slot[at + _SUM_Y] * share * slot[at + _INVERSE_MASS]
