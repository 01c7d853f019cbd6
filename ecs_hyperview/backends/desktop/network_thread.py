"""The thread in which the network's libraries run, and what carries messages out of it."""

import asyncio
import functools
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from ecs_hyperview.backends.network import MAX_BACKLOG

CLOSING_SECONDS = 1.0
"""How long `close` waits for the last messages to leave."""
MESSAGE_OVERHEAD = 64
"""Bytes that each waiting message counts for besides its own, so that empty ones add up too."""

_T = TypeVar("_T")


@functools.cache
def event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="network", daemon=True).start()
    return loop


def start(work: Coroutine[Any, Any, _T]) -> Future[_T]:
    return asyncio.run_coroutine_threadsafe(work, event_loop())


class Inbox:
    """Messages that wait for the game's thread."""

    def __init__(self, limit: int = MAX_BACKLOG) -> None:
        self._messages: list[bytes] = []
        self._bytes, self._limit, self._lock = 0, limit, threading.Lock()

    def put(self, data: bytes) -> bool:
        """Returns False, and keeps nothing, if it is full."""
        with self._lock:
            if fits := self._bytes + len(data) <= self._limit:
                self._messages.append(data)
                self._bytes += len(data) + MESSAGE_OVERHEAD
        return fits

    def take(self) -> list[bytes]:
        with self._lock:
            messages, self._messages, self._bytes = self._messages, [], 0
        return messages
