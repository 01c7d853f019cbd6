"""The entities that have a set of components, in id order."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.lists import drop_rows, insert_rows, references, row_across

PENDING_SLACK = 64
"""A table that nobody reads catches up when it is this many changes, and its length, behind."""


@final
@cclass
class FrozenLists:
    """A table's lists as queries saw them: its very own, until it changes and they are copied."""

    lists: tuple[Any, ...]


@final
@cclass
class Table:
    """The live answer to one query. The world keeps it up to date; others only read it.

    Its lists take in the changes when they are next asked for, all in one pass. While someone
    keeps one of them in a variable, they take in each at once.
    """

    types: tuple[Any, ...]
    version: int
    """Rises with each change of membership, and each replaced component."""
    _without: tuple[Any, ...]
    _parts: dict[int, dict[Any, Any]]
    _before: dict[int, Any]
    _lists: tuple[Any, ...]
    """The entities, each column, and the tuple of the columns."""
    _pending: list[int]
    _frozen: tuple[Any, ...]
    """Holds the FrozenLists of this version, if a query has asked for them."""

    def __init__(
        self,
        types: tuple[Any, ...],
        without: tuple[Any, ...],
        parts: dict[int, dict[Any, Any]],
        before: dict[int, Any],
    ) -> None:
        """`before` overrides `parts` for entities whose changes the world has yet to take in."""
        self.types, self._without, self._parts, self._before = types, without, parts, before
        columns: tuple[Any, ...] = tuple([[] for _ in types])
        self._lists = ([], *columns, columns)
        self.version, self._pending, self._frozen = 0, [], ()

    @property
    def entities(self) -> list[int]:
        """The entity of each row."""
        self.flush()
        return self._lists[0]  # type: ignore[no-any-return]

    @property
    def columns(self) -> tuple[list[Any], ...]:
        """One list of components for each type, in step with `entities`."""
        self.flush()
        return self._lists[len(self._lists) - 1]  # type: ignore[no-any-return]

    def find(self, entity: int) -> int | None:
        """The entity's index, if it has one."""
        self.flush()
        entities: list[Any] = self._lists[0]
        row: int = _bisect(entities, entity, 0)
        return row if row < len(entities) and entities[row] == entity else None

    def cursor(self) -> Any:
        """A RowCursor, which goes through the rows that there are now."""
        cursor: RowCursor = RowCursor.__new__(RowCursor)
        cursor.start(self, self.freeze(), self.version)
        return cursor

    @cfunc
    def matches(self, parts: dict[Any, Any]) -> bool:
        for kind in self.types:
            if kind not in parts:
                return False
        for kind in self._without:  # noqa: SIM110 - a generator would be no C loop
            if kind in parts:
                return False
        return True

    @cfunc
    def parts_of(self, entity: Any) -> dict[type, Any] | None:
        """An entity's components, if it belongs here now."""
        parts: dict[Any, Any] | None = self._parts.get(entity)
        if len(self._before) and entity in self._before:
            parts = self._before[entity]
        return parts if parts is not None and self.matches(parts) else None

    @cfunc
    def touch(self, entity: Any) -> None:
        """Notes that an entity has come or gone, or had a component replaced."""
        self.version += 1
        self._pending.append(entity)

    @cfunc
    def settle(self) -> None:
        """Catches up now, if someone holds the lists or the wait has grown long."""
        last: int = len(self._lists) - 1
        lent: bool = references(self._lists, 0) > 1
        for index in range(1, last + 1 if last > 1 else 0):
            lent = lent or references(self._lists, index) > (1 if index == last else 2)
        if lent or len(self._pending) > len(self._lists[0]) + PENDING_SLACK:
            self.flush()

    @cfunc
    def freeze(self) -> FrozenLists:
        self.flush()
        if not self._frozen:
            frozen: FrozenLists = FrozenLists.__new__(FrozenLists)
            frozen.lists = self._lists
            self._frozen = (frozen,)
        return self._frozen[0]  # type: ignore[no-any-return]

    @cfunc
    def flush(self) -> None:
        if not self._pending:
            return
        if self._frozen and references(self._frozen, 0) > 1:
            frozen: FrozenLists = self._frozen[0]
            frozen.lists = tuple([items[:] for items in self._lists])
        pending, self._pending, self._frozen = self._pending, [], ()
        pending.sort()
        dropped: list[Any] = []
        self._merge(pending, dropped)
        del dropped  # Last, since a finalizer may read this table.

    @cfunc
    def _merge(self, pending: list[Any], dropped: list[Any]) -> None:
        entities: list[Any] = self._lists[0]
        width: int = len(self.types)
        gone: list[int] = []
        places: list[int] = []
        new: list[list[Any]] = [[] for _ in range(width + 1)]
        items: list[Any]
        latest = -1
        row = 0
        for entity in pending:
            number: int = entity
            if number == latest:
                continue
            latest, row = number, _bisect(entities, number, row)
            parts: dict[Any, Any] | None = self.parts_of(entity)
            if row == len(entities) or entities[row] != entity:
                if parts is not None:
                    places.append(row - len(gone))
                    for column in range(width + 1):
                        items = new[column]
                        items.append(parts[self.types[column - 1]] if column else entity)
                continue
            if parts is None:
                gone.append(row)
            for column in range(0 if parts is None else width):
                items = self._lists[column + 1]
                if parts is not None and row < len(items):
                    dropped.append(items[row])
                    items[row] = parts[self.types[column]]
            row += 1
        for column in range(width + 1):
            drop_rows(self._lists[column], gone, dropped)
            insert_rows(self._lists[column], places, new[column])


