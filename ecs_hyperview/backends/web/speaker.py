"""Our mixer's samples, handed to Web Audio a little ahead of the ear."""

import functools
import sys
from collections.abc import Callable

from ecs_hyperview.kernel.mixing.columns import RATE
from ecs_hyperview.kernel.mixing.table import VoiceTable


class WebSpeaker:
    """A browser allows no sound until the player has pressed something. Till then it is silent."""

    def __init__(self) -> None:
        self._table = VoiceTable()
        self._feed: Callable[[], None] = lambda: None
        page = sys.modules.get("_page")
        self._sound = page.openSound(RATE) if page else None

    @property
    def device(self) -> object:
        return self._sound if self._sound and self._sound.isRunning() else None

    def hear(self, table: VoiceTable, feed: Callable[[], None]) -> None:
        self._table, self._feed = table, feed

    def update(self) -> None:
        if self._sound and (count := self._sound.wanted()):
            self._feed()
            samples = self._table.mix(count)
            self._sound.play(samples.ctypes.data, count)


speaker = functools.cache(WebSpeaker)
