"""A dynamic AABB tree: leaves go where they add least perimeter, and rotations keep the balance."""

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
)

NO_NODE = -1
_ABOVE, _ONE, _TWO, _HEIGHT, _NODE = range(4, 9)
"""A node is one cache line: left, top, right and bottom as floats, and then these as ints."""
_NEAR_ANCESTORS = 2


@final
@cclass
class AabbForest:
    """Trees that share one store of nodes. A tree is known by its root, which changes."""

    found: Longs
    """The leaves that the latest search found."""
    room: int
    _box: Doubles
    _link: Longs
    """Two views of the nodes."""
    _stack: Longs
    _nodes: NDArray[np.int64]
    _scratch: NDArray[np.int64]
    _used: int
    _depth: int
    _free: int

    def __init__(self) -> None:
        self._nodes, self._depth = np.zeros(0, np.int64), 0
        self.room, self._used, self._free = 0, 0, NO_NODE
        self._grow()

    @cfunc
    def new_node(self) -> int:
        node = self._free
        if node != NO_NODE:
            self._free = self._link[_NODE * node + _ABOVE]
        else:
            if self._used == self.room:
                self._grow()
            node = self._used
            self._used += 1
        self._link[_NODE * node + _HEIGHT] = 0
        return node

    @cfunc
    def free_node(self, node: int) -> None:
        self._link[_NODE * node + _ABOVE], self._free = self._free, node

    @cfunc
    def insert(
        self, root: int, leaf: int, left: float, top: float, right: float, bottom: float
    ) -> int:
        """Hangs a leaf with this AABB where it adds least to the others. Returns the new root."""
        joint = self.new_node() if root != NO_NODE else NO_NODE
        box, link = self._box, self._link
        box[_NODE * leaf], box[_NODE * leaf + 1] = left, top
        box[_NODE * leaf + 2], box[_NODE * leaf + 3] = right, bottom
        if root == NO_NODE:
            link[_NODE * leaf + _ABOVE] = NO_NODE
            return leaf
        node = root
        while link[_NODE * node + _HEIGHT]:
            one, two = link[_NODE * node + _ONE], link[_NODE * node + _TWO]
            with_one, with_two = self._joined(one, leaf), self._joined(two, leaf)
            # A leaf that lies inside both goes with the smaller.
            more = (with_one - 0.99 * self._size(one)) - (with_two - 0.99 * self._size(two))
            node = one if more < 0 else two
        above = link[_NODE * node + _ABOVE]
        self._replace(above, node, joint)
        link[_NODE * joint + _ONE], link[_NODE * joint + _TWO] = node, leaf
        link[_NODE * node + _ABOVE] = link[_NODE * leaf + _ABOVE] = joint
        return self._refit_upward(joint, root, True)

    @cfunc
    def move(
        self, root: int, leaf: int, left: float, top: float, right: float, bottom: float
    ) -> int:
        """Gives a leaf another AABB. Within a near ancestor's it keeps its place in the tree."""
        box, link = self._box, self._link
        node = leaf
        for _ in range(_NEAR_ANCESTORS):
            node = link[_NODE * node + _ABOVE]
            if node == NO_NODE:
                break
            at = _NODE * node
            if (
                (box[at] <= left)
                & (box[at + 1] <= top)
                & (box[at + 2] >= right)
                & (box[at + 3] >= bottom)
            ):
                self.resize(leaf, left, top, right, bottom)
                return root
        return self.insert(self.remove(root, leaf), leaf, left, top, right, bottom)

    @cfunc
    def resize(self, leaf: int, left: float, top: float, right: float, bottom: float) -> None:
        """Gives a leaf another AABB, and leaves it in its place in the tree."""
        box, at = self._box, _NODE * leaf
        box[at], box[at + 1], box[at + 2], box[at + 3] = left, top, right, bottom
        if self._link[at + _ABOVE] != NO_NODE:
            self._refit_upward(self._link[at + _ABOVE], NO_NODE, False)

    @cfunc
    def join(self, one: int, two: int) -> int:
        """Makes one tree of two roots, and returns its root."""
        joint = self.new_node()
        link = self._link
        link[_NODE * joint + _ONE], link[_NODE * joint + _TWO] = one, two
        link[_NODE * one + _ABOVE] = link[_NODE * two + _ABOVE] = joint
        link[_NODE * joint + _ABOVE] = NO_NODE
        self._refit(joint)
        return joint

    @cfunc
    def remove(self, root: int, leaf: int) -> int:
        """Takes a leaf out of its tree, without freeing it. Returns the new root."""
        link = self._link
        joint = link[_NODE * leaf + _ABOVE]
        if joint == NO_NODE:
            return NO_NODE
        sibling = link[_NODE * joint + _ONE] + link[_NODE * joint + _TWO] - leaf
        above = link[_NODE * joint + _ABOVE]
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
        if root == NO_NODE:
            return count
        # A child goes on the stack only if it overlaps, with no branch to mispredict.
        stack[0] = root
        depth: int = _overlaps(box, _NODE * root, left, top, right, bottom)
        while depth and count < most:
            depth -= 1
            node = stack[depth]
            at = _NODE * node
            if link[at + _HEIGHT]:
                one, two = link[at + _ONE], link[at + _TWO]
                stack[depth] = one
                depth += _overlaps(box, _NODE * one, left, top, right, bottom)
                stack[depth] = two
                depth += _overlaps(box, _NODE * two, left, top, right, bottom)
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
            at = _NODE * node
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
    def begin_ray(self, root: int) -> None:
        self._stack[0], self._depth = root, 0 if root == NO_NODE else 1

    @cfunc
    def next_on_ray(self, x: float, y: float, mx: float, my: float, margin: float) -> int:
        """Another leaf that the ray meets, nearer ones mostly first; then NO_NODE.

        The ray may grow shorter from call to call, which spares the rest of the search.
        """
        box, link, stack, depth = self._box, self._link, self._stack, self._depth
        x, y, across, down = 2 * x + mx, 2 * y + my, abs(mx), abs(my)
        while depth:
            depth -= 1
            node = stack[depth]
            at = _NODE * node
            dx, dy = box[at] + box[at + 2] - x, box[at + 1] + box[at + 3] - y
            wide, tall = box[at + 2] - box[at] + 2 * margin, box[at + 3] - box[at + 1] + 2 * margin
            if not (
                (abs(dx) <= wide + across)
                & (abs(dy) <= tall + down)
                & (abs(dx * my - dy * mx) <= wide * down + tall * across)
            ):
                continue
            if not link[at + _HEIGHT]:
                self._depth = depth
                return node
            one, two = link[at + _ONE], link[at + _TWO]
            i, j = _NODE * one, _NODE * two
            lead = (box[i] + box[i + 2] - box[j] - box[j + 2]) * mx
            lead += (box[i + 1] + box[i + 3] - box[j + 1] - box[j + 3]) * my
            stack[depth] = one if lead > 0 else two
            stack[depth + 1] = one + two - stack[depth]
            depth += 2
        self._depth = 0
        return NO_NODE

    @cfunc
    def next_near(self, x: float, y: float, squared_distance: float) -> int:
        """As `next_on_ray`, for the leaves within a distance of a point, which may shrink."""
        box, link, stack = self._box, self._link, self._stack
        depth: int = self._depth
        while depth:
            depth -= 1
            node: int = stack[depth]
            gap: float = _squared_gap(box, _NODE * node, x, y)
            while gap <= squared_distance:
                at = _NODE * node
                if not link[at + _HEIGHT]:
                    self._depth = depth
                    return node
                one: int = link[at + _ONE]
                two: int = link[at + _TWO]
                to_one = _squared_gap(box, _NODE * one, x, y)
                to_two = _squared_gap(box, _NODE * two, x, y)
                node, gap = two + (one - two) * (to_one < to_two), min(to_one, to_two)
                stack[depth] = one + two - node
                depth += max(to_one, to_two) <= squared_distance
        self._depth = 0
        return NO_NODE

    @cfunc
    def _size(self, node: int) -> float:
        box, at = self._box, _NODE * node
        return (box[at + 2] - box[at]) + (box[at + 3] - box[at + 1])

    @cfunc
    def _joined(self, one: int, two: int) -> float:
        """The size of the AABB around two nodes."""
        box, i, j = self._box, _NODE * one, _NODE * two
        width = max(box[i + 2], box[j + 2]) - min(box[i], box[j])
        return width + (max(box[i + 3], box[j + 3]) - min(box[i + 1], box[j + 1]))

    @cfunc
    def _replace(self, above: int, old: int, new: int) -> None:
        link = self._link
        link[_NODE * new + _ABOVE] = above
        if above != NO_NODE:
            link[_NODE * above + (_ONE if link[_NODE * above + _ONE] == old else _TWO)] = new

    @cfunc
    def _refit_upward(self, node: int, root: int, grew: bool) -> int:
        """Renews the AABBs from a node upward, and the balance if it grew. Returns the root."""
        link = self._link
        fresh = grew
        while True:
            if grew:
                self._rotate(node)
            above = link[_NODE * node + _ABOVE]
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
        low, high = link[_NODE * node + _ONE], link[_NODE * node + _TWO]
        if link[_NODE * low + _HEIGHT] > link[_NODE * high + _HEIGHT]:
            low, high = high, low
        lead = link[_NODE * high + _HEIGHT] - link[_NODE * low + _HEIGHT]
        if lead == 0:
            return
        rises, stays = link[_NODE * high + _ONE], link[_NODE * high + _TWO]
        if lead > 3:
            if link[_NODE * stays + _HEIGHT] > link[_NODE * rises + _HEIGHT]:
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
        box, link, at = self._box, self._link, _NODE * node
        i, j = _NODE * link[at + _ONE], _NODE * link[at + _TWO]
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
        padded = np.zeros(_NODE * (self.room + 1), np.int64)
        nodes = padded[-padded.ctypes.data % 64 // 8 :][: _NODE * self.room]
        nodes[: len(self._nodes)] = self._nodes
        self._nodes, self._box, self._link = (
            nodes,
            doubles_of(nodes.view(np.float64)),
            longs_of(nodes),
        )
        self._scratch = np.zeros(2 * self.room, np.int64)
        self._stack = longs_of(self._scratch[: self.room])
        self.found = longs_of(self._scratch[self.room :])


@cinline
def _overlaps(box: Doubles, at: int, left: float, top: float, right: float, bottom: float) -> bool:
    return (box[at] < right) & (box[at + 1] < bottom) & (box[at + 2] > left) & (box[at + 3] > top)


@cinline
def _squared_gap(box: Doubles, at: int, x: float, y: float) -> float:
    dx, dy = min(max(x, box[at]), box[at + 2]) - x, min(max(y, box[at + 1]), box[at + 3]) - y
    return dx * dx + dy * dy
