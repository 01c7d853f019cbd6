"""A stable sort of rows of whole numbers: a most-significant-digit radix sort, then insertion."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.floats import bits_of_float
from ecs_hyperview.kernel.common.native import Longs, cfunc, cinline, longs_of

SORT_KEYS = 4
"""In a row. The first counts most."""

MAGNITUDE_BITS = 0x7FFFFFFF_FFFFFFFF

SMALL_BUCKET = 8
"""So few rows are left to the insertion sort."""


@cinline
def sort_key(value: float) -> int:
    """A whole number that sorts as the float does."""
    bits: int = bits_of_float(value + 0.0)
    return bits if bits >= 0 else bits ^ MAGNITUDE_BITS


@cfunc
def sorted_rows(keys: Longs, count: int) -> NDArray[np.int64]:
    """The rows in order. There is at least one."""
    result, scratch = np.empty(count, np.int64), np.empty(4 * count + 8, np.int64)
    order, spare = longs_of(result), longs_of(scratch)
    for row in range(count):
        order[row] = row
    # The stretches that are yet to be split, each with its first, its end and its key.
    waiting = np.empty(3 * (count // SMALL_BUCKET + 1), np.int64)
    stack = longs_of(waiting)
    stack[0], stack[1], stack[2] = 0, count, 0
    height = 3
    while height > 0:
        height = _split(keys, order, spare, stack, height - 3)
    for index in range(1, count):
        moving, to = order[index], index
        while to > 0 and precedes(keys, moving, order[to - 1]):
            order[to] = order[to - 1]
            to -= 1
        order[to] = moving
    return result


@cinline
def _split(keys: Longs, order: Longs, spare: Longs, stack: Longs, height: int) -> int:
    """Deals the stretch at `height` into buckets, and stacks the large ones in its place."""
    first, key = stack[height], stack[height + 2]
    size = stack[height + 1] - first
    low = 0
    high = 0
    # `spare` has the stretch's rows, then their keys, and then where each bucket goes on.
    while low == high:
        if key == SORT_KEYS:
            return height
        low = keys[order[first] * SORT_KEYS + key]
        high = low
        for index in range(size):
            value = keys[order[first + index] * SORT_KEYS + key]
            spare[index], spare[size + index] = order[first + index], value
            low, high = min(low, value), max(high, value)
        key += 1
    shift = 0
    while ((high >> 1) - (low >> 1)) >> shift >= size:
        shift += 1
    low >>= shift
    buckets, starts = (high >> shift) - low + 1, 2 * size
    for bucket in range(starts, starts + buckets):
        spare[bucket] = 0
    for index in range(size, 2 * size):
        spare[index] = starts + (spare[index] >> shift) - low
        spare[spare[index]] += 1
    for bucket in range(starts, starts + buckets):
        held = spare[bucket]
        if held > SMALL_BUCKET:
            stack[height], stack[height + 1] = first, first + held
            stack[height + 2] = key - 1 if shift > 0 else key
            height += 3
        spare[bucket] = first
        first += held
    for index in range(size):
        order[spare[spare[size + index]]] = spare[index]
        spare[spare[size + index]] += 1
    return height


@cinline
def precedes(keys: Longs, this: int, that: int) -> bool:
    for key in range(SORT_KEYS):
        if keys[this * SORT_KEYS + key] != keys[that * SORT_KEYS + key]:
            return keys[this * SORT_KEYS + key] < keys[that * SORT_KEYS + key]
    return False
