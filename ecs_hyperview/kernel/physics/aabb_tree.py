"""A dynamic AABB tree: leaves go where they add least perimeter, and rotations keep the balance."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import Doubles, Longs, cclass, cfunc, doubles_of, longs_of

NO_NODE = -1
_ABOVE, _ONE, _TWO, _HEIGHT = range(4)


@final
@cclass
class AabbForest:
    """Trees that share one store of nodes. A tree is known by its root, which changes."""

    found: Longs
    """The leaves that the latest search found."""
    room: int
    _box: Doubles
    """Left, top, right and bottom of each node."""
    _link: Longs
    _stack: Longs
    _boxes: NDArray[np.float64]
    _links: NDArray[np.int64]
    _scratch: NDArray[np.int64]
    _used: int
    _free: int

    def __init__(self) -> None:
        self._boxes, self._links = np.zeros((0, 4)), np.zeros((0, 4), np.int64)
        self.room, self._used, self._free = 0, 0, NO_NODE
        self._grow()

    @cfunc
    def new_node(self) -> int:
        node = self._free
        if node != NO_NODE:
            self._free = self._link[4 * node + _ABOVE]
        else:
            if self._used == self.room:
                self._grow()
            node = self._used
            self._used += 1
        self._link[4 * node + _HEIGHT] = 0
        return node

    @cfunc
    def free_node(self, node: int) -> None:
        self._link[4 * node + _ABOVE], self._free = self._free, node

    @cfunc
    def insert(
        self, root: int, leaf: int, left: float, top: float, right: float, bottom: float
    ) -> int:
        """Hangs a leaf with this AABB where it adds least to the others. Returns the new root."""
        joint = self.new_node() if root != NO_NODE else NO_NODE
        box, link = self._box, self._link
        box[4 * leaf], box[4 * leaf + 1] = left, top
        box[4 * leaf + 2], box[4 * leaf + 3] = right, bottom
        if root == NO_NODE:
            link[4 * leaf + _ABOVE] = NO_NODE
            return leaf
        node = root
        while link[4 * node + _HEIGHT]:
            one, two = link[4 * node + _ONE], link[4 * node + _TWO]
            with_one, with_two = self._joined(one, leaf), self._joined(two, leaf)
            # A leaf that lies inside both goes with the smaller.
            more = (with_one - 0.99 * self._size(one)) - (with_two - 0.99 * self._size(two))
            node = one if more < 0 else two
        above = link[4 * node + _ABOVE]
        self._replace(above, node, joint)
        link[4 * joint + _ONE], link[4 * joint + _TWO] = node, leaf
        link[4 * node + _ABOVE] = link[4 * leaf + _ABOVE] = joint
        return self._refit_upward(joint, root, True)

    @cfunc
    def remove(self, root: int, leaf: int) -> int:
        """Takes a leaf out of its tree, without freeing it. Returns the new root."""
        link = self._link
        joint = link[4 * leaf + _ABOVE]
        if joint == NO_NODE:
            return NO_NODE
        sibling = link[4 * joint + _ONE] + link[4 * joint + _TWO] - leaf
        above = link[4 * joint + _ABOVE]
        self._replace(above, joint, sibling)
        self.free_node(joint)
        return sibling if above == NO_NODE else self._refit_upward(above, root, False)

    @cfunc
    def query(
        self,
        root: int,
        left: float,
        top: float,
        right: float,
        bottom: float,
        count: int,
        most: int,
    ) -> int:
        """Adds to the `count` in `found` the leaves that overlap an AABB, until it has `most`."""
        box, link, stack = self._box, self._link, self._stack
        stack[0] = root
        depth: int = root != NO_NODE
        while depth and count < most:
            depth -= 1
            node = stack[depth]
            at = 4 * node
            if (
                (box[at] < right)
                & (box[at + 1] < bottom)
                & (box[at + 2] > left)
                & (box[at + 3] > top)
            ):
                if link[at + _HEIGHT]:
                    stack[depth], stack[depth + 1] = link[at + _ONE], link[at + _TWO]
                    depth += 2
                else:
                    self.found[count] = node
                    count += 1
        return count

    @cfunc
    def query_sweep(
        self,
        root: int,
        x: float,
        y: float,
        mx: float,
        my: float,
        half_x: float,
        half_y: float,
        count: int,
    ) -> int:
        """As `query`, for an AABB about (x, y) that moves by (mx, my)."""
        box, link, stack = self._box, self._link, self._stack
        x += 0.5 * mx
        y += 0.5 * my
        stack[0] = root
        depth: int = root != NO_NODE
        while depth:
            depth -= 1
            node = stack[depth]
            at = 4 * node
            dx, dy = 0.5 * (box[at] + box[at + 2]) - x, 0.5 * (box[at + 1] + box[at + 3]) - y
            wide = 0.5 * (box[at + 2] - box[at]) + half_x
            tall = 0.5 * (box[at + 3] - box[at + 1]) + half_y
            if (
                abs(dx) <= wide + 0.5 * abs(mx)
                and abs(dy) <= tall + 0.5 * abs(my)
                and abs(dx * my - dy * mx) <= wide * abs(my) + tall * abs(mx)
            ):
                if link[at + _HEIGHT]:
                    stack[depth], stack[depth + 1] = link[at + _ONE], link[at + _TWO]
                    depth += 2
                else:
                    self.found[count] = node
                    count += 1
        return count

    @cfunc
    def _size(self, node: int) -> float:
        box, at = self._box, 4 * node
        return (box[at + 2] - box[at]) + (box[at + 3] - box[at + 1])

    @cfunc
    def _joined(self, one: int, two: int) -> float:
        """The size of the AABB around two nodes."""
        box, i, j = self._box, 4 * one, 4 * two
        width = max(box[i + 2], box[j + 2]) - min(box[i], box[j])
        return width + (max(box[i + 3], box[j + 3]) - min(box[i + 1], box[j + 1]))

    @cfunc
    def _replace(self, above: int, old: int, new: int) -> None:
        link = self._link
        link[4 * new + _ABOVE] = above
        if above != NO_NODE:
            link[4 * above + (_ONE if link[4 * above + _ONE] == old else _TWO)] = new

    @cfunc
    def _refit_upward(self, node: int, root: int, grew: bool) -> int:
        """Renews the AABBs from a node upward, and the balance if it grew. Returns the root."""
        link = self._link
        fresh = grew
        while True:
            if grew:
                self._rotate(node)
            above = link[4 * node + _ABOVE]
            changed: bool = self._refit(node)
            if above == NO_NODE:
                return node
            if not (changed or fresh):
                return root
            node, fresh = above, False

    @cfunc
    def _rotate(self, node: int) -> None:
        """Swaps the lower child with a grandchild, if that restores balance or shrinks an AABB."""
        link = self._link
        low, high = link[4 * node + _ONE], link[4 * node + _TWO]
        if link[4 * low + _HEIGHT] > link[4 * high + _HEIGHT]:
            low, high = high, low
        lead = link[4 * high + _HEIGHT] - link[4 * low + _HEIGHT]
        if lead == 0:
            return
        rises, stays = link[4 * high + _ONE], link[4 * high + _TWO]
        if lead > 3:
            if link[4 * stays + _HEIGHT] > link[4 * rises + _HEIGHT]:
                rises, stays = stays, rises
        else:
            if self._joined(low, rises) < self._joined(low, stays):
                rises, stays = stays, rises
            if self._joined(low, stays) >= self._size(high):
                return
        self._replace(node, low, rises)
        self._replace(high, rises, low)
        self._refit(high)

    @cfunc
    def _refit(self, node: int) -> bool:
        """Fits a node to its children, and returns whether that changed it."""
        box, link, at = self._box, self._link, 4 * node
        i, j = 4 * link[at + _ONE], 4 * link[at + _TWO]
        left, top = min(box[i], box[j]), min(box[i + 1], box[j + 1])
        right, bottom = max(box[i + 2], box[j + 2]), max(box[i + 3], box[j + 3])
        height = 1 + max(link[i + _HEIGHT], link[j + _HEIGHT])
        changed: bool = (
            (left != box[at])
            | (top != box[at + 1])
            | (right != box[at + 2])
            | (bottom != box[at + 3])
            | (height != link[at + _HEIGHT])
        )
        box[at], box[at + 1], box[at + 2], box[at + 3] = left, top, right, bottom
        link[at + _HEIGHT] = height
        return changed

    @cfunc
    def _grow(self) -> None:
        self.room += self.room // 2 + 64
        boxes, links = np.zeros((self.room, 4)), np.zeros((self.room, 4), np.int64)
        boxes[: self._used], links[: self._used] = self._boxes, self._links
        self._boxes, self._links = boxes, links
        self._box, self._link = doubles_of(boxes), longs_of(links)
        self._scratch = np.zeros(2 * self.room, np.int64)
        self._stack = longs_of(self._scratch[: self.room])
        self.found = longs_of(self._scratch[self.room :])
