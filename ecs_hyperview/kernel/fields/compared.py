"""What was last seen in the fields that can change without passing the barrier."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Longs, cclass, cfunc, longs_of
from ecs_hyperview.kernel.fields.lists import references
from ecs_hyperview.kernel.fields.slots import address
from ecs_hyperview.kernel.fields.values import Contents


@final
@cclass
class ComparedField:
    """One value of one field, and the rows that hold it."""

    key: Any
    """The address of a list or the like, which many rows may share. For no slot, its one row."""
    first: int
    """The head of the linked list of its rows, or -1."""
    count: int
    field: int
    held: tuple[Any, ...]
    """The value alone."""
    contents: Contents | None

    @cfunc
    def is_sealed(self) -> bool:
        """Whether it is a list or dict of fixed things, which only its rows' slots refer to."""
        if self.contents is None or self.contents.inner or type(self.held[0]) not in (list, dict):
            return False
        return references(self.held, 0) == self.count + 2  # `held` and `contents` have one each.


@final
@cclass
class ComparedColumn:
    """The ComparedFields of one field of a journal."""

    count: int
    """How many rows have one."""
    polled: dict[Any, ComparedField]
    """By key, all but those whose value nobody can edit until they read the field."""
    _latest: ComparedField | None
    """The one of those that `find` last gave."""
    _by_row: list[ComparedField | None]
    _links: Longs
    """For each row, the next and the previous that hold the same value."""
    _array: Any

    def __init__(self) -> None:
        self.count, self.polled, self._by_row, self._array = 0, {}, [], ()
        self._latest = None

    @cfunc
    def at(self, row: int) -> ComparedField | None:
        return self._by_row[row] if row < len(self._by_row) else None

    @cfunc
    def find(self, value: object) -> ComparedField | None:
        """The one that is polled for this very list or the like."""
        if self._latest is None or self._latest.held[0] is not value:
            self._latest = self.polled.get(address(value))
        return self._latest

    @cfunc
    def stop_polling(self, seen: ComparedField) -> None:
        self._latest = None
        self.polled.pop(seen.key, None)

    @cfunc
    def add(self, row: int, seen: ComparedField) -> None:
        if row >= len(self._by_row):
            self._reserve(2 * row + 16)
        self.forget(row)
        self._links[2 * row], self._links[2 * row + 1] = seen.first, -1
        if seen.first >= 0:
            self._links[2 * seen.first + 1] = row
        else:
            self.polled[seen.key] = seen
        self._by_row[row], seen.first = seen, row
        seen.count += 1
        self.count += 1

    @cfunc
    def forget(self, row: int) -> None:
        seen: ComparedField | None = self.at(row)
        if seen is None:
            return
        following: int = self._links[2 * row]
        previous: int = self._links[2 * row + 1]
        if following >= 0:
            self._links[2 * following + 1] = previous
        if previous >= 0:
            self._links[2 * previous] = following
        else:
            seen.first = following
        self._by_row[row] = None
        seen.count -= 1
        self.count -= 1
        if seen.count == 0:
            self.stop_polling(seen)

    @cfunc
    def rows_of(self, seen: ComparedField) -> list[int]:
        rows: list[int] = []
        row: int = seen.first
        while row >= 0:
            rows.append(row)
            row = self._links[2 * row]
        rows.sort()
        return rows

    @cfunc
    def _reserve(self, size: int) -> None:
        array = np.zeros(2 * size, np.int64)
        if len(array) > len(self._array):  # A finalizer may have done it meanwhile.
            array[: len(self._array)] = self._array
            self._array, self._links = array, longs_of(array)
            while len(self._by_row) < size:
                self._by_row.append(None)
