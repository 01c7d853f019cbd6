"""Takes turns at esper, whose state is module globals."""

from typing import Any, final

import esper

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.fields.locking import lock_worlds, unlock_worlds

_ESPER: dict[str, Any] = vars(esper)
_GLOBALS: tuple[str, ...] = (
    "_entity_count",
    "_components",
    "_entities",
    "_dead_entities",
    "_get_component_cache",
    "_get_components_cache",
    "_processors",
    "_processors_dict",
    "_cache_dirty",
    "process_times",
    "event_registry",
)
"""Those of a context, in the order of the tuples in esper's `_context_map`."""


@final
@cclass
class EsperContext:
    """`with context:` makes it esper's current one, and keeps other threads out of all worlds."""

    _name: str
    _state: tuple[Any, ...]
    _previous: list[str]

    def __init__(self, name: str, state: tuple[Any, ...]) -> None:
        self._name, self._state, self._previous = name, state, []

    def __enter__(self) -> None:
        self.enter()

    def __exit__(self, *error: object) -> None:
        self.leave()

    @cfunc
    def enter(self) -> None:
        lock_worlds()
        current = _ESPER["current_world"]
        self._previous.append(current)
        if current is not self._name:
            contexts: dict[str, Any] = _ESPER["_context_map"]
            contexts[current] = tuple([_ESPER[name] for name in _GLOBALS])
            _switch(self._name, self._state)

    @cfunc
    def leave(self) -> None:
        previous, current = self._previous.pop(), _ESPER["current_world"]
        contexts: dict[str, Any] = _ESPER["_context_map"]
        if current is self._name and previous is not current and previous in contexts:
            _switch(previous, contexts[previous])
        elif previous is not current:  # The game has switched too.
            esper.switch_world(previous)
        if not self._previous:
            # Kept by esper, a component that refers to its world would keep that alive for ever.
            contexts.pop(self._name, None)
        unlock_worlds()


@cfunc
def _switch(name: object, state: tuple[Any, ...]) -> None:
    """The second half of `esper.switch_world`, which is too slow to call around every hook."""
    for index in range(min(len(state), len(_GLOBALS))):
        _ESPER[_GLOBALS[index]] = state[index]
    _ESPER["_current_world"] = _ESPER["current_world"] = name
