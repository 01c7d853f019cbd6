"""The entities of a save that has been read."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from ecs_hyperview.core.entities import Parts
from ecs_hyperview.core.registry import (
    prefix_in,
)
from ecs_hyperview.core.world import SavedEntities
from ecs_hyperview.kernel.fields.records import are_rising, types_in
from ecs_hyperview.saves.columns import unpack_ints
from ecs_hyperview.saves.decoding import SaveDecoder
from ecs_hyperview.saves.problems import Fault, at, expect, shown
from ecs_hyperview.saves.tables import SavedTable, read_table

MAX_ENTITIES = 2_000_000

_T = TypeVar("_T")


class ReadEntities(SavedEntities):
    """Holds them by class, as a save does, and puts an entity together only when asked."""

    def __init__(self, alive: list[int]) -> None:
        self.alive = alive
        self.tables: dict[type, SavedTable] = {}
        self.records: dict[type, dict[int, Any]] = {}
        """The components that are in no table, by class and entity."""
        self._rows: dict[type, dict[int, int]] = {}

    @cached_property
    def ids(self) -> set[int]:
        return set(self.alive)

    def __len__(self) -> int:
        return len(self.alive)

    def __iter__(self) -> Iterator[int]:
        return iter(self._all)

    def __getitem__(self, entity: int) -> Mapping[type, Any]:
        if "_all" in vars(self):
            return self._all[entity]
        if entity not in self.ids:
            raise KeyError(entity)
        parts = {kind: held[entity] for kind, held in self.records.items() if entity in held}
        for kind, table in self.tables.items():
            if (row := self.rows(kind).get(entity)) is not None:
                (parts[kind],) = table.parts([row])
        return parts

    def query(self, kind: type[_T]) -> list[tuple[int, _T]]:
        found = dict(self.records.get(kind, {}))
        if table := self.tables.get(kind):
            found.update(zip(table.entities, table.parts(range(len(table.entities))), strict=True))
        return sorted(found.items())

    def rows(self, kind: type) -> dict[int, int]:
        """Each entity's row in the table of this class."""
        if kind not in self._rows:
            entities = self.tables[kind].entities if kind in self.tables else []
            self._rows[kind] = dict(zip(entities, range(len(entities)), strict=True))
        return self._rows[kind]

    @cached_property
    def _all(self) -> dict[int, Parts]:
        entities: dict[int, Parts] = {entity: {} for entity in self.alive}
        for kind in self.tables | self.records:
            for entity, part in self.query(kind):  # type: ignore[var-annotated]
                entities[entity][kind] = part
        return entities


def read_entities(document: dict[str, Any], decoder: SaveDecoder, next_entity: int) -> ReadEntities:
    rows = expect(document.get("entities"), list, "entities")
    listed: list[Any] = [expect(row, dict, "an entity").get("id") for row in rows]
    everyone = document.get("alive", listed)
    with at("its list of entities"):
        alive = unpack_ints(everyone, "alive")
    saved = _alive(alive, next_entity)
    for name, node in sorted(expect(document.get("tables", {}), dict, "tables").items()):
        with at(f"the table {shown(name)}"):
            ids = alive if node["entities"] == everyone else _some_of(saved, node["entities"])
            table = read_table(name, ids, node["fields"], decoder)
            if ids and saved.tables.setdefault(table.layout.kind, table) is not table:
                raise Fault("is there twice")
    for entity, row in zip(listed, rows, strict=True):
        for node in expect(row.get("components"), list, "an entity's components"):
            name = node.get("$type") if type(node) is dict else None
            name = name if type(name) is str and name.isprintable() else ""
            known = name.removeprefix(prefix_in(name))
            with at(f"entity {shown(entity)}: {(known or 'a component')[:80]}"):
                part = decoder.decode(node)
                held = saved.records.setdefault(type(part), {})
                if entity not in saved.ids:
                    raise Fault("belongs to an entity that is not alive")
                if entity in held or entity in saved.rows(type(part)):
                    raise Fault("is there twice")
                held[int(entity)] = part
    return saved


def _some_of(saved: ReadEntities, node: Any) -> list[int]:
    ids = unpack_ints(node, "entities")
    if len(saved.ids.intersection(ids)) != len(ids):
        raise Fault("lists an entity twice, or one that is not alive")
    return ids if types_in(ids) == {int} else list(map(int, ids))


def _alive(alive: list[Any], next_entity: int) -> ReadEntities:
    if len(alive) > MAX_ENTITIES:
        raise Fault(f"has {len(alive):,} entities; the limit is {MAX_ENTITIES:,}")
    if are_rising(alive, 0, next_entity):
        return ReadEntities(alive)
    seen = set()
    for entity in alive:
        if not 0 < expect(entity, int, "an entity's id") < next_entity:
            raise Fault(f"has entity {shown(entity)}, but ids run from 1 to below next_entity")
        if entity in seen:
            raise Fault(f"has entity {entity} twice")
        seen.add(entity)
    return ReadEntities(alive)
