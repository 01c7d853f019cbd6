"""Breaks a paragraph into lines, by Unicode's annex 14.

The library loads on first use, since most labels are one line.
"""

import functools
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

LOOK_AHEAD = 8
"""Characters past a line's end that may bear on where it can break."""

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
