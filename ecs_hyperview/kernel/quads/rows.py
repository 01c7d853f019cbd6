"""Keeps a table's rows in step with a query's."""

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import longs_of


def align_rows(before: NDArray[np.int64], entities: list[int]) -> NDArray[np.int64]:
    """Two arrays: the entities, and the row that each had `before`, or -1. Both are in id order."""
    count: int = len(entities)
    old_count: int = len(before)
    result = np.empty((2, count), np.int64)
    found, earlier = longs_of(result), longs_of(before)
    old = 0
    for row in range(count):
        entity: int = entities[row]
        while old < old_count and earlier[old] < entity:
            old += 1
        found[row] = entity
        found[count + row] = old if old < old_count and earlier[old] == entity else -1
    return result
