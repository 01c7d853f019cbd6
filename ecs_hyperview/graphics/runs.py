"""Splits a line into runs, each in the first font that has its characters."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont
from ecs_hyperview.graphics.fonts import Font, has, open_font, orders_itself, spare_fonts

_MARKS = ("\N{LEFT-TO-RIGHT MARK}", "\N{RIGHT-TO-LEFT MARK}")
_RIGHT_TO_LEFT = frozenset(("R", "AL", "RLE", "RLO", "RLI"))
_UNORDERABLE = frozenset(("", "LRI", "RLI", "FSI", "PDI"))
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_MOST_OPEN = 63
"""Annex 9's limit on brackets that are open at once."""


@dataclass(frozen=True, slots=True)
class Run:
    """Characters of one font and one direction, as that font must be given them."""

    font: Font
    text: str

    def length(self, size: float) -> float:
        if isinstance(self.font, BitmapFont):
            return self.font.pens(self.text)[-1] * size / self.font.em
        return open_font(self.font, size).getlength(self.text)


class Typesetter:
    """Picks among the given fonts, then the built-in one, then the system's."""

    def __init__(self, fonts: Sequence[Font], size: float) -> None:
        self._fonts, self._size = fonts, size
        self._first = fonts[0] if fonts else None
        self._picked: dict[str, Font] = {}

    def length(self, line: str) -> float:
        """The order of a line's characters hardly bears on it, so it is not worked out."""
        return sum(run.length(self._size) for run in self._logical(line, self._fonts_of(line)))

    def runs(self, paragraph: str, lines: list[str]) -> list[tuple[Run, ...]]:
        """For each line of the paragraph, its runs from left to right."""
        kinds = [] if paragraph.isascii() else list(map(unicodedata.bidirectional, paragraph))
        if _RIGHT_TO_LEFT.isdisjoint(kinds):
            return [self._logical(line, self._fonts_of(line)) for line in lines]
        level = int(next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L")
        return [self._visual(line, level) for line in lines]

    def _logical(self, line: str, fonts: list[Font]) -> tuple[Run, ...]:
        if len(set(fonts)) == 1:
            return (_run(fonts[0], line),)
        groups = groupby(zip(fonts, line, strict=True), key=lambda pair: pair[0])
        return tuple(_run(font, "".join(char for _, char in group)) for font, group in groups)

    def _visual(self, line: str, level: int) -> tuple[Run, ...]:
        fonts, runs = self._fonts_of(line), []
        if len(set(fonts)) == 1:
            spans = [(0, len(line), level)]
        else:
            groups = groupby(_visual_order(line, level), lambda at: (fonts[at[0]], at[1]))
            places = ([index for index, _ in group] + [key[1]] for key, group in groups)
            spans = [(min(span[:-1]), max(span[:-1]) + 1, span[-1]) for span in places]
        for start, end, own in spans:
            font = fonts[start]
            text = _ordered(line[start:end], own % 2, orders_itself(font, self._size))
            runs.append(_run(font, text))
        return tuple(runs)

    def _fonts_of(self, line: str) -> list[Font]:
        """The font of each character. An accent goes with its letter."""
        if all(_is_unseen(char) or has(self._first, char) for char in set(line)):
            return [self._first] * len(line)
        starts = [n for n, char in enumerate(line) if not (n and _is_joined(char))]
        fonts: list[Font] = []
        for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
            fonts += [self._pick(line[start:end])] * (end - start)
        # A space between two words of one font stays in it, so that they are shaped as one run.
        for at in range(1, len(line) - 1):
            if line[at] == " " and fonts[at - 1] == fonts[at + 1] and has(fonts[at - 1], " "):
                fonts[at] = fonts[at - 1]
        return fonts

    def _pick(self, cluster: str) -> Font:
        if cluster not in self._picked:
            seen = [char for char in cluster if not _is_unseen(char)]
            able = (
                font
                for wanted in (seen, seen[:1])
                for font in spare_fonts(self._fonts)
                if all(has(font, char) for char in wanted)
            )
            # With no font for it, an outline font draws its box, so that the lack is seen.
            last_resort = None if isinstance(self._first, BitmapFont) else self._first
            self._picked[cluster] = next(able, last_resort)
        return self._picked[cluster]


def _run(font: Font, text: str) -> Run:
    if isinstance(font, BitmapFont):
        text = "".join(char for char in text if char in font.glyphs)
    return Run(font, text)


def _ordered(text: str, level: int, by_pillow: bool) -> str:
    """A run as its font must be given it. At level 1 it goes from right to left."""
    if not level and _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    if by_pillow:
        return _MARKS[level] + text  # Or it would take its direction from its own first letter.
    from bidi.algorithm import get_display  # type: ignore[import-untyped]

    # The library refuses isolates and unassigned characters. Pillow would draw a mark as a box.
    known = "".join(char for char in text if unicodedata.bidirectional(char) not in _UNORDERABLE)
    shown = get_display(known, base_dir="LR"[level])
    return "".join(char for char in shown if unicodedata.category(char) != "Cf")


def _is_unseen(char: str) -> bool:
    """Whether it only steers its neighbours, as a joiner or a variation selector does."""
    return unicodedata.category(char) == "Cf" or "\ufe00" <= char <= "\ufe0f"


def _is_joined(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Mc", "Me", "Cf")


def _visual_order(line: str, level: int) -> list[tuple[int, int]]:
    """From left to right, each character's index and its level by Unicode's annex 9.

    The library's `get_display` takes these same steps, but gives back only a string.
    """
    from bidi import algorithm  # type: ignore[import-untyped]

    known = ("\u200b" if unicodedata.bidirectional(c) in _UNORDERABLE else c for c in line)
    storage = algorithm.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    algorithm.get_embedding_levels("".join(known), storage)
    for index, record in enumerate(storage["chars"]):
        record["index"] = index
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    _pair_brackets(storage["chars"])
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    algorithm.reorder_resolved_levels(storage, False)
    return [(record["index"], record["level"]) for record in storage["chars"]]


def _pair_brackets(records: list[dict[str, Any]]) -> None:
    """The annex's rule N0, which the library predates: both brackets of a pair go one way."""
    from bidi.mirror import MIRRORED  # type: ignore[import-untyped]

    opened: list[tuple[str, int]] = []
    pairs = []
    for at, record in enumerate(records):
        char = record["ch"]
        if unicodedata.category(char) == "Ps" and len(opened) < _MOST_OPEN:
            opened.append((MIRRORED.get(char, ""), at))
        elif matches := [depth for depth, (closer, _) in enumerate(opened) if closer == char]:
            pairs.append((opened[matches[-1]][1], at))
            del opened[matches[-1] :]
    for start, end in sorted(pairs):
        own = "LR"[records[start]["level"] % 2]
        inside = {_SIDES.get(record["type"]) for record in records[start:end]} - {None}
        earlier = (_SIDES.get(records[at]["type"]) for at in range(start - 1, -1, -1))
        if inside:
            side = own if own in inside else next(filter(None, earlier), own)
            records[start]["type"] = records[end]["type"] = side
