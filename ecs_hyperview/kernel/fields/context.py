"""Takes turns at esper, whose state is module globals."""

import threading
from typing import Any, final

import esper

from ecs_hyperview.kernel.common.native import cclass, cfunc

_ESPER: dict[str, Any] = vars(esper)
_LOCK = threading.RLock()
_acquire, _release = _LOCK.acquire, _LOCK.release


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
        _acquire()
        current = _ESPER["current_world"]
        if not self._previous:
            _ESPER["_context_map"][self._name] = self._state
        self._previous.append(current)
        if current is not self._name:
            esper.switch_world(self._name)

    @cfunc
    def leave(self) -> None:
        previous = self._previous.pop()
        if previous is not _ESPER["current_world"]:
            esper.switch_world(previous)
        if not self._previous:
            # Kept by esper, a component that refers to its world would keep that alive for ever.
            _ESPER["_context_map"].pop(self._name, None)
        _release()


@cfunc
def lock_worlds() -> None:
    _acquire()


@cfunc
def unlock_worlds() -> None:
    _release()
