"""`scene.audio`: a scene's sound effects and music."""

import os
import weakref
import zlib
from collections import deque
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets, Name
from ecs_hyperview.assets.sounds.sound import EncodedSound, Sound, read_sound, sound_of
from ecs_hyperview.assets.sounds.synthesis import synthesize
from ecs_hyperview.backends import backend
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.made_sound import MadeSound, sfx
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.sharing import SharedPlay, shared_play
from ecs_hyperview.core.world import HandedOver, Restored, World
from ecs_hyperview.kernel.mixing.columns import RATE
from ecs_hyperview.systems import basics, camera
from ecs_hyperview.systems.audio.mixer import Bus, Mixer, Track, within
from ecs_hyperview.systems.audio.voice import MAX_FADE_SECONDS, Outlet, Voice

MAX_VOICES = 32
"""The most effects that sound at once. One more ends the oldest, sparing loops if it can."""
REMEMBERED = 256
"""How many names `played` keeps."""
MAX_MIX_SECONDS = 600
PREVIEW_SECONDS = 2.5


class Audio:
    """Plays sounds while a window shows the scene. A world resource: `scene.audio`.

    At other times it is silent, but still reads each file, so that a test finds a bad one.
    Nothing here changes how the game plays.
    """

    RATE = RATE
    """Samples a second that `mix` gives."""
    TOLD = ("_music", "_music_goes_on", "_music_fade_seconds", "_is_covered", "_paused")
    """What a rollback takes back, besides the voices. Not for games."""

    def __init__(self, world: World) -> None:
        self.played: deque[str | MadeSound] = deque(maxlen=REMEMBERED)
        """The latest names given to `play`, oldest first, heard or not."""
        self._assets = world.resource(Assets)
        self._outlet = Outlet(weakref.ref(world))
        self._sounds: dict[str, Sound] = {}
        self._effects: list[Voice] = []
        self._ringing: list[Track] = []
        """Those of effects that gave way to silent repeats, and are heard while there is room."""
        self._just_started: dict[object, Voice] = {}
        self._started_at: int | None = None
        self._music: Voice | None = None
        self._music_goes_on = False
        self._music_fade_seconds: float | None = None
        """Set if the music was changed or stopped since the scene last had the speaker."""
        self._is_covered = self._follows = False
        self._paused: list[Voice] | None = None
        """While the scene is paused, the voices that wait for it to go on."""
        self._preview: Voice | None = None
        world.on(Restored, self._restored)

    @property
    def volume(self) -> float:
        """From 0 to 1. Multiplies the volume of every effect and of the music, in this scene."""
        return self._outlet.level.volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._outlet.level.volume = volume

    @property
    def muted(self) -> bool:
        """Silences everything in this scene, and keeps `volume`."""
        return self._outlet.level.muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._outlet.level.muted = muted

    @property
    def music(self) -> str | None:
        """The name given to `play_music`, until `stop_music`."""
        return str(self._music.name) if self._music else None

    @property
    def music_voice(self) -> Voice | None:
        """The music's Voice, by which to pause it, seek in it and ask where it is."""
        return self._music

    def bus(self, name: str) -> Bus:
        """The bus "effects", "music" or "master", which is over all, or one that you name."""
        if not isinstance(name, str):
            raise TypeError(f"a bus is named by text, such as 'effects', not {name!r}")
        buses = self._outlet.mixer.buses
        return buses.get(name) or buses.setdefault(name, Bus())

    def preload(self, names: Name | MadeSound | Iterable[Name | MadeSound]) -> None:
        """Decodes effects, and readies the device, before they are first played."""
        for name in [names] if isinstance(names, str | os.PathLike | MadeSound) else names:
            self._sound(name)
        self._wake_speaker()

    def play(
        self,
        name: Name | MadeSound | NDArray[Any],
        *,
        volume: float = 1.0,
        pitch: float = 1.0,
        loop: bool = False,
        pan: float = 0.0,
        at: Point | int | None = None,
        bus: str = "effects",
        fade_seconds: float = 0.0,
        rate: int = RATE,
    ) -> Voice:
        """Starts an effect: a file, an `sfx`, or an array of samples at `rate` a second.

        `at` is a point, or an entity to follow, heard from the camera.
        """
        if isinstance(name, np.ndarray):
            sound = sound_of(name, rate)
            name = f"array {zlib.crc32(sound.samples.data):08x}"
        else:
            sound = self._sound(name)
            name = name if isinstance(name, MadeSound) else os.fspath(name)
        self._follow_pause()
        self.bus(bus)
        voice = Voice(self._outlet, name, sound, loop=bool(loop), bus=bus, at=at)
        if pitch != 1 or pan != 0:
            voice.pitch, voice.pan = pitch, pan
        voice.begin(volume, fade_seconds)
        if voice.entity and not self._follows and (world := self._outlet.world()) is not None:
            self._follows = True
            world.on_remove(Gob, self._lose)
        self._make_room()
        self._effects.append(voice)
        if not _continues_earlier(shared := shared_play(), voice, (name, bus, bool(loop))):
            self.played.append(name)
            is_past = shared and shared.catching_up
            if not loop and (self._is_covered or is_past or self._is_repeat(voice, bus)):
                voice.track.ended = True
                return voice
        if self._ringing:
            self._end_ringing(MAX_VOICES - len([it for it in self._effects if not it.track.ended]))
        self._start(voice)
        return voice

    def play_music(
        self,
        name: Name,
        *,
        volume: float = 1.0,
        loop: bool = True,
        fade_seconds: float = 0.0,
        across_scenes: bool = False,
    ) -> Voice:
        """Replaces the music, with a crossfade. Asked for the loop that plays, it sets the volume.

        With `across_scenes` it goes on in whichever scene comes next, unless that has other music.
        """
        name, voice = os.fspath(name), self._music
        self._follow_pause()
        if voice and loop and _is_looping(voice, name):
            voice.fade_to(volume, fade_seconds)
        else:
            file = EncodedSound(self._assets.find(name, "sound"), backend().open_decoder)
            voice = Voice(self._outlet, name, file, loop=loop, bus="music")
            voice.begin(volume, fade_seconds)
            self.stop_music(fade_seconds)
            _continues_earlier(shared_play(), voice, (name, loop))
            self._music = voice
            self._start(voice)
        self._music_goes_on = across_scenes
        return voice

    def stop_music(self, fade_seconds: float = 0.0) -> None:
        """Ends the music, if there is any."""
        self._music_fade_seconds = within("fade", fade_seconds, 0, MAX_FADE_SECONDS)
        if self._music:
            self._music.stop(fade_seconds)
        self._music = None

    def preview_music(self, of: "Audio | None" = None) -> None:
        """Plays a fading sample of music that waits in a pause, so that its volume can be judged.

        `of` is the Audio of a scene below this one. The music itself keeps its place.
        """
        self._follow_pause()
        owner, sample = of or self, self._preview
        if not (music := owner._music) or (owner is self and music not in (self._paused or ())):  # noqa: SLF001
            return
        if sample is None or sample.track.ended:
            path = owner._assets.find(str(music.name), "sound")  # noqa: SLF001
            file = EncodedSound(path, backend().open_decoder)
            self._preview = sample = Voice(self._outlet, music.name, file, loop=True, bus="music")
            sample.begin(music.volume, 0)
            self._start(sample)
            sample.stop(PREVIEW_SECONDS)
        else:
            sample.begin(music.volume, 0)

    def _end_preview(self) -> None:
        if self._preview:
            self._preview.stop()

    def stop(self) -> None:
        """Ends the music and every effect."""
        self.stop_music()
        self._outlet.mixer.end_fades()
        self._end_ringing()
        while self._effects:
            self._effects.pop().stop()

    def mix(self, seconds: float) -> NDArray[np.float32]:
        """What a speaker would play next, for tests: (samples, 2), from -1 to 1, left first."""
        count, mixer = (
            round(within("seconds", seconds, 0, MAX_MIX_SECONDS) * RATE),
            self._outlet.mixer,
        )
        blocks = [np.zeros((0, 2), np.float32)]
        self._follow_pause()
        self._just_started.clear()
        for done in range(0, count, RATE // 4):
            mixer.update()
            mixer.feed()
            blocks.append(mixer.table.mix(min(RATE // 4, count - done)))
        return np.concatenate(blocks)

    def open(self) -> None:
        """The window calls this when it starts to show the scene. Music and loops start."""
        self._outlet.mixer.is_open = True
        self._uncover()

    def update(self) -> None:
        """The window calls this once a frame."""
        self._follow_pause()
        self._just_started.clear()
        self._outlet.mixer.update()
        if self._outlet.mixer.uses_speaker:
            (speaker := backend().speaker()).update()
            if speaker.device is None:  # Or they would all sound together when it is back.
                self._end_ringing()
                for voice in self._effects:
                    if not voice.loop:
                        self._outlet.mixer.end(voice.track)

    def close(self) -> None:
        """The window calls this when it closes. Music and loops pause; effects ring out."""
        self._outlet.mixer.is_open = False
        self._cover()

    def leave(self) -> tuple[Mixer, Voice | None]:
        """Called when another scene takes the top. The result is for `arrive`."""
        carried = self._music if self._music_goes_on else None
        if carried:
            self._music = None
        self._cover()
        self._music_fade_seconds = None
        return self._outlet.mixer, carried

    def arrive(self, mixer: Mixer, carried: Voice | None) -> None:
        """Joins the stack's mixer, and takes on the music that goes on across scenes."""
        own = self._outlet.mixer
        if own is not mixer:
            self._end_ringing()
            for voice in self.voices():
                voice.wait()
            for name, bus in own.buses.items():
                shared = mixer.buses.setdefault(name, bus)
                shared.chosen.update(bus.chosen)
                bus.chosen = shared.chosen
            self._outlet.mixer = mixer
        if carried:
            self._inherit(carried)
        self._music_fade_seconds = None
        self._uncover()

    def _inherit(self, carried: Voice) -> None:
        carried.move_to(self._outlet)
        own, seconds = self._music, self._music_fade_seconds
        if own and _is_looping(own, carried.name) and _is_looping(carried, own.name):
            carried.fade_to(own.volume, seconds or 0)
            own.take_over(carried)
            self._music_goes_on = True
        elif own or seconds is not None:
            carried.stop(seconds or 0)
        else:
            self._music, self._music_goes_on = carried, True

    def borrow_mixer(self, other: "Audio") -> None:
        """Is heard beside a scene of another stack. Not for games."""
        self._outlet.mixer = other._outlet.mixer  # noqa: SLF001

    def forget(self, voice: Voice) -> None:
        """Takes a sound that was mispredicted out of `played`. Not for games."""
        if voice.outlet is self._outlet and voice.name in self.played:
            del self.played[-1 - list(reversed(self.played)).index(voice.name)]

    def voices(self) -> list[Voice]:
        """Not for games."""
        return [*self._effects, *([self._music] if self._music else [])]

    def _cover(self) -> None:
        self._is_covered = True
        self._end_preview()
        for voice in self.voices():
            if (voice.loop or voice is self._music) and not voice.track.stopping:
                voice.wait()

    def _uncover(self) -> None:
        self._is_covered = False
        if self._sounds:
            self._wake_speaker()
        for voice in self.voices():
            if voice.playing or voice is self._music:
                self._start(voice)
            else:
                self._outlet.mixer.end(voice.track)

    def _follow_pause(self) -> None:
        """What would wait under another scene waits in a pause. What the pause starts is heard."""
        world = self._outlet.world()
        if world is None or world.stepping:  # The rest of the step that pauses is still play.
            return
        paused = world.resource(Settings).paused
        if paused and self._paused is None:
            music = [self._music] if self._music and not self._music_goes_on else []
            loops = [voice for voice in self._effects if voice.loop]
            self._paused = [voice for voice in (*loops, *music) if not voice.track.stopping]
            for voice in self._paused:
                voice.wait()
        elif not paused and self._paused is not None:
            waited, self._paused = self._paused, None
            self._end_preview()
            for voice in waited:
                if voice.playing and not voice.track.stopping:
                    self._start(voice)

    def _start(self, voice: Voice) -> None:
        if not self._is_covered and voice not in (self._paused or ()):
            voice.sound()
            self._wake_speaker()

    def _wake_speaker(self) -> None:
        if (mixer := self._outlet.mixer).is_open:
            mixer.uses_speaker = True
            mixer.feed()
            backend().speaker().hear(mixer.table, mixer.feed)

    def _make_room(self) -> None:
        """Goes by `playing`, never by what was heard, so that a replay ends the same voice."""
        if len(self._effects) < MAX_VOICES:
            return
        world, effects = self._outlet.world(), self._effects
        now = 0.0 if world is None else world.steps * world.step_seconds
        for voice in [voice for voice in effects if not now < voice.ends]:
            effects.remove(voice)
            if not self._outlet.mixer.is_open:
                self._outlet.mixer.end(voice.track)
        if len(effects) >= MAX_VOICES:
            oldest = effects[0]
            if oldest.loop:
                oldest = next((voice for voice in effects if not voice.loop), oldest)
            effects.remove(oldest)
            if oldest.loop or oldest.track.ended:
                oldest.stop()
            else:
                oldest.retire()
                self._ringing.append(oldest.track)

    def _end_ringing(self, room: int = 0) -> None:
        self._ringing = ringing = [track for track in self._ringing if not track.ended]
        while len(ringing) > room:
            self._outlet.mixer.end(ringing.pop(0))

    def _is_repeat(self, voice: Voice, bus: str) -> bool:
        """Twenty copies that start together in one place are one sound, twenty times too loud."""
        world, (gain, pan) = self._outlet.world(), voice.bearing()
        step = None if world is None or self._outlet.mixer.is_open else world.steps
        if step != self._started_at:
            self._just_started, self._started_at = {}, step
        key = (
            voice.name if type(voice.name) is str else voice.source,
            bus,
            round(2 * gain),
            round(2 * pan),
        )
        if (first := self._just_started.get(key)) and not first.track.ended:
            return True
        self._just_started[key] = voice
        return False

    def _sound(self, name: Name | MadeSound) -> Sound:
        if isinstance(name, MadeSound):
            return synthesize(name)
        if (name := os.fspath(name)) not in self._sounds:
            self._sounds[name] = read_sound(
                self._assets.find(name, "sound"), backend().open_decoder
            )
        return self._sounds[name]

    def _restored(self, event: Restored) -> None:
        if event.rollback and shared_play():
            return
        self._end_ringing()
        for voice in self._effects:
            voice.restored()

    def _lose(self, entity: int, gob: Gob) -> None:
        for voice in self._effects:
            if voice.entity == entity:
                voice.lose(gob)


def _continues_earlier(shared: SharedPlay | None, voice: Voice, key: Hashable) -> bool:
    """In a step that is played again, a voice goes on with the sound that it began before."""
    if shared is None or (earlier := shared.once(key, voice)) is None:
        return False
    earlier.wait()
    voice.track, voice.source = earlier.track, earlier.source
    return True


def _is_looping(voice: Voice, name: object) -> bool:
    """Whether it plays this file, and will go on doing so."""
    return voice.name == name and voice.loop and voice.playing and not voice.track.stopping


@declare(MadeSound, sfx, resources=[Audio])
def install(world: World) -> None:
    """The world has Audio."""
    world.use(basics.install)
    world.use(camera.install)
    world.add_resource(Audio(world))

    @world.on(HandedOver)
    def take_speaker(event: HandedOver) -> None:
        if previous := event.previous.find_resource(Audio):
            world.resource(Audio).arrive(*previous.leave())
