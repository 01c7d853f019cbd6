"""Tables with a row for each of some entities, in id order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import lower_bound
from ecs_hyperview.kernel.common.native import doubles_of, longs_of


def ids_of(entities: list[int]) -> NDArray[np.int64]:
    count: int = len(entities)
    result = np.empty(count, np.int64)
    ids = longs_of(result)
    for row in range(count):
        ids[row] = entities[row]
    return result


def align_rows(
    before: NDArray[np.int64], after: NDArray[np.int64], table: NDArray[np.float64], items: Any
) -> list[int]:
    """Moves rows from the places of the entities `before` to those of `after`, in place.

    `table` has room for both, and so has `items`, unless it is None. Returns the rows that are
    new, which are cleared.
    """
    count: int = len(after)
    old_count: int = len(before)
    width: int = table.shape[1]
    source_array = np.empty(count, np.int64)
    old_ids, ids, sources = longs_of(before), longs_of(after), longs_of(source_array)
    cells = doubles_of(table)
    new: list[int] = []
    first = 0
    while first < min(count, old_count) and ids[first] == old_ids[first]:
        first += 1
    old: int = first
    for row in range(first, count):
        while old < old_count and old_ids[old] < ids[row]:
            old += 1
        sources[row] = old if old < old_count and old_ids[old] == ids[row] else -1
    # Rows that go up move in rising order, and then the others in falling order, so none is lost.
    for turn in range(2 * (count - first)):
        rising: bool = turn < count - first
        to: int = first + turn if rising else 2 * count - first - 1 - turn
        source: int = sources[to]
        if source == to or (source > to) != rising:
            continue
        for column in range(width):
            cells[to * width + column] = cells[source * width + column] if source >= 0 else 0.0
        if items is not None:
            items[to] = items[source] if source >= 0 else None
        if source < 0:
            new.append(to)
    return new


def matching_rows(entities: NDArray[np.int64], wanted: NDArray[np.int64]) -> tuple[Any, Any]:
    """For those of `wanted` that are among the sorted `entities`: their rows here, and there."""
    count: int = len(wanted)
    size: int = len(entities)
    result = np.empty((2, count), np.int64)
    ids, asked, pairs = longs_of(entities), longs_of(wanted), longs_of(result)
    found = 0
    row = 0
    for index in range(count):
        row = lower_bound(ids, size, asked[index], row)
        if row < size and ids[row] == asked[index]:
            pairs[found], pairs[count + found] = row, index
            found += 1
    return result[0, :found], result[1, :found]
