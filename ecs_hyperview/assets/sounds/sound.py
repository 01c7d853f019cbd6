"""Reads WAV, OGG, MP3 and FLAC as 16-bit samples, whole or as a stream. Needs no audio device."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.assets.sounds.containers import MAX_PARTS, is_flac, parts
from ecs_hyperview.assets.sounds.decoders import BLOCK, DecodingError, Levels, OpenDecoder
from ecs_hyperview.assets.sounds.loops import LoopDirection, LoopPoints, loop_points
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.errors import BadFileError

MAX_EFFECT_SAMPLES = 2**24
"""The most samples a channel in an effect, which is held in memory: 6 minutes at 44.1 kHz."""
RATES = range(1_000, 192_001)
"""Samples a second that a sound may have."""

Samples: TypeAlias = NDArray[np.int16]
"""(count, channels), with one channel or two."""

# Each channel's place: front left and right, centre, surround left and right, and the subwoofer.
_WAV_ORDER = {3: "LRC", 4: "LRlr", 5: "LRClr", 6: "LRC.lr", 7: "LRC.Clr", 8: "LRC.lrlr"}
_VORBIS_ORDER = {3: "LCR", 4: "LRlr", 5: "LCRlr", 6: "LCRlr.", 7: "LCRlrC.", 8: "LCRlrlr."}
_HALF = math.sqrt(0.5)
_DOWNMIX = {"L": (1, 0), "R": (0, 1), "C": (_HALF, _HALF), "l": (_HALF, 0), "r": (0, _HALF)}
"""The left and right gains of ITU-R BS.775, which leaves out the subwoofer."""


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    """A decoded effect."""

    samples: Samples
    rate: int
    """Samples a second."""
    loop_points: LoopPoints

    @property
    def channels(self) -> int:
        return int(self.samples.shape[1])

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def blocks(self, start: int) -> Iterator[Samples]:
        """Its samples from that one on."""
        return (self.samples[at : at + BLOCK] for at in range(start, len(self.samples), BLOCK))


class EncodedSound:
    """A sound file that is decoded as it is read, so that long music starts at once."""

    def __init__(self, path: Path, open_decoder: OpenDecoder) -> None:
        self._label = f"sound {str(path)!r}"
        data = read_bytes(path, "sound")
        if len(joined := parts(data)) > MAX_PARTS:
            raise BadFileError(f"{self._label} joins more than {MAX_PARTS} files; save it as one")
        try:
            self._decoders = [open_decoder(part) for part in joined]
        except DecodingError:
            raise BadFileError(
                f"{self._label} is damaged or not a sound; save it as WAV, OGG, MP3 or FLAC"
            ) from None
        self.rate = self._decoders[0].rate
        if self.rate not in RATES:
            raise BadFileError(f"{self._label} has {self.rate:,} samples a second; use 44,100")
        if any(decoder.rate != self.rate for decoder in self._decoders):
            raise BadFileError(f"{self._label} joins files of different rates; save it as one")
        self.channels = min(max(decoder.channels for decoder in self._decoders), 2)
        length = sum(decoder.length for decoder in self._decoders)
        self.seconds = length / self.rate
        self.loop_points = loop_points(data, self.rate, length)
        self._order = _VORBIS_ORDER if data[:4] == b"OggS" and not is_flac(data) else _WAV_ORDER

    def blocks(self, start: int) -> Iterator[Samples]:
        """Its samples from that one on. Only the latest call's blocks may be taken."""
        block = None
        try:
            for decoder in self._decoders:
                for block in decoder.blocks(start) if start < decoder.length else ():
                    yield self._samples(block)
                start = max(start - decoder.length, 0)
        except DecodingError as error:
            raise BadFileError(f"{self._label} is damaged ({error}); save it again") from None
        if block is None:
            raise BadFileError(f"{self._label} has no samples; save it again")

    def _samples(self, block: Levels) -> Samples:
        block, channels = np.nan_to_num(block).clip(-1, 1), block.shape[1]
        if channels != self.channels:
            places = self._order.get(channels, "C" * channels)
            gains = np.array([_DOWNMIX.get(place, (0, 0)) for place in places])
            block = block @ (gains / gains.sum(axis=0))
        return _quantize(block)


