"""Copies number fields between any list of objects and arrays."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Bits, Longs, cclass, cfunc, longs_of
from ecs_hyperview.kernel.fields.journal import DirtyRows, announce
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Schema, bit_of
from ecs_hyperview.kernel.fields.slots import (
    DECLINED,
    LOOK_AHEAD,
    STORED,
    Arrays,
    Columns,
    Slots,
)
from ecs_hyperview.kernel.fields.values import as_number, is_plain_number, same_number

slots_of: Callable[[type, tuple[str, ...]], Slots] = lru_cache(maxsize=256)(Slots)


@final
@cclass
class NumberFields:
    """Writes arrays to some fields of one class. It tells the journals, as the barrier would."""

    count: int
    mask: Bits
    fields: Longs
    """Each one's place in the schema."""
    _array: object
    _slots: Slots
    _schema: Schema | None

    def __init__(self, kind: type, names: tuple[str, ...], schema: Schema | None) -> None:
        self.count, self._slots, self._schema = len(names), Slots(kind, names), schema
        self.mask = 0 if schema is None else schema.mask(names)
        places = [0 if schema is None else schema.names.index(name) for name in names]
        self._array = array = np.array(places, np.int64)
        self.fields = longs_of(array)

    @cfunc
    def put(self, parts: list[Any], arrays: Arrays, rows: Any, writer: DirtyRows | None) -> None:
        """With a `writer`, which is not told, an int that equals its number stays an int."""
        size: int = len(parts)
        columns: Columns = Columns(arrays, self.count, size, False)
        array = np.arange(size, dtype=np.int64) if rows is None else np.array(rows, np.int64)
        chosen = longs_of(array)
        count: int = array.size
        for index in range(count):
            row: int = chosen[index]
            if not 0 <= row < min(size, len(parts)):
                raise IndexError(f"there is no row {row} among {size}")
            if index + 2 * LOOK_AHEAD < count:
                self._slots.fetch(parts, chosen[index + LOOK_AHEAD], chosen[index + 2 * LOOK_AHEAD])
            part = parts[row]
            mask: Bits = 0
            for column in range(self.count):
                if columns.has(column):
                    mask |= self._put(part, column, columns.get(column, row), writer)
            if mask:
                _mute(writer, True)
                announce(part, mask)
                _mute(writer, False)

    @cfunc
    def count_down(self, parts: list[Any], amount: float, tolerance: float) -> list[int]:
        ended = []
        row = 0
        while row < len(parts):
            self._slots.fetch(parts, row + LOOK_AHEAD, row + 2 * LOOK_AHEAD)
            part = parts[row]
            left: float = as_number(self._slots.get(part, 0)) - amount
            if left <= tolerance:
                left = 0.0
                ended.append(row)
            if left == left and self._put(part, 0, left, None):
                announce(part, self.mask)
            row += 1
        return ended

    @cfunc
    def _put(self, part: object, column: int, number: float, writer: DirtyRows | None) -> Bits:
        """Returns the field's bit, if the journals have yet to be told."""
        field: int = self.fields[column]
        good: bool = self._schema is None or self._schema.allows(field, number)
        result: int = self._slots.store(part, column, number, writer is None) if good else DECLINED
        if result == DECLINED and part is not None:
            if writer is None:
                setattr(part, self._slots.names[column], number)
                return 0
            value = self._slots.get(part, column)
            if not (is_plain_number(value) and same_number(value, number)):
                _mute(writer, good)
                try:
                    setattr(part, self._slots.names[column], number)
                finally:
                    _mute(writer, False)
        return bit_of(field) if result == STORED and self._schema is not None else 0


@cfunc
def _mute(writer: DirtyRows | None, muted: bool) -> None:
    if writer is not None:
        writer.muted = muted


def gather(parts: list[Any], names: tuple[str, ...], arrays: Arrays) -> bool:
    """Fills one array of float64 for each field, if all hold plain numbers."""
    size: int = len(parts)
    columns: Columns = Columns(arrays, len(names), size, True)
    slots: Slots = slots_of(type(parts[0]) if parts else object, names)
    for row in range(size):
        if row >= len(parts):
            return False
        slots.fetch(parts, row + LOOK_AHEAD, row + 2 * LOOK_AHEAD)
        part = parts[row]
        for field in range(columns.count):
            value = slots.get(part, field)
            if not is_plain_number(value):
                return False
            columns.set(field, row, value)
    return True


def read_numbers(parts: list[Any], names: tuple[str, ...], arrays: Arrays) -> None:
    """As `gather`, but converts anything else as numpy does."""
    if not gather(parts, names, arrays):
        for name, array in zip(names, arrays, strict=True):
            if array is not None:
                array[: len(parts)] = np.fromiter(map(attrgetter(name), parts), float, len(parts))


def count_down(parts: list[Any], name: str, amount: float, tolerance: float) -> list[int]:
    """Takes an amount off a field of a `@component`. Returns the rows in which that leaves 0."""
    if not parts:
        return []
    kind = type(parts[0])
    fields: NumberFields = NumberFields(kind, (name,), SCHEMAS.get(kind))
    return fields.count_down(parts, amount, tolerance)


def write_numbers(parts: list[Any], names: tuple[str, ...], arrays: Arrays) -> None:
    """Sets each field from one array of float64."""
    kind = type(parts[0]) if parts else object
    schema = SCHEMAS.get(kind)
    if schema is not None and not set(names) <= set(schema.names):
        schema = None  # A property is among them, so all go by `setattr`.
    fields: NumberFields = NumberFields(kind, names, schema)
    fields.put(parts, arrays, None, None)
