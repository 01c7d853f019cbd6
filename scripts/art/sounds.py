"""Synthesises the sound effects and the music loop, as mono WAV."""

import io
import wave

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

RATE = 16_000
"""Samples a second."""
BEAT = 0.22
"""Seconds in one note of the tune."""
REST = None
TUNE = [
    *(76, REST, 79, 76, 72, REST, 74, 76),
    *(72, REST, 76, 72, 69, REST, 71, 72),
    *(69, 72, 77, REST, 76, 74, 72, REST),
    *(74, REST, 71, 67, 71, 74, 79, REST),
]
"""MIDI note numbers."""
CHORDS = [(48, 55, 64, 55), (45, 52, 60, 52), (41, 48, 57, 48), (43, 50, 59, 50)]


def hertz(note: int) -> float:
    return 440 * 2 ** ((note - 69) / 12)


def envelope(count: int, decay: float) -> Samples:
    """Falls off exponentially, with both ends ramped so that nothing clicks."""
    index = np.arange(count)
    return np.exp(-decay * index / count) * np.minimum(1, np.minimum(index, index[::-1]) / 60)


def tone(
    start: float, seconds: float, end: float | None = None, decay: float = 3.0, bright: float = 1.0
) -> Samples:
    """A soft square wave that glides from one frequency to another."""
    count = round(seconds * RATE)
    phase = 2 * np.pi * np.cumsum(np.geomspace(start, end or start, count)) / RATE
    overtones = np.sin(3 * phase) / 3 + np.sin(5 * phase) / 5
    return (np.sin(phase) + bright * overtones) * envelope(count, decay)


def noise(seconds: float, smooth: int, decay: float) -> Samples:
    count = round(seconds * RATE)
    hiss = np.convolve(np.random.RandomState(1).uniform(-1, 1, count), np.hanning(smooth), "same")
    peak: float = np.abs(hiss).max()
    return hiss / peak * envelope(count, decay)


def music() -> Samples:
    lead = [tone(hertz(note or 60), BEAT, bright=0.5) * bool(note) for note in TUNE]
    bass = [tone(hertz(note), BEAT, decay=2, bright=0.3) for chord in CHORDS for note in chord * 2]
    ticks = [noise(BEAT, 3, 30) * (0.3 if beat % 2 else 0.1) for beat in range(len(TUNE))]
    dry = 0.6 * np.concatenate(lead) + 0.6 * np.concatenate(bass) + np.concatenate(ticks)
    return dry + 0.15 * np.roll(np.concatenate(lead), round(1.5 * BEAT * RATE))


def wav(samples: Samples, loudness: float = 0.5) -> bytes:
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        scaled = samples / np.abs(samples).max() * loudness * 32767
        file.writeframes(scaled.round().astype("<i2").tobytes())
    return data.getvalue()


def files() -> dict[str, bytes]:
    fanfare = [tone(hertz(note), 0.11, decay=1) for note in (67, 72, 76, 79)]
    chord = sum(tone(hertz(note), 0.7) for note in (76, 79, 84)) / 2
    return {
        "shoot.wav": wav(tone(1300, 0.16, 260), 0.3),
        "boom.wav": wav(noise(0.6, 24, 5) + 0.6 * tone(110, 0.6, 35, 5, 0), 0.7),
        "coin.wav": wav(
            np.concatenate([tone(hertz(83), 0.07, decay=0.5), tone(hertz(88), 0.25)]), 0.35
        ),
        "jump.wav": wav(tone(240, 0.18, 720, 2), 0.35),
        "hurt.wav": wav(tone(380, 0.3, 90) + 0.5 * noise(0.3, 6, 8)),
        "win.wav": wav(np.concatenate([*fanfare, chord])),
        "music.wav": wav(music(), 0.3),
    }
