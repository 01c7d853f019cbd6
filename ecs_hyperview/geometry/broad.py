"""The broad phase: which boxes overlap, without trying every pair.

Boxes are arrays of shape (4, n): left, top, right, bottom. Each is entered in the rows of a grid
that it covers, and each row is sorted by left edge, so a box's partners are one run of that list.
"""

import math
from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, owners_of, spread

_ALL_PAIRS_UP_TO = 30_000
"""Up to this many pairs, trying them all is quicker than sorting."""
_SAMPLE = 128
"""About this many boxes decide the height of the grid's rows."""
_FAR = 2.0**34
"""Pixels. Farther coordinates sort as if they were here, which only adds candidates."""


def swept_boxes(start: Vectors, end: Vectors, half: Vectors) -> Floats:
    """The boxes that hold boxes of these half sizes on their way from `start` to `end`."""
    boxes = np.empty((4, len(start)))
    boxes[0] = np.minimum(start.real, end.real) - half.real
    boxes[1] = np.minimum(start.imag, end.imag) - half.imag
    boxes[2] = np.maximum(start.real, end.real) + half.real
    boxes[3] = np.maximum(start.imag, end.imag) + half.imag
    return boxes


def pairs_between(these: Floats, those: Floats) -> tuple[Ints, Ints]:
    """Each pair of one box from `these` and one from `those` that overlap."""
    if these.shape[1] * those.shape[1] <= _ALL_PAIRS_UP_TO or min(these.size, those.size) <= 32:
        if these.size <= those.size:
            return _all_pairs(these, those)
        return _all_pairs(those, these)[::-1]
    hull = np.concatenate([these[:2].min(axis=1), these[2:].max(axis=1)])
    near = _all_pairs(hull[:, None], those)[1]
    if not len(near):
        return near, near
    grid = _grid_rows(these)
    ours, theirs = _Entries.of(these, grid), _Entries.of(those[:, near], grid)
    # Of two boxes that overlap, exactly one holds the other's left edge.
    first = theirs.left.searchsorted(ours.left, "left")
    counts = theirs.left.searchsorted(ours.right, "right") - first
    other_first = ours.left.searchsorted(theirs.left, "right")
    other_counts = ours.left.searchsorted(theirs.right, "right") - other_first
    i = np.concatenate([owners_of(counts), spread(other_first, other_counts)])
    j = np.concatenate([spread(first, counts), owners_of(other_counts)])
    a, b = _confirm(ours, i, theirs, j)
    return a, near[b]


def _all_pairs(these: Floats, those: Floats) -> tuple[Ints, Ints]:
    left, top, right, bottom = these[:, :, None]
    meet = (left <= those[2]) & (those[0] <= right) & (top <= those[3]) & (those[1] <= bottom)
    a, b = np.divmod(meet.ravel().nonzero()[0], max(1, those.shape[1]))
    return a, b


def _grid_rows(boxes: Floats) -> tuple[float, float, int]:
    """The top, height and number of rows that suit most boxes, whatever a few outliers do."""
    sample = boxes[:, :: max(1, boxes.shape[1] // _SAMPLE)]
    tops, heights = np.sort(sample[1]), np.sort(sample[3] - sample[1])
    spare = len(tops) // 50
    top, span = float(tops[spare]), float(tops[-1 - spare] - tops[spare])
    most = min(2 * math.isqrt(boxes.shape[1]), 1024)
    height = max(2.5 * float(heights[len(heights) // 2]), span / most, 1e-6)
    rows = int(span / height) + 1
    return top - rows // 4 * height, height, rows + rows // 2


@dataclass(slots=True)
class _Entries:
    """One entry for each box in each grid row, sorted by row and then by left edge."""

    boxes: Floats
    box: Ints
    left: Floats
    right: Floats
    opens: Mask
    """True in the box's top row."""

    @classmethod
    def of(cls, boxes: Floats, grid: tuple[float, float, int]) -> "_Entries":
        top, height, rows = grid
        first, last = ((boxes[1::2] - top) / height).clip(0, rows).astype(np.int64)
        counts = last - first + 1
        box, row = owners_of(counts), spread(first, counts)
        left, right = boxes[::2].clip(-_FAR, _FAR)
        shift = row * (4 * _FAR)
        keys = left[box] + shift
        order = keys.argsort()
        box = box[order]
        opens = row[order] == first[box]
        return cls(boxes, box, keys[order], right[box] + shift[order], opens)


def _confirm(ours: _Entries, i: Ints, theirs: _Entries, j: Ints) -> tuple[Ints, Ints]:
    a, b = ours.box[i], theirs.box[j]
    these, those = ours.boxes, theirs.boxes
    # A pair that shares several rows counts in the first, which is the top row of one of them.
    keep = (ours.opens[i] | theirs.opens[j]).nonzero()[0]
    a, b = a[keep], b[keep]
    keep = ((these[1][a] <= those[3][b]) & (those[1][b] <= these[3][a])).nonzero()[0]
    a, b = a[keep], b[keep]
    keep = ((these[0][a] <= those[2][b]) & (those[0][b] <= these[2][a])).nonzero()[0]
    return a[keep], b[keep]
