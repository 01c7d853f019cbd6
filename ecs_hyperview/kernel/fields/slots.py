"""Shortcuts through the slots of objects. The build puts slots.pxi in the place of this module.

A shortcut handles the common case, and runs no Python code while it holds a pointer. Its caller
takes any other by `getattr` and `setattr`. Uncompiled there are no slots to see, so all do.
"""

from collections.abc import Sequence
from operator import is_
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

LOOK_AHEAD = 8
SAME, STORED, DECLINED = range(3)

DELETED = object()
"""Stands for the value of a field that has none."""

Arrays: TypeAlias = Sequence[NDArray[np.float64] | None]


class Slots:
    """Where the objects of exactly one class keep some fields."""

    def __init__(self, kind: type, names: tuple[str, ...]) -> None:
        self.kind, self.names = kind, names

    def allocate(self) -> Any:
        """An object whose fields have no values yet. The class must have no built-in base."""
        return object.__new__(self.kind)

    def get(self, part: object, field: int) -> Any:
        return getattr(part, self.names[field], DELETED)

    def number(self, part: object, field: int) -> float:
        """The field's value if that is plainly a number, and otherwise NaN."""
        value = getattr(part, self.names[field], None)
        return value if type(value) is float else float("nan")

    def has(self, part: object, field: int, place: int) -> bool:
        """Whether the field holds the live object at this `address`. False if in doubt."""
        return id(getattr(part, self.names[field], DELETED)) == place

    def set(self, part: object, field: int, value: object) -> None:
        """Sets a field, of a frozen object too."""
        object.__setattr__(part, self.names[field], value)

    def put(self, part: object, field: int, value: object) -> None:
        """Sets a field, past the barrier if it can."""
        setattr(part, self.names[field], value)

    def unlike(self, part: object, values: list[Any]) -> int:
        """The mask of the fields that may hold other objects than these."""
        pairs = enumerate(zip(self.names, values, strict=True))
        return sum({1 << min(at, 62) for at, (k, it) in pairs if getattr(part, k, self) is not it})

    def store(self, part: object, field: int, number: float, exact: bool) -> int:
        """Puts a number in place of a plain one, past the barrier, if it can.

        An equal int is the SAME, unless `exact`.
        """
        return DECLINED

    def fetch(self, parts: list[Any], near: int, far: int) -> None:
        """Prefetches the `far` part's slots, and the `near` part's values."""

    def refill(
        self,
        parts: list[Any],
        rows: Any,
        start: int,
        stop: int,
        columns: "Columns",
        limits: Any,
        changed: Any,
    ) -> int:
        """Does `store` for the `rows` from `start` on, while that only overwrites floats in range.

        Returns where it stopped. `changed` gets a bit for each column that was new to a row.
        """
        return start


class Columns:
    """A caller's arrays of float64, of any stride, held for the length of one call."""

    def __init__(self, arrays: Arrays, count: int, rows: int, writable: bool) -> None:
        if len(arrays) != count:
            raise ValueError(f"got {len(arrays)} arrays for {count} fields")
        self.count = count
        self._views: list[Any] = [None if array is None else array.data for array in arrays]
        for view in self._views:
            if view is not None and (view.format != "d" or view.ndim != 1 or len(view) < rows):
                raise ValueError(f"a column must be a flat array of {rows} or more float64")
            if view is not None and writable and view.readonly:
                raise ValueError("a column is read-only")

    def has(self, column: int) -> bool:
        return self._views[column] is not None

    def get(self, column: int, row: int) -> float:
        value: float = self._views[column][row]
        return value

    def set(self, column: int, row: int, value: float) -> None:
        if self._views[column] is not None:
            self._views[column][row] = value


def same_items(these: list[Any], those: list[Any]) -> bool:
    """Whether two lists hold the very same objects."""
    return len(these) == len(those) and all(map(is_, these, those))


def same_entries(entries: dict[Any, Any], items: list[Any], start: int) -> bool:
    """Whether the items from `start` on begin with its very keys, and then its very values."""
    return same_items([*entries, *entries.values()], items[start : start + 2 * len(entries)])


def fetch_item(items: list[Any], place: int) -> None:
    """Prefetches an item, if there is one."""


def is_item(items: list[Any], place: int, value: object) -> bool:
    return 0 <= place < len(items) and items[place] is value


def is_plain_number(value: Any) -> bool:
    """Whether it is a float, or an int that a float holds exactly."""
    return type(value) is float or (type(value) is int and abs(value) <= 2**53)


def plain_number(value: Any) -> float:
    """Such a number as a float, and anything else as NaN."""
    return float(value) if is_plain_number(value) else float("nan")


def address(value: object) -> int:
    return id(value)
