"""One world's share of esper, whose state is module globals."""

import itertools
import threading
from typing import Any

import esper

# esper has no call that restores an entity id or drops a bad deferred delete, and its registry
# would keep a dropped world's components alive. This module alone reaches past its public calls.
_esper: dict[str, Any] = vars(esper)
_lock = threading.RLock()
_serials = itertools.count(1)


class _Probe:
    """A component that nothing has: its query is a new list after any structural change."""


class Store:
    """An esper context. `with store:` makes it the current one, and restores the last after."""

    def __init__(self) -> None:
        self._name = f"ecs_hyperview.{next(_serials)}"
        self._parked: object = None
        self._previous: list[str] = []
        with self:
            self.settle()

    def __enter__(self) -> None:
        _lock.acquire()
        if self._parked is not None:
            _esper["_context_map"][self._name], self._parked = self._parked, None
        self._previous.append(esper.current_world)
        if esper.current_world != self._name:
            esper.switch_world(self._name)

    def __exit__(self, *error: object) -> None:
        previous = self._previous.pop()
        if previous != esper.current_world:
            esper.switch_world(previous)
        if not self._previous:
            self._parked = _esper["_context_map"].pop(self._name)
        _lock.release()

    @property
    def next_id(self) -> int:
        """The id that the next entity gets. The store must be current."""
        entity: int = next(_esper["_entity_count"])
        self.next_id = entity
        return entity

    @next_id.setter
    def next_id(self, entity: int) -> None:
        _esper["_entity_count"] = itertools.count(entity)

    def settle(self) -> None:
        """Marks every change so far as known."""
        self._probe = esper.get_component(_Probe)

    def changed(self) -> bool:
        """Whether the store is current and has had a change since `settle`."""
        return esper.current_world == self._name and (
            esper.get_component(_Probe) is not self._probe or bool(_esper["_dead_entities"])
        )

    def read(self) -> dict[int, dict[type, Any]]:
        """Carries out deferred deletes, then returns every entity's components by type."""
        _esper["_dead_entities"].intersection_update(_esper["_entities"])
        esper.clear_dead_entities()
        self.settle()
        return {entity: dict(parts) for entity, parts in _esper["_entities"].items()}

    def write(self, entity: int, old: dict[type, Any] | None, new: dict[type, Any] | None) -> None:
        """Changes an entity's components from `old` to `new`. None is no entity."""
        if new is None:
            esper.delete_entity(entity, immediate=True)
        elif old is None:
            following = max(self.next_id, entity + 1)
            self.next_id = entity
            esper.create_entity(*new.values())
            self.next_id = following
        else:
            for kind in old.keys() - new.keys():
                esper.remove_component(entity, kind)
            for kind, part in new.items():
                if kind not in old or old[kind] is not part:
                    esper.add_component(entity, part, kind)
        self.settle()
