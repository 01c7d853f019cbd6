"""Limits on how fast walkers close on each other and on walls, met by projected Gauss-Seidel."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    sqrt,
)

_SWEEPS = 6
_MET = 0.02
"""Pixels per step. A sweep that corrects no more than this is the last."""
_LIMIT_X, _LIMIT_Y, _LIMIT_SPEED, _LIMIT_SHARE, _LIMIT_WIDTH = range(5)


@final
@cclass
class SpeedLimits:
    """Each says that slot a closes on slot b, along a unit vector, at no more than a speed."""

    count: int
    velocities: Doubles
    """By slot: x, y and the greatest speed. The slot after the last is a wall, and stays still."""
    _slots: int
    _pairs: Longs
    _limits: Doubles
    _room: int
    _arrays: list[Any]

    def __init__(self) -> None:
        self._arrays = [np.zeros(3), np.zeros(2 * 64, np.int64), np.zeros(_LIMIT_WIDTH * 64)]
        self._grow()

    @cfunc
    def clear(self, slots: int) -> None:
        if len(self._arrays[0]) < 3 * slots + 3:
            self._arrays[0] = np.zeros(6 * slots + 3)
        self.velocities, self._slots, self.count = doubles_of(self._arrays[0]), slots, 0
        self.velocities[3 * slots] = self.velocities[3 * slots + 1] = 0.0

    @cfunc
    def add(self, a: int, b: int, x: float, y: float, speed: float, share: float) -> None:
        """`share` is the part of any correction that falls to a."""
        if self.count == self._room:
            self._grow()
        limits, at = self._limits, self.count * _LIMIT_WIDTH
        self._pairs[2 * self.count], self._pairs[2 * self.count + 1] = 3 * a, 3 * b
        limits[at + _LIMIT_X], limits[at + _LIMIT_Y] = x, y
        limits[at + _LIMIT_SPEED], limits[at + _LIMIT_SHARE] = speed, share
        self.count += 1

    @cfunc
    def solve(self) -> None:
        velocities, limits, pairs = self.velocities, self._limits, self._pairs
        for _ in range(_SWEEPS):
            worst = 0.0
            for i in range(self.count):
                a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
                x, y = limits[at + _LIMIT_X], limits[at + _LIMIT_Y]
                excess = (velocities[a] - velocities[b]) * x - limits[at + _LIMIT_SPEED]
                excess = max(excess + (velocities[a + 1] - velocities[b + 1]) * y, 0.0)
                own, worst = excess * limits[at + _LIMIT_SHARE], max(worst, excess)
                velocities[a] -= own * x
                velocities[a + 1] -= own * y
                velocities[b] += (excess - own) * x
                velocities[b + 1] += (excess - own) * y
            for slot in range(self._slots):
                x, y, most = (
                    velocities[3 * slot],
                    velocities[3 * slot + 1],
                    velocities[3 * slot + 2],
                )
                if x * x + y * y > most * most * (1 + 1e-9):
                    share = most / sqrt(x * x + y * y)
                    velocities[3 * slot], velocities[3 * slot + 1] = x * share, y * share
            if worst <= _MET:
                return

    @cfunc
    def _grow(self) -> None:
        for which in range(1, 3):
            self._arrays[which] = np.concatenate([self._arrays[which]] * 2)
        self._pairs, self._limits = longs_of(self._arrays[1]), doubles_of(self._arrays[2])
        self._room = len(self._arrays[1]) // 2
