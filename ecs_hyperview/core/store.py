"""One world's share of esper, which stores its entities and whose state is module globals."""

import itertools
import threading
from collections.abc import Mapping
from typing import Any

import esper

Parts = dict[type, Any]
"""An entity's components by type. Replaced as a whole, never changed in place."""

# esper's public calls do all of the work. Two of its globals are shortcuts, used where they exist:
# without `_entity_count` ids are skipped one by one, and without `_context_map` a world is freed
# by `close` alone.
_globals: dict[str, Any] = vars(esper)
_lock = threading.RLock()
_serials = itertools.count(1)


class _Probe:
    """A component that nothing has: its query is a new list after any structural change."""


class Store:
    """An esper context. `with store:` makes it the current one, which its methods need."""

    def __init__(self) -> None:
        self.next_id = 1
        """The id that the next entity gets."""
        self._name = f"ecs_hyperview.{next(_serials)}"
        self._parked: object = None
        self._previous: list[str] = []
        with self:
            self._settle()

    def __enter__(self) -> None:
        _lock.acquire()
        if self._parked is not None:
            _globals["_context_map"][self._name], self._parked = self._parked, None
        self._previous.append(esper.current_world)
        if esper.current_world != self._name:
            esper.switch_world(self._name)

    def __exit__(self, *error: object) -> None:
        previous = self._previous.pop()
        if previous != esper.current_world:
            esper.switch_world(previous)
        if not self._previous:
            # Kept by esper, a component that refers to its world would keep that alive for ever.
            self._parked = _globals.get("_context_map", {}).pop(self._name, None)
        _lock.release()

    @property
    def can_go_back(self) -> bool:
        """Whether `write` and `skip_to` take an id below the next one."""
        return "_entity_count" in _globals

    def changed(self) -> bool:
        """Whether it is current and raw esper calls have changed it. Does deferred deletes."""
        if esper.current_world != self._name:
            return False
        try:
            esper.clear_dead_entities()
        except KeyError:  # One was gone already, and esper would raise for it from now on.
            self.replace(self.read(), self.next_id)
            return True
        return esper.get_component(_Probe) is not self._probe

    def read(self) -> dict[int, Parts]:
        """Every entity's components."""
        unused = esper.create_entity()
        esper.delete_entity(unused, immediate=True)
        self.next_id = unused + 1
        self.skip_to(unused)
        return {
            entity: _parts(entity) for entity in esper.get_entities() if esper.entity_exists(entity)
        }

    def having(self, kinds: tuple[type, ...]) -> list[int]:
        """The entities that esper's query for these types finds, in id order."""
        rows: list[tuple[int, Any]] = esper.get_components(*kinds)
        return sorted([entity for entity, _ in rows] if kinds else esper.get_entities())

    def write(self, entity: int, old: Parts | None, new: Parts | None) -> None:
        """Changes an entity's components from `old` to `new`. None is no entity."""
        if new is None:
            esper.delete_entity(entity, immediate=True)
        elif old is None:
            if entity != self.next_id:
                self.skip_to(entity)
            self.next_id = esper.create_entity(*new.values()) + 1
        else:
            for kind in old.keys() - new.keys():
                esper.try_remove_component(entity, kind)
            for kind, part in new.items():
                if kind not in old or old[kind] is not part:
                    esper.add_component(entity, part, kind)
        self._settle()

    def replace(self, entities: Mapping[int, Parts], next_id: int) -> None:
        """Swaps in another set of entities, ids included."""
        esper.clear_database()
        self.next_id = 1
        for entity in sorted(entities):
            self.write(entity, None, {})
            for kind, part in entities[entity].items():
                esper.add_component(entity, part, kind)
        self.skip_to(next_id)

    def skip_to(self, entity: int) -> None:
        """Makes this the next id. esper has no call for that."""
        if self.can_go_back:
            _globals["_entity_count"], self.next_id = itertools.count(entity), entity
        while self.next_id < entity:
            esper.delete_entity(esper.create_entity(), immediate=True)
            self.next_id += 1
        self._settle()

    def _settle(self) -> None:
        self._probe = esper.get_component(_Probe)


def _parts(entity: int) -> Parts:
    """Each component by the type that esper keeps it under: its own, or a base as its alias."""
    parts: tuple[Any, ...] = esper.components_for_entity(entity)
    return {
        next((k for k in type(p).__mro__ if esper.try_component(entity, k) is p), type(p)): p
        for p in parts
    }
