"""For each entity, how many contacts it has begun, and the partner and point of the latest."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of, whole
from ecs_hyperview.kernel.physics.shapes.vectors import clamp

PAST_ENTITY, PAST_COUNT, PAST_OTHER, PAST_X, PAST_Y, PAST_WIDTH = range(6)


@final
@cclass
class ContactHistory:
    """One table, so that a snapshot copies it whole."""

    _rows: dict[object, int]
    """By entity."""
    _array: NDArray[np.float64]
    _items: Doubles

    def __init__(self) -> None:
        self.load(np.zeros((0, PAST_WIDTH)))

    def of(self, entity: object) -> tuple[int, int, float, float] | None:
        """The count, the partner and the point."""
        if entity not in self._rows:
            return None
        _, count, other, x, y = self._array[self._rows[entity]].tolist()
        return int(count), int(other), x, y

    def forget(self, entity: object) -> None:
        row, last = self._rows.pop(entity, None), len(self._rows)
        if row is not None and row != last:
            self._array[row] = self._array[last]
            self._rows[whole(self._items[last * PAST_WIDTH + PAST_ENTITY])] = row

    def saved(self) -> NDArray[np.float64]:
        """A row for each entity, in order."""
        order = self._array[: len(self._rows), PAST_ENTITY].argsort(kind="stable")
        return self._array.take(order, axis=0)

    def load(self, table: NDArray[np.float64]) -> None:
        """Takes a table like that of `saved`, whose entities and counts fit in an int."""
        self._rows = {}
        self._array = np.empty((len(table) + 8, PAST_WIDTH))
        self._items = doubles_of(self._array)
        past = doubles_of(table)
        count: int = len(table)
        for row in range(count):
            at: int = row * PAST_WIDTH
            other: int = whole(clamp(past[at + PAST_OTHER], -1e18, 1e18))
            here: int = self._place(whole(past[at + PAST_ENTITY]))
            self._write(here, past[at + PAST_COUNT], other, past[at + PAST_X], past[at + PAST_Y])

    @cfunc
    def note(self, entity: int, other: int, x: float, y: float) -> None:
        """Counts a contact that has begun."""
        at: int = self._place(entity)
        self._write(at, self._items[at + PAST_COUNT] + 1, other, x, y)

    @cfunc
    def _place(self, entity: int) -> int:
        """Where the entity's row starts. A new one has a count of 0."""
        count: int = len(self._rows)
        row: int = self._rows.setdefault(entity, count)
        if row == count:
            if count == len(self._array):
                self._array = np.tile(self._array, (2, 1))
                self._items = doubles_of(self._array)
            self._items[row * PAST_WIDTH + PAST_ENTITY] = float(entity)
            self._items[row * PAST_WIDTH + PAST_COUNT] = 0.0
        return row * PAST_WIDTH

    @cfunc
    def _write(self, at: int, count: float, other: int, x: float, y: float) -> None:
        self._items[at + PAST_COUNT], self._items[at + PAST_OTHER] = count, float(other)
        self._items[at + PAST_X], self._items[at + PAST_Y] = x, y
