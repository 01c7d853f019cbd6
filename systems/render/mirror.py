"""The components of a query as rows of numbers, kept up to date by the field reader."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ecs_hyperview.core.query import Table
from ecs_hyperview.core.tracker import check_changes, reader_for
from ecs_hyperview.geometry.arrays import Floats, Ints, among
from ecs_hyperview.kernel.quads.rows import align_rows


class Mirror:
    """A row for each entity of a table, in id order, from the table's first component.

    The first columns hold the fields named in `numbers`. The rest are the owner's: they start as 0,
    and move with their row. `fields` are the others to follow, by default all.
    """

    def __init__(
        self,
        table: Table,
        columns: int,
        numbers: tuple[str, ...],
        fields: Iterable[str] | None = None,
    ) -> None:
        self.table = table
        self.entities: Ints = np.empty(0, np.int64)
        self.data: Floats = np.zeros((0, columns))
        self._reader = reader_for(table.types[0], numbers, fields)
        self._numbers = len(numbers)
        self._listed: list[int] = []
        self._version = -1

    def update(self, convert: Callable[[list[int]], object] | None = None) -> bool:
        """Calls `convert` with the checked rows that are new, or had another field written.

        Returns whether there were any, or any rows went. After an error, the rows come again.
        """
        table, reshaped = self.table, self._version != self.table.version
        if reshaped:
            sources = align_rows(self._reader, self._listed, table.entities, table.columns[0])
            self._version, self._listed = table.version, table.entities.copy()
            self.entities, self.data = _moved(self.entities, sources), _moved(self.data, sources)
            new = np.flatnonzero(sources < 0)
            self.entities[new] = [table.entities[row] for row in new.tolist()]
        if not self._listed:
            return reshaped
        if changes := self._reader.scan(tuple(self.data.T[: self._numbers])):
            check_changes(self._reader, changes, table.entities)
            try:
                if convert is not None:
                    convert(list(changes))
            except BaseException:
                self._reader.rescind()
                raise
        return reshaped or bool(changes)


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
