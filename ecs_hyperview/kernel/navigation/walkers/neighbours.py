"""A spatial hash of the walkers, made anew in each step by a counting sort."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
    whole,
)
from ecs_hyperview.kernel.navigation.walkers.agent import Agent

_USUAL_REACH = 1.25
"""In mean reaches. A cell is twice as wide. Who reaches farther has to search more cells."""
_SHIFT = 1e9
"""Cells. It makes every coordinate positive."""
_MOST_PAIRS = 24
"""For each walker, on average. Only a heap on one spot has more."""


@final
@cclass
class Neighbours:
    """The cells run row after row, and wrap round at the end. A *slot* is a place in that order."""

    agents: list[Agent]
    """By slot."""
    found: Longs
    """The slots that `near` found."""
    pairs: Longs
    """The slots that `find_pairs` found, two by two."""
    complete: bool
    """Whether those are all that there are."""
    _discs: Doubles
    """By slot: x, y and reach."""
    _starts: Longs
    _cells: int
    _stride: int
    _per_pixel: float
    _usual: float
    _room: int
    _arrays: Any

    def __init__(self) -> None:
        self.agents, self._room = [], -1

    @cfunc
    def sort(self, agents: list[Agent]) -> None:
        agent: Agent
        count: int = len(agents)
        self._make_room(count)
        total, largest = 0.0, 0.0
        for agent in agents:
            total, largest = total + agent.reach, max(largest, agent.reach)
        self._usual = min(largest, _USUAL_REACH * total / count)
        self._per_pixel = per_pixel = 0.5 / self._usual
        starts, homes, discs, wrap = self._starts, self.found, self._discs, self._cells - 1
        for cell in range(self._cells + 2):
            starts[cell] = 0
        for i in range(count):
            agent = agents[i]
            homes[i] = (_line(agent.y, per_pixel) * self._stride + _line(agent.x, per_pixel)) & wrap
            starts[homes[i] + 2] += 1
        before = 0
        for cell in range(self._cells + 2):
            before += starts[cell]
            starts[cell] = before
        if len(self.agents) != count:
            self.agents = agents.copy()
        for i in range(count):
            agent, slot = agents[i], starts[homes[i] + 1]
            starts[homes[i] + 1] += 1
            self.agents[slot] = agent
            discs[3 * slot], discs[3 * slot + 1], discs[3 * slot + 2] = (
                agent.x,
                agent.y,
                agent.reach,
            )

    @cfunc
    def near(self, x: float, y: float, radius: float) -> int:
        """Finds the walkers whose centres are in a circle, and returns how many."""
        starts, discs, found, cells = self._starts, self._discs, self.found, self._cells
        left, top = _line(x - radius, self._per_pixel), _line(y - radius, self._per_pixel)
        columns = _line(x + radius, self._per_pixel) + 1 - left
        rows = _line(y + radius, self._per_pixel) + 1 - top
        if columns > self._stride or rows * self._stride > cells:
            rows, columns = 1, cells
        count = 0
        for row in range(top, top + rows):
            first = (row * self._stride + left) & (cells - 1)
            end = starts[min(first + columns, cells)]
            count = _within(discs, starts[first], end, x, y, radius, 0.0, found, count)
            if first + columns > cells:
                end = starts[first + columns - cells]
                count = _within(discs, 0, end, x, y, radius, 0.0, found, count)
        return count

    @cfunc
    def find_pairs(self) -> int:
        """Finds each two whose reaches overlap, and returns how many such pairs there are."""
        discs, found, pairs, usual = self._discs, self.found, self.pairs, self._usual
        count: int = len(self.agents)
        paired, self.complete = 0, False
        for slot in range(count):
            x, y, reach = discs[3 * slot], discs[3 * slot + 1], discs[3 * slot + 2]
            near = self.near(x, y, 2 * reach) if reach > usual else self._onward(slot, x, y, reach)
            if paired + near > _MOST_PAIRS * count:
                return paired
            for i in range(near):
                other = found[i]
                theirs = discs[3 * other + 2]
                if reach > usual:
                    # Of two who are unusual the larger has the pair, and of equals the first.
                    dx, dy, both = discs[3 * other] - x, discs[3 * other + 1] - y, reach + theirs
                    ours: bool = theirs < reach or (theirs == reach and slot < other)
                    ours = ours and dx * dx + dy * dy < both * both
                else:
                    ours = theirs <= usual
                pairs[2 * paired], pairs[2 * paired + 1] = slot, other
                paired += 1 if ours else 0
        self.complete = True
        return paired

    @cfunc
    def _onward(self, slot: int, x: float, y: float, reach: float) -> int:
        """Finds those that it reaches in the rest of its cell, the next, and the three below."""
        starts, discs, found, cells = self._starts, self._discs, self.found, self._cells
        cell = _line(y, self._per_pixel) * self._stride + _line(x, self._per_pixel)
        below, cell = (cell + self._stride - 1) & (cells - 1), cell & (cells - 1)
        end = starts[min(cell + 2, cells)]
        count = _within(discs, slot + 1, end, x, y, reach, 1.0, found, 0)
        end = starts[min(below + 3, cells)]
        count = _within(discs, starts[below], end, x, y, reach, 1.0, found, count)
        wrapped = max(cell + 2, below + 3) - cells
        if wrapped > 0:
            count = _within(discs, 0, starts[wrapped], x, y, reach, 1.0, found, count)
        return count

    @cfunc
    def _make_room(self, count: int) -> None:
        side = 8
        while side * side < 2 * count:
            side *= 2
        self._cells, self._stride = side * side, side
        if not count <= self._room <= 8 * count:
            self._room = room = 2 * count
            wholes = [np.zeros(n, np.int64) for n in (8 * room + 66, room, 2 * _MOST_PAIRS * room)]
            self._arrays = np.zeros(3 * room), wholes
            self._discs, self._starts = doubles_of(self._arrays[0]), longs_of(wholes[0])
            self.found, self.pairs = longs_of(wholes[1]), longs_of(wholes[2])


@cinline
def _line(place: float, per_pixel: float) -> int:
    return whole(min(max(place * per_pixel, -_SHIFT), _SHIFT) + _SHIFT)


@cinline
def _within(
    discs: Doubles,
    first: int,
    end: int,
    x: float,
    y: float,
    radius: float,
    share: float,
    found: Longs,
    count: int,
) -> int:
    """Adds the slots that come into a circle with this share of their reach. It has no branch."""
    for slot in range(first, end):
        dx, dy = discs[3 * slot] - x, discs[3 * slot + 1] - y
        both = radius + share * discs[3 * slot + 2]
        found[count] = slot
        count += 1 if dx * dx + dy * dy < both * both else 0
    return count
