"""The components of a query as rows of numbers, which follow the list of writes."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, among
from ecs_hyperview.kernel.fields.changes import Changes
from ecs_hyperview.kernel.fields.table import Table
from ecs_hyperview.kernel.quads.rows import align_rows

_NO_ROWS: Ints = np.empty(0, np.int64)


class Mirror:
    """A row for each entity of a table, in id order, from the table's first component.

    The first columns hold the fields named in `numbers`. The rest are the owner's: they start as 0,
    and move with their row. `fields` are the others to follow, by default all.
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
        self.moved = self.written = _NO_ROWS
        """The rows in which the latest `update` found another number, and another field."""
        self._world, self._numbers, self._fields = world, numbers, fields
        self._version = -1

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
            self.entities, sources = align_rows(self.entities, table.entities)
            self.data = _moved(self.data, sources)
            if new := np.flatnonzero(sources < 0).tolist():
                self.changes.renew(map(table.columns[0].__getitem__, new))
        if not (len(self.entities) and self.changes.pending):
            return reshaped
        self.changes.scan(self.entities, tuple(self.data.T[: len(self._numbers)]))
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


def rows_among(entities: Ints, wanted: Ints | Sequence[int]) -> tuple[Ints, Ints]:
    """For those of `wanted` that are among the sorted `entities`: their rows here, and there."""
    if not (len(wanted) and len(entities)):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    present, rows = among(np.asarray(wanted, np.int64), entities)
    found = np.flatnonzero(present)
    return rows[found], found


def _moved(array: np.ndarray, sources: Ints) -> np.ndarray:
    if not len(array):
        return np.zeros((len(sources), *array.shape[1:]), array.dtype)
    moved = array.take(sources, axis=0)
    moved[sources < 0] = 0
    return moved
