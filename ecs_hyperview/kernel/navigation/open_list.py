"""The priority queue of an A* search."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    whole,
)

_ROUNDER = 4503599627370496.0
"""2 ** 52. Adding it to a smaller number drops that one's fraction."""
_SLOTS = 509


@final
@cclass
class OpenList:
    """A binary heap of buckets, each a stack of the nodes that have one key.

    On a grid most keys are ties, which so cost no sifting, and the latest node goes first, so that
    one of many equal paths is followed and not all. The order never depends on a node's number.
    """

    least: float
    """The key of the bucket that is being emptied."""
    _top: int
    """That bucket's next entry, or -1."""
    _nodes: Longs
    _below: Longs
    """By entry. A bucket is known by its first entry, whose `below` is the rest of its stack."""
    _entries: int
    _keys: Doubles
    _buckets: Longs
    _size: int
    """The heap."""
    _recent_keys: Doubles
    _recent_buckets: Longs
    """A hash table that finds most of the heap's buckets by key."""
    _capacity: int
    _arrays: Any
    _table: Any

    def __init__(self) -> None:
        self._table = np.zeros(_SLOTS), np.zeros(_SLOTS, np.int64)
        self._recent_keys = doubles_of(self._table[0])
        self._recent_buckets = longs_of(self._table[1])
        self._arrays = [np.zeros(256, kind) for kind in (np.int64, np.int64, np.int64, np.float64)]
        self._grow()
        self.clear()

    @cfunc
    def clear(self) -> None:
        self.least, self._top, self._entries, self._size = -1.0, -1, 0, 0
        for slot in range(_SLOTS):
            self._recent_keys[slot] = -1.0

    @cfunc
    def push(self, node: int, priority: float) -> None:
        """Priorities are not negative, and those that round to one whole number are ties."""
        if self._entries == self._capacity:
            self._grow()
        entry = self._entries
        self._entries += 1
        self._nodes[entry] = node
        key: float = (priority + _ROUNDER) - _ROUNDER
        if key <= self.least:
            self._below[entry], self._top = self._top, entry
            return
        slot: int = whole(min(key, 1e18)) % _SLOTS
        if self._recent_keys[slot] == key:
            bucket = self._recent_buckets[slot]
            self._below[entry] = self._below[bucket]
            self._below[bucket] = entry
            return
        self._recent_keys[slot], self._recent_buckets[slot], self._below[entry] = key, entry, -1
        keys, buckets, at = self._keys, self._buckets, self._size
        self._size += 1
        while at and keys[(at - 1) >> 1] > key:
            parent = (at - 1) >> 1
            keys[at], buckets[at] = keys[parent], buckets[parent]
            at = parent
        keys[at], buckets[at] = key, entry

    @cfunc
    def next_key(self) -> float:
        """The key of what `pop` would return, or infinity."""
        if self._top >= 0:
            return self.least
        return self._keys[0] if self._size else INFINITY

    @cfunc
    def pop(self) -> int:
        """Returns a node with the least key, or -1."""
        if self._top < 0:
            if not self._size:
                return -1
            self._take_bucket()
        entry = self._top
        self._top = self._below[entry]
        return self._nodes[entry]

    @cfunc
    def _take_bucket(self) -> None:
        keys, buckets = self._keys, self._buckets
        self.least, self._top = keys[0], buckets[0]
        self._size -= 1
        size = self._size
        key, bucket = keys[size], buckets[size]
        at, child = 0, 1
        while child < size:
            child += 1 if keys[child + 1] < keys[child] else 0
            if keys[child] >= key:
                break
            keys[at], buckets[at] = keys[child], buckets[child]
            at, child = child, 2 * child + 1
        keys[at], buckets[at] = key, bucket

    @cfunc
    def _grow(self) -> None:
        self._arrays = [np.concatenate([array, array]) for array in self._arrays]
        self._nodes, self._below = longs_of(self._arrays[0]), longs_of(self._arrays[1])
        self._buckets, self._keys = longs_of(self._arrays[2]), doubles_of(self._arrays[3])
        self._capacity = len(self._arrays[0])
