"""Notices writes to the fields of plain dataclasses, by comparing them with a shadow."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import (
    Bits,
    Doubles,
    Longs,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
)
from ecs_hyperview.kernel.fields.journal import announce
from ecs_hyperview.kernel.fields.schema import EVERY_FIELD
from ecs_hyperview.kernel.fields.shadow import UNSEEN, Shadow
from ecs_hyperview.kernel.fields.slots import (
    LOOK_AHEAD,
    Arrays,
    Columns,
    Slots,
    prefetch,
    skim,
    stamp,
)
from ecs_hyperview.kernel.fields.values import (
    DEPTH,
    NESTING,
    Contents,
    alike,
    any_edited,
    as_number,
    contents_of,
    is_plain_number,
    same_number,
)

LIMIT = 1e30
"""A number with no range of its own may be this large, of either sign."""


@final
@cclass
class FieldReader(Shadow):
    """Rows of components of one class, and the value last seen in each of their fields.

    `numbers` names fields that change all the time. `scan` copies those into the caller's arrays,
    and counts a write to one as a change only if it leaves its range. `fields` are those to watch
    besides: by default, all.
    """

    names: tuple[str, ...]
    """The watched fields, in the order of a mask's bits."""
    _slots: Slots
    _declared: list[str]
    _tables: tuple[Any, ...]
    _column_of: Longs
    _field_of: Longs
    _limits: Doubles
    _number_count: int
    _moved: NDArray[np.int64]
    _moved_count: int
    _changes: dict[int, int]

    def __init__(
        self,
        kind: type,
        numbers: tuple[str, ...] = (),
        ranges: Mapping[str, tuple[float, float]] | None = None,
        fields: Iterable[str] | None = None,
    ) -> None:
        if fields is None:
            fields = [field.name for field in dataclasses.fields(kind)]
        # Python keeps slots in this order too, which lets them be compared as one block.
        self.names = tuple(sorted({*fields, *numbers}))
        super().__init__(len(self.names))
        self._declared = [field.name for field in dataclasses.fields(kind)]
        self._slots = Slots(kind, self.names)
        field_of = np.array([self.names.index(name) for name in numbers], np.int64)
        column_of = np.full(self._width, -1, np.int64)
        column_of[field_of] = np.arange(len(numbers))
        limits = np.array([(ranges or {}).get(name, (-LIMIT, LIMIT)) for name in self.names], float)
        self._tables = field_of, column_of, limits
        self._field_of, self._column_of = longs_of(field_of), longs_of(column_of)
        self._limits, self._number_count = doubles_of(limits), len(numbers)
        self._moved, self._moved_count, self._changes = np.empty(0, np.int64), 0, {}

    @property
    def moved(self) -> NDArray[np.int64]:
        """The rows in which the latest scan found a new number. The next scan reuses the array."""
        return self._moved[: self._moved_count]

    def mask(self, *names: str) -> int:
        """The bits that stand for these fields in what `scan` returns."""
        return sum({_bit(self.names.index(name)) for name in names})

    def names_in(self, mask: Bits) -> list[str]:
        if mask == EVERY_FIELD:
            return list(self.names)
        return [self.names[field] for field in range(self._width) if mask & _bit(field)]

    def scan(self, arrays: Arrays = ()) -> dict[int, int]:
        """Stores in the arrays the numbers written since the last scan, and all of a new row's.

        Returns a mask of the changed fields for each row that has any. A field that is deleted, or
        holds no number, is stored as NaN.
        """
        self._require_idle()
        self._busy, self._moved_count, self._changes = True, 0, {}
        released: list[Any] = []
        try:
            stop: int = self._count
            columns: Columns = Columns(arrays, self._number_count, stop, True)
            if len(self._moved) < stop:
                self._moved = np.empty(2 * stop, np.int64)
            self._scan_rows(stop, columns, released)
        except BaseException:
            self._busy = False
            self.rescind()
            raise
        self._busy = False
        return self._changes

    def rescind(self) -> None:
        """Makes the next scan report as new the rows that the latest reported, before any edit."""
        for row in [*self._changes, *self.moved.tolist()]:
            if 0 <= row < len(self.parts):
                self.put(row, self.parts[row])

    def write(self, arrays: Arrays, rows: NDArray[np.int64] | None = None) -> None:
        """Sets the number fields of these rows, or of all, from arrays like those of `scan`."""
        self._require_idle()
        self._busy = True
        released: list[Any] = []
        try:
            stop: int = self._count
            columns: Columns = Columns(arrays, self._number_count, stop, False)
            if rows is None:
                self._write_rows(None, stop, columns, released)
            else:
                self._write_rows(np.array(rows, np.int64), stop, columns, released)
        finally:
            self._busy = False

    @cfunc
    def _scan_rows(self, stop: int, columns: Columns, released: list[Any]) -> None:
        starts, moved = self._starts, longs_of(self._moved)
        row = 0
        cleared = -1
        while row < stop:
            row, self._moved_count = skim(
                self._slots,
                self.parts,
                self._seen,
                starts,
                self._column_of,
                self._limits,
                columns,
                moved,
                row,
                stop,
                self._moved_count,
                row == cleared,
            )
            if row == stop:
                break
            kept = self._seen[starts[row] + self._width]
            if row != cleared and type(kept) is list and not any_edited(kept):
                cleared = row
                continue
            if self._look(row, starts[row], columns, released):
                moved[self._moved_count] = row
                self._moved_count += 1
            row += 1

    @cfunc
    def _look(self, row: int, start: int, columns: Columns, released: list[Any]) -> bool:
        """Compares one row field by field. Returns whether it has a new number."""
        part, seen = self.parts[row], self._seen
        kept = seen[start + self._width]
        new: bool = kept is UNSEEN
        earlier: list[Any] = kept if type(kept) is list else []
        # Until the look is through, so that an error halfway loses no change.
        seen[start + self._width] = UNSEEN
        released.append(kept)
        kept = []
        mask: Bits = EVERY_FIELD if new else 0
        moved: bool = new and self._number_count > 0
        for field in range(self._width):
            value, before = self._slots.get(part, field), seen[start + field]
            contents: Contents | None = _contents_for(before, earlier)
            edited: bool = contents is not None and contents.edited()
            if new or edited or value is not before:
                contents = contents_of(value, DEPTH)
            if contents is not None:
                kept.append(contents)
            if value is not before:
                released.append(before)
                seen[start + field] = value
            column: int = self._column_of[field]
            if not (new or edited) and _unchanged(value, before, column >= 0):
                continue
            if column >= 0:
                number, moved = as_number(value), True
                columns.set(column, row, number)
                if self._limits[2 * field] <= number <= self._limits[2 * field + 1]:
                    continue
            mask |= _bit(field)
        seen[start + self._width] = kept or None
        if mask:
            self._changes[row] = mask
        return moved

    @cfunc
    def _write_rows(self, rows: Any, stop: int, columns: Columns, released: list[Any]) -> None:
        count: int = stop if rows is None else rows.size
        starts, fields = self._starts, self._field_of
        mask: Bits = 0
        for column in range(self._number_count):
            if columns.has(column):
                mask |= _bit(self._declared.index(self.names[fields[column]]))
        chosen = starts if rows is None else longs_of(rows)
        for index in range(count):
            row: int = index if rows is None else chosen[index]
            if not 0 <= row < min(stop, len(self.parts)):
                raise IndexError(f"there is no row {row} among {stop}")
            far: int = index + 2 * LOOK_AHEAD
            if far < count:
                near: int = index + LOOK_AHEAD
                if rows is not None:
                    near, far = chosen[near], chosen[far]
                prefetch(self.parts, self._seen, starts, fields, self._number_count, near, far)
            part, start = self.parts[row], starts[row]
            if part is not None and not stamp(
                self._slots, part, self._seen, start, fields, columns, row
            ):
                self._set(part, row, start, columns, released)
            announce(part, mask)

    @cfunc
    def _set(
        self, part: object, row: int, start: int, columns: Columns, released: list[Any]
    ) -> None:
        for column in range(self._number_count):
            if columns.has(column):
                field, number = self._field_of[column], columns.get(column, row)
                value: Any = self._slots.get(part, field)
                released.append((value, self._seen[start + field]))
                if not (is_plain_number(value) and same_number(value, number)):
                    value = number
                    setattr(part, self.names[field], value)
                self._seen[start + field] = value


@cfunc
def _contents_for(value: object, kept: list[Contents]) -> Contents | None:
    contents: Contents
    for contents in kept:
        if contents.value is value:
            return contents
    return None


@cfunc
def _unchanged(value: Any, before: Any, is_number: bool) -> bool:
    if is_number and value is not before and is_plain_number(value) and is_plain_number(before):
        return same_number(value, before)
    return alike(value, before, NESTING)


@cfunc
def _bit(field: int) -> Bits:
    """Fields past the 64th share the last bit."""
    one: Bits = 1
    return one << min(field, 63)
