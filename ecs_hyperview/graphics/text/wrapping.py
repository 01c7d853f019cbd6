"""Splits a text into paragraphs, and a paragraph into lines that fit. Styles are kept."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

from ecs_hyperview.components.markup import split, substitute
from ecs_hyperview.graphics.text.segments import forced_breaks, line_breaks

TOLERANCE = 1e-6
"""Pixels. A line still fits the width that it was measured at, after rounding."""
PROBE = 64
"""Characters whose width suggests how many a line holds."""

_NEWLINE = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")
_TAB = re.compile("\t")
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"


def paragraphs(text: str) -> list[str]:
    """As `splitlines`, with spaces for tabs, and without what cannot be printed."""
    if text.isprintable():
        return [text] if text else []
    if type(text) is str:
        text = text.expandtabs(4)
    parts = split(_NEWLINE, substitute(_UNPRINTABLE, "", substitute(_TAB, "    ", text)))
    return parts if parts[-1] else parts[:-1]


def wrapped(paragraph: str, width: float, length: Callable[[str], float]) -> Iterator[str]:
    """Lines no wider than `width`. A word that has no room for itself breaks between letters."""
    words, size = paragraph.rstrip(" "), len(paragraph)
    probe = length(paragraph[:PROBE])
    if not words or (size <= PROBE and probe <= width + TOLERANCE):
        yield paragraph
        return
    guess = max(int(min(width * min(size, PROBE) / max(probe, TOLERANCE), size)), 1)
    breaks, forced, start = line_breaks(paragraph), list[int](), 0
    first = len(words) - len(words.lstrip(" "))

    def fits(end: int) -> bool:
        # The start of a very long word shows that it does not, and costs less.
        if end > (near := start + 2 * guess + PROBE) and not fits(near):
            return False
        return length(_line(paragraph, start, end)) <= width + TOLERANCE

    while start < size:
        end = _last_that(fits, breaks, max(start, first), start + guess)
        if end is None:
            forced = forced or forced_breaks(paragraph)
            end = _last_that(fits, forced, start, start + guess)
            end = end or forced[bisect_right(forced, start)]
            while end < size and paragraph[end] == " ":
                end += 1
        yield _line(paragraph, start, end)
        start, guess = end, end - start


def _last_that(fits: Callable[[int], bool], ends: list[int], after: int, guess: int) -> int | None:
    """The last of the sorted `ends`, past `after`, that fits. It gallops outward from the guess."""
    lowest = low = bisect_right(ends, after)
    high, step = len(ends), 1
    at = max(bisect_right(ends, guess) - 1, low)
    while low <= at < high:
        if fits(ends[at]):
            low, at = at + 1, at + step
        else:
            high, at = at, at - step
        step *= 2
    if low < high:
        low = bisect_left(ends, True, low, high, key=lambda end: not fits(end))
    return ends[low - 1] if low > lowest else None


def _line(paragraph: str, start: int, end: int) -> str:
    """Spaces at its end take no room, and a soft hyphen shows only there."""
    line = paragraph[start:end]
    line = line[: len(line.rstrip(" "))]
    return line[:-1] + "-" if end < len(paragraph) and line.endswith(_SOFT_HYPHEN) else line
