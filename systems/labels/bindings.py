"""The functions that labels and bars ask for their values."""

from collections.abc import Callable
from typing import Any

from ecs_hyperview.core.world import World

SPARE = 256
"""How many functions of despawned entities may be kept, for a load that brings them back."""


class Bindings:
    """A world resource. Like event handlers, its functions are not saved, and outlast a load."""

    def __init__(self) -> None:
        self._functions: dict[tuple[int, type], Callable[[], Any]] = {}
        self._limit = SPARE

    def __len__(self) -> int:
        return len(self._functions)

    def bind(self, world: World, entity: int, kind: type, function: Callable[[], Any]) -> None:
        """Gives the entity's component of this type a function."""
        if len(self._functions) >= self._limit:
            self._functions = {key: f for key, f in self._functions.items() if world.has(*key)}
            self._limit = 2 * len(self._functions) + SPARE
        self._functions[entity, kind] = function

    def unbind(self, entity: int, component: object) -> None:
        """An add hook: a new component starts with no function, whatever had its id before."""
        self._functions.pop((entity, type(component)), None)

    def find(self, entity: int, kind: type) -> Callable[[], Any] | None:
        return self._functions.get((entity, kind))
