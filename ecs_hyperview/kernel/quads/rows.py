"""Keeps a field reader's rows in step with a query's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import longs_of


def align_rows(
    reader: Any, before: list[int], entities: list[int], parts: list[Any]
) -> NDArray[np.int64]:
    """Edits a reader of the entities `before` until it has these. Both lists are in id order.

    Returns the row that each entity had, or -1.
    """
    count: int = len(entities)
    old_count: int = len(before)
    result = np.empty(count, np.int64)
    sources = longs_of(result)
    held: list[Any] = reader.parts
    old = 0
    for row in range(count):
        entity: object = entities[row]
        while old < old_count and before[old] is not entity and before[old] < entities[row]:
            reader.delete(row)
            old += 1
        if old < old_count and (before[old] is entity or before[old] == entity):
            if held[row] is not parts[row]:
                reader.put(row, parts[row])
            sources[row] = old
            old += 1
        else:
            reader.insert(row, parts[row])
            sources[row] = -1
    while len(held) > count:
        reader.delete(len(held) - 1)
    return result
