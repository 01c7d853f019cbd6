"""Limits on how fast walkers close on each other and on walls, met by projected Gauss-Seidel."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.navigation.walkers.agent import Agent
from ecs_hyperview.kernel.navigation.walkers.right_of_way import share_of

SLOT_WIDTH = 4
_SWEEPS = 5
"""With fewer, a file in a long corridor cannot push another back."""
_MET, _NEARLY = 0.02, 0.2
"""Pixels per step. A sweep that corrects no more than the first is the last."""
_HOLDING_SWEEPS, _HALTING_SWEEPS = 6, 3
_LEAST_GAP, _NO_EXCESS = 0.25, 1e-3
"""Pixels."""
CLEARANCE = 0.01
"""Pixels. Two who come nearer than this may touch, for all that rounding lets us know."""
_LIMIT_X, _LIMIT_Y, _LIMIT_SPEED, _LIMIT_SHARE, _LIMIT_GAP, _LIMIT_WIDTH = range(6)


@final
@cclass
class SpeedLimits:
    """Each says that slot a closes on slot b, along a unit vector, at no more than a speed."""

    count: int
    velocities: Doubles
    """By slot: as for `propose`. The slot after the last is a wall, and stays still."""
    _agents: list[Agent]
    _wall: int
    """Where its velocity is."""
    _pairs: Longs
    _limits: Doubles
    _tight: Longs
    """The limits that a sweep goes through."""
    _tight_count: int
    _room: int
    _arrays: list[Any]

    def __init__(self) -> None:
        self._arrays = [np.zeros(0), np.zeros(2 * 64, np.int64), np.zeros(_LIMIT_WIDTH * 64)]
        self._grow()

    @cfunc
    def clear(self, agents: list[Agent]) -> None:
        """The agents come by slot."""
        slots: int = len(agents)
        if len(self._arrays[0]) < SLOT_WIDTH * (slots + 1):
            self._arrays[0] = np.zeros(SLOT_WIDTH * (2 * slots + 1))
        self.velocities, self._agents = doubles_of(self._arrays[0]), agents
        self._wall, self.count = SLOT_WIDTH * slots, 0
        self.propose(slots, 0.0, 0.0, 0.0, 0.0)

    @cfunc
    def propose(self, slot: int, x: float, y: float, most: float, least: float) -> None:
        """`most` is its top speed, or infinite if it does not steer. Below `least` it stands."""
        velocities, at = self.velocities, SLOT_WIDTH * slot
        velocities[at], velocities[at + 1], velocities[at + 2], velocities[at + 3] = (
            x,
            y,
            most,
            least,
        )

    @cfunc
    def add(self, a: int, b: int, x: float, y: float, speed: float, gap: float) -> None:
        a, b = SLOT_WIDTH * a, SLOT_WIDTH * b
        if self.count == self._room:
            self._grow()
        limits, at = self._limits, self.count * _LIMIT_WIDTH
        self._pairs[2 * self.count], self._pairs[2 * self.count + 1] = a, b
        limits[at + _LIMIT_X], limits[at + _LIMIT_Y], limits[at + _LIMIT_GAP] = x, y, gap
        # A pair's right of way is settled only once it matters.
        limits[at + _LIMIT_SPEED], limits[at + _LIMIT_SHARE] = (
            speed,
            -1.0 if b < self._wall else 1.0,
        )
        self.count += 1

    @cfunc
    def solve(self) -> None:
        """In a throng the sweeps leave some limits broken, and those walkers are held back."""
        for sweep in range(_SWEEPS):
            if sweep % 2 == 0:
                self._find_tight()
            if self._project() <= _MET and sweep % 2 == 0:
                break
        velocities = self.velocities
        for at in range(0, self._wall, SLOT_WIDTH):
            x, y, least = velocities[at], velocities[at + 1], velocities[at + 3]
            if x * x + y * y < least * least:
                velocities[at] = velocities[at + 1] = 0.0
        self._find_pressing()
        for _ in range(_HOLDING_SWEEPS):
            if not self._hold_back():
                return
        for _ in range(_HALTING_SWEEPS):
            if not self._halt():
                return

    @cfunc
    def _project(self) -> float:
        """One sweep. Returns its greatest correction."""
        velocities, limits, pairs = self.velocities, self._limits, self._pairs
        worst = 0.0
        for place in range(self._tight_count):
            i = self._tight[place]
            a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
            x, y = limits[at + _LIMIT_X], limits[at + _LIMIT_Y]
            excess = _closing(velocities, a, b, x, y) - limits[at + _LIMIT_SPEED]
            if excess <= 0:
                continue
            if limits[at + _LIMIT_SHARE] < 0:
                first: Agent = self._agents[a // SLOT_WIDTH]
                second: Agent = self._agents[b // SLOT_WIDTH]
                limits[at + _LIMIT_SHARE] = share_of(first, second)
            own, worst = excess * limits[at + _LIMIT_SHARE], max(worst, excess)
            velocities[a] -= own * x
            velocities[a + 1] -= own * y
            velocities[b] += (excess - own) * x
            velocities[b + 1] += (excess - own) * y
        for at in range(0, self._wall, SLOT_WIDTH):
            x, y, most = velocities[at], velocities[at + 1], velocities[at + 2]
            if x * x + y * y > most * most * (1 + 1e-9):
                share = most / sqrt(x * x + y * y)
                velocities[at], velocities[at + 1] = x * share, y * share
        return worst

    @cfunc
    def _find_tight(self) -> None:
        """Lists the limits that are broken, or nearly. It has no branch, which would mispredict."""
        velocities, limits, pairs, tight = self.velocities, self._limits, self._pairs, self._tight
        count = 0
        for i in range(self.count):
            a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
            closing = _closing(velocities, a, b, limits[at + _LIMIT_X], limits[at + _LIMIT_Y])
            tight[count] = i
            count += 1 if closing > limits[at + _LIMIT_SPEED] - _NEARLY else 0
        self._tight_count = count

    @cfunc
    def _find_pressing(self) -> None:
        """Lists the limits whose two would come too close, if either stood still."""
        velocities, limits, pairs, tight = self.velocities, self._limits, self._pairs, self._tight
        count = 0
        for i in range(self.count):
            a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
            x, y = limits[at + _LIMIT_X], limits[at + _LIMIT_Y]
            own = velocities[a] * x + velocities[a + 1] * y
            theirs = -velocities[b] * x - velocities[b + 1] * y
            tight[count] = i
            count += 1 if max(own, theirs, own + theirs) > _allowed(limits, at) else 0
        self._tight_count = count

    @cfunc
    def _hold_back(self) -> bool:
        """Slows those who would still meet, and pushes nobody. Returns whether there were any."""
        velocities, limits, pairs = self.velocities, self._limits, self._pairs
        any_held = False
        for place in range(self._tight_count):
            i = self._tight[place]
            a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
            x, y = limits[at + _LIMIT_X], limits[at + _LIMIT_Y]
            own = velocities[a] * x + velocities[a + 1] * y
            theirs = -velocities[b] * x - velocities[b + 1] * y
            excess = own + theirs - _allowed(limits, at)
            if excess <= 0:
                continue
            own, theirs = max(own, 0.0), max(theirs, 0.0) if velocities[b + 2] < INFINITY else 0.0
            if own + theirs > 0:
                share = min(excess / (own + theirs), 1.0)
                any_held = any_held or share * (own + theirs) > _NO_EXCESS
                velocities[a] -= share * own * x
                velocities[a + 1] -= share * own * y
                velocities[b] += share * theirs * x
                velocities[b + 1] += share * theirs * y
        return any_held

    @cfunc
    def _halt(self) -> bool:
        """Stops those who would touch for all that. Returns whether there were any."""
        velocities, limits, pairs = self.velocities, self._limits, self._pairs
        any_halted = False
        for i in range(self.count):
            a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
            x, y = limits[at + _LIMIT_X], limits[at + _LIMIT_Y]
            most = max(limits[at + _LIMIT_GAP] - 2 * CLEARANCE, limits[at + _LIMIT_SPEED], 0.0)
            if _closing(velocities, a, b, x, y) <= most + _NO_EXCESS:
                continue
            if velocities[a] * x + velocities[a + 1] * y > 0:
                velocities[a], velocities[a + 1], any_halted = 0.0, 0.0, True
            if velocities[b] * x + velocities[b + 1] * y < 0 and velocities[b + 2] < INFINITY:
                velocities[b], velocities[b + 1], any_halted = 0.0, 0.0, True
        return any_halted

    @cfunc
    def note_touches(self) -> None:
        """Ends `is_clear` or `clears_walls` for each whose velocity may close a gap."""
        agent: Agent
        velocities, limits, pairs = self.velocities, self._limits, self._pairs
        for i in range(self.count):
            a, b, at = pairs[2 * i], pairs[2 * i + 1], i * _LIMIT_WIDTH
            closing = _closing(velocities, a, b, limits[at + _LIMIT_X], limits[at + _LIMIT_Y])
            if limits[at + _LIMIT_GAP] - CLEARANCE > max(closing, 0.0):
                continue
            agent = self._agents[a // SLOT_WIDTH]
            if b == self._wall:
                agent.clears_walls = False
            else:
                agent.is_clear = False
                agent = self._agents[b // SLOT_WIDTH]
                agent.is_clear = False

    @cfunc
    def _grow(self) -> None:
        for which in range(1, 3):
            self._arrays[which] = np.concatenate([self._arrays[which]] * 2)
        self._pairs, self._limits = longs_of(self._arrays[1]), doubles_of(self._arrays[2])
        self._room = len(self._arrays[1]) // 2
        self._arrays[3:] = [np.zeros(self._room, np.int64)]
        self._tight = longs_of(self._arrays[3])


@cinline
def _closing(velocities: Doubles, a: int, b: int, x: float, y: float) -> float:
    return (velocities[a] - velocities[b]) * x + (velocities[a + 1] - velocities[b + 1]) * y


@cinline
def _allowed(limits: Doubles, at: int) -> float:
    """The closing speed past which a pair is held back."""
    return max(limits[at + _LIMIT_GAP] - _LEAST_GAP, limits[at + _LIMIT_SPEED], 0.0)
