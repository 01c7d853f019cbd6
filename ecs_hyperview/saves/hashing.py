"""The encoder behind `state_hash`, for which only values count."""

import hashlib
from collections.abc import Mapping
from typing import Any

from ecs_hyperview.saves.encoding import INLINE_DEPTH, Encoder, compact
from ecs_hyperview.saves.names import Names


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("ascii")).hexdigest()[:32]


class HashEncoder(Encoder):
    """Refuses nothing, and does not tell one shared object from several equal ones.

    A game that gives one list of points to every follower has, after a load, a copy in the old
    followers and the original in new ones. That is still the same game.
    """

    def __init__(self, names: Names, live: Mapping[int, Any], shared: set[int]) -> None:
        super().__init__(names, live, shared)
        self._digests: dict[int, tuple[object, Any]] = {}

    def note_written(self, instances: list[Any]) -> None:
        pass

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
