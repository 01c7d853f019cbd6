"""Which handlers, hooks and systems a game has on, for a rollback to go back to."""

from types import MethodType
from typing import Any

from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.world import World

# ruff: noqa: SLF001 - this is a part of World, kept apart since only a rollback needs it.


class Listeners:
    """What a library's plugin has added since stays, since that plugin stays installed."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tables = [table.copy() for table in _tables_of(world)]
        self._plugins = tuple(world._plugins)
        self._entries, self._added = world._schedule.entries, world._schedule._added

    def are_current(self) -> bool:
        """Whether the game has added and removed none since. A library's plugin may have come."""
        world = self._world
        for table, then in zip(_tables_of(world), self._tables, strict=True):
            if any(self._merged(now, then.get(kind, ())) != now for kind, now in table.items()):
                return False
        changed = set(world._schedule.entries) ^ set(self._entries)
        return all(id(it) in world._lasting and not it.removed for it in changed)

    def restore(self) -> None:
        world, schedule = self._world, self._world._schedule
        for plugin in [it for it in world._plugins if not (it in self._plugins or prefix_of(it))]:
            world.unuse(plugin)
        for table, then in zip(_tables_of(world), self._tables, strict=True):
            for kind in table | then if table != then else ():
                table[kind] = self._merged(table.get(kind, ()), then.get(kind, ()))
        if schedule.entries is not self._entries:
            new = [it for it in schedule._added if it not in self._added]
            for entry in self._added:
                entry.removed = entry not in self._entries
            for entry in new:
                entry.removed = entry.removed or id(entry) not in world._lasting
            schedule._arrange([*self._added, *(it for it in new if not it.removed)])

    def _merged(self, now: tuple[Any, ...], then: tuple[Any, ...]) -> tuple[Any, ...]:
        merged, known = list(then), set(map(id, then))
        for place, listener in enumerate(now):
            is_librarys = isinstance(listener, MethodType) and prefix_of(listener)
            stays = listener not in then if is_librarys else id(listener) in self._world._lasting
            if stays and id(listener) not in known:
                merged.insert(place, listener)
        return tuple(merged)


def _tables_of(world: World) -> tuple[dict[type, tuple[Any, ...]], ...]:
    return world._handlers, world._index.add_hooks, world._index.remove_hooks
