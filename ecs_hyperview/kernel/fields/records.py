"""Whole components as columns of values, for snapshots.

A column is a list with a value for each part, or with just one value that stands for all.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import cfunc, doubles_of, longs_of
from ecs_hyperview.kernel.fields.columns import slots_of
from ecs_hyperview.kernel.fields.slots import DELETED, Slots, address
from ecs_hyperview.kernel.fields.values import NESTING, alike

FEW = 16
"""So many objects are searched sooner than they are hashed."""


def columns_of(parts: list[Any], names: tuple[str, ...]) -> list[list[Any]]:
    """A column for each field of one or more parts. Raises AttributeError for a deleted field."""
    parts = parts.copy()
    slots: Slots = slots_of(type(parts[0]), names)
    width: int = len(names)
    columns: list[list[Any]] = [[] for _ in names]
    column: list[Any]
    # For each field whose rows have all held one object so far, its address.
    places = np.full(width, -1, np.int64)
    only = longs_of(places)
    for row in range(len(parts)):
        part = parts[row]
        for field in range(width):
            if slots.has(part, field, only[field]):
                continue
            value, column = slots.get(part, field), columns[field]
            if value is DELETED:
                raise AttributeError(f"{type(part).__name__}.{names[field]} has no value")
            if row and len(column) == 1:
                if value is column[0]:
                    continue
                column *= row
            column.append(value)
            only[field] = -1 if row else address(value)
    return columns


def differing(
    kind: type, parts: list[Any], names: tuple[str, ...], columns: list[list[Any]]
) -> list[int]:
    """The rows whose part is None, or has a field that is not just like its column's value."""
    return _compare(slots_of(kind, names), parts.copy(), columns, False)


def assign(
    kind: type, parts: list[Any], names: tuple[str, ...], columns: list[list[Any]]
) -> list[int]:
    """Sets the fields that differ from the columns, and returns their rows and those of None."""
    return _compare(slots_of(kind, names), parts.copy(), columns, True)


def are_rising(values: list[Any], after: Any, below: Any) -> bool:
    """Whether all are ints between these two, each greater than the one before."""
    for value in values:
        if type(value) is not int or not value > after:
            return False
        after = value
    return bool(below > after)


def addresses(parts: list[Any]) -> NDArray[np.int64]:
    """The `id` of each."""
    array = np.empty(len(parts), np.int64)
    view = longs_of(array)
    for row in range(min(len(parts), len(array))):
        view[row] = address(parts[row])
    return array


def repeated(places: NDArray[np.int64]) -> list[int]:
    """Each of these `addresses` that came earlier too."""
    count: int = len(places)
    size: int = 3 * count + 1
    array = np.zeros(size, np.int64)
    given, table = longs_of(places), longs_of(array)
    again = []
    for row in range(count):
        place: int = given[row]
        # Fibonacci hashing, in 30 bits. An object's lowest four bits are all but constant.
        slot: int = ((place >> 4 & 0x3FFFFFFF) * 663608943 & 0x3FFFFFFF) * size >> 30
        while table[slot] != 0 and table[slot] != place:
            slot = slot + 1 if slot + 1 < size else 0
        if table[slot] == place:
            again.append(place)
        table[slot] = place
    return again


def floats_in(values: list[Any]) -> NDArray[np.float64] | None:
    """The values as an array, if every one is exactly a float."""
    array = np.empty(len(values))
    view = doubles_of(array)
    for row in range(min(len(values), len(array))):
        value = values[row]
        if type(value) is not float:
            return None
        view[row] = value
    return array


def distinct(values: list[Any]) -> tuple[list[Any], list[int]]:
    """The different objects, in the order met, and each value's place among them."""
    objects: list[Any] = []
    places: dict[int, int] = {}
    index = []
    for value in values:
        place = 0
        few: int = min(len(objects), FEW)
        while place < few and objects[place] is not value:
            place += 1
        if place == few:
            place = places.setdefault(address(value), len(objects))
            if place == len(objects):
                objects.append(value)
        index.append(place)
    return objects, index


def types_in(values: list[Any]) -> set[type]:
    found, latest = set(), None
    for value in values:
        if type(value) is not latest:
            latest = type(value)
            found.add(latest)
    return found


@cfunc
def _compare(slots: Slots, parts: list[Any], columns: list[list[Any]], write: bool) -> list[int]:
    count: int = len(parts)
    width: int = len(slots.names)
    if len(columns) != width or not set(map(len, columns)) <= {1, count}:
        raise ValueError(f"need {width} columns, each of {count} values or of one")
    # For each column of one value, the latest object that proved like it. Most rows hold that too.
    matched: list[Any] = [None] * width
    places = np.full(width, -1, np.int64)
    known = longs_of(places)
    rows = []
    column: list[Any]
    for row in range(count):
        part = parts[row]
        differs: bool = part is None
        for field in range(0 if differs else width):
            if slots.has(part, field, known[field]):
                continue
            column = columns[field]
            value, wanted = slots.get(part, field), column[row if len(column) > 1 else 0]
            if alike(value, wanted, NESTING):
                if len(column) == 1:
                    matched[field], known[field] = value, address(value)
                continue
            differs = True
            if not write:
                break
            slots.set(part, field, wanted)
        if differs:
            rows.append(row)
    return rows
