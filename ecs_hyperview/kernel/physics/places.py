"""The broad phase's tree over Gobs that need not collide: for picking, and nearest neighbours.

A leaf is a bucket of a few neighbours, so a crowd that moves costs the tree little. When the
buckets have spread out, they are dealt afresh by median splits, as in a k-d tree.
"""

from typing import final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.physics.aabb_tree import NO_NODE, AabbForest
from ecs_hyperview.kernel.physics.shapes.vectors import length_of

PLACE_X, PLACE_Y, PLACE_SCALE, PLACE_Z, PLACE_REACH, PLACE_EYE, PLACE_COLUMNS = range(7)
"""A row: four fields of the Gob, its radius at scale 1, and its Perspective's distance or 0."""
_SPOT_X, _SPOT_Y, _SPOT_RADIUS, _SPOT = range(4)
_BUCKET = 8
"""The slots of a leaf. An empty one has no owner, and is infinitely far away."""
_NO_SLOT = -1
_HUNG, _STALE = 1, 2
"""A leaf's flags: it is in the tree, and its AABB is out of date."""
_MOST_SPREAD = 1.3
"""How much larger the leaves may grow than when they were dealt."""
_MOST_MOVES = 32
"""For each entity, between deals. One far outlier can hide the spread of the others."""
_FARTHEST_PLACE = 1e100


