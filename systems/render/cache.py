"""Keeps what is dear to make for as long as frames go on using it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

_T = TypeVar("_T")


class FrameCache:
    """Keeps what the latest two frames used and nothing older, so changing text leaks nothing."""

    def __init__(self) -> None:
        self._before: dict[Hashable, Any] = {}
        self._now: dict[Hashable, Any] = {}

    def begin(self) -> None:
        self._before, self._now = self._now, {}

    def get(self, key: Hashable, make: Callable[..., _T], *arguments: Any) -> _T:
        if key not in self._now:
            self._now[key] = self._before.pop(key) if key in self._before else make(*arguments)
        found: _T = self._now[key]
        return found
