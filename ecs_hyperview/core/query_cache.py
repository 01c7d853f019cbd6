"""A cache of esper's answers, which it would work out afresh after each spawn or despawn."""

from collections.abc import Collection
from typing import Any, NamedTuple

from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.store import Parts, Store
from ecs_hyperview.kernel.fields.journal import Journal
from ecs_hyperview.kernel.fields.schema import SCHEMAS


class _Archetype(NamedTuple):
    """What the coming or going of an entity with certain types has to update."""

    tables: set[Table]
    watchers: list[set[int]]
    checked: list[type]


class QueryCache:
    """Derived from the store, and patched as that changes. Nothing is here alone."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.parts: dict[int, Parts] = {}
        self.journals: dict[type, Journal] = {}
        self._tables: dict[tuple[tuple[type, ...], tuple[type, ...]], Table] = {}
        self._archetypes: dict[tuple[type, ...], _Archetype] = {}
        self._counts: dict[tuple[type, ...], int] = {}
        self._watchers: dict[type, list[set[int]]] = {}

    def table(self, types: tuple[type, ...], without: tuple[type, ...]) -> Table:
        table = self._tables.get((types, without))
        if table is None:
            for kind in types + without:
                if not isinstance(kind, type):
                    raise TypeError(f"a query takes component types, not {kind!r}")
            table = self._tables[types, without] = Table(types, without)
            self._archetypes.clear()
            with self._store:
                for entity in self._store.having(types):
                    if table.matches(frozenset(self.parts[entity])):
                        table.insert(entity, self.parts[entity])
        return table

    def watch(self, types: tuple[type, ...]) -> set[int]:
        changed = {e for e, parts in self.parts.items() if not parts.keys().isdisjoint(types)}
        for kind in types:
            self._watchers.setdefault(kind, []).append(changed)
        self._archetypes.clear()
        return changed

    def journal(self, kind: type) -> Journal:
        if kind not in self.journals:
            if kind not in SCHEMAS:
                raise TypeError(f"writes to a {kind.__name__} go unseen; mark it with @component")
            self.journals[kind] = Journal(SCHEMAS[kind])
        return self.journals[kind]

    def owner(self, part: object) -> int | None:
        journal = self.journals.get(type(part))
        return None if journal is None else journal.owner(part)

    def unwatch(self, changed: set[int]) -> None:
        for journal in self.journals.values():
            journal.watchers = [other for other in journal.watchers if other is not changed]
        for sets in self._watchers.values():
            sets[:] = [other for other in sets if other is not changed]
        self._archetypes.clear()

    def types(self) -> set[type]:
        """The types that some entity has."""
        return {kind for kinds, count in self._counts.items() if count for kind in kinds}

    def put(self, entity: int, new: Parts | None) -> None:
        """Gives an entity its new components. None removes the entity."""
        old = self.parts.get(entity)
        if new is None:
            self._remove(entity, self.parts.pop(entity))
        elif old is None:
            self.parts[entity] = new
            self._add(entity, new)
        else:
            self.parts[entity] = new
            self._change(entity, old, new)

    def touch(self, kind: type, entities: Collection[int]) -> None:
        """Tells those who watch a type to look at these entities again."""
        for changed in self._watchers.get(kind, ()):
            changed.update(entities)

    def _add(self, entity: int, parts: Parts) -> None:
        tables, watchers, checked = self._count(parts, 1)
        for table in tables:
            table.insert(entity, parts)
        for changed in watchers:
            changed.add(entity)
        for kind in checked:
            self.journal(kind).enter(entity, parts[kind])

    def _remove(self, entity: int, parts: Parts) -> None:
        tables, watchers, checked = self._count(parts, -1)
        for table in tables:
            table.delete(entity)
        for changed in watchers:
            changed.add(entity)
        for kind in checked:
            self.journal(kind).leave(entity, parts[kind])

    def _change(self, entity: int, old: Parts, new: Parts) -> None:
        before, after = self._count(old, -1).tables, self._count(new, 1).tables
        for table in before - after:
            table.delete(entity)
        for table in after:
            (table.replace if table in before else table.insert)(entity, new)
        for kind, part in difference(old, new):
            if kind in CHECKED:
                self.journal(kind).leave(entity, part)
            self.touch(kind, (entity,))
        for kind, part in difference(new, old):
            if kind in CHECKED:
                self.journal(kind).enter(entity, part)
            self.touch(kind, (entity,))

    def _count(self, parts: Parts, change: int) -> _Archetype:
        """Counts an entity with these types in or out, and returns whom that concerns."""
        kinds = tuple(parts)
        self._counts[kinds] = self._counts.get(kinds, 0) + change
        archetype = self._archetypes.get(kinds)
        if archetype is None:
            watchers = {id(it): it for kind in kinds for it in self._watchers.get(kind, ())}
            archetype = self._archetypes[kinds] = _Archetype(
                {table for table in self._tables.values() if table.matches(frozenset(kinds))},
                list(watchers.values()),
                [kind for kind in kinds if kind in CHECKED],
            )
        return archetype


def difference(these: Parts | None, those: Parts | None) -> list[tuple[type, Any]]:
    """The components of `these` that are not in `those`."""
    if not these or not those:
        return list((these or {}).items())
    return [(k, part) for k, part in these.items() if k not in those or those[k] is not part]
