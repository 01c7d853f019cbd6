"""The components of a query as rows of numbers, which follow the list of writes."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.kernel.fields.changes import Changes
from ecs_hyperview.kernel.fields.table import Table
from ecs_hyperview.kernel.quads.rows import align_rows, ids_of, matching_rows

_NO_ROWS: Ints = np.empty(0, np.int64)


class Mirror:
    """A row for each entity of a table, in id order, from the table's first component.

    The first columns hold the fields named in `numbers`. The rest are the owner's: they start as 0,
    and move with their row. `fields` are the others to follow, by default all.
    An owner that sets `items` to a list has that move with the rows too. A new item is None.
    """

    def __init__(
        self,
        world: World,
        table: Table,
        columns: int,
        numbers: tuple[str, ...],
        fields: tuple[str, ...] = (),
    ) -> None:
        self.table = table
        self.entities: Ints = np.empty(0, np.int64)
        self.data: Floats = np.zeros((0, columns))
        self.items: list[Any] | None = None
        self.moved = self.written = _NO_ROWS
        """The rows in which the latest `update` found another number, and another field."""
        self._world, self._numbers, self._fields = world, numbers, fields
        self._version = -1
        self._room, self._columns = self.data, tuple[Floats, ...]()

    @cached_property
    def changes(self) -> Changes:
        """Made on first use, so that a scene which is never drawn keeps no list."""
        return self._world.changes(self.table.types[0], *self._fields, numbers=self._numbers)

    def update(self, convert: Callable[[Ints], object] | None = None) -> bool:
        """Calls `convert` with the checked rows that are new, or had another field written.

        Returns whether there were any, or any rows went. After an error, the rows come again.
        """
        table, reshaped = self.table, self._version != self.table.version
        self.moved = self.written = _NO_ROWS
        if reshaped:
            self._version = table.version
            self._align()
        if not (len(self.entities) and self.changes.pending):
            return reshaped
        self.changes.scan(self.entities, self._columns)
        self.moved, self.written = self.changes.moved, self.changes.written
        if not len(rows := self.written):
            return reshaped
        try:
            if convert is not None:
                convert(rows)
        except BaseException:
            self.changes.rescind()
            raise
        return True

    def _align(self) -> None:
        before, after, items = self.entities, ids_of(self.table.entities), self.items
        needed = max(len(before), len(after))
        if not needed <= len(self._room) <= 4 * needed + 64:
            self._room = np.empty((needed + needed // 4 + 16, self.data.shape[1]))
            self._room[: len(before)] = self.data
        if items is not None:
            items += [None] * (needed - len(items))
        new = align_rows(before, after, self._room, items)
        if items is not None:
            del items[len(after) :]
        self.entities, self.data = after, self._room[: len(after)]
        self._columns = tuple(self.data.T[: len(self._numbers)])
        if new:
            self.changes.renew(map(self.table.columns[0].__getitem__, reversed(new)))


def rows_among(entities: Ints, wanted: Ints | Sequence[int]) -> tuple[Ints, Ints]:
    """For those of `wanted` that are among the sorted `entities`: their rows here, and there."""
    if not (len(wanted) and len(entities)):
        return _NO_ROWS, _NO_ROWS
    return matching_rows(id_array(entities), id_array(wanted))


def id_array(entities: Ints | Sequence[int]) -> Ints:
    """As the kernel takes them."""
    if type(entities) is list:
        return ids_of(entities)
    array = np.asarray(entities, np.int64)
    return array if array.flags.carray else array.copy()
