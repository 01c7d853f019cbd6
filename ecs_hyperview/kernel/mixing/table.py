"""The voices that are being mixed. Compiled, table.pxi takes this module's place."""

import threading

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.mixing.columns import (
    COLUMNS,
    END,
    FADE,
    FADE_STEP,
    FADE_TO,
    LEFT,
    NOW_LEFT,
    PLACE,
    ROWS,
    SLEW,
    STEP,
)


class VoiceTable:
    """One thread may mix while another writes any column before PLACE."""

    def __init__(self) -> None:
        self.rows = np.zeros((ROWS, COLUMNS))
        self._samples: dict[int, NDArray[np.int16]] = {}
        self._lock = threading.Lock()

    def load(self, row: int, samples: NDArray[np.int16], values: NDArray[np.float64]) -> None:
        """Fills a row. `samples` is (count, 1 or 2), contiguous and not empty."""
        with self._lock:
            self.rows[row], self._samples[row] = values, samples

    def unload(self, row: int) -> NDArray[np.float64]:
        """Frees a row, and returns what it held."""
        with self._lock:
            values: NDArray[np.float64] = self.rows[row].copy()
            self.rows[row] = 0
            self._samples.pop(row, None)
        return values

    def mix(self, count: int) -> NDArray[np.float32]:
        """The next samples, (count, 2), from -1 to 1."""
        total = np.zeros((count, 2))
        with self._lock:
            for row, samples in sorted(self._samples.items()):
                _add_voice(total, self.rows[row], samples)
        return total.clip(-1, 1).astype(np.float32)

    def listen(self) -> int:
        """Makes this the table that is heard, and returns the address of a callback for miniaudio.

        The callback never needs Python's lock. Uncompiled there is none, and this returns 0.
        """
        return 0


def _add_voice(
    total: NDArray[np.float64], voice: NDArray[np.float64], samples: NDArray[np.int16]
) -> None:
    places = voice[PLACE] + voice[STEP] * np.arange(len(total))
    places = places[places < voice[END]]
    if not len(places):
        return
    ticks, index = np.arange(1.0, len(places) + 1, dtype=np.float64), places.astype(np.int64)
    here = samples[index % len(samples)].astype(np.float64)
    there = samples[np.where(index + 1 < voice[END], index + 1, index) % len(samples)]
    levels = (here + (there - here) * (places - index)[:, None]) / 32768
    fade = _approach(voice, FADE, FADE_TO, ticks * voice[FADE_STEP])
    for side in range(2):
        gain = _approach(voice, NOW_LEFT + side, LEFT + side, ticks * SLEW)
        total[: len(places), side] += levels[:, -side] * gain * fade
    voice[PLACE] += voice[STEP] * len(places)


def _approach(
    voice: NDArray[np.float64], now: int, goal: int, reach: NDArray[np.floating]
) -> NDArray[np.float64]:
    values: NDArray[np.float64] = np.clip(voice[goal], voice[now] - reach, voice[now] + reach)
    voice[now] = values[-1]
    return values
