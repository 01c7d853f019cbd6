"""The pairs of bodies that could meet within a step."""

from collections.abc import Callable

import numpy as np

from ecs_hyperview.geometry.arrays import (
    Floats,
    Ints,
    Mask,
    Vectors,
    among,
    distance_to_segment,
    distinct,
)
from ecs_hyperview.geometry.broad import pairs_between, pairs_within, swept_boxes
from ecs_hyperview.geometry.shapes import Solids

_LEAST_MARGIN = 1.5
_MOST_MARGIN = 7.0
"""Pixels around a body's path. A wider margin costs pairs; a narrower one, second searches."""


def crowd_limit(bodies: int) -> int:
    """The most pairs of movable bodies that one step works on."""
    return 10_000 + 10 * bodies


class Neighbours:
    """Gives each body a corridor around its path, and pairs those whose corridors meet.

    A body that is turned out of its corridor gets another, so the list is always complete.
    """

    def __init__(
        self,
        solids: Solids,
        movers: Ints,
        walls: Ints,
        start: Vectors,
        motion: Vectors,
        may_meet: Callable[[Ints, Ints], Mask],
    ) -> None:
        self._solids, self._may_meet, self._size = solids, may_meet, len(start)
        self._owner = np.concatenate([movers, walls])
        self._start, self._motion = start[self._owner], motion[self._owner]
        self._margin = _margin(self._motion)
        self._margin[len(movers) :] = 0
        self._boxes = self._boxes_from(0)
        self._latest = np.zeros(len(start), dtype=np.int64)
        self._latest[movers] = np.arange(len(movers))
        self._limit = crowd_limit(len(movers))

        moving = self._boxes[:, : len(movers)]
        i, j, self.crowded = pairs_within(moving, 20 * self._limit)
        """Whether some pairs of movable bodies were left out. Pairs with a wall never are."""
        self.a, self.b = self._thin(*self._confirm(i, j))
        if len(walls):
            i, j = pairs_between(moving, self._boxes[:, len(movers) :])
            self._append(*self._confirm(i, j + len(movers)))
        self._is_wall = np.zeros(len(start), dtype=bool)
        self._is_wall[walls] = True

    def cover(self, rows: Ints, start: Vectors, end: Vectors) -> None:
        """Appends the pairs that these movable bodies need to go from `start` to `end`."""
        latest = self._latest[rows]
        base, line = self._start[latest], self._motion[latest]
        strays = distance_to_segment(np.array([start - base, end - base]), line).max(axis=0)
        out = (strays > self._margin[latest]).nonzero()[0]
        if not len(out):
            return
        rows, known = rows[out], len(self._owner)
        self._latest[rows] = known + np.arange(len(rows))
        self._owner = np.concatenate([self._owner, rows])
        self._start = np.concatenate([self._start, start[out]])
        self._motion = np.concatenate([self._motion, (end - start)[out]])
        self._margin = np.concatenate([self._margin, _margin(self._motion[known:])])
        self._boxes = np.concatenate([self._boxes, self._boxes_from(known)], axis=1)
        # In a crowd, only walls are searched: that much is needed to keep bodies in.
        others = self._is_wall[self._owner].nonzero()[0] if self.crowded else None
        boxes = self._boxes if others is None else self._boxes[:, others]
        i, j = pairs_between(self._boxes[:, known:], boxes)
        a, b = self._confirm(i + known, j if others is None else others[j])
        old = self.touching(rows)
        keys = distinct(self._keys(a, b)[a != b])
        keys = keys[~among(keys, np.sort(self._keys(self.a[old], self.b[old])))[0]]
        self._append(keys // self._size, keys % self._size)
        self.crowded |= len(self.a) > 4 * self._limit

    def touching(self, rows: Ints) -> Ints:
        """The pairs that include any of these bodies."""
        chosen = np.zeros(self._size, dtype=bool)
        chosen[rows] = True
        return (chosen[self.a] | chosen[self.b]).nonzero()[0]

    def _keys(self, a: Ints, b: Ints) -> Ints:
        keys: Ints = np.minimum(a, b) * self._size + np.maximum(a, b)
        return keys

    def _append(self, a: Ints, b: Ints) -> None:
        self.a, self.b = np.concatenate([self.a, a]), np.concatenate([self.b, b])

    def _thin(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        stride = len(a) // self._limit + 1
        self.crowded |= stride > 1
        return a[::stride], b[::stride]

    def _boxes_from(self, first: int) -> Floats:
        start, half = self._start[first:], self._solids.half[self._owner[first:]]
        grown = half + self._margin[first:] * (1 + 1j)
        return swept_boxes(start, start + self._motion[first:], grown)

    def _confirm(self, i: Ints, j: Ints) -> tuple[Ints, Ints]:
        """Of pairs of corridors whose boxes overlap, the bodies of those that may really meet."""
        a, b = self._owner[i], self._owner[j]
        ours, theirs = self._motion[i], self._motion[j]
        our_length, their_length = np.abs(ours), np.abs(theirs)
        # The longer path is taken as a line, and the shorter as a disc about its middle.
        longer = np.where(our_length >= their_length, ours, theirs)
        middles = self._start[j] - self._start[i] + (theirs - ours) / 2
        reach = self._solids.radius[a] + self._solids.radius[b] + self._margin[i] + self._margin[j]
        reach += np.minimum(our_length, their_length) / 2
        keep = (distance_to_segment(middles + longer / 2, longer) <= reach) & self._may_meet(a, b)
        return a[keep], b[keep]


def _margin(motion: Vectors) -> Floats:
    return np.minimum(np.abs(motion) + _LEAST_MARGIN, _MOST_MARGIN)
