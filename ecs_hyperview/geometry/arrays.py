"""Array types, and index tricks for lists of unequal length."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview import math as hvmath

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Vectors: TypeAlias = NDArray[np.complex128]
"""Points or vectors, each as `x + y * 1j`."""


def vectors(x: ArrayLike, y: ArrayLike) -> Vectors:
    """Joins coordinates of one shape into vectors."""
    joined = np.empty(np.shape(x), dtype=complex)
    joined.real, joined.imag = x, y
    return joined


def longs(values: ArrayLike) -> Ints:
    """Whole numbers as the kernel takes them. In a browser, numpy's own indices have 32 bits."""
    return np.asarray(values, np.int64)


def dot(these: Vectors, those: Vectors) -> Floats:
    return these.real * those.real + these.imag * those.imag


def unit(these: Vectors) -> Vectors:
    """The same directions at length 1. A zero vector points right."""
    lengths = hvmath.length(these)
    if np.count_nonzero(lengths) == lengths.size:
        return these * (1 / lengths)
    return np.divide(these, lengths, out=np.ones_like(these), where=lengths > 0)


def swept_aabbs(start: Vectors, end: Vectors, half: Vectors) -> Floats:
    """Left, top, right and bottom, as (n, 4), around boxes that go from `start` to `end`."""
    first, last, halves = (it.view(float).reshape(-1, 2) for it in (start, end, half))
    return np.hstack([np.minimum(first, last) - halves, np.maximum(first, last) + halves])


def spread(first: Ints, counts: Ints) -> Ints:
    """The ranges `first[i] .. first[i] + counts[i]`, laid end to end."""
    shifts: Ints = (first + counts - counts.cumsum()).repeat(counts)
    shifts += np.arange(len(shifts))
    return shifts


def owners_of(counts: Ints) -> Ints:
    """For runs laid end to end, the run that each item belongs to."""
    return np.arange(len(counts), dtype=np.int64).repeat(counts)


def first_of_each(groups: NDArray[Any]) -> Mask:
    """Marks the first item of each run of equal values."""
    first = np.ones(len(groups), dtype=bool)
    np.not_equal(groups[1:], groups[:-1], out=first[1:])
    return first


def among(values: NDArray[Any], ordered: NDArray[Any]) -> tuple[Mask, Ints]:
    """Which values are in a sorted array, and where."""
    if not len(ordered):
        return np.zeros(len(values), dtype=bool), np.zeros(len(values), dtype=np.int64)
    places = np.minimum(ordered.searchsorted(values), len(ordered) - 1)
    return ordered[places] == values, places


def distinct(values: Ints) -> Ints:
    """The values in order, each once. Several times as fast as `np.unique`."""
    ordered = np.sort(values)
    return ordered[first_of_each(ordered)]
