"""A world's own view of its store: components by entity, live tables and change sets."""

from typing import Any

from ecs_hyperview.components.rules import BUILT_IN
from ecs_hyperview.core.query import Table

Parts = dict[type, Any]
"""An entity's components by type. Replaced as a whole, never changed in place."""


class Index:
    """Follows each change, because asking esper afresh costs time in proportion to the world."""

    def __init__(self) -> None:
        self.parts: dict[int, Parts] = {}
        self.owners: dict[int, int] = {}
        """The entity that has each built-in component, by the component's `id`."""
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
            for entity, parts in sorted(self.parts.items()):
                if table.matches(frozenset(parts)):
                    table.insert(entity, parts)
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
            if kind in BUILT_IN:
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