@cfunc
def _bisect(entities: list[Any], wanted: int, low: int) -> int:
    """The first row from `low` whose entity is not below this one. It tries `low` first."""
    high: int = len(entities)
    middle: int = low
    while low < high:
        entity: int = entities[middle]
        if entity < wanted:
            low = middle + 1
        else:
            high = middle
        middle = (low + high) >> 1
    return low


@cclass
class Rows:
    """The rows that matched when a query was made."""

    _table: Table
    _frozen: FrozenLists
    _version: int
    _cursor: Any

    def __init__(self, table: Table) -> None:
        if table is None:
            raise TypeError("a query is made by a world")
        self._table, self._frozen, self._version = table, table.freeze(), table.version
        self._cursor = None

    def __len__(self) -> int:
        return len(self._lists()[0])

    def __iter__(self) -> Any:
        self._lists()
        cursor: RowCursor = RowCursor.__new__(RowCursor)
        cursor.start(self._table, self._frozen, self._version)
        return cursor

    def __next__(self) -> Any:
        self._cursor = self._cursor or iter(self)
        return next(self._cursor)

    def _column(self, kind: type | None) -> list[Any]:
        """The components of one type, or with None the entities. To be read at once."""
        lists = self._lists()
        if kind is not None and kind not in self._table.types:
            raise KeyError(f"{kind.__name__} is not in this query; add it to query(...)")
        return lists[0 if kind is None else self._table.types.index(kind) + 1]  # type: ignore[no-any-return]

    @cfunc
    def _lists(self) -> tuple[Any, ...]:
        if self._frozen is None:
            raise TypeError("a query is made by a world")
        return self._frozen.lists


@final
@cclass
class RowCursor:
    """Passes over a row whose entity has left since, and gives the others' present components."""

    _table: Table
    _frozen: FrozenLists | None
    _version: int
    _row: int
    _spare: list[Any]
    entity: Any
    """Of the row that `advance` has come to."""

    def __iter__(self) -> "RowCursor":
        return self

    def __next__(self) -> Any:
        while self._frozen is not None:
            count: int = len(self._table.types) + 1
            lists: tuple[Any, ...] = self._frozen.lists
            row = row_across(lists, count, self._row, self._spare)
            if row is None:
                self._frozen = None
                break
            self._row += 1
            if self._table.version == self._version:
                return row
            parts: dict[Any, Any] | None = self._table.parts_of(row[0])
            if parts is not None:
                return (row[0], *[parts[kind] for kind in self._table.types])
        raise StopIteration

    @cfunc
    def advance(self) -> bool:
        """Goes to the next row without making a tuple of it. Returns whether there is one."""
        while self._frozen is not None:
            entities: list[Any] = self._frozen.lists[0]
            if self._row >= len(entities):
                break
            self.entity = entities[self._row]
            self._row += 1
            if self._table.version == self._version or self._table.parts_of(self.entity):
                return True
        return False

    @cfunc
    def part(self, column: int) -> Any:
        """A component of that row."""
        if self._frozen is not None and self._table.version == self._version:
            parts: list[Any] = self._frozen.lists[column + 1]
            return parts[self._row - 1]
        by_type: Any = self._table.parts_of(self.entity)
        return by_type[self._table.types[column]]

    @cfunc
    def start(self, table: Table, frozen: FrozenLists, version: int) -> None:
        self._table, self._version, self._row, self._spare = table, version, 0, [None]
        self._frozen = frozen
