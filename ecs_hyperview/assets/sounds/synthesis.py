"""Synthesises a MadeSound: one oscillator that slides and steps, under an envelope."""

import random
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.sounds.sound import Sound, sound_of
from ecs_hyperview.components.made_sound import MadeSound, Waveform

RATE = 48_000
"""Samples a second."""
RAMP = 96
"""Samples over which each end fades, so that it does not click."""

_Levels = NDArray[Any]
_Span = tuple[float, float]


class _Recipe(NamedTuple):
    """The ranges from which a seed chooses."""

    waves: tuple[Waveform, ...]
    seconds: _Span
    frequency: _Span
    slide: _Span
    decay: _Span
    """The power to which the envelope's straight fall is raised."""
    arpeggios: tuple[tuple[int, ...], ...] = ((0,),)
    """Semitones above the start, for each equal part of the length."""
    hiss: float = 0.0
    """The share that is noise."""


_TONES: tuple[Waveform, ...] = ("square", "triangle", "sine")
_RECIPES = {
    "coin": _Recipe(
        _TONES, (0.2, 0.35), (800, 1400), (0, 0), (1, 2), ((0, 5, 5, 5), (0, 7, 7, 7), (0, 4, 7, 7))
    ),
    "jump": _Recipe(("square", "triangle"), (0.14, 0.28), (180, 380), (0.8, 1.8), (0.6, 1.2)),
    "shoot": _Recipe(("saw", "square"), (0.1, 0.24), (900, 2000), (-3.5, -2), (0.8, 1.6)),
    "hit": _Recipe(("saw", "square"), (0.08, 0.16), (160, 380), (-2.2, -1), (1.5, 2.5), hiss=0.5),
    "explosion": _Recipe(("noise",), (0.5, 1.0), (90, 260), (-2.5, -1), (1.6, 2.6)),
    "power_up": _Recipe(
        _TONES, (0.35, 0.6), (260, 520), (0.3, 1), (0.4, 0.8), ((0, 4, 7, 4, 7, 12), (0, 5, 7, 12))
    ),
    "blip": _Recipe(_TONES, (0.04, 0.08), (440, 1200), (0, 0), (0.3, 0.7)),
}


@lru_cache(maxsize=128)
def synthesize(made: MadeSound) -> Sound:
    """Its samples. Their number, which a game may act on, is the same on every machine."""
    recipe, chance = _RECIPES[made.kind], random.Random(f"{made.kind} {made.seed}")
    # All are drawn first, so that giving one setting leaves the others as they were.
    wave, notes = chance.choice(recipe.waves), np.array(chance.choice(recipe.arpeggios))
    spans = recipe.seconds, recipe.frequency, recipe.slide, recipe.decay
    seconds, frequency, slide, decay = (chance.uniform(*span) for span in spans)
    noise = np.frombuffer(chance.randbytes(2**15), "<i2") / 2**15

    count = round((made.seconds or seconds) * RATE)
    done = np.arange(count) / count
    octaves = done * (slide if made.slide is None else made.slide)
    octaves += notes[(done * len(notes)).astype(int)] / 12
    cycles = np.minimum((made.frequency or frequency) * np.exp2(octaves) / RATE, 0.5)
    phase = np.cumsum(cycles)
    levels = _oscillate(made.wave or wave, phase, cycles, noise)
    if recipe.hiss:
        levels += recipe.hiss * (_oscillate("noise", phase, cycles, noise) - levels)
    edge = np.minimum(np.arange(count), np.arange(count)[::-1])
    levels *= (1 - done) ** decay * np.minimum(edge / RAMP, 1)
    return sound_of(levels * made.volume / np.abs(levels).max(), RATE)


def _oscillate(wave: Waveform, phase: _Levels, cycles: _Levels, noise: _Levels) -> Any:
    """`phase` counts cycles, and `cycles` is how far each sample moves it."""
    if wave == "sine":
        return np.sin(2 * np.pi * phase)
    if wave == "triangle":
        return 4 * np.abs((phase - 0.25) % 1 - 0.5) - 1
    if wave == "noise":
        return noise[(phase * 16).astype(int) % len(noise)]
    saw = _saw(phase % 1, cycles)
    return saw if wave == "saw" else _saw((phase + 0.5) % 1, cycles) - saw


def _saw(phase: _Levels, cycles: _Levels) -> Any:
    """Its jump is rounded by a polynomial band-limited step (PolyBLEP), against aliasing."""
    after, before = np.maximum(1 - phase / cycles, 0), np.maximum(1 - (1 - phase) / cycles, 0)
    return 2 * phase - 1 + after * after - before * before
