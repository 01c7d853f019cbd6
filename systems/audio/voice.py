"""One sound that has been started."""

import math
import weakref
from dataclasses import dataclass, field
from numbers import Integral

from ecs_hyperview.assets.sounds.sound import EncodedSound, Sound
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.made_sound import MadeSound
from ecs_hyperview.components.rules import Point, require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.mixing import columns
from ecs_hyperview.kernel.mixing.columns import RATE, SLEW
from ecs_hyperview.systems.audio.listeners import Hearing
from ecs_hyperview.systems.audio.mixer import Bus, Mixer, Track, within

PITCHES = (0.5, 2.0)
MAX_FADE_SECONDS = 3600
ROUNDING_SECONDS = 1e-9
_ROOT_2, _EIGHTH_TURN = math.sqrt(2), math.pi / 4


@dataclass(slots=True)
class Outlet:
    """Where a scene's voices go. It holds the scene weakly, since music may outlive that."""

    world: weakref.ref[World]
    mixer: Mixer = field(default_factory=Mixer)
    level: Bus = field(default_factory=Bus)
    """The scene's own volume."""
    hearing: Hearing = field(default_factory=Hearing)


class Voice:
    """A sound that `scene.audio` has started. It is no part of a save."""

    def __init__(
        self,
        outlet: Outlet,
        name: str | MadeSound,
        source: Sound | EncodedSound,
        *,
        loop: bool,
        bus: str,
        at: Point | int | None = None,
    ) -> None:
        self.name, self.loop = name, loop
        self.outlet, self.track, self._bus = outlet, Track(source, loop), bus
        self._volume, self._pitch, self._pan = 1.0, 1.0, 0.0
        self.source, self._paused = source, False
        self._wanted = False
        """Whether its Audio would have it heard, were it not paused."""
        # These are scene times that only the game's own calls change, so every run agrees on them.
        self._began = self._since = self._now()
        self._played = 0.0
        """Seconds of the sound that had been played at the time `_since`."""
        self._stops = math.inf
        self.ends = math.inf
        """It plays until this time. Not for games."""
        self._find_end()
        self.entity, self._point = _entity_and_point(outlet.world(), at)
        self._marks = None if self.entity is None else self._describe()

    @property
    def playing(self) -> bool:
        """False once it has ended or been stopped.

        It goes by the scene's steps, not by the device, so a game may act on it and still replay.
        """
        return self._now() < self.ends

    @property
    def seconds(self) -> float:
        """The length of its sound, at a pitch of 1."""
        return self.source.seconds

    @property
    def position(self) -> float:
        """How many seconds into its sound it is. Like `playing`, it goes by the scene's steps."""
        return self._wrapped(self._played_by_now())

    @property
    def mixed_position(self) -> float:
        """As `position`, but by the samples mixed: for drawing in time with it, not for rules."""
        track = self.track
        return self._wrapped((track.start + float(track.values[columns.PLACE])) / track.rate)

    @property
    def paused(self) -> bool:
        """Whether `pause` holds it. It still counts as playing."""
        return self._paused

    def pause(self) -> None:
        """Silences it, and keeps its place until `resume`."""
        played, self._paused = self._played_by_now(), True
        self._set_clock(played)
        self.outlet.mixer.unmount(self.track)

    def resume(self) -> None:
        """Goes on from where it was paused."""
        played, self._paused = self._played_by_now(), False
        self._set_clock(played)
        if self._wanted and self.playing:
            self.sound()

    def seek(self, seconds: float) -> None:
        """Jumps to that many seconds into its sound, unless it has ended."""
        seconds = self._wrapped(within("position", seconds, 0, self.seconds))
        if not self.playing:
            return
        old, rate = self.track, self.source.rate
        self.outlet.mixer.end(old)
        self._set_clock(seconds)
        if (start := round(seconds * rate)) < round(self.seconds * rate):
            self.track = Track(self.source, self.loop, start)
            fade = [columns.FADE, columns.FADE_TO, columns.FADE_STEP]
            self.track.values[fade], self.track.stopping = old.values[fade], old.stopping
            if self._wanted:
                self.sound()

    @property
    def volume(self) -> float:
        """From 0 to 1. During a fade, the volume at its end."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self.fade_to(volume, 0)

    @property
    def pitch(self) -> float:
        """From 0.5 to 2, which is an octave higher and twice as fast."""
        return self._pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        played, self._pitch = self._played_by_now(), within("pitch", pitch, *PITCHES)
        self._set_clock(played)

    @property
    def pan(self) -> float:
        """From -1, left, to 1, right. It is added to the pan that `at` gives."""
        return self._pan

    @pan.setter
    def pan(self, pan: float) -> None:
        self._pan = within("pan", pan, -1, 1)

    def fade_to(self, volume: float, seconds: float) -> None:
        """Changes the volume evenly over some time."""
        seconds = within("fade", seconds, 0, MAX_FADE_SECONDS)
        self._volume = within("volume", volume, 0, 1)
        if not self.track.stopping:
            self._head_for(self._volume, seconds)

    def stop(self, fade_seconds: float = 0) -> None:
        """Ends it, at once or after fading out. May be repeated, and never makes it last longer."""
        seconds = within("fade", fade_seconds, 0, MAX_FADE_SECONDS)
        if not seconds:
            self.retire()
            self.outlet.mixer.end(self.track)
        elif (stops := self._now() + seconds) < self._stops:
            self._stops, self.track.stopping = stops, True
            self._find_end()
            self._head_for(0.0, seconds)

    # The rest is for Audio.

    def retire(self) -> None:
        """Counts as ended from now on, whatever is still heard of it."""
        self._stops = self.ends = -math.inf

    def begin(self, volume: float, fade_seconds: float) -> None:
        seconds = within("fade", fade_seconds, 0, MAX_FADE_SECONDS)
        self._volume = within("volume", volume, 0, 1)
        self.track.values[columns.FADE] = 0.0 if seconds else self._volume
        if not self.track.stopping:
            self._head_for(self._volume, seconds)

    def sound(self) -> None:
        """Has the mixer play it from where it is."""
        self._wanted = True
        if self._paused or self.track.ended:
            return
        self.tune()
        values = self.track.values
        values[columns.NOW_LEFT] = values[columns.LEFT]
        values[columns.NOW_RIGHT] = values[columns.RIGHT]
        self.outlet.mixer.mount(self.track, self.tune)

    def wait(self) -> None:
        """Takes it from the mixer until `sound`."""
        self._wanted = False
        self.outlet.mixer.unmount(self.track)

    def cut(self, seconds: float) -> None:
        """Fades its sound out, whatever the game has told it."""
        self.track.stopping = True
        self._head_for(0.0, seconds)

    def resync(self) -> None:
        """After a rollback: a loop sounds again whose end or pause has been taken back."""
        if not (self.loop or self._bus == "music") or not self.playing or self._stops < math.inf:
            return
        if self.track.ended:
            start = round(self.position * self.source.rate)
            self.track = Track(self.source, self.loop, start)
        self.track.stopping = False
        if self.track.values[columns.FADE_TO] != self._volume:
            self._head_for(self._volume, 0)
        if self._wanted and not self._paused:
            self.outlet.mixer.mount(self.track, self.tune)
        else:
            self.outlet.mixer.unmount(self.track)

    def take_over(self, other: "Voice") -> None:
        """Goes on from where another voice of the same sound is."""
        self.track, self.source = other.track, other.source
        self._set_clock(other.position)

    def move_to(self, outlet: Outlet) -> None:
        """Goes on as another scene's voice."""
        before, self.outlet = self._now(), outlet
        self._began = self._now()
        self._since += self._began - before
        self._stops += self._began - before
        self._find_end()

    def lose(self, gob: Gob) -> None:
        """The entity that it follows is going. A loop ends, and any other sound stays put."""
        self.entity, self._point, self._marks = None, complex(gob.x, gob.y), None
        if self.loop:
            self.stop()

    def tune(self) -> None:
        """Tells the mixer its pitch, and its gain on each side."""
        gain, pan = self.bearing()
        level, values = self.outlet.level, self.track.values
        gain *= 0.0 if level.muted else level.volume * self.outlet.mixer.gain(self._bus)
        values[columns.STEP] = self._pitch * self.track.rate / RATE
        # As loud as recorded in the middle, and never louder.
        values[columns.LEFT] = gain * min(_ROOT_2 * math.sin((1 - pan) * _EIGHTH_TURN), 1)
        values[columns.RIGHT] = gain * min(_ROOT_2 * math.sin((1 + pan) * _EIGHTH_TURN), 1)

    def bearing(self) -> tuple[float, float]:
        """Its gain by distance, and its whole pan."""
        world = self.outlet.world()
        if self._point is None:
            return 1.0, self._pan
        if world is None:
            return 0.0, 0.0
        if self.entity is not None and (gob := world.find(self.entity, Gob)):
            self._point = complex(gob.x, gob.y)
        gain, pan = self.outlet.hearing.hear(world, self._point, self.outlet.mixer.frame)
        return gain, min(max(pan + self._pan, -1), 1) if self._pan and gain else pan

    def restored(self) -> None:
        """Stops unless the restored scene is one in which it could have been started."""
        if self._now() < self._began or self._describe() != self._marks:
            self.stop()

    def _describe(self) -> object:
        """What tells its entity from another that a load gives the same id."""
        world = self.outlet.world()
        if world is None or self.entity is None or not world.alive(self.entity):
            return None
        gob = world.find(self.entity, Gob)
        return set(world.components(self.entity)), gob and gob.image

    def _played_by_now(self) -> float:
        return self._played + (0 if self._paused else (self._now() - self._since) * self._pitch)

    def _set_clock(self, played: float) -> None:
        self._played, self._since = played, self._now()
        self._find_end()

    def _find_end(self) -> None:
        left = math.inf if self.loop else self.source.seconds - self._played - ROUNDING_SECONDS
        if self._paused:
            left = math.inf if left > 0 else -math.inf
        self.ends = min(self._since + left / self._pitch, self._stops - ROUNDING_SECONDS)

    def _wrapped(self, played: float) -> float:
        points, rate = self.source.loop_points, self.source.rate
        start, end = points.start / rate, points.end / rate
        if self.loop and played >= end:
            return start + (played - start) % (end - start)
        return min(max(played, 0.0), self.seconds)

    def _now(self) -> float:
        world = self.outlet.world()
        return 0.0 if world is None else world.steps * world.step_seconds

    def _head_for(self, volume: float, seconds: float) -> None:
        values = self.track.values
        change = abs(volume - values[columns.FADE])
        values[columns.FADE_STEP] = change / max(seconds * RATE, 1) if seconds and change else SLEW
        values[columns.FADE_TO] = volume


def _entity_and_point(world: World | None, at: object) -> tuple[int | None, complex | None]:
    if at is None:
        return None, None
    if type(at) is not tuple and isinstance(at, int | Integral) and world is not None:
        gob = world.get(int(at), Gob)
        return int(at), complex(gob.x, gob.y)
    return None, require_point("a sound's `at`, unless it is an entity,", at)
