"""Plays samples through pyglet. Importing this opens the audio device, or pyglet's silent one."""

import atexit
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pyglet
from numpy.typing import NDArray

from ecs_hyperview.errors import BadFileError

# pyglet's media imports its OpenGL, which would otherwise open a hidden window.
pyglet.options.shadow_window = False

from pyglet.media import Player, Source  # noqa: E402
from pyglet.media.codecs import AudioData, AudioFormat  # noqa: E402

Read = Callable[[int], NDArray[np.int16]]
"""Gives the next so many samples, (count, channels), or fewer at the end."""

_sounding: list["Voice"] = []
"""The device belongs to the process, so a sound may ring on after its scene has gone."""


class _Samples(Source):
    def __init__(self, read: Read, channels: int, rate: int) -> None:
        self.audio_format: Any = AudioFormat(channels, 16, rate)
        self._read = read

    def is_precise(self) -> bool:
        return True

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData | None:
        try:
            data = self._read(int(num_bytes) // self.audio_format.bytes_per_frame).tobytes()
        except BadFileError as error:
            # This is pyglet's one audio thread, and an exception would end all sound.
            warnings.warn(str(error), stacklevel=1)
            return None
        return AudioData(data, len(data)) if data else None


class Voice:
    """One sound, playing from the moment that it is made."""

    def __init__(self, read: Read, channels: int, rate: int, gain: float, pitch: float) -> None:
        self.ended = False
        self._player: Any = Player()
        self._player.push_handlers(on_eos=self._finish)
        self._player.volume, self._player.pitch = gain, pitch
        self._player.queue(_Samples(read, channels, rate))
        self._player.play()
        _sounding.append(self)

    def set_gain(self, gain: float) -> None:
        """From 0, silent, to 1, as recorded."""
        self._player.volume = gain

    def pause(self) -> None:
        """Keeps the place."""
        if not self.ended:
            self._player.pause()

    def resume(self) -> None:
        """Goes on from the place kept."""
        if not self.ended:
            self._player.play()

    def stop(self) -> None:
        """Ends it for good. May be repeated."""
        if not self.ended:
            self.ended = True
            self._player.pause()
            self._player.delete()
            _sounding.remove(self)

    def _finish(self) -> bool:
        self.stop()
        return True


def update() -> None:
    """Frees the voices that have reached their end."""
    loop = pyglet.app.platform_event_loop
    if sys.platform == "linux":
        # Each event also puts a byte in a pipe that only a step reads. Full, it would block sound.
        loop.step(0)
    loop.dispatch_posted_events()


@atexit.register
def _stop_all() -> None:
    """Runs before pyglet closes the device, because it was registered later."""
    for voice in list(_sounding):
        voice.stop()
