"""Edits of long lists in one pass. The build puts lists.pxi in the place of this module."""

import sys
from typing import Any


def references(items: tuple[Any, ...], index: int) -> int:
    """How many references there are to an item. Too many, if in doubt."""
    return sys.maxsize


def drop_rows(items: list[Any], rows: list[int], dropped: list[Any]) -> None:
    """Moves the items at these rising indices to `dropped`."""
    dropped += [items.pop(row) for row in reversed(rows)]


def insert_rows(items: list[Any], rows: list[int], values: list[Any]) -> None:
    """Puts each value before the item that is now at its index. The indices never fall."""
    for row, value in zip(reversed(rows), reversed(values), strict=True):
        items.insert(row, value)


def row_across(lists: tuple[Any, ...], count: int, row: int, spare: list[Any]) -> Any:
    """A tuple of the item at `row` in each of the first lists, or None past the end of one.

    It may refill the tuple that it last left in `spare`, if nothing else refers to that.
    """
    return tuple([items[row] for items in lists[:count]]) if row < len(lists[0]) else None
