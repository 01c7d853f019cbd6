"""The door by which a system learns what was written, and writes numbers back."""

from collections.abc import Iterable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.bisection import lower_bound
from ecs_hyperview.kernel.common.native import (
    Bits,
    Longs,
    Masks,
    cclass,
    cfunc,
    cinline,
    longs_of,
    masks_of,
)
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.journal import DirtyRows, Journal
from ecs_hyperview.kernel.fields.schema import EVERY_FIELD, bit_of
from ecs_hyperview.kernel.fields.shadows import NumberShadow
from ecs_hyperview.kernel.fields.slots import Arrays, Columns
from ecs_hyperview.kernel.fields.values import as_number, same_number

_NO_ROWS = np.zeros(0, np.int64)
_NO_MASKS = np.zeros(0, np.uint64)


@final
@cclass
class Changes:
    """What has happened to the components of one type since a system last looked.

    `world.changes` makes one. Each has a list of its own, to which everything is new at first.
    """

    moved: NDArray[np.int64]
    """The rows to which the latest `scan` gave a new number, and those that were new."""
    written: NDArray[np.int64]
    """The rows in which it found another field changed, and those that were new."""
    masks: NDArray[np.uint64]
    """For each of those, which fields."""
    _journal: Journal
    _dirty: DirtyRows
    _numbers: NumberFields
    _checked: bool
    _taken: tuple[Any, Any, Any]

    def __init__(
        self, journal: Journal, fields: Iterable[str], numbers: tuple[str, ...], checked: bool
    ) -> None:
        schema = journal.schema
        self._journal, self._checked = journal, checked
        self._dirty = DirtyRows(schema.mask([*fields, *numbers]))
        self._numbers = NumberFields(schema.kind, numbers, schema)
        self.moved, self.written, self.masks = _NO_ROWS, _NO_ROWS, _NO_MASKS
        self._taken = _NO_ROWS, _NO_MASKS, ()
        journal.subscribe(self._dirty)
        if numbers:
            journal.share_numbers(self._numbers.mask)

    @property
    def pending(self) -> bool:
        """Whether there is anything to take."""
        return self.look()

    def mask(self, *fields: str) -> int:
        """The bits that stand for these fields."""
        return self._journal.schema.mask(fields)

    def take(self) -> dict[int, int]:
        """The entities that have changed, in id order, each with a mask of its changed fields.

        One that gained, lost or replaced its component has every bit set. A value that is out of
        range raises ValueError until it is mended, and nothing is taken meanwhile.
        """
        if not self._begin():
            return {}
        row_array, mask_array, gone = self._taken
        rows, masks, entities = longs_of(row_array), masks_of(mask_array), self._journal.entities
        found = dict.fromkeys(gone, EVERY_FIELD)
        for index in range(len(row_array)):
            if entities[rows[index]] is not None:
                found[entities[rows[index]]] = masks[index]
        return found if len(found) < 2 else {entity: found[entity] for entity in sorted(found)}

    def peek(self, part: object) -> int:
        """The changed fields of one component. It compares no other, and takes nothing."""
        row: int = self._journal.row_of(part, None)
        if not 0 <= row < self._dirty.size:
            return 0
        self._journal.report_counts(self._dirty.fields)
        for field in range(self._journal.schema.width):
            if self._dirty.fields & bit_of(field):
                self._journal.compare_one(row, field)
        return self._dirty.masks[row]

    def scan(self, entities: NDArray[np.int64], arrays: Arrays = ()) -> bool:
        """As `take`, for a system that keeps a row for each of some entities, in id order.

        Stores the `numbers` that were written in the arrays, and fills `moved`, `written` and
        `masks`. Returns whether they hold any row. Changes to other entities are dropped.
        """
        self.moved, self.written, self.masks = _NO_ROWS, _NO_ROWS, _NO_MASKS
        if not self._begin():
            return False
        try:
            self._scan(entities, Columns(arrays, self._numbers.count, len(entities), True))
        except BaseException:
            self.rescind()
            raise
        return len(self.moved) + len(self.written) > 0

    def write(self, parts: list[Any], arrays: Arrays, rows: Any = None) -> None:
        """Sets the `numbers` of these rows of `parts`, or of all, from arrays like `scan`'s.

        Everyone else learns of it. This list does only if a number is out of range.
        """
        self._numbers.put_for(self._journal, self._dirty, parts, arrays, rows)

    def renew(self, parts: Iterable[object]) -> None:
        """Counts these components as new again, as a system must when it gives them rows."""
        for part in parts:
            row: int = self._journal.row_of(part, None)
            if 0 <= row < self._dirty.size:
                self._put_back(row, EVERY_FIELD)

    def rescind(self) -> None:
        """Puts back what was last taken, for a system that has failed to deal with it."""
        row_array, mask_array, gone = self._taken
        self._dirty.gone.update(gone)
        for row, mask in zip(row_array.tolist(), mask_array.tolist(), strict=True):
            self._put_back(row, mask)

    def close(self) -> None:
        """Stops following."""
        self._journal.unsubscribe(self._dirty)

    @cfunc
    def look(self) -> bool:
        self._journal.report_counts(self._dirty.fields)
        self._journal.compare(self._dirty.fields)
        if self._dirty.count > 0 or len(self._dirty.gone) > 0:
            return True
        if self._checked:
            self._journal.run_rules(self._dirty.fields)
        return False

    @cfunc
    def _put_back(self, row: int, mask: Bits) -> None:
        entity = self._journal.entities[row]
        if entity is not None and mask == EVERY_FIELD != self._dirty.masks[row]:
            self._dirty.gone.add(entity)
        self._dirty.mark(row, mask)
        if self._journal.shadow.fields:  # A sole reader's own writes are not marked.
            self._journal.shadow.fresh[row] = 0

    @cfunc
    def _begin(self) -> bool:
        """Moves the list to `_taken`, where the game's code cannot disturb it."""
        if not self.look():
            return False
        if self._checked:
            self._journal.run_rules(self._dirty.fields)
        dirty: DirtyRows = self._dirty
        count: int = dirty.count
        if count == 0:
            gone, dirty.gone = dirty.gone, set()
            self._taken = _NO_ROWS, _NO_MASKS, gone
            return True
        row_array, mask_array = np.empty(count, np.int64), np.empty(count, np.uint64)
        rows, masks = longs_of(row_array), masks_of(mask_array)
        if count != dirty.count:  # A finalizer has written meanwhile.
            return self._begin()
        for index in range(count):
            row: int = dirty.rows[index]
            rows[index], masks[index] = row, dirty.masks[row]
            dirty.masks[row] = 0
        dirty.count = 0
        gone, dirty.gone = dirty.gone, set()
        self._taken = row_array, mask_array, gone
        return True

    @cfunc
    def _scan(self, entities: Any, columns: Columns) -> None:
        journal: Journal = self._journal
        row_array, mask_array, _ = self._taken
        count: int = len(row_array)
        size: int = len(entities)
        lists, other_array = np.empty((4, count), np.int64), np.empty(count, np.uint64)
        ids, rows, masks = longs_of(entities), longs_of(row_array), masks_of(mask_array)
        found, others = longs_of(lists), masks_of(other_array)
        targets, is_new = longs_of(lists[2]), longs_of(lists[3])
        latest = -1
        ordered = True
        for index in range(count):
            entity: int = journal.ids[rows[index]]
            row: int = -1 if entity < 0 else _search(ids, size, entity, latest + 1)
            targets[index], is_new[index] = row, masks[index] == EVERY_FIELD and columns.count > 0
            if row >= 0:
                ordered, latest = ordered and row > latest, row
        for column in range(columns.count):
            if columns.has(column):
                self._read(columns, column, count, rows, masks, targets, is_new)
        moved = 0
        written = 0
        numbers: Bits = self._numbers.mask
        for index in range(count):
            if targets[index] >= 0 and is_new[index]:
                found[moved] = targets[index]
                moved += 1
            if targets[index] >= 0 and masks[index] & ~numbers:
                found[count + written], others[written] = targets[index], masks[index]
                written += 1
        self.moved, self.written = lists[0, :moved], lists[1, :written]
        self.masks = other_array[:written]
        if not ordered:
            order = self.written.argsort()
            self.moved.sort()
            self.written, self.masks = self.written[order], self.masks[order]

    @cfunc
    def _read(
        self,
        columns: Columns,
        column: int,
        count: int,
        sources: Longs,
        masks: Masks,
        targets: Longs,
        is_new: Longs,
    ) -> None:
        """Copies one field, where it was written, from rows of the journal to rows of a column."""
        shadow: NumberShadow = self._journal.shadow
        field: int = self._numbers.fields[column]
        bit: Bits = bit_of(field)
        number: float
        for index in range(count):
            if targets[index] < 0 or not masks[index] & bit:
                continue
            source: int = sources[index]
            kept: bool = shadow.fields & bit != 0 and masks[index] != EVERY_FIELD
            if kept and shadow.fresh[source] & bit:
                number = shadow.numbers[source * shadow.width + shadow.places[field]]
            else:
                number = as_number(
                    self._journal.schema.slots.get(self._journal.parts[source], field)
                )
                if kept:
                    shadow.keep(source, field, number)
            if not same_number(number, columns.get(column, targets[index])):
                is_new[index] = True
                columns.set(column, targets[index], number)


def any_pending(lists: list[Changes]) -> bool:
    """Whether any of these has anything to take."""
    for changes in lists:  # noqa: SIM110 - a generator would be no C loop
        if type(changes) is Changes and _look(changes):
            return True
    return False


@cfunc
def _look(changes: Changes) -> bool:
    return changes.look()


@cinline
def _search(ids: Longs, count: int, wanted: int, guess: int) -> int:
    """Binary search, after a guess. Returns -1 for an id that is not there."""
    low = lower_bound(ids, count, wanted, guess)
    return low if low < count and ids[low] == wanted else -1
