"""The functions that labels and bars ask for their values."""

from collections.abc import Callable
from typing import Any

from ecs_hyperview.core.world import World

SPARE = 256
"""How many functions of despawned entities may be kept, for a load that brings them back."""


class Bindings:
    """A world resource. Like event handlers, its functions are not saved, and outlast a load."""

    def __init__(self) -> None:
        self._functions: dict[int, Callable[[], Any]] = {}
        self._limit = SPARE

    def __len__(self) -> int:
        return len(self._functions)

    def bind(self, world: World, entity: int, function: Callable[[], Any] | None) -> None:
        """Sets an entity's function, or clears one left from before a load reused its id."""
        self._functions.pop(entity, None)
        if len(self._functions) >= self._limit:
            self._functions = {e: f for e, f in self._functions.items() if world.alive(e)}
            self._limit = 2 * len(self._functions) + SPARE
        if function is not None:
            self._functions[entity] = function

    def find(self, entity: int) -> Callable[[], Any] | None:
        return self._functions.get(entity)
