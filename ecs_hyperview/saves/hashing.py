"""The encoder behind `state_hash`, for which only values count."""

import hashlib
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ecs_hyperview.core.registry import (
    prefix_of,
)
from ecs_hyperview.kernel.fields.records import all_like
from ecs_hyperview.saves.encoding import INLINE_DEPTH, Encoder, compact
from ecs_hyperview.saves.layout import UNSET, default_of
from ecs_hyperview.saves.names import Names


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("ascii")).hexdigest()[:32]


class HashEncoder(Encoder):
    """Refuses nothing, and does not tell one shared object from several equal ones.

    A game that gives one list of points to every follower has, after a load, a copy in the old
    followers and the original in new ones. That is still the same game.

    It leaves out what a plugin offers and the game does not use, so that a release which adds
    a field or a resource does not change the hashes in players' replays.
    """

    def __init__(self, names: Names, live: Mapping[int, Any], shared: set[int]) -> None:
        super().__init__(names, live, shared)
        self._digests: dict[int, tuple[object, Any]] = {}

    def note_written(self, instances: list[Any]) -> None:
        pass

    def omits_field(self, kind: type, name: str, values: list[Any]) -> bool:
        default = _defaults(kind).get(name, MISSING)
        if type(default) in (list, dict, set):
            return not default and all(type(it) is type(default) and not it for it in values)
        return default is not MISSING and all_like(values, default)

    def state_of(self, resource: object, state: Any) -> Any:
        if not prefix_of(type(resource)):
            return state
        if type(state) is dict and all(type(key) is str for key in state):
            state = {key: item for key, item in state.items() if not _is_empty(item)}
        return UNSET if _is_empty(state) else state

    def _refuse(self, value: object, reason: str) -> Any:
        return {"$opaque": type(value).__name__}

    def _mutable(self, value: Any, depth: int) -> Any:
        key = id(value)
        if key not in self._digests:
            if depth > INLINE_DEPTH:
                return super()._mutable(value, depth)
            self._digests[key] = (value, {"$cycle": depth})
            self._digests[key] = (value, {"$digest": digest(compact(self._content(value, depth)))})
        return self._digests[key][1]


@lru_cache(maxsize=1024)
def _defaults(kind: type) -> dict[str, Any]:
    of_plugin = prefix_of(kind) and is_dataclass(kind)
    return {field.name: default_of(field) for field in fields(kind)} if of_plugin else {}


def _is_empty(state: Any) -> bool:
    if isinstance(state, dict):
        return all(type(key) is str and _is_empty(item) for key, item in state.items())
    if isinstance(state, list | tuple):
        return all(map(_is_empty, state))
    return state.size == 0 if isinstance(state, np.ndarray) else not state
