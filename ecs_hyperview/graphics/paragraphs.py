"""Breaks a paragraph into lines and orders their characters, by Unicode's annexes 14 and 9.

The libraries load on first use, since most labels are one line from left to right.
"""

import functools
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

LOOK_AHEAD = 8
"""Characters past a line's end that may bear on where it can break."""

_RIGHT_TO_LEFT = frozenset(("R", "AL", "RLE", "RLO", "RLI"))
_ISOLATES = frozenset(("LRI", "RLI", "FSI", "PDI"))
_MARKS = {"L": "\N{LEFT-TO-RIGHT MARK}", "R": "\N{RIGHT-TO-LEFT MARK}"}
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"
_PLAIN_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9']*[.,!?:;]*(?: +|\Z)")


def wrapped(paragraph: str, width: float, length: Callable[[str], float]) -> Iterator[str]:
    """Lines no wider than `width`. A word that has no room for itself breaks between letters."""
    rest = paragraph
    while (fits := _fitting(rest, width, length)) < len(rest):
        near = rest[: fits + LOOK_AHEAD]
        ends = [end for end in _breaks(near) if end <= fits and near[:end].strip(" ")]
        while ends and length(_closed(near[: ends[-1]])) > width:
            ends.pop()
        if not ends:
            clusters = _clusters(near)
            ends = [clusters[max(bisect_right(clusters, fits) - 1, 0)]]
        if ends[-1] == len(rest):
            break
        yield _closed(rest[: ends[-1]])
        rest = rest[ends[-1] :]
    yield rest.replace(_SOFT_HYPHEN, "")


def ordered(paragraph: str, lines: list[str], by_pillow: bool) -> list[str]:
    """A paragraph's lines as Pillow must be given them. With Raqm it orders each line itself."""
    if paragraph.isascii():
        return lines
    kinds = [unicodedata.bidirectional(char) for char in paragraph]
    if _RIGHT_TO_LEFT.isdisjoint(kinds):
        return lines
    base = "L" if next((k for k in kinds if k in ("L", "R", "AL")), "L") == "L" else "R"
    if by_pillow:
        # Or each line would take its direction from its own first letter.
        return [_MARKS[base] + line for line in lines]
    from bidi.algorithm import get_display  # type: ignore[import-untyped]

    # The library refuses isolates and unassigned characters. Pillow would draw a mark as a box.
    known = ("".join(filter(_is_orderable, line)) for line in lines)
    shown = (get_display(line, base_dir=base) for line in known)
    return ["".join(char for char in line if unicodedata.category(char) != "Cf") for line in shown]


def _is_orderable(char: str) -> bool:
    kind = unicodedata.bidirectional(char)
    return bool(kind) and kind not in _ISOLATES


def _fitting(text: str, width: float, length: Callable[[str], float]) -> int:
    """How many characters fit. Spaces at the end take no room."""

    def width_of(count: int) -> float:
        return length(text[:count].rstrip(" ").replace(_SOFT_HYPHEN, ""))

    most = 32
    while most < len(text) and width_of(most) <= width:
        most *= 2
    return bisect_right(range(1, min(most, len(text)) + 1), width, key=width_of)


def _closed(line: str) -> str:
    """A line that another follows. A soft hyphen shows only at its end."""
    return line.rstrip(" ").replace(_SOFT_HYPHEN, "") + "-" * line.endswith(_SOFT_HYPHEN)


@functools.lru_cache(maxsize=1024)
def _breaks(text: str) -> tuple[int, ...]:
    # Plain words break only after their spaces, and the library takes about a frame for a line.
    words = _PLAIN_WORD.findall(text)
    if sum(map(len, words)) == len(text):
        return tuple(accumulate(map(len, words)))
    from uniseg.linebreak import line_break_boundaries  # type: ignore[import-untyped]

    return tuple(line_break_boundaries(text))


@functools.lru_cache(maxsize=256)
def _clusters(text: str) -> tuple[int, ...]:
    from uniseg import graphemecluster  # type: ignore[import-untyped]

    return tuple(graphemecluster.grapheme_cluster_boundaries(text))[1:]
