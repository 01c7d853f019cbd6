"""A spatial hash of the walkers, made anew in each step by a counting sort."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    whole,
)
from ecs_hyperview.kernel.navigation.walkers.agent import Agent

_CELL_RADII = 4.0
_LARGE_RADII = 2.0
"""Both are in mean radii. Larger walkers stay out of the cells, and every query tests them."""
_SHIFT = 1e12
"""Cells. It makes every coordinate positive."""


@final
@cclass
class Neighbours:
    """The cells wrap round in both directions. A *slot* is a place in their order."""

    agents: list[Agent]
    """By slot."""
    found: Longs
    """The slots that `near` found."""
    _discs: Doubles
    _starts: Longs
    _side: int
    _per_pixel: float
    _largest: float
    """The greatest radius in the cells."""
    _room: int
    _arrays: Any

    def __init__(self) -> None:
        self.agents, self._room = [], -1

    @cfunc
    def sort(self, agents: list[Agent]) -> None:
        agent: Agent
        count: int = len(agents)
        self._side, total = 4, 0.0
        while self._side * self._side < 2 * count:
            self._side *= 2
        cells = self._side * self._side
        if cells > self._room:
            self._room = cells
            self._arrays = np.zeros(3 * cells), np.zeros((2, cells + 3), np.int64)
            self._discs = doubles_of(self._arrays[0])
            self._starts, self.found = longs_of(self._arrays[1][0]), longs_of(self._arrays[1][1])
        for agent in agents:
            total += agent.radius
        self._per_pixel, self._largest = count / (_CELL_RADII * total), 0.0
        starts, homes, wrap = self._starts, self.found, self._side - 1
        for cell in range(cells + 3):
            starts[cell] = 0
        for i in range(count):
            agent = agents[i]
            homes[i] = cells
            if agent.radius * count <= _LARGE_RADII * total:
                self._largest = max(self._largest, agent.radius)
                homes[i] = (self._line(agent.y) & wrap) * self._side + (self._line(agent.x) & wrap)
            starts[homes[i] + 2] += 1
        for cell in range(cells + 2):
            starts[cell + 1] += starts[cell]
        self.agents = agents.copy()
        for i in range(count):
            agent, slot = agents[i], starts[homes[i] + 1]
            starts[homes[i] + 1] += 1
            self.agents[slot] = agent
            self._discs[3 * slot], self._discs[3 * slot + 1] = agent.x, agent.y
            self._discs[3 * slot + 2] = agent.radius

    @cfunc
    def near(self, x: float, y: float, reach: float) -> int:
        """Finds the walkers whose edges are within reach of a point, and returns how many."""
        side, starts, wide = self._side, self._starts, reach + self._largest
        left, top = self._line(x - wide), self._line(y - wide)
        columns = min(self._line(x + wide) + 1 - left, side)
        left &= side - 1
        count = 0
        for line in range(top, min(self._line(y + wide) + 1, top + side)):
            row = (line & (side - 1)) * side
            end = starts[row + min(left + columns, side)]
            count = self._test(starts[row + left], end, x, y, reach, count)
            if left + columns > side:
                end = starts[row + left + columns - side]
                count = self._test(starts[row], end, x, y, reach, count)
        return self._test(starts[side * side], starts[side * side + 1], x, y, reach, count)

    @cfunc
    def _test(self, first: int, end: int, x: float, y: float, reach: float, count: int) -> int:
        discs, found = self._discs, self.found
        for slot in range(first, end):
            dx, dy, both = discs[3 * slot] - x, discs[3 * slot + 1] - y, discs[3 * slot + 2] + reach
            found[count] = slot
            count += 1 if dx * dx + dy * dy < both * both else 0
        return count

    @cfunc
    def _line(self, place: float) -> int:
        return whole(min(max(place * self._per_pixel, -_SHIFT), _SHIFT) + _SHIFT)
