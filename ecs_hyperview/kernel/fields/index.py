"""esper's two maps, from entities to components and from types to entities, and their readers."""

from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.counting import StepClock
from ecs_hyperview.kernel.fields.journal import Journal
from ecs_hyperview.kernel.fields.schema import SCHEMAS
from ecs_hyperview.kernel.fields.table import Table


@final
@cclass
class TypeIndex:
    """The entities that have one type of component, and whom a change to that concerns."""

    kind: type
    members: set[int]
    version: int
    journal: Journal | None
    met: bool
    vetted: bool
    """Whether any object of this type will do as a component."""
    watchers: list[set[int]]
    tables: list[Table]
    """Those that name it, as needed or as barred."""
    keyed: list[Table]
    """Each table is keyed by just one type that it needs, so that a spawn tests it once."""

    def __init__(self, kind: type) -> None:
        self.kind, self.members, self.version = kind, set(), 0
        self.journal, self.met, self.vetted = None, False, False
        self.watchers, self.tables, self.keyed = [], [], []


@final
@cclass
class EntityIndex:
    """Every structural change is made here. The Store runs the hooks."""

    parts: dict[int, dict[Any, Any]]
    """Each entity's components by type."""
    types: dict[Any, TypeIndex]
    journals: list[Journal]
    add_hooks: dict[Any, tuple[Any, ...]]
    remove_hooks: dict[Any, tuple[Any, ...]]
    next_id: int
    count: int
    watchers: list[set[int]]
    """Live sets, which get the entity of every structural change."""
    clocks: list[StepClock]
    """They are notified of every entity that is despawned."""
    bare: set[int]
    """The entities that have no component."""
    before: dict[int, Any]
    """What each entity that a raw esper call has touched had until then, or None."""
    dead: set[int]
    """esper's deferred deletes."""
    caches: tuple[dict[Any, Any], dict[Any, Any]]
    """esper's cached queries."""
    _meet: Callable[[type], object]
    _tables: dict[Any, Table]
    _untyped: list[Table]
    _touched: list[Table]
    _unsettled: int
    """How many of those count. The list never shrinks, since that would reallocate it."""

    def __init__(self, meet: Callable[[type], object]) -> None:
        """`meet(kind)` is called before the first component of each type is stored."""
        self._meet, self.watchers, self.clocks = meet, [], []
        self.parts, self.types, self.before, self._tables = {}, {}, {}, {}
        self.bare, self.dead, self.caches = set(), set(), ({}, {})
        self.journals, self.add_hooks, self.remove_hooks = [], {}, {}
        self.next_id, self.count, self._untyped, self._touched = 1, 0, [], []
        self._unsettled = 0

    def of(self, kind: type) -> TypeIndex:
        return self.record(kind)

    def journal(self, kind: type) -> Journal:
        journal: Journal | None = self.journal_of(self.record(kind))
        if journal is None:
            raise TypeError(f"writes to a {kind.__name__} go unseen; mark it with @component")
        return journal

    def assign(self, entity: Any, parts: dict[Any, Any] | None) -> None:
        """Gives an entity exactly these components. None removes it."""
        for kind in parts or ():
            self.greet(kind)
        self.put(entity, None if parts is None else parts.copy())

    def note_raw(self, entity: Any) -> None:
        """Says that esper is about to change an entity."""
        if entity not in self.before:
            parts: dict[Any, Any] | None = self.parts.get(entity)
            self.before[entity] = None if parts is None else parts.copy()
        self.settle()

    @cfunc
    def record(self, kind: type) -> TypeIndex:
        record: TypeIndex | None = self.types.get(kind)
        if record is None:
            if not isinstance(kind, type):
                raise TypeError(f"expected the class of a component, not {kind!r}")
            record = self.types[kind] = TypeIndex(kind)
            self.journal_of(record)
        return record

    @cfunc
    def greet(self, kind: type) -> TypeIndex:
        record: TypeIndex = self.record(kind)
        if not record.met:
            record.met = True
            self._meet(kind)
        return record

    @cfunc
    def journal_of(self, record: TypeIndex) -> Journal | None:
        """A class may be marked by `component` at any time."""
        if record.journal is None and record.kind in SCHEMAS:
            journal: Journal = Journal(SCHEMAS[record.kind])
            for entity in sorted(record.members):
                if record.kind in self.parts.get(entity, ()):
                    journal.admit(entity, self.parts[entity][record.kind])
            record.journal = journal
            self.journals.append(journal)
        return record.journal

    @cfunc
    def table(self, types: tuple[Any, ...], without: tuple[Any, ...]) -> Table:
        key = (types, without) if without else types
        table: Table | None = self._tables.get(key)
        if table is not None:
            return table
        for kind in types + without:
            if not isinstance(kind, type):
                raise TypeError(f"a query takes component types, not {kind!r}")
        table = self._tables[key] = Table(types, without, self.parts, self.before)
        record: TypeIndex
        rarest: TypeIndex | None = None
        candidates: Any = self.parts
        for kind in types:
            record = self.record(kind)
            if rarest is None or len(record.tables) <= len(rarest.tables):
                rarest = record
            if len(record.members) < len(candidates):
                candidates = record.members
        (self._untyped if rarest is None else rarest.keyed).append(table)
        for kind in dict.fromkeys(types + without):
            self.record(kind).tables.append(table)
        for entity in candidates:
            if table.parts_of(entity) is not None:
                table.touch(entity)
        return table

    @cfunc
    def flush(self) -> None:
        """Has every table catch up, and so let go of the components that have left it."""
        table: Table
        for table in list(self._tables.values()):
            table.flush()

    @cfunc
    def is_behind(self) -> bool:
        """Whether raw esper calls have changed anything."""
        return len(self.before) > 0 or len(self.dead) > 0 or len(self.parts) != self.count

    @cfunc
    def take_raw(self) -> list[tuple[Any, Any, Any]]:
        """Redoes those changes as our own. Returns each entity, with its parts before and after."""
        for entity in self.dead:
            if entity in self.parts:
                self.note_raw(entity)
                del self.parts[entity]
        self.dead.clear()
        expected: int = self.count
        for entity, old in self.before.items():
            expected += (entity in self.parts) - (old is not None)
        if expected != len(self.parts):  # Deleting a bare entity touches no type's members.
            for entity in self.bare.difference(self.parts):
                self.before.setdefault(entity, {})
        edits = [(e, self.before[e], self.parts.pop(e, None)) for e in sorted(self.before)]
        for entity, old, _ in edits:
            if old is not None:
                self.parts[entity] = old.copy()
        self.before.clear()
        self.count = len(self.parts)
        for entity, _, new in edits:
            self.assign(entity, new)
        return edits

    @cfunc
    def put(self, entity: Any, new: dict[Any, Any] | None) -> None:
        parts: dict[Any, Any] | None = self.parts.get(entity)
        if parts is None:
            if new is not None:
                self.create(entity, new)
        elif new is None:
            self.destroy(entity, parts)
        else:
            for kind in [kind for kind in parts if kind not in new]:
                self.delete(entity, parts, self.record(kind))
            for kind, part in new.items():
                self.insert(entity, parts, self.record(kind), part)
        self.settle()

    @cfunc
    def create(self, entity: Any, parts: dict[Any, Any]) -> None:
        for kind, part in parts.items():
            record: TypeIndex = self.record(kind)
            self._attach(entity, record, part)
            self._touch(entity, parts, record.keyed)
        self._touch(entity, parts, self._untyped)
        self.parts[entity] = parts
        self.count += 1
        if not parts:
            self.bare.add(entity)

    @cfunc
    def destroy(self, entity: Any, parts: dict[Any, Any]) -> None:
        del self.parts[entity]
        self.count -= 1
        clock: StepClock
        for clock in self.clocks:
            clock.notify(entity)
        for kind, part in parts.items():
            record: TypeIndex = self.record(kind)
            self._detach(entity, record, part)
            self._touch(entity, parts, record.keyed)
        self._touch(entity, parts, self._untyped)
        if not parts:
            self.bare.discard(entity)

    @cfunc
    def insert(self, entity: Any, parts: dict[Any, Any], record: TypeIndex, part: object) -> None:
        if not parts:
            self.bare.discard(entity)
        old = parts.get(record.kind, parts)
        if old is parts:
            self._touch(entity, parts, record.tables)
            self._attach(entity, record, part)
            parts[record.kind] = part
            self._touch(entity, parts, record.tables)
        elif old is not part:
            record.members.add(entity)  # Raw esper calls may have taken it out.
            self.replace(entity, parts, record, old, part)
        del old  # Last, since a finalizer may call the world.

    @cfunc
    def replace(
        self, entity: Any, parts: dict[Any, Any], record: TypeIndex, old: object, new: object
    ) -> None:
        if record.journal is not None:
            record.journal.replace(entity, old, new)
        _tell(entity, record)
        parts[record.kind] = new
        self._touch(entity, parts, record.tables)

    @cfunc
    def delete(self, entity: Any, parts: dict[Any, Any], record: TypeIndex) -> None:
        self._touch(entity, parts, record.tables)
        part = parts.pop(record.kind)
        self._detach(entity, record, part)
        self._touch(entity, parts, record.tables)
        if not parts:
            self.bare.add(entity)

    @cfunc
    def settle(self) -> None:
        """Ends a change."""
        cache: dict[Any, Any]
        for cache in self.caches:
            if cache:
                cache.clear()
        while self._unsettled:
            self._unsettled -= 1
            table: Table = self._touched[self._unsettled]
            table.settle()

    @cfunc
    def _touch(self, entity: Any, parts: dict[Any, Any], tables: list[Table]) -> None:
        changed: set[int]
        for changed in self.watchers:
            changed.add(entity)
        table: Table
        for table in tables:
            if table.matches(parts):
                table.touch(entity)
                if self._unsettled == len(self._touched):
                    self._touched.append(table)
                self._touched[self._unsettled] = table
                self._unsettled += 1

    @cfunc
    def _attach(self, entity: Any, record: TypeIndex, part: object) -> None:
        if record.journal is not None:
            record.journal.admit(entity, part)
        record.members.add(entity)
        _tell(entity, record)

    @cfunc
    def _detach(self, entity: Any, record: TypeIndex, part: object) -> None:
        if record.journal is not None:
            record.journal.dismiss(entity, part)
        record.members.discard(entity)
        _tell(entity, record)


@cfunc
def _tell(entity: Any, record: TypeIndex) -> None:
    record.version += 1
    changed: set[int]
    for changed in record.watchers:
        changed.add(entity)
