"""The broad phase's tree over Gobs that need not collide: for picking, and nearest neighbours."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Doubles,
    Longs,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
    sqrt,
)
from ecs_hyperview.kernel.physics.aabb_tree import NO_NODE, AabbForest

PLACE_X, PLACE_Y, PLACE_SCALE, PLACE_Z, PLACE_REACH, PLACE_EYE, PLACE_COLUMNS = range(7)
"""A row: four fields of the Gob, its radius at scale 1, and its Perspective's distance or 0."""
_SPOT_X, _SPOT_Y, _SPOT_RADIUS, _SPOT_BOX = range(4)
_SPOT = 8
"""A leaf: a circle, and then the left, top, right and bottom of its fat AABB."""
_MOVES_AHEAD = 6.0
_LONGEST_LEAD = 16.0
"""Pixels."""
_FARTHEST_PLACE = 1e100


@final
@cclass
class PlaceTree:
    """A circle for each of some entities. Every answer is exact, whatever the tree's past."""

    _forest: AabbForest
    _root: int
    _leaves: NDArray[np.int64]
    """Each row's, or NO_NODE until it is placed."""
    _spots: NDArray[np.float64]
    _owners: NDArray[np.int64]
    _spot: Doubles
    _owner: Longs
    """Each leaf's entity. Any other node has 0."""
    _room: int
    _hints: NDArray[np.int64]
    """The leaves that the latest batch found. The next is likely to ask much the same."""

    def __init__(self) -> None:
        self._forest, self._root, self._leaves = AabbForest(), NO_NODE, np.zeros(0, np.int64)
        self._spots, self._owners, self._room = np.zeros(0), np.zeros(0, np.int64), 0
        self._spot, self._owner = doubles_of(self._spots), longs_of(self._owners)
        self._hints = np.zeros(0, np.int64)

    def align(self, entities: NDArray[np.int64]) -> None:
        """Has a row for each of these rising entities, and for no other."""
        count: int = len(entities)
        leaves = np.full(count, NO_NODE, np.int64)
        entity, old, new = longs_of(entities), longs_of(self._leaves), longs_of(leaves)
        row = 0
        for before in range(len(self._leaves)):
            leaf = old[before]
            if leaf == NO_NODE:
                continue
            while row < count and entity[row] < self._owner[leaf]:
                row += 1
            if row < count and entity[row] == self._owner[leaf]:
                new[row] = leaf
            else:
                self._root = self._forest.remove(self._root, leaf)
                self._forest.free_node(leaf)
                self._owner[leaf] = 0
        self._leaves = leaves

    def place(
        self, entities: NDArray[np.int64], data: NDArray[np.float64], rows: NDArray[np.int64]
    ) -> None:
        """Takes these rows of `data`, which is (n, PLACE_COLUMNS)."""
        entity, values, chosen = longs_of(entities), doubles_of(data), longs_of(rows)
        leaves = longs_of(self._leaves)
        for i in range(len(rows)):
            row = chosen[i]
            at = PLACE_COLUMNS * row
            z, eye = values[at + PLACE_Z], values[at + PLACE_EYE]
            radius = values[at + PLACE_REACH] * values[at + PLACE_SCALE]
            if eye > z and eye > 0:
                radius = min(radius * eye / (eye - z), _FARTHEST_PLACE)
            leaves[row] = self._put(leaves[row], values[at + PLACE_X], values[at + PLACE_Y], radius)
            self._owner[leaves[row]] = entity[row]

    def nearest(self, x: float, y: float, radius: float, besides: int) -> int:
        """The entity whose centre is nearest and within `radius`, or 0. Of two, the lower."""
        leaf = self._nearest(x, y, radius, besides, NO_NODE)
        return 0 if leaf == NO_NODE else self._owner[leaf]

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
        if len(self._hints) < len(xs):
            self._hints = np.full(2 * len(xs), NO_NODE, np.int64)
        hint = longs_of(self._hints)
        for i in range(len(xs)):
            hint[i] = self._nearest(x[i], y[i], radius[i], other[i], hint[i])
            out[i] = 0 if hint[i] == NO_NODE else self._owner[hint[i]]
        return found

    def reaching(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        """The entity of each circle that reaches inside an AABB, which may be a point."""
        found: list[int] = []
        for i in range(self._forest.query(self._root, left, top, right, bottom, 0, self._room)):
            leaf = self._forest.found[i]
            at = _SPOT * leaf
            x, y = self._spot[at + _SPOT_X], self._spot[at + _SPOT_Y]
            dx, dy = min(max(x, left), right) - x, min(max(y, top), bottom) - y
            if sqrt(dx * dx + dy * dy) <= self._spot[at + _SPOT_RADIUS]:
                found.append(self._owner[leaf])
        return found

    @cfunc
    def _nearest(self, x: float, y: float, radius: float, besides: int, hint: int) -> int:
        """Returns a leaf. The `hint` is tried first, which prunes the search if it is near."""
        if not (abs(x) <= _FARTHEST_PLACE and abs(y) <= _FARTHEST_PLACE and radius >= 0):
            raise ValueError("a search is out of range")
        forest, spot, owner = self._forest, self._spot, self._owner
        reach = min(radius, 4 * _FARTHEST_PLACE)
        least: float = reach * reach * (1 + 1e-12)
        best: int = NO_NODE
        forest.begin_ray(self._root)
        leaf: int = hint if hint != NO_NODE else forest.next_near(x, y, least)
        while leaf != NO_NODE:
            dx, dy = spot[_SPOT * leaf + _SPOT_X] - x, spot[_SPOT * leaf + _SPOT_Y] - y
            square, entity = dx * dx + dy * dy, owner[leaf]
            wins_tie: bool = square == least and (best == NO_NODE or entity < owner[best])
            if (square < least or wins_tie) and entity != besides and entity != 0:
                best, least = leaf, square
            leaf = forest.next_near(x, y, least)
        return best if sqrt(least) <= radius else NO_NODE

    @cfunc
    def _put(self, leaf: int, x: float, y: float, radius: float) -> int:
        """Gives a leaf, or a new one, its circle. Returns the leaf."""
        is_new: bool = leaf == NO_NODE
        if is_new:
            leaf = self._new_leaf()
        spot, at = self._spot, _SPOT * leaf
        mx = 0.0 if is_new else _lead_of(x - spot[at + _SPOT_X])
        my = 0.0 if is_new else _lead_of(y - spot[at + _SPOT_Y])
        shrunk: bool = radius < 0.5 * spot[at + _SPOT_RADIUS]
        spot[at + _SPOT_X], spot[at + _SPOT_Y], spot[at + _SPOT_RADIUS] = x, y, radius
        left, top, right, bottom = x - radius, y - radius, x + radius, y + radius
        at += _SPOT_BOX
        inside: bool = (
            (left >= spot[at])
            & (top >= spot[at + 1])
            & (right <= spot[at + 2])
            & (bottom <= spot[at + 3])
        )
        if is_new or shrunk or not inside:
            margin = 0.125 * (abs(mx) + abs(my))
            left, top = left + min(mx, 0.0) - margin, top + min(my, 0.0) - margin
            right, bottom = right + max(mx, 0.0) + margin, bottom + max(my, 0.0) + margin
            spot[at], spot[at + 1], spot[at + 2], spot[at + 3] = left, top, right, bottom
            if is_new:
                self._root = self._forest.insert(self._root, leaf, left, top, right, bottom)
            else:
                self._root = self._forest.move(self._root, leaf, left, top, right, bottom)
        return leaf

    @cfunc
    def _new_leaf(self) -> int:
        leaf = self._forest.new_node()
        if leaf >= self._room:
            self._room = self._forest.room
            self._spots = np.resize(self._spots, _SPOT * self._room)
            self._owners = np.pad(self._owners, (0, self._room - len(self._owners)))
            self._spot, self._owner = doubles_of(self._spots), longs_of(self._owners)
        return leaf


@cinline
def _lead_of(move: float) -> float:
    """How far ahead a fat AABB reaches, for one that has just moved by so much."""
    return min(max(_MOVES_AHEAD * move, -_LONGEST_LEAD), _LONGEST_LEAD)
