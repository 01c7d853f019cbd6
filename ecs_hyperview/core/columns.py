"""Fields as numpy arrays, each of the type that its annotation names."""

import sys
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import lru_cache
from itertools import compress, repeat
from numbers import Real
from operator import attrgetter
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.fields.columns import gather, write_numbers

_POINT = tuple[float, float]
_WHOLE_POINT = tuple[int, int]


class ColumnType(NamedTuple):
    """How the values of a field go into an array."""

    dtype: Any
    shape: tuple[int, ...]
    """Of one value."""
    wanted: str

    def array(self, values: Any) -> NDArray[Any] | None:
        """The values as this type, or None if that would change any."""
        try:
            given = np.asarray(values)
            if given.dtype == self.dtype:
                return given
            if given.dtype.kind not in "biuf" and not all(map(_is_number, given.flat)):
                return None
            with np.errstate(invalid="ignore"):
                array = given.astype(self.dtype)
        except (TypeError, ValueError, OverflowError):
            return None
        return array if self.dtype is np.float64 or np.array_equal(array, given) else None


_FLOATS = ColumnType(np.float64, (), "a number")
_OBJECTS = ColumnType(object, (), "anything")
_TYPES: dict[Any, ColumnType] = {
    float: _FLOATS,
    int: ColumnType(np.int64, (), "a whole number"),
    bool: ColumnType(np.bool_, (), "True or False"),
    _POINT: ColumnType(np.float64, (2,), "two numbers"),
    _WHOLE_POINT: ColumnType(np.int64, (2,), "two whole numbers"),
}


def read_columns(kind: type, parts: list[Any], entities: list[int], names: tuple[str, ...]) -> Any:
    if all(_column_type(kind, name) is _FLOATS for name in names):
        block = np.empty((len(names), len(parts)))
        if gather(parts, names, list(block)):
            return block
    parts, entities = parts.copy(), entities.copy()
    arrays = [_read(kind, parts, entities, name) for name in names]
    return np.stack(arrays) if len({(it.dtype, it.shape) for it in arrays}) == 1 else tuple(arrays)


def write_columns(kind: type, parts: list[Any], where: Any, given: Mapping[str, Any]) -> None:
    """Writes nothing unless all of the values are good."""
    mask = None if where is None else np.asarray(where)
    if mask is not None and (mask.shape != (len(parts),) or (len(mask) and mask.dtype != bool)):
        raise ValueError(f"where must be a mask, with True or False for each of {len(parts)} rows")
    for name in given:
        _require_field(kind, parts, name)
    columns = {name: _prepare(kind, name, it, len(parts), mask) for name, it in given.items()}
    chosen = parts.copy() if mask is None else list(compress(parts, mask.tolist()))
    floats = {name: it for name, it in columns.items() if isinstance(it, np.ndarray)}
    if floats:
        write_numbers(chosen, tuple(floats), list(floats.values()))
    for name, values in columns.items():
        if name not in floats:
            deque(map(setattr, chosen, repeat(name), values), maxlen=0)


def _read(kind: type, parts: list[Any], entities: list[int], name: str) -> NDArray[Any]:
    _require_field(kind, parts, name)
    values = list(map(attrgetter(name), parts))
    column = _column_type(kind, name) or _inferred(values)
    if column is _OBJECTS:
        return np.fromiter(values, object, len(values))
    array = column.array(values or np.empty((0, *column.shape), column.dtype))
    if array is not None and array.shape[1:] == column.shape:
        return array
    for entity, value in zip(entities, values, strict=True):
        if (one := column.array(value)) is None or one.shape != column.shape:
            raise ValueError(
                f"entity {entity}: {kind.__name__}.{name} is {value!r}, "
                f"but its annotation says that it is {column.wanted}"
            )
    return np.array(values, column.dtype)


