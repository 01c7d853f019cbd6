"""What the scenes of a stack share: the buses, and the tracks that are being mixed."""

import math
import threading
import warnings
from collections.abc import Callable
from heapq import heappop, heappush
from numbers import Real

import numpy as np

from ecs_hyperview.assets.sounds.loops import LoopPoints
from ecs_hyperview.assets.sounds.sound import EncodedSound, Sound, SoundStream
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.kernel.mixing.columns import COLUMNS, END, FADE, FADE_TO, PLACE, ROWS
from ecs_hyperview.kernel.mixing.table import VoiceTable

MASTER = "master"
RING_SECONDS = 2
"""How much of a stream is decoded ahead."""


def within(field: str, value: object, least: float, most: float) -> float:
    if (type(value) is float or type(value) is int) and least <= value <= most:
        return float(value)
    if not (isinstance(value, Real) and least <= float(value) <= most):
        raise ValueError(f"a sound's {field} must be from {least:g} to {most:g}, not {value!r}")
    return float(value)


class Bus:
    """A group of voices with one volume, which holds in every scene of the stack."""

    def __init__(self) -> None:
        self.chosen: dict[str, float] = {}
        """The values that have been set. Not for games."""

    @property
    def volume(self) -> float:
        """From 0 to 1."""
        return self.chosen.get("volume", 1.0)

    @volume.setter
    def volume(self, volume: float) -> None:
        self.chosen["volume"] = within("volume", volume, 0, 1)

    @property
    def muted(self) -> bool:
        """Silences it, and keeps `volume`."""
        return bool(self.chosen.get("muted"))

    @muted.setter
    def muted(self, muted: bool) -> None:
        self.chosen["muted"] = bool(muted)


class Track:
    """The audible side of a voice: its samples, and its numbers, in a table's row or out of one."""

    def __init__(self, source: Sound | EncodedSound, loop: bool, start: int = 0) -> None:
        self.values = np.zeros(COLUMNS)
        self.rate, self.loop = source.rate, loop
        self.stopping = False
        """Whether it ends when it has faded to nothing."""
        self.ended = False
        self.start = start
        """The source's sample that is at place 0."""
        self.stream: SoundStream | None = None
        # The table repeats all that it is given, so a loop of a part has to come as a stream.
        if isinstance(source, Sound) and (
            not loop or source.loop_points == LoopPoints(0, len(source.samples))
        ):
            self.samples, self.start, self.values[PLACE] = source.samples, 0, start
            self.values[END] = math.inf if loop else len(source.samples)
        else:
            self.stream = SoundStream(source, loop, start)
            self.samples = np.zeros((RING_SECONDS * source.rate, source.channels), np.int16)

    @property
    def is_spent(self) -> bool:
        values = self.values
        faded = self.stopping and values[FADE] == values[FADE_TO] == 0
        return self.ended or faded or (self.stream is None and values[PLACE] >= values[END])

    def feed(self, stream: SoundStream) -> None:
        """Decodes more of its stream into the part of the ring that has been played."""
        size, written = len(self.samples), int(self.values[END])
        room = size - max(written - int(self.values[PLACE]), 0)
        if room < size // 8:
            return
        try:
            block = stream.read(room)
        except BadFileError as error:
            warnings.warn(str(error), stacklevel=1)
            block = self.samples[:0]
        self.samples[np.arange(written, written + len(block)) % size] = block
        self.values[END] = written + len(block)
        if len(block) < room:
            self.stream = None


class Mixer:
    """Gives tracks rows of the table. `feed` may be called from another thread."""

    def __init__(self) -> None:
        self.table = VoiceTable()
        self.buses: dict[str, Bus] = {}
        self.is_open = False
        """Whether a window wants it heard."""
        self.uses_speaker = False
        self._rows: dict[Track, tuple[int, Callable[[], None]]] = {}
        """Oldest first, each with the function that brings its numbers up to date."""
        self._free = list(range(ROWS))
        """The other rows, as a heap."""
        self.frame: object = None
        """While `update` tunes the tracks, something that stands for that call."""
        self._lock = threading.Lock()

    def gain(self, bus: str) -> float:
        gain = 1.0
        for name in (MASTER,) if bus == MASTER else (MASTER, bus):
            if (found := self.buses.get(name)) and found.chosen:
                gain *= 0.0 if found.muted else found.volume
        return gain

    def mount(self, track: Track, tune: Callable[[], None]) -> None:
        if track.ended:
            return
        if track in self._rows:
            self._rows[track] = self._rows[track][0], tune
            return
        if len(self._rows) == ROWS:
            self.end(min(self._rows, key=lambda it: (not it.stopping, it.loop)))
        with self._lock:
            row = heappop(self._free)
            self.table.load(row, track.samples, track.values)
            self._rows[track], track.values = (row, tune), self.table.rows[row]

    def unmount(self, track: Track) -> None:
        """Silences a track, which keeps its place."""
        if track in self._rows:
            with self._lock:
                heappush(self._free, row := self._rows.pop(track)[0])
                track.values = self.table.unload(row)

    def end(self, track: Track) -> None:
        self.unmount(track)
        track.ended = True

    def end_fades(self) -> None:
        for track in [track for track in self._rows if track.stopping]:
            self.end(track)

    def update(self) -> None:
        self.frame = object()
        try:
            for track, (_, tune) in list(self._rows.items()):
                tune()
                if track.is_spent:
                    self.end(track)
        finally:
            self.frame = None

    def feed(self) -> None:
        with self._lock:
            for track in self._rows:
                if track.stream is not None:
                    track.feed(track.stream)
