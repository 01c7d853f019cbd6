"""Whether a field's value has changed: for another, or in place."""

import dataclasses
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from math import ldexp, nan
from pathlib import PurePath
from typing import Any, final

from numpy import ndarray

from ecs_hyperview.kernel.common.floats import copysign
from ecs_hyperview.kernel.common.native import cclass, cfunc, cinline
from ecs_hyperview.kernel.fields.slots import plain_number, same_entries, same_items

DEPTH = 2
"""How far down an edit in place is noticed: a list of points, and each point's numbers."""

NESTING = 4
"""How far down two values are compared. Beyond that they count as different."""


_CONTAINERS = (list, tuple, dict, set, deque, ndarray)


@final
@cclass
class Contents:
    """What a list, dict, set or array held, or a tuple with such things in it."""

    value: object
    items: list[Any]
    inner: list[Any]
    """The Contents of those items that have any."""

    @cfunc
    def edited(self) -> bool:
        value = self.value
        if type(value) is list:
            if not same_items(value, self.items):
                return True
        elif type(value) is dict:
            if 2 * len(value) != len(self.items) or not same_entries(value, self.items, 0):
                return True
        elif isinstance(value, ndarray):
            return _array_items(value) != self.items
        elif not same_items(_items_of(value), self.items):
            return True
        return any_edited(self.inner)


@cfunc
def any_edited(kept: list[Any]) -> bool:
    contents: Contents
    for contents in kept:  # noqa: SIM110 - a generator would be no C loop
        if contents.edited():
            return True
    return False


@cfunc
def contents_of(value: object, depth: int) -> Contents | None:
    """A record by which to notice edits in place, or None for a value that allows none."""
    kind = type(value)
    if kind is float or kind is int or kind is bool or kind is str or value is None:
        return None
    if kind is tuple and _is_numbers(value, depth):  # type: ignore[arg-type]
        return None
    if not issubclass(kind, _CONTAINERS):
        return None
    inner = []
    if isinstance(value, (list, tuple, dict, set, deque)):
        items = _items_of(value)
        for item in items if depth > 1 else ():
            if item is not value and (found := contents_of(item, depth - 1)) is not None:
                inner.append(found)
        if isinstance(value, tuple) and not inner:
            return None
    else:
        items = _array_items(value)
    contents: Contents = Contents.__new__(Contents)
    contents.value, contents.items, contents.inner = value, items, inner
    return contents


@cfunc
def _is_numbers(items: tuple[Any, ...], depth: int) -> bool:
    """Whether it holds only numbers and tuples of them. This makes no lists, so it is quick."""
    for item in items:
        if type(item) is not float and type(item) is not int:  # noqa: SIM102
            if type(item) is not tuple or depth <= 1 or not _is_numbers(item, depth - 1):
                return False
    return True


@cfunc
def _items_of(value: Any) -> list[Any]:
    return [*value, *value.values()] if isinstance(value, dict) else list(value)


@cfunc
def _array_items(array: Any) -> list[Any]:
    return [array.shape, array.tobytes()]


@cfunc
def alike(this: Any, that: Any, depth: int) -> bool:
    """Whether two values are one, or are equal, of one type, and can never change."""
    if this is that:
        return True
    if type(this) is not type(that):
        return False
    if type(this) is float:
        return same_number(this, that)
    if type(this) is int or type(this) is str:
        return bool(this == that)
    if type(this) is not tuple:
        if isinstance(this, PurePath):
            return str(this) == str(that)
        names = _value_fields(type(this))
        if names is None:
            return False
        for name in names:
            if not depth or not alike(
                getattr(this, name, this), getattr(that, name, that), depth - 1
            ):
                return False
        return depth > 0
    if depth == 0 or len(this) != len(that):
        return False
    for index in range(len(this)):  # noqa: SIM110 - a generator would be no C loop
        if not alike(this[index], that[index], depth - 1):
            return False
    return True


@cfunc
def is_frozen(value: object) -> bool:
    return _value_fields(type(value)) is not None


def _find_value_fields(kind: Any) -> list[str] | None:
    """The fields of a frozen, slotted dataclass that compares by them."""
    options = vars(kind).get("__dataclass_params__")
    if options is None or not (options.frozen and options.eq) or kind.__dictoffset__:
        return None
    return [field.name for field in dataclasses.fields(kind)]


_value_fields: Callable[[Any], list[str] | None] = lru_cache(maxsize=256)(_find_value_fields)


@cinline
def same_number(this: float, that: float) -> bool:
    """Equal, and for zeros of one sign too."""
    return this == that and (this != 0 or copysign(1.0, this) == copysign(1.0, that))


@cfunc
def as_number(value: Any) -> float:
    """The value as a float, or NaN if it is no number. A string of digits is none."""
    number: float = plain_number(value)
    return number if number == number else _converted(value)


@cfunc
def _converted(value: Any) -> float:
    try:
        return ldexp(value, 0)
    except (TypeError, ValueError, OverflowError):
        return nan
