"""Synthesises Emberdeep's effects, and one tune in three moods."""

import io
from collections.abc import Sequence

import numpy as np
import soundfile
from sounds import RATE, Samples, envelope, hertz, noise, tone, wav

TUNE = [
    *(69, 0, 72, 74, 76, 0, 0, 74, 72, 0, 69, 0, 72, 0, 0, 0),
    *(67, 0, 72, 74, 76, 0, 79, 76, 74, 0, 0, 71, 67, 0, 0, 0),
    *(69, 0, 72, 74, 76, 0, 81, 79, 77, 0, 76, 0, 72, 0, 0, 0),
    *(74, 0, 77, 76, 74, 0, 72, 0, 71, 0, 68, 0, 64, 0, 0, 0),
]
"""MIDI note numbers, eight to a chord. 0 is a rest."""
CHORDS = [(45, 3), (41, 4), (48, 4), (43, 4), (45, 3), (41, 4), (38, 3), (40, 4)]
"""Each one's root, and the semitones up to its third."""


def bell(note: int, seconds: float) -> Samples:
    count = round(seconds * RATE)
    phase = 2 * np.pi * hertz(note) * np.arange(count) / RATE
    tone: Samples = np.sin(phase + 1.2 * envelope(count, 12) * np.sin(3 * phase))
    return tone * envelope(count, 5)


def laid(seconds: float, sounds: Sequence[tuple[float, Samples]]) -> Samples:
    """Mixes sounds that start at given times. What runs past the end comes round to the start."""
    track = np.zeros(round(seconds * RATE))
    for start, sound in sounds:
        track[(round(start * RATE) + np.arange(len(sound))) % len(track)] += sound
    return track


def music(beat: float, drums: float, verses: Sequence[bool]) -> bytes:
    """A loop. In a verse that is False, the tune rests."""
    sounds, kick = [], tone(130, 0.16, 40, 4, 0)
    for n in range(len(TUNE) * len(verses)):
        (root, third), note, at = CHORDS[n // 8 % 8], TUNE[n % len(TUNE)], n * beat
        if note and verses[n // len(TUNE)]:
            lead = tone(hertz(note), 1.8 * beat) if drums == 1 else bell(note, 5 * beat)
            sounds.append((at, 0.5 * lead))
        rung = (0, 7, 12, 12 + third, 19, 12 + third, 12, 7)[n % 8]
        sounds.append((at, 0.2 * bell(root + 12 + rung, 3 * beat)))
        if (n % 8 in (0, 3, 6) and drums) or drums == 1:
            sounds.append((at, 0.45 * tone(hertz(root), 1.6 * beat, bright=0.7)))
        elif n % 8 == 0:
            sounds.append((at, 0.35 * tone(hertz(root), 8 * beat, decay=2, bright=0.2)))
        hit = (kick, 0.15 * noise(0.05, 3, 6), 0.45 * noise(0.14, 4, 6), 0.15 * noise(0.05, 3, 6))
        sounds.append((at, 0.7 * drums * hit[n % 4]))
    dry = laid(len(TUNE) * len(verses) * beat, sounds)
    wet = dry + sum(0.3**n * np.roll(dry, round(3 * n * beat * RATE)) for n in (1, 2))
    data = io.BytesIO()
    soundfile.write(data, 0.5 * wet / np.abs(wet).max(), RATE, format="OGG")
    return data.getvalue()


def chime(notes: Sequence[int], gap: float, ring: float) -> Samples:
    return laid(len(notes) * gap + ring, [(n * gap, bell(it, ring)) for n, it in enumerate(notes)])


def files() -> dict[str, bytes]:
    growl = 0.6 + 0.4 * np.sin(np.arange(RATE) * 2 * np.pi * 27 / RATE)
    shatter = laid(0.6, [(0, noise(0.3, 3, 9)), (0, chime((96, 91, 98, 89, 94), 0.04, 0.3))])
    return {
        "spark.wav": wav(tone(1100, 0.09, 380, 4, 0.5), 0.16),
        "dig.wav": wav(noise(0.16, 18, 2) + 0.5 * tone(85, 0.16, 70, 1), 0.3),
        "tap.wav": wav(tone(520, 0.05, 300, 5) + noise(0.05, 4, 6), 0.2),
        "squish.wav": wav(tone(420, 0.12, 110, 3, 0) + 0.5 * noise(0.12, 9, 5), 0.32),
        "spit.wav": wav(tone(180, 0.14, 520, 3, 0), 0.3),
        "shatter.wav": wav(shatter, 0.45),
        "blast.wav": wav(noise(0.8, 30, 5) + 0.8 * tone(100, 0.8, 28, 5, 0), 0.75),
        "hurt.wav": wav(tone(520, 0.28, 120) + 0.5 * noise(0.28, 6, 8), 0.5),
        "roar.wav": wav((tone(120, 1, 55, 2) + noise(1, 14, 2)) * growl, 0.7),
        "gem.wav": wav(chime((88, 93), 0.05, 0.2), 0.22),
        "ember.wav": wav(chime((69, 73, 76, 81, 85, 88), 0.07, 0.7), 0.5),
        "village.ogg": music(0.34, 0, [True]),
        "cave.ogg": music(0.24, 0.5, [False, True, True]),
        "queen.ogg": music(0.16, 1, [True, False, True]),
    }
