"""Shows a world's entities to esper as one of its contexts, and so learns of each raw call.

esper keeps a dict of each entity's components, and a set of each type's entities. The first is
the world's very own. The second it reaches through the stand-ins here, and it does so before
every change, which tells the world which entity to look at.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import esper

from ecs_hyperview.kernel.fields.context import EsperContext
from ecs_hyperview.kernel.fields.index import EntityIndex

_serials = itertools.count(1)


def context_for(index: EntityIndex) -> EsperContext:
    entities = _Ids(index), _Types(index), index.parts, index.dead, *index.caches
    processors_and_events: tuple[Any, ...] = [], {}, False, {}, {}
    return EsperContext(f"ecs_hyperview.{next(_serials)}", entities + processors_and_events)


class _Ids:
    """Stands for the counter of entities."""

    def __init__(self, index: EntityIndex) -> None:
        self._index = index

    def __next__(self) -> int:
        entity = self._index.next_id
        self._index.next_id += 1
        self._index.note_raw(entity)
        return entity


class _TypeMembers:
    """Stands for the set of the entities that have one type."""

    def __init__(self, index: EntityIndex, kind: type) -> None:
        self._index, self._members = index, index.of(kind).members

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[int]:
        return iter(self._members)

    def add(self, entity: int) -> None:
        if entity not in self._index.parts and entity not in self._index.before:
            raise KeyError(entity)
        self._index.note_raw(int(entity))
        self._members.add(int(entity))

    def discard(self, entity: int) -> None:
        self._index.note_raw(int(entity))
        self._members.discard(entity)


class _Types:
    """Stands for the dict of those sets, in which every type has one."""

    def __init__(self, index: EntityIndex) -> None:
        self._index = index

    def __contains__(self, kind: type) -> bool:
        return True

    def __getitem__(self, kind: type) -> _TypeMembers:
        return _TypeMembers(self._index, kind)

    def __delitem__(self, kind: type) -> None:
        """esper drops a set that is empty."""

    get = __getitem__

    def clear(self) -> None:
        """Is called by `clear_database`, which has just put in a counter of its own."""
        for entity in self._index.parts:
            self._index.note_raw(entity)
        for record in self._index.types.values():
            record.members.clear()
        self._index.next_id = 1
        vars(esper)["_entity_count"] = _Ids(self._index)
