"""Copies number fields between any list of objects and arrays."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Bits,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
)
from ecs_hyperview.kernel.fields.counting import stored_slots
from ecs_hyperview.kernel.fields.journal import DirtyRows, Journal, announce
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Schema, bit_of
from ecs_hyperview.kernel.fields.slots import (
    DECLINED,
    LOOK_AHEAD,
    STORED,
    Arrays,
    Columns,
    Slots,
    address,
    is_item,
    is_plain_number,
)
from ecs_hyperview.kernel.fields.values import as_number, same_number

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
    _limits: Doubles
    """The least and the greatest of each that needs no rule run."""
    _limit_array: object
    _slots: Slots
    _schema: Schema | None

    def __init__(
        self, kind: type, names: tuple[str, ...], schema: Schema | None, stored: bool = False
    ) -> None:
        self._slots = stored_slots(kind, names) if stored else Slots(kind, names)
        self.count, self._schema = len(names), schema
        self.mask = 0 if schema is None else schema.mask(names)
        places = [0 if schema is None else schema.names.index(name) for name in names]
        self._array = array = np.array(places, np.int64)
        self.fields = longs_of(array)
        self._limit_array = limits = np.empty((self.count, 2))
        self._limits = doubles_of(limits)
        if schema is not None:
            for column in range(self.count):
                self._limits[2 * column], self._limits[2 * column + 1] = schema.span(
                    self.fields[column]
                )

    @cfunc
    def put(self, parts: list[Any], arrays: Arrays, rows: Any) -> None:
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
            self._put_row(parts[row], columns, row, None)

    @cfunc
    def put_for(
        self, journal: Journal, writer: DirtyRows, parts: list[Any], arrays: Arrays, rows: Any
    ) -> None:
        """As `put`, for components that are mostly in one journal, and in the order of its rows.

        The `writer` is not told, and an int that equals its number stays an int.
        """
        size: int = len(parts)
        columns: Columns = Columns(arrays, self.count, size, False)
        array = np.arange(size, dtype=np.int64) if rows is None else np.array(rows, np.int64)
        count: int = array.size
        bits = np.zeros(count, np.int64)
        chosen, changed = longs_of(array), longs_of(bits)
        done = 0
        while done < count:
            stop: int = self._slots.refill(
                parts, chosen, done, count, columns, self._limits, changed
            )
            if journal.links.shared or journal.is_followed(self.mask, writer):
                self._announce_run(
                    journal, writer, parts, columns, chosen, changed, done, min(stop + 1, count)
                )
            if stop < count:
                row: int = chosen[stop]
                if not 0 <= row < min(size, len(parts)):
                    raise IndexError(f"there is no row {row} among {size}")
                self._put_row(parts[row], columns, row, writer)
            done = stop + 1

    @cfunc
    def _announce_run(
        self,
        journal: Journal,
        writer: DirtyRows,
        parts: list[Any],
        columns: Columns,
        rows: Longs,
        changed: Longs,
        start: int,
        stop: int,
    ) -> None:
        """Guesses each one's row in the journal from the one before, which spares a look-up."""
        lead = 0
        bits = 0
        mask: Bits = 0
        writer.muted = True
        for index in range(start, stop):
            if not changed[index]:
                continue
            if changed[index] != bits:
                bits, mask = changed[index], 0
                for column in range(self.count):
                    if bits >> column & 1:
                        mask |= bit_of(self.fields[column])
            row: int = rows[index]
            if not journal.links.shared and is_item(journal.parts, row + lead, parts[row]):
                journal.mark(row + lead, mask)
                for column in range(self.count if journal.shadow.fields else 0):
                    if bits >> column & 1:
                        journal.shadow.keep(
                            row + lead, self.fields[column], columns.get(column, row)
                        )
            else:
                announce(parts[row], mask)
                lead = journal.links.found - row
        writer.muted = False

    @cfunc
    def _put_row(self, part: object, columns: Columns, row: int, writer: DirtyRows | None) -> None:
        mask: Bits = 0
        for column in range(self.count):
            if columns.has(column):
                mask |= self._put(part, column, columns.get(column, row), writer)
        if mask:
            _mute(writer, True)
            announce(part, mask)
            _mute(writer, False)

    @cfunc
    def get(self, part: object, column: int) -> Any:
        """A field's value, which need be no number."""
        return self._slots.get(part, column)

    @cfunc
    def number(self, part: object, column: int) -> float:
        """A field's value as a float, or NaN if it is no number."""
        number: float = self._slots.number(part, column)
        return number if number == number else as_number(self._slots.get(part, column))

    @cfunc
    def holds(self, part: object, column: int, value: object) -> bool:
        """Whether a field is this very object. The class must have slots."""
        return self._slots.has(part, column, address(value))

    @cfunc
    def set(self, part: object, column: int, number: float) -> None:
        mask: Bits = self._put(part, column, number, None)
        if self._schema is not None and mask & self._schema.heard:
            announce(part, mask)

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


def write_numbers(parts: list[Any], names: tuple[str, ...], arrays: Arrays) -> None:
    """Sets each field from one array of float64."""
    kind = type(parts[0]) if parts else object
    schema = SCHEMAS.get(kind)
    if schema is not None and not set(names) <= set(schema.names):
        schema = None  # A property is among them, so all go by `setattr`.
    fields: NumberFields = NumberFields(kind, names, schema)
    fields.put(parts, arrays, None)
