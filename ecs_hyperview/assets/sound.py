"""Decodes WAV, OGG, MP3 and FLAC to 16-bit samples. Needs no audio device."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.errors import BadFileError

MAX_EFFECT_SAMPLES = 2**24
"""The most samples a channel in an effect, which is held in memory: 6 minutes at 44.1 kHz."""
RATES = range(1_000, 192_001)
"""Samples a second that a sound may have."""
BLOCK = 2**15
"""Samples a channel decoded at a time."""


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    """A decoded effect."""

    samples: NDArray[np.int16]
    """(count, channels), with one channel or two."""
    rate: int
    """Samples a second."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


class SoundStream:
    """A sound file that is decoded as it is read, so that long music starts at once."""

    def __init__(self, path: Path, loop: bool = False) -> None:
        import soundfile  # type: ignore[import-untyped, unused-ignore]

        self._label = f"sound {str(path)!r}"
        self._loop = loop
        try:
            self._file = soundfile.SoundFile(BytesIO(read_bytes(path, "sound")))
        except soundfile.SoundFileError:
            raise BadFileError(
                f"{self._label} is damaged or not a sound; save it as WAV, OGG, MP3 or FLAC"
            ) from None
        self.rate: int = self._file.samplerate
        self.channels: int = min(self._file.channels, 2)
        if self.rate not in RATES:
            raise BadFileError(f"{self._label} has {self.rate:,} samples a second; use 44,100")
        self.seconds: float = self._file.frames / self.rate
        self._ahead = self._decode()
        if not len(self._ahead):
            raise BadFileError(f"{self._label} has no samples; save it again")

    def read(self, count: int) -> NDArray[np.int16]:
        """The next `count` samples, (count, channels). Fewer at the end, unless it loops."""
        parts, have = [self._ahead], len(self._ahead)
        while have < count:
            block = self._decode()
            if not len(block) and self._loop:
                block = self._decode(rewind=True)
            if not len(block):
                break
            parts.append(block)
            have += len(block)
        samples = np.concatenate(parts)
        self._ahead = samples[count:]
        return samples[:count]

    def _decode(self, rewind: bool = False) -> NDArray[np.int16]:
        try:
            if rewind:
                self._file.seek(0)
            # Asked for integers, libsndfile wraps a loud OGG round and leaves a float WAV silent.
            block = self._file.read(BLOCK, dtype="float32", always_2d=True)
        except (RuntimeError, ValueError) as error:
            raise BadFileError(f"{self._label} is damaged ({error}); save it again") from None
        if block.shape[1] > 2:
            block = np.repeat(block.mean(axis=1, keepdims=True), 2, axis=1)
        levels = np.nan_to_num(block).clip(-1, 32767 / 32768) * 32768
        return np.asarray(levels.round(), dtype=np.int16)


def read_sound(path: Path) -> Sound:
    """A whole file, decoded."""
    stream = SoundStream(path)
    samples = stream.read(MAX_EFFECT_SAMPLES + 1)
    if len(samples) > MAX_EFFECT_SAMPLES:
        raise BadFileError(
            f"sound {str(path)!r} has more than {MAX_EFFECT_SAMPLES:,} samples; "
            "shorten it, or use play_music"
        )
    return Sound(np.ascontiguousarray(samples), stream.rate)
