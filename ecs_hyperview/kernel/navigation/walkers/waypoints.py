"""Routes, as linked lists in one array. Routes that merge share the rest of their way."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of, longs_of, whole
from ecs_hyperview.kernel.navigation.walkers.agent import LAST_LEG, Agent

WAY_X, WAY_Y, WAY_REST, WAY_NEXT, WAY_WIDTH = range(5)
"""A waypoint's fields. The rest is the length of the route from it."""


@final
@cclass
class Waypoints:
    """No result depends on a waypoint's number."""

    count: int
    array: Any
    _items: Doubles
    _room: int
    _live: int

    def __init__(self, rows: Any) -> None:
        self._take(rows)

    @cfunc
    def x_of(self, waypoint: int) -> float:
        return self._items[waypoint * WAY_WIDTH + WAY_X]

    @cfunc
    def y_of(self, waypoint: int) -> float:
        return self._items[waypoint * WAY_WIDTH + WAY_Y]

    @cfunc
    def rest_of(self, waypoint: int) -> float:
        return self._items[waypoint * WAY_WIDTH + WAY_REST]

    @cfunc
    def after(self, waypoint: int) -> int:
        return whole(self._items[waypoint * WAY_WIDTH + WAY_NEXT])

    @cfunc
    def add(self, x: float, y: float, rest: float, following: int) -> int:
        if self.count == self._room:
            self.array = np.concatenate([self.array, self.array])
            self._items, self._room = doubles_of(self.array), 2 * self._room
        items, at = self._items, self.count * WAY_WIDTH
        items[at + WAY_X], items[at + WAY_Y] = x, y
        items[at + WAY_REST], items[at + WAY_NEXT] = rest, following + 0.0
        self.count += 1
        return self.count - 1

    @cfunc
    def is_littered(self) -> bool:
        return self.count > 4096 + 2 * self._live

    @cfunc
    def compact(self, agents: list[Agent]) -> None:
        """Keeps only those on a route, numbered in the order in which the agents lead to them."""
        agent: Agent
        numbers, rows = np.full(self.count + 1, -1, np.int64), np.empty((self.count + 1, WAY_WIDTH))
        new, items, count = longs_of(numbers), doubles_of(rows), 0
        for agent in agents:
            waypoint = agent.waypoint
            while waypoint >= 0 and new[waypoint] < 0:
                new[waypoint], at = count, count * WAY_WIDTH
                count += 1
                for field in range(WAY_NEXT):
                    items[at + field] = self._items[waypoint * WAY_WIDTH + field]
                waypoint = self.after(waypoint)
                if waypoint < 0:
                    items[at + WAY_NEXT] = LAST_LEG + 0.0
                else:
                    items[at + WAY_NEXT] = 0.0 + (count if new[waypoint] < 0 else new[waypoint])
            if agent.waypoint >= 0:
                agent.waypoint = new[agent.waypoint]
        self._take(rows[:count])

    @cfunc
    def _take(self, rows: Any) -> None:
        self.count = self._live = len(rows)
        self._room = self.count + 64
        self.array = np.empty((self._room, WAY_WIDTH))
        self.array[: self.count] = rows
        self._items = doubles_of(self.array)
