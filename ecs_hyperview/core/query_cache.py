"""A cache of esper's answers, which it would work out afresh after each spawn or despawn."""

from typing import Any

from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.store import Parts, Store


class QueryCache:
    """Derived from the store, and patched as that changes. Nothing is here alone."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.parts: dict[int, Parts] = {}
        self.owners: dict[int, int] = {}
        """The entity that has each checked component, by the component's `id`."""
        self._tables: dict[tuple[tuple[type, ...], tuple[type, ...]], Table] = {}
        self._matching: dict[frozenset[type], set[Table]] = {}
        self._watchers: dict[type, list[set[int]]] = {}

    def table(self, types: tuple[type, ...], without: tuple[type, ...]) -> Table:
        table = self._tables.get((types, without))
        if table is None:
            for kind in types + without:
                if not isinstance(kind, type):
                    raise TypeError(f"a query takes component types, not {kind!r}")
            table = self._tables[types, without] = Table(types, without)
            self._matching.clear()
            with self._store:
                for entity in self._store.having(types):
                    if table.matches(frozenset(self.parts[entity])):
                        table.insert(entity, self.parts[entity])
        return table

    def watch(self, types: tuple[type, ...]) -> set[int]:
        changed = {e for e, parts in self.parts.items() if not parts.keys().isdisjoint(types)}
        for kind in types:
            self._watchers.setdefault(kind, []).append(changed)
        return changed

    def put(self, entity: int, new: Parts | None) -> None:
        """Gives an entity its new components. None removes the entity."""
        old = self.parts.get(entity)
        if new is None:
            del self.parts[entity]
        else:
            self.parts[entity] = new
        before, after = self._tables_of(old), self._tables_of(new)
        for table in before:
            if table not in after:
                table.delete(entity)
        if new is not None:
            for table in after:
                (table.replace if table in before else table.insert)(entity, new)
        owners, watchers = self.owners, self._watchers
        for kind, part in difference(old, new):
            owners.pop(id(part), None)
            for changed in watchers.get(kind, ()):
                changed.add(entity)
        for kind, part in difference(new, old):
            if kind in CHECKED:
                owners[id(part)] = entity
            for changed in watchers.get(kind, ()):
                changed.add(entity)

    def _tables_of(self, parts: Parts | None) -> set[Table]:
        if parts is None:
            return set()
        kinds = frozenset(parts)
        tables = self._matching.get(kinds)
        if tables is None:
            tables = {table for table in self._tables.values() if table.matches(kinds)}
            self._matching[kinds] = tables
        return tables


def difference(these: Parts | None, those: Parts | None) -> list[tuple[type, Any]]:
    """The components of `these` that are not in `those`."""
    if not these or not those:
        return list((these or {}).items())
    return [(k, part) for k, part in these.items() if k not in those or those[k] is not part]