@final
@cclass
class PlaceTree:
    """A circle for each of some entities. Every answer is exact, whatever the tree's past."""

    _forest: AabbForest
    _root: int
    _slots: NDArray[np.int64]
    """Each row's, or _NO_SLOT until it is placed."""
    _spots: NDArray[np.float64]
    _owners: NDArray[np.int64]
    _spot: Doubles
    _owner: Longs
    """These are by slot, and the next by node."""
    _sizes: NDArray[np.float64]
    _flags: NDArray[np.int64]
    _size: Doubles
    _flag: Longs
    _stale: list[int]
    _vacant: int
    """The next slot of the newest leaf, where new entities go."""
    _leaves: int
    _spread: float
    """The sum of the leaves' widths and heights."""
    _dealt_spread: float
    _moves: int
    _visits: int
    """Slots written and leaves read since the last deal. That work pays for the next."""

    def __init__(self) -> None:
        self._slots = np.zeros(0, np.int64)
        self._empty()

    def align(self, entities: NDArray[np.int64]) -> None:
        """Has a row for each of these rising entities, and for no other. `place` must follow."""
        count: int = len(entities)
        slots = np.full(count, _NO_SLOT, np.int64)
        entity, old, new = longs_of(entities), longs_of(self._slots), longs_of(slots)
        row = 0
        for before in range(len(self._slots)):
            slot = old[before]
            if slot == _NO_SLOT:
                continue
            while row < count and entity[row] < self._owner[slot]:
                row += 1
            if row < count and entity[row] == self._owner[slot]:
                new[row] = slot
            else:
                self._put(slot, 0, INFINITY, INFINITY, 0.0)
        self._slots = slots

    def place(
        self, entities: NDArray[np.int64], data: NDArray[np.float64], rows: NDArray[np.int64]
    ) -> None:
        """Takes these rows of `data`, which is (n, PLACE_COLUMNS)."""
        entity, values, chosen = longs_of(entities), doubles_of(data), longs_of(rows)
        slots = longs_of(self._slots)
        for i in range(len(rows)):
            row = chosen[i]
            at = PLACE_COLUMNS * row
            z, eye = values[at + PLACE_Z], values[at + PLACE_EYE]
            radius = values[at + PLACE_REACH] * values[at + PLACE_SCALE]
            if eye > z and eye > 0:
                radius = min(radius * eye / (eye - z), _FARTHEST_PLACE)
            if slots[row] == _NO_SLOT:
                slots[row] = self._new_slot()
            self._put(slots[row], entity[row], values[at + PLACE_X], values[at + PLACE_Y], radius)
        self._refit()

    def nearest(self, x: float, y: float, radius: float, besides: int) -> int:
        """The entity whose centre is nearest and within `radius`, or 0. Of two, the lower."""
        return self._nearest(x, y, radius, besides)

    def nearest_each(
        self,
        xs: NDArray[np.float64],
        ys: NDArray[np.float64],
        radii: NDArray[np.float64],
        besides: NDArray[np.int64],
    ) -> NDArray[np.int64]:
        """The same for each place in four arrays."""
        found = np.empty(len(xs), np.int64)
        x, y, radius = doubles_of(xs), doubles_of(ys), doubles_of(radii)
        other, out = longs_of(besides), longs_of(found)
        for i in range(len(xs)):
            out[i] = self._nearest(x[i], y[i], radius[i], other[i])
        return found

    def reaching(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        """The entity of each circle that reaches inside an AABB, which may be a point."""
        self._deal_if_due()
        found: list[int] = []
        forest, spot = self._forest, self._spot
        for i in range(forest.query(self._root, left, top, right, bottom, 0, forest.room)):
            first = _BUCKET * forest.found[i]
            self._visits += 1
            for slot in range(first, first + _BUCKET):
                x, y = spot[_SPOT * slot + _SPOT_X], spot[_SPOT * slot + _SPOT_Y]
                dx, dy = min(max(x, left), right) - x, min(max(y, top), bottom) - y
                if self._owner[slot] and length_of(dx, dy) <= spot[_SPOT * slot + _SPOT_RADIUS]:
                    found.append(self._owner[slot])
        return found

    @cfunc
    def _nearest(self, x: float, y: float, radius: float, besides: int) -> int:
        if not (abs(x) <= _FARTHEST_PLACE and abs(y) <= _FARTHEST_PLACE and radius >= 0):
            raise ValueError("a search is out of range")
        self._deal_if_due()
        forest, spot, owner = self._forest, self._spot, self._owner
        reach = min(radius, 4 * _FARTHEST_PLACE)
        least: float = reach * reach * (1 + 1e-12)
        best = 0
        forest.begin_ray(self._root)
        leaf = forest.next_near(x, y, least)
        while leaf != NO_NODE:
            self._visits += 1
            for slot in range(_BUCKET * leaf, _BUCKET * leaf + _BUCKET):
                dx, dy = spot[_SPOT * slot + _SPOT_X] - x, spot[_SPOT * slot + _SPOT_Y] - y
                square = dx * dx + dy * dy if owner[slot] != besides else INFINITY
                if square == least and (best == 0 or owner[slot] < best):
                    best = owner[slot]
                # Written so that it compiles to no branch, which could not be predicted.
                best += (owner[slot] - best) * (square < least)
                least = min(least, square)
            leaf = forest.next_near(x, y, least)
        return best if sqrt(least) <= radius else 0

    @cfunc
    def _put(self, slot: int, entity: int, x: float, y: float, radius: float) -> None:
        spot, at, leaf = self._spot, _SPOT * slot, slot // _BUCKET
        spot[at + _SPOT_X], spot[at + _SPOT_Y], spot[at + _SPOT_RADIUS] = x, y, radius
        self._owner[slot] = entity
        self._moves += 1
        if not self._flag[leaf] & _STALE:
            self._flag[leaf] |= _STALE
            self._stale.append(leaf)

    @cfunc
    def _refit(self) -> None:
        """Fits each stale leaf to its circles. One that has none leaves the tree."""
        forest, spot = self._forest, self._spot
        leaf: int
        for leaf in self._stale:
            left: float = INFINITY
            top: float = INFINITY
            right: float = -INFINITY
            bottom: float = -INFINITY
            for slot in range(_BUCKET * leaf, _BUCKET * leaf + _BUCKET):
                if self._owner[slot]:
                    x, y = spot[_SPOT * slot + _SPOT_X], spot[_SPOT * slot + _SPOT_Y]
                    radius = spot[_SPOT * slot + _SPOT_RADIUS]
                    left, top = min(left, x - radius), min(top, y - radius)
                    right, bottom = max(right, x + radius), max(bottom, y + radius)
            size = max((right - left) + (bottom - top), 0.0)
            self._spread += size - self._size[leaf]
            hung: bool = self._flag[leaf] & _HUNG != 0
            self._size[leaf], self._flag[leaf] = size, _HUNG if left <= right else 0
            if left > right:
                self._root = forest.remove(self._root, leaf) if hung else self._root
            elif hung:
                forest.resize(leaf, left, top, right, bottom)
            else:
                self._root = forest.insert(self._root, leaf, left, top, right, bottom)
        self._stale.clear()

    @cfunc
    def _new_slot(self) -> int:
        if self._vacant % _BUCKET == 0:
            leaf = self._forest.new_node()
            self._vacant, self._leaves = _BUCKET * leaf, self._leaves + 1
            if leaf >= len(self._flags):
                self._reserve(self._forest.room)
        self._vacant += 1
        return self._vacant - 1

    @cfunc
    def _deal_if_due(self) -> None:
        count: int = len(self._slots)
        if self._moves + self._visits >= count and (
            self._spread > _MOST_SPREAD * self._dealt_spread
            or self._moves > _MOST_MOVES * (count + _BUCKET)
            or _BUCKET * self._leaves > 2 * count + 4 * _BUCKET
        ):
            self._deal()

    @cfunc
    def _deal(self) -> None:
        rows = np.flatnonzero(self._slots != _NO_SLOT).astype(np.int64)
        spots, owners = np.empty((len(self._slots), _SPOT)), np.empty(len(self._slots), np.int64)
        spot, owner, slots = doubles_of(spots), longs_of(owners), longs_of(self._slots)
        for row in range(len(self._slots)):
            if slots[row] != _NO_SLOT:
                owner[row] = self._owner[slots[row]]
                for column in range(_SPOT):
                    spot[_SPOT * row + column] = self._spot[_SPOT * slots[row] + column]
        self._empty()
        if len(rows):
            self._root = self._build(spot, owner, longs_of(rows), 0, len(rows))
        self._dealt_spread, self._moves = self._spread, 0

    @cfunc
    def _build(self, spot: Doubles, owner: Longs, rows: Longs, start: int, end: int) -> int:
        """Makes a tree of some of the rows, whose circles are in `spot`. Returns its root."""
        if end - start > _BUCKET:
            middle = start + (end - start + _BUCKET - 1) // _BUCKET // 2 * _BUCKET
            _select(spot, rows, _wider_axis(spot, rows, start, end), start, end - 1, middle)
            first = self._build(spot, owner, rows, start, middle)
            return self._forest.join(first, self._build(spot, owner, rows, middle, end))
        slots = longs_of(self._slots)
        for i in range(start, end):
            slot, at = self._new_slot(), _SPOT * rows[i]
            slots[rows[i]] = slot
            self._put(slot, owner[rows[i]], spot[at], spot[at + _SPOT_Y], spot[at + _SPOT_RADIUS])
        self._root = NO_NODE
        self._refit()
        return self._root

    @cfunc
    def _empty(self) -> None:
        self._forest, self._root, self._stale = AabbForest(), NO_NODE, []
        self._vacant, self._leaves, self._moves, self._visits = 0, 0, 0, 0
        self._spread, self._dealt_spread = 0.0, 0.0
        self._spots, self._owners = np.zeros(0), np.zeros(0, np.int64)
        self._sizes, self._flags = np.zeros(0), np.zeros(0, np.int64)
        self._reserve(2 * (len(self._slots) // _BUCKET + 1))

    @cfunc
    def _reserve(self, nodes: int) -> None:
        more: int = nodes - len(self._flags)
        self._spots = np.concatenate([self._spots, np.full(more * _BUCKET * _SPOT, INFINITY)])
        self._owners = np.concatenate([self._owners, np.zeros(more * _BUCKET, np.int64)])
        self._sizes = np.concatenate([self._sizes, np.zeros(more)])
        self._flags = np.concatenate([self._flags, np.zeros(more, np.int64)])
        self._spot, self._owner = doubles_of(self._spots), longs_of(self._owners)
        self._size, self._flag = doubles_of(self._sizes), longs_of(self._flags)


@cfunc
def _wider_axis(spot: Doubles, item: Longs, start: int, end: int) -> int:
    left: float = INFINITY
    top: float = INFINITY
    right: float = -INFINITY
    bottom: float = -INFINITY
    for i in range(start, end):
        x, y = spot[_SPOT * item[i] + _SPOT_X], spot[_SPOT * item[i] + _SPOT_Y]
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return _SPOT_X if right - left > bottom - top else _SPOT_Y


@cfunc
def _select(spot: Doubles, item: Longs, axis: int, low: int, high: int, place: int) -> None:
    """Hoare's quickselect: no item before `place` is then greater than any from it on."""
    while low < high:
        pivot, i, j = spot[_SPOT * item[place] + axis], low, high
        while i <= j:
            while spot[_SPOT * item[i] + axis] < pivot:
                i += 1
            while spot[_SPOT * item[j] + axis] > pivot:
                j -= 1
            if i <= j:
                item[i], item[j] = item[j], item[i]
                i, j = i + 1, j - 1
        low, high = i if j < place else low, j if place < i else high
