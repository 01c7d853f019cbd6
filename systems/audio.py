"""A scene's sound effects and music."""

import os
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets, Name
from ecs_hyperview.assets.sound import Sound, SoundStream, read_sound
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import basics

if TYPE_CHECKING:
    from ecs_hyperview.platform.speaker import Read, Voice

MAX_VOICES = 32
"""The most effects that sound at once. One more ends the oldest."""
REMEMBERED = 256
"""How many names `played` keeps."""
PITCHES = (0.5, 2.0)
"""The least and the greatest pitch that every audio driver plays."""
RETRY_FRAMES = 120
"""How long after the device has failed it is tried again."""


class Audio:
    """Plays sounds while a window shows the scene. A world resource: `scene.audio`.

    At other times it is silent, but still reads each file, so that a test finds a bad one.
    Nothing here changes how the game plays.
    """

    def __init__(self, assets: Assets) -> None:
        self.played: deque[str] = deque(maxlen=REMEMBERED)
        """The latest names given to `play`, oldest first, heard or not."""
        self._assets = assets
        self._volume = 1.0
        self._muted = False
        self._is_open = False
        self._frames_to_retry = 0
        self._warned = False
        self._sounds: dict[str, Sound] = {}
        self._this_frame: set[str] = set()
        self._effects: list[tuple[Voice, float]] = []
        self._music: _Music | None = None

    @property
    def volume(self) -> float:
        """From 0 to 1. Multiplies the volume of every effect and of the music."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = _within("volume", volume, 0, 1)
        self._set_gains()

    @property
    def muted(self) -> bool:
        """Silences everything, and keeps `volume`."""
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = bool(muted)
        self._set_gains()

    @property
    def music(self) -> str | None:
        """The name given to `play_music`, until `stop_music`."""
        return self._music.name if self._music else None

    def preload(self, names: Name | Iterable[Name]) -> None:
        """Decodes effects before they are first played."""
        for name in [names] if isinstance(names, str | os.PathLike) else names:
            self._sound(os.fspath(name))

    def play(self, name: Name, *, volume: float = 1.0, pitch: float = 1.0) -> None:
        """Plays an effect once. A `pitch` of 2 is an octave higher, and twice as fast."""
        volume, pitch = _within("volume", volume, 0, 1), _within("pitch", pitch, *PITCHES)
        name = os.fspath(name)
        sound = self._sound(name)
        self.played.append(name)
        # Twenty copies that start together are one sound, twenty times too loud.
        if not self._is_open or self._muted or name in self._this_frame:
            return
        self._this_frame.add(name)
        if len(self._effects) >= MAX_VOICES:
            self._effects.pop(0)[0].stop()
        channels = sound.samples.shape[1]
        if voice := self._voice(_reader(sound), channels, sound.rate, volume, pitch):
            self._effects.append((voice, volume))

    def play_music(self, name: Name, *, volume: float = 1.0, loop: bool = True) -> None:
        """Replaces the music. Asked for the loop that is playing, it only sets the volume."""
        volume, name = _within("volume", volume, 0, 1), os.fspath(name)
        if self._music and self._music.name == name and self._music.loop and loop:
            self._music.volume = volume
            self._set_gains()
            return
        stream = SoundStream(self._assets.find(name, "sound"), loop)
        self.stop_music()
        self._music = _Music(name, stream, volume, loop)
        self._sound_music()

    def stop_music(self) -> None:
        """Ends the music, if there is any."""
        if self._music and self._music.voice:
            self._music.voice.stop()
        self._music = None

    def stop(self) -> None:
        """Ends the music and every effect."""
        self.stop_music()
        while self._effects:
            self._effects.pop()[0].stop()

    def open(self) -> None:
        """The window calls this when it starts to show the scene. The music starts or goes on."""
        self._is_open = True
        self._sound_music()

    def update(self) -> None:
        """The window calls this once a frame."""
        self._this_frame.clear()
        self._frames_to_retry = max(self._frames_to_retry - 1, 0)
        if self._music and (self._music.voice is None or self._music.voice.lost):
            self._sound_music()
        if self._effects or (self._music and self._music.voice):
            from ecs_hyperview.platform import speaker

            speaker.update()
            self._effects = [effect for effect in self._effects if not effect[0].ended]

    def close(self) -> None:
        """The window calls this when it stops showing the scene. Music pauses; effects ring out."""
        self._is_open = False
        if self._music and self._music.voice:
            self._music.voice.pause()

    def _sound(self, name: str) -> Sound:
        if name not in self._sounds:
            self._sounds[name] = read_sound(self._assets.find(name, "sound"))
        return self._sounds[name]

    def _sound_music(self) -> None:
        music = self._music
        if music is None or not self._is_open:
            return
        if music.voice and not music.voice.lost:
            music.voice.resume()
            return
        stream = music.stream
        music.voice = self._voice(stream.read, stream.channels, stream.rate, music.volume, 1.0)
        if music.voice:
            weakref.finalize(music, music.voice.stop)

    def _voice(
        self, read: "Read", channels: int, rate: int, volume: float, pitch: float
    ) -> "Voice | None":
        if self._frames_to_retry:
            return None
        try:
            from ecs_hyperview.platform.speaker import Voice

            return Voice(read, channels, rate, self._gain(volume), pitch)
        except Exception as error:
            # Each driver fails in its own way, and none of them is a reason to end a game.
            self._frames_to_retry = RETRY_FRAMES
            if not self._warned:
                self._warned = True
                warnings.warn(f"playing without sound: {error}", stacklevel=3)
            return None

    def _gain(self, volume: float) -> float:
        return 0.0 if self._muted else volume * self._volume

    def _set_gains(self) -> None:
        for voice, volume in self._effects:
            voice.set_gain(self._gain(volume))
        if self._music and self._music.voice:
            self._music.voice.set_gain(self._gain(self._music.volume))


class _Music:
    def __init__(self, name: str, stream: SoundStream, volume: float, loop: bool) -> None:
        self.name, self.stream, self.volume, self.loop = name, stream, volume, loop
        self.voice: Voice | None = None


def _reader(sound: Sound) -> Callable[[int], NDArray[np.int16]]:
    rest = sound.samples

    def read(count: int) -> NDArray[np.int16]:
        nonlocal rest
        taken, rest = rest[:count], rest[count:]
        return taken

    return read


def _within(field: str, value: object, least: float, most: float) -> float:
    if not (isinstance(value, Real) and least <= float(value) <= most):
        raise ValueError(f"a sound's {field} must be from {least:g} to {most:g}, not {value!r}")
    return float(value)


def install(world: World) -> None:
    """The world has Audio."""
    world.use(basics.install)
    world.add_resource(Audio(world.resource(Assets)))
