"""The backend of a test or a server: nobody is watching, listening or pressing keys."""

import functools
from collections.abc import Callable
from dataclasses import replace

from ecs_hyperview.backends.interface import Backend, NoWindowError, Window


class SilentSpeaker:
    device = None

    def hear(self, table: object, feed: Callable[[], None]) -> None: ...
    def update(self) -> None: ...


@functools.cache
def headless(host: Backend) -> Backend:
    """It still draws off screen, decodes sounds and keeps files as `host` does."""
    return replace(host, open_window=_refuse, speaker=SilentSpeaker, alert=None)


def _refuse(size: tuple[int, int], title: str) -> Window:
    raise NoWindowError("HYPERVIEW_HEADLESS is set")
