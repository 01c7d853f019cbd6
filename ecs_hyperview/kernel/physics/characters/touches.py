"""What a character has touched in its step."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of, whole

_TOUCH_WIDTH = 5


@final
@cclass
class TouchList:
    """Each is a row, a normal and a point. Those after the `kept` ones are the latest sweep's."""

    count: int
    kept: int
    _data: Doubles
    _array: Any
    _room: int

    def __init__(self) -> None:
        self.count = self.kept = self._room = 0
        self._array = np.empty(0)

    @cfunc
    def add(self, row: int, nx: float, ny: float, x: float, y: float) -> None:
        if self.count == self._room:
            self._room = 2 * self._room + 16
            self._array = np.resize(self._array, _TOUCH_WIDTH * self._room)
            self._data = doubles_of(self._array)
        data, at = self._data, _TOUCH_WIDTH * self.count
        data[at], data[at + 1], data[at + 2], data[at + 3], data[at + 4] = float(row), nx, ny, x, y
        self.count += 1

    @cfunc
    def keep(self) -> None:
        self.kept = self.count

    @cfunc
    def discard(self) -> None:
        self.count = self.kept

    @cfunc
    def row(self, number: int) -> int:
        return whole(self._data[_TOUCH_WIDTH * number])

    @cfunc
    def normal(self, number: int) -> tuple[float, float]:
        return self._data[_TOUCH_WIDTH * number + 1], self._data[_TOUCH_WIDTH * number + 2]

    @cfunc
    def point(self, number: int) -> tuple[float, float]:
        return self._data[_TOUCH_WIDTH * number + 3], self._data[_TOUCH_WIDTH * number + 4]