def _prepare(kind: type, name: str, values: Any, count: int, mask: NDArray[Any] | None) -> Any:
    """The value for each row that is written: an array of float64, or else a list."""
    column, label = _column_type(kind, name) or _OBJECTS, f"{kind.__name__}.{name}"
    chosen = count if mask is None else int(np.count_nonzero(mask))
    if column is not _OBJECTS:
        array = column.array(values)
    elif isinstance(values, np.ndarray | np.generic):
        array = np.asarray(values)
    elif isinstance(values, list | range) or _is_column_tuple(kind, name, values):
        array = np.fromiter(values, object, len(values))
    else:
        array = np.empty((), object)
        array[()] = values
    if array is None:
        raise ValueError(f"{label}: each value must be {column.wanted}, but got {values!r}")
    each = array.shape[1:] if column is _OBJECTS and array.ndim else column.shape
    if array.shape == each:
        array = np.broadcast_to(array, (chosen, *each))
    elif mask is not None and array.shape == (count, *each):
        array = array[mask.astype(bool)]
    elif array.shape != (chosen, *each):
        raise ValueError(f"{label}: got an array of shape {array.shape} for {count} rows")
    if column is _FLOATS:
        return array if array.flags.aligned else array.copy()
    listed = list(map(tuple, array.tolist())) if array.ndim == 2 else array.tolist()
    if (inner := _optional_type(kind, name)) is not None:
        return [None if it is None else _single(label, inner, it) for it in listed]
    return listed


def _single(label: str, column: ColumnType, value: object) -> Any:
    array = column.array(value)
    if array is None or array.shape != column.shape:
        raise ValueError(f"{label}: each value must be None or {column.wanted}, but got {value!r}")
    return tuple(array.tolist()) if column.shape else array.item()


def _is_column_tuple(kind: type, name: str, values: object) -> bool:
    """A tuple is one value for all, as a colour is, unless the field cannot hold one."""
    inner = _optional_type(kind, name)
    return isinstance(values, tuple) and inner is not None and not inner.shape


def _is_number(value: object) -> bool:
    return isinstance(value, Real | np.bool_)


def _inferred(values: list[Any]) -> ColumnType:
    """For a field without an annotation."""
    kinds = set(map(type, values))
    if kinds in ({bool}, {int}):
        return _TYPES[kinds.pop()]
    return _FLOATS if all(map(_is_number, values)) else _OBJECTS


def _require_field(kind: type, parts: list[Any], name: str) -> None:
    if _hint(kind, name) is None and parts and not hasattr(parts[0], name):
        raise AttributeError(f"{kind.__name__} has no field {name!r}")


@lru_cache(maxsize=1024)
def _column_type(kind: type, name: str) -> ColumnType | None:
    """None for a field without an annotation."""
    hint = _hint(kind, name)
    if set(_choices(hint)) == {int, float}:
        return _FLOATS
    return None if hint is None else _TYPES.get(hint, _OBJECTS)


@lru_cache(maxsize=1024)
def _optional_type(kind: type, name: str) -> ColumnType | None:
    """The type of a field such as `int | None`, but for the None."""
    choices = _choices(_hint(kind, name))
    others = [it for it in choices if it is not NoneType]
    return _TYPES.get(others[0]) if len(choices) == 2 and len(others) == 1 else None


def _choices(hint: Any) -> list[Any]:
    return [_bare(it) for it in get_args(hint)] if get_origin(hint) in (Union, UnionType) else []


@lru_cache(maxsize=1024)
def _hint(kind: type, name: str) -> Any:
    """A field's or a property's annotation, which may be quoted, or None."""
    hint = {it.name: it.type for it in fields(kind)}.get(name) if is_dataclass(kind) else None
    if hint is None and isinstance(member := getattr(kind, name, None), property):
        hint = getattr(member.fget, "__annotations__", {}).get("return")
    if isinstance(hint, str):
        with suppress(NameError):  # What is not defined here is a class.
            hint = eval(hint, vars(sys.modules[kind.__module__]))
    return _bare(hint)


def _bare(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint
