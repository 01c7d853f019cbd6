"""Plays samples through pyglet. Importing this opens the audio device, or pyglet's silent one."""

import atexit
import contextlib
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

RATES = (1000, 192_000)
"""The least and the greatest sample rate that every driver takes."""

_sounding: list["Voice"] = []
"""The device belongs to the process, so a sound may ring on after its scene has gone."""


class _Samples(Source):
    """Always stereo: XAudio2 places a mono sound in space, which resets its pitch."""

    def __init__(self, read: Read, channels: int, rate: int) -> None:
        self.audio_format: Any = AudioFormat(2, 16, rate)
        self._read, self._copies = read, 2 // channels

    def is_precise(self) -> bool:
        return True

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData | None:
        try:
            samples = self._read(int(num_bytes) // self.audio_format.bytes_per_frame)
        except BadFileError as error:
            # This is pyglet's one audio thread, and an exception would end all sound.
            warnings.warn(str(error), stacklevel=1)
            return None
        data = np.repeat(samples, self._copies, axis=1).tobytes()
        return AudioData(data, len(data)) if data else None


class Voice:
    """One sound, playing from the moment that it is made."""

    def __init__(self, read: Read, channels: int, rate: int, gain: float, pitch: float) -> None:
        self.ended = False
        self.lost = False
        """Whether it ended because the device went away."""
        # pyglet keeps a sound in step with the clock as if its pitch were 1, and skips or repeats
        # samples to do so. A changed sample rate is the same pitch, with none of that.
        played_rate = min(max(round(rate * pitch), RATES[0]), RATES[1])
        self._player: Any = Player()
        self._player.push_handlers(on_eos=self._finish)
        self._player.volume, self._player.pitch = gain, rate * pitch / played_rate
        self._player.queue(_Samples(read, channels, played_rate))
        try:
            self._player.play()
        except Exception:
            self._abandon()
            raise
        _sounding.append(self)

    def set_gain(self, gain: float) -> None:
        """From 0, silent, to 1, as recorded."""
        self._tell(lambda: setattr(self._player, "volume", gain))

    def pause(self) -> None:
        """Keeps the place."""
        self._tell(self._player.pause)

    def resume(self) -> None:
        """Goes on from the place kept."""
        self._tell(self._player.play)

    def stop(self) -> None:
        """Ends it for good. May be repeated."""
        self._tell(self._player.pause)
        self._tell(self._player.delete)
        self._end()

    def _tell(self, order: Callable[[], object]) -> None:
        if self.ended:
            return
        try:
            order()
        except Exception:  # With its device unplugged, each driver fails in a way of its own.
            self._abandon()

    def _abandon(self) -> None:
        with contextlib.suppress(Exception):
            self._player.delete()
        # If that failed, pyglet would fail again when it frees the player, or the device returns.
        self._player._audio_player = None  # noqa: SLF001
        self.lost = True
        self._end()

    def _end(self) -> None:
        self.ended = True
        if self in _sounding:
            _sounding.remove(self)

    def _finish(self) -> bool:
        self.stop()
        return True


def update() -> None:
    """Frees the voices that have reached their end."""
    loop = pyglet.app.platform_event_loop
    if sys.platform == "linux" and not pyglet.app.event_loop.is_running:
        # Each event also puts a byte in a pipe that only a step reads. Full, it would block sound.
        loop.step(0)
    loop.dispatch_posted_events()


@atexit.register
def _stop_all() -> None:
    """Runs before pyglet closes the device, because it was registered later."""
    for voice in list(_sounding):
        voice.stop()