class SoundStream:
    """Gives a sound's samples in the order in which they are played."""

    def __init__(self, sound: Sound | EncodedSound, loop: bool = False, start: int = 0) -> None:
        self.rate, self.channels, self.seconds = sound.rate, sound.channels, sound.seconds
        blocks = sound.blocks
        self._blocks = _looped(blocks, sound.loop_points, start) if loop else blocks(start)
        self._ahead = next(self._blocks)

    def read(self, count: int) -> Samples:
        """The next `count` samples. Fewer at the end, unless it loops."""
        blocks, have = [self._ahead], len(self._ahead)
        while have < count and (block := next(self._blocks, None)) is not None:
            blocks.append(block)
            have += len(block)
        samples = np.concatenate(blocks)
        self._ahead = samples[count:]
        return samples[:count]


def _looped(
    blocks: Callable[[int], Iterator[Samples]], loop: LoopPoints, first: int
) -> Iterator[Samples]:
    """All from `first` to the loop's end, and then the loop for ever."""

    def span(start: int) -> Iterator[Samples]:
        for block in blocks(start):
            yield block[: loop.end - start]
            if (start := start + len(block)) >= loop.end:
                return

    yield from span(first)
    while loop.direction == LoopDirection.FORWARD and loop.end - loop.start > BLOCK:
        yield from span(loop.start)
    cycle = np.concatenate(list(span(loop.start)))
    if loop.direction == LoopDirection.ALTERNATING:
        cycle = np.concatenate([cycle[-2:0:-1], cycle])
    elif loop.direction == LoopDirection.BACKWARD:
        cycle = np.roll(cycle[::-1], -1, axis=0)
    # Or a loop of a few samples would take thousands of turns in Python for each second.
    cycle = np.tile(cycle, (math.ceil(BLOCK / len(cycle)), 1))
    while True:
        yield from np.array_split(cycle, len(cycle) // BLOCK)


def _quantize(levels: NDArray[np.floating]) -> Samples:
    return np.minimum(levels * 32768, 32767).round().astype(np.int16)


def sound_of(levels: ArrayLike, rate: int) -> Sound:
    """A copy of samples (count,) or (count, channels): floats from -1 to 1, or int16."""
    array = np.asarray(levels)
    if array.dtype != np.int16 and array.dtype.kind != "f":
        raise TypeError(f"a sound's samples are {array.dtype}; give floats from -1 to 1, or int16")
    if array.shape[1:] not in ((), (1,), (2,)) or not array.ndim:
        raise ValueError(f"a sound's array has the shape {array.shape}; give (n,) or (n, 2)")
    if not 0 < len(array) <= MAX_EFFECT_SAMPLES:
        raise ValueError(f"a sound has {len(array):,} samples; give 1 to {MAX_EFFECT_SAMPLES:,}")
    if rate not in RATES:
        raise ValueError(f"a sound's rate is {rate!r}; it must be from {RATES[0]} to {RATES[-1]}")
    if array.dtype != np.int16:
        if not np.isfinite(array).all():
            raise ValueError("a sound's samples must be finite numbers")
        array = _quantize(array.clip(-1, 1).astype(np.float64))
    return Sound(array.reshape(len(array), -1).copy(), int(rate), LoopPoints(0, len(array)))


def read_sound(path: Path, open_decoder: OpenDecoder) -> Sound:
    """A whole file, decoded."""
    file = EncodedSound(path, open_decoder)
    samples = SoundStream(file).read(MAX_EFFECT_SAMPLES + 1)
    if len(samples) > MAX_EFFECT_SAMPLES:
        raise BadFileError(
            f"sound {str(path)!r} has more than {MAX_EFFECT_SAMPLES:,} samples; "
            "shorten it, or use play_music"
        )
    return Sound(np.ascontiguousarray(samples), file.rate, file.loop_points.within(len(samples)))
