"""The widths of many lines at once, without shaping each, for lists that show only a few."""

from collections.abc import Callable

import numpy as np

_SIMPLE_SCRIPTS_END = 0x530
"""Below it lie Latin, Greek and Cyrillic, in which a letter's shape hardly depends on others."""
_LONGEST = 200
"""Characters."""
_UNITS = 4096
"""To a pixel. Whole numbers add up alike on every machine."""


class WidthEstimator:
    """Adds up what each letter advances after the one before it, kerning and ligatures included.

    It errs only where a font looks at three letters together, and then by about a pixel.
    """

    def __init__(self, width: Callable[[str], float]) -> None:
        self._width = width
        self._advances: dict[str, int] = {}

    def widths(self, lines: list[str]) -> list[float | None]:
        """None for a line that has to be shaped to tell."""
        lines = [
            it if type(it) is str and len(it) <= _LONGEST and it.isprintable() else "\0"
            for it in lines
        ]
        codes = np.frombuffer(("\n" + "\n".join(lines) + "\n").encode("utf-32-le"), "<i4")
        codes = np.where(codes < _SIMPLE_SCRIPTS_END, codes, 0)
        used = np.bincount(codes) > 0
        letters, places = list(map(chr, np.flatnonzero(used))), (used.cumsum() - 1)[codes]
        pairs = (places[:-1] * len(letters) + places[1:]).astype(np.intp)
        table = np.bincount(pairs).astype(float)
        for pair in np.flatnonzero(table).tolist():
            table[pair] = self._advance(letters[pair // len(letters)], letters[pair % len(letters)])
        totals = np.add.reduceat(table[pairs], np.flatnonzero(codes[:-1] == ord("\n"))) / _UNITS
        widths: list[float | None] = totals.tolist()
        for line in np.flatnonzero(np.isnan(totals)).tolist():
            widths[line] = None
        return widths

    def _advance(self, before: str, letter: str) -> float:
        if "\0" in (before, letter):
            return np.nan
        if letter == "\n":
            return 0
        if (pair := before + letter) not in self._advances:
            start = before.strip("\n")
            self._advances[pair] = round(
                _UNITS * (self._width(start + letter) - self._width(start))
            )
        return self._advances[pair]
