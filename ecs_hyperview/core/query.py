"""The entities that have a set of components, in id order."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from itertools import islice, repeat
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.kernel.fields.columns import read_numbers, write_numbers

REMEMBERED = 256

_Row = TypeVar("_Row", covariant=True)


class Table:
    """The live answer to one query. The world keeps it up to date; others only read it."""

    def __init__(self, types: tuple[type, ...], without: tuple[type, ...]) -> None:
        self.types = types
        self.entities: list[int] = []
        self.columns: tuple[list[Any], ...] = tuple([] for _ in types)
        """One list of components for each type, in step with `entities`."""
        self.version = 0
        """Rises with each change of membership, and each replaced component."""
        self.latest: deque[int] = deque(maxlen=REMEMBERED)
        """The entity of each of the latest changes."""
        self._by_type = tuple(zip(types, self.columns, strict=True))
        self._needed = frozenset(types)
        self._barred = frozenset(without)

    def matches(self, kinds: frozenset[type]) -> bool:
        return self._needed <= kinds and self._barred.isdisjoint(kinds)

    def find(self, entity: int) -> int | None:
        """The entity's index, if it has one."""
        index = bisect_left(self.entities, entity)
        return index if index < len(self.entities) and self.entities[index] == entity else None

    def insert(self, entity: int, parts: dict[type, Any]) -> None:
        entities = self.entities
        is_last = not entities or entities[-1] < entity
        index = len(entities) if is_last else bisect_left(entities, entity)
        entities.insert(index, entity)
        for kind, column in self._by_type:
            column.insert(index, parts[kind])
        self.version += 1
        self.latest.append(entity)

    def replace(self, entity: int, parts: dict[type, Any]) -> None:
        index = bisect_left(self.entities, entity)
        for kind, column in self._by_type:
            if column[index] is not parts[kind]:
                column[index] = parts[kind]
                self.version += 1
                self.latest.append(entity)

    def delete(self, entity: int) -> None:
        index = bisect_left(self.entities, entity)
        del self.entities[index]
        for column in self.columns:
            del column[index]
        self.version += 1
        self.latest.append(entity)


class Query(Generic[_Row]):
    """The rows that matched when the query was made. Loop over it, or use it as arrays."""

    __slots__ = ("_columns", "_cursor", "_entities", "_table", "_version")

    def __init__(self, table: Table) -> None:
        self._table = table
        self._version = table.version
        self._entities = table.entities.copy()
        self._columns = list(map(list.copy, table.columns))
        self._cursor: Iterator[_Row] | None = None

    def __len__(self) -> int:
        return len(self._entities)

    def __iter__(self) -> Iterator[_Row]:
        return self._rows() if self._entities else iter(())

    def _rows(self) -> Iterator[_Row]:
        table, version = self._table, self._version
        row: Any
        changed: set[int] = set()
        lost = False
        for row in zip(self._entities, *self._columns, strict=True):
            if table.version != version:
                behind, version = table.version - version, table.version
                if behind <= REMEMBERED:
                    changed.update(islice(reversed(table.latest), behind))
                elif not lost:
                    changed, lost = set(self._entities), True
            if changed and row[0] in changed:
                index = table.find(row[0])
                if index is None:
                    continue
                row = (row[0], *[column[index] for column in table.columns])
            yield row

    def __next__(self) -> _Row:
        self._cursor = self._cursor or iter(self)
        return next(self._cursor)

    @property
    def entities(self) -> NDArray[np.int64]:
        """The entity of each row."""
        return np.array(self._entities, dtype=np.int64)

    def read(self, kind: type, *fields: str) -> NDArray[np.float64]:
        """Copies number fields of one component into an array of shape (fields, rows)."""
        column = self._column(kind)
        values = np.empty((len(fields), len(column)))
        read_numbers(column, fields, list(values))
        return values

    def write(self, kind: type, **fields: ArrayLike) -> None:
        """Sets fields of one component, each from one value a row or one value for all."""
        column = self._column(kind)
        floats: dict[str, NDArray[Any]] = {}
        others: dict[str, NDArray[Any]] = {}
        for field, values in fields.items():
            if column and not hasattr(column[0], field):
                raise AttributeError(f"{kind.__name__} has no field {field!r}")
            if np.shape(values) not in ((), (len(column),)):
                raise ValueError(
                    f"{kind.__name__}.{field}: got an array of shape {np.shape(values)} "
                    f"for {len(column)} rows"
                )
            array = np.asarray(values)
            array = array if array.ndim else np.broadcast_to(array, len(column))
            (floats if array.dtype == np.float64 and array.flags.aligned else others)[field] = array
        write_numbers(column, tuple(floats), list(floats.values()))
        for field, array in others.items():
            deque(map(setattr, column, repeat(field), array.tolist()), maxlen=0)

    def _column(self, kind: type) -> list[Any]:
        if kind not in self._table.types:
            raise KeyError(f"{kind.__name__} is not in this query; add it to query(...)")
        return self._columns[self._table.types.index(kind)]
