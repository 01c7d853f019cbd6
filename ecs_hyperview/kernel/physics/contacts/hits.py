"""A growing list of the times that pairs met."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    whole,
)

HIT_A, HIT_B, HIT_X, HIT_Y, HIT_NX, HIT_NY, HIT_SPEED, HIT_ENERGY, HIT_TIME, HIT_WIDTH = range(10)
LYING = -1.0
"""In place of an energy: an overlap, which counts only if the pair has no other hit."""
HELD = -2.0
"""In place of an energy: the pair goes on touching, with nothing new to say."""


@final
@cclass
class HitList:
    """Rows of two entities with `a < b`, a point, a normal from a to b, speed, energy and time."""

    count: int
    data: Doubles
    order: Longs
    """Rows, as `sort` left them."""
    at_sides: list[int]
    """The entities that have struck a side of the bounds, which makes no row."""
    resting: NDArray[np.float64]
    """(n, 2): the pairs of dormant bodies, which go on touching without a row."""
    resting_stale: bool
    """Whether a body has become dormant, or ceased to be, since `resting` was made."""
    _table: NDArray[np.float64]
    _orders: NDArray[np.int64]
    _room: int

    def __init__(self) -> None:
        self.count = self._room = 0
        self.at_sides, self.resting, self.resting_stale = [], np.zeros((0, 2)), False
        self._table = np.zeros((0, HIT_WIDTH))
        self._reserve(16)

    @property
    def table(self) -> NDArray[np.float64]:
        """A view, good until the next row is added."""
        return self._table[: self.count]

    def extend(self, rows: NDArray[np.float64]) -> None:
        """Adds rows whose entities may come in either order."""
        rows = np.array(rows, np.float64, order="C")
        source = doubles_of(rows)
        for row in range(len(rows)):
            self.add_row(source, row)

    @cfunc
    def add_row(self, source: Doubles, row: int) -> None:
        at = row * HIT_WIDTH
        self.add(
            source[at + HIT_A],
            source[at + HIT_B],
            source[at + HIT_X],
            source[at + HIT_Y],
            source[at + HIT_NX],
            source[at + HIT_NY],
            source[at + HIT_SPEED],
            source[at + HIT_ENERGY],
            source[at + HIT_TIME],
        )

    @cfunc
    def add(
        self,
        a: float,
        b: float,
        x: float,
        y: float,
        nx: float,
        ny: float,
        speed: float,
        energy: float,
        time: float,
    ) -> None:
        if self.count == self._room:
            self._reserve(2 * self._room)
        if a > b:
            a, b, nx, ny = b, a, -nx, -ny
        if a < 0:
            if energy > 0:
                self.at_sides.append(whole(b))
            return
        data, at = self.data, self.count * HIT_WIDTH
        data[at + HIT_A], data[at + HIT_B], data[at + HIT_X], data[at + HIT_Y] = a, b, x, y
        data[at + HIT_NX], data[at + HIT_NY] = nx + 0.0, ny + 0.0
        data[at + HIT_SPEED], data[at + HIT_ENERGY], data[at + HIT_TIME] = speed, energy, time
        self.count += 1

    @cfunc
    def sort(self, count: int, first: int, second: int) -> None:
        """Sorts the first `count` of `order` by two columns. Equal rows keep their order."""
        self._sort(0, count, first, second)

    @cfunc
    def _sort(self, start: int, stop: int, first: int, second: int) -> None:
        if stop - start < 2:
            return
        order, middle = self.order, (start + stop) >> 1
        self._sort(start, middle, first, second)
        self._sort(middle, stop, first, second)
        if not self._before(order[middle], order[middle - 1], first, second):
            return
        spare = self._room
        for i in range(start, middle):
            order[spare + i] = order[i]
        low, high = start, middle
        while low < middle:
            place = low + high - middle
            if high < stop and self._before(order[high], order[spare + low], first, second):
                order[place] = order[high]
                high += 1
            else:
                order[place] = order[spare + low]
                low += 1

    @cfunc
    def _before(self, this: int, that: int, first: int, second: int) -> bool:
        data, i, j = self.data, this * HIT_WIDTH, that * HIT_WIDTH
        if data[i + first] != data[j + first]:
            return data[i + first] < data[j + first]
        return data[i + second] < data[j + second]

    @cfunc
    def _reserve(self, room: int) -> None:
        table = np.zeros((room, HIT_WIDTH))
        table[: self.count] = self._table[: self.count]
        self._table, self._orders, self._room = table, np.zeros(2 * room, np.int64), room
        self.data, self.order = doubles_of(table), longs_of(self._orders)
