"""One world's components of one class, and which of their fields each reader has yet to see."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Bits,
    Longs,
    Masks,
    cclass,
    cfunc,
    longs_of,
    masks_of,
)
from ecs_hyperview.kernel.fields.barrier import Links, holder
from ecs_hyperview.kernel.fields.compared import ComparedColumn, ComparedField
from ecs_hyperview.kernel.fields.counting import ReadBarrier, RunningCount
from ecs_hyperview.kernel.fields.schema import EVERY_FIELD, Schema, bit_of
from ecs_hyperview.kernel.fields.shadows import NumberShadow
from ecs_hyperview.kernel.fields.slots import address, plain_number
from ecs_hyperview.kernel.fields.values import (
    DEPTH,
    NESTING,
    Contents,
    alike,
    contents_of,
    same_number,
)


@final
@cclass
class DirtyRows:
    """A reader's list of the journal's rows that have changed, each once, with its dirty bits."""

    fields: Bits
    """Those that it follows."""
    count: int
    size: int
    is_deep: bool
    """Whether it wants to know of edits in place too."""
    muted: bool
    """While the reader itself writes."""
    gone: set[int]
    """The entities that have lost their component."""
    rows: Longs
    masks: Masks
    """By row."""
    _row_array: Any
    _mask_array: Any

    def __init__(self, fields: Bits) -> None:
        self.fields, self.count, self.muted, self.gone = fields, 0, False, set()
        self._row_array, self._mask_array = np.zeros(0, np.int64), np.zeros(0, np.uint64)
        self.size, self.is_deep = 0, True

    @cfunc
    def mark(self, row: int, mask: Bits) -> None:
        if self.masks[row] == 0:
            self.rows[self.count] = row
            self.count += 1
        self.masks[row] |= mask

    @cfunc
    def reserve(self, size: int) -> None:
        rows, masks = np.zeros(size, np.int64), np.zeros(size, np.uint64)
        rows[: len(self._row_array)] = self._row_array
        masks[: len(self._mask_array)] = self._mask_array
        self._row_array, self._mask_array = rows, masks
        self.rows, self.masks, self.size = longs_of(rows), masks_of(masks), size


@final
@cclass
class Journal:
    """Each component has a row, which stays the same until it leaves."""

    __weakref__: object
    schema: Schema
    parts: list[Any]
    entities: list[Any]
    """None for a free row."""
    ids: Longs
    """The same as numbers, with -1 for None."""
    shadow: NumberShadow
    links: Links
    readers: list[DirtyRows]
    watchers: list[set[int]]
    """Live sets, which get the entity of every write."""
    aged: ReadBarrier | None
    """The field in which counts have run on since the readers were last told."""
    _followed: Bits
    _deep: Bits
    """Those of the followed fields whose edits in place matter."""
    _approved: int
    """The address of the component that has just passed its rules."""
    _size: int
    _id_array: Any
    _free: list[int]
    _compared: list[ComparedColumn]
    _comparing: Bits
    """The fields whose column may hold any."""
    _doubts: dict[int, int]
    """By row, the fields whose rules have yet to be run."""

    def __init__(self, schema: Schema) -> None:
        self.schema, self.links = schema, Links(self)
        self.parts, self.entities, self._free = [], [], []
        self.readers, self.watchers, self._doubts = [], [], {}
        self._compared = [ComparedColumn() for _ in schema.names]
        self.aged, self._deep, self._approved = None, schema.ruled, 0
        self._followed, self._comparing, self._size = schema.ruled, 0, 16
        self._id_array, self.shadow = np.full(self._size, -1, np.int64), NumberShadow()
        self.ids = longs_of(self._id_array)

    @cfunc
    def owner(self, part: object) -> Any:
        """The entity that has this very component, or None."""
        row: int = self.row_of(part, None)
        return None if row < 0 else self.entities[row]

    def watch(self, changed: set[int]) -> None:
        """Has a set get the entity of every write."""
        self.watchers.append(changed)
        self.follow(EVERY_FIELD, True)

    @cfunc
    def check(self) -> None:
        """Raises for a field that was written out of its range, until it is mended."""
        self.compare(self.schema.ruled)
        self.run_rules(EVERY_FIELD)

    @cfunc
    def catch_up(self) -> None:
        """Brings the watchers up to date with what the barrier cannot see."""
        if self.watchers:
            self.report_counts(EVERY_FIELD)
            self.compare(EVERY_FIELD)

    @cfunc
    def require(self, entity: Any, part: object) -> None:
        """Raises for a component, about to be admitted, that has a field out of range."""
        self.schema.require_all(entity, part)
        self.approve(part)

    @cfunc
    def approve(self, part: object) -> None:
        """Says that a component, about to be admitted, has every field in range."""
        self._approved = address(part)

    @cfunc
    def admit(self, entity: Any, part: object) -> None:
        reader: DirtyRows
        if not self._free:
            while len(self.parts) >= self._size:
                size: int = 2 * self._size
                for reader in self.readers:
                    reader.reserve(size)
                self.shadow.reset(size)
                ids = np.full(size, -1, np.int64)
                ids[: len(self._id_array)] = self._id_array
                self._id_array, self.ids, self._size = ids, longs_of(ids), size
            self._free.append(len(self.parts))
            self.parts.append(None)
            self.entities.append(None)
        row: int = self._free.pop()
        self.entities[row], self.ids[row] = entity, entity
        self._occupy(row, part)

    @cfunc
    def dismiss(self, entity: Any, part: object) -> None:
        row: int = self.row_of(part, entity)
        if row >= 0:
            self.ids[row] = -1
            self.parts[row] = self.entities[row] = None
            self._vacate(row, entity)
            self._free.append(row)

    @cfunc
    def replace(self, entity: Any, old: object, new: object) -> None:
        """Dismisses one component, and admits another to its row."""
        row: int = self.row_of(old, entity)
        if row < 0:
            self.admit(entity, new)
        else:
            self._vacate(row, entity)
            self._occupy(row, new)

    @cfunc
    def _occupy(self, row: int, part: object) -> None:
        reader: DirtyRows
        self.links.link(part, row)
        self.parts[row] = part
        for reader in self.readers:
            reader.mark(row, EVERY_FIELD)
        is_good: bool = self._approved == address(part)
        self._approved = 0
        self._inspect_row(row, self._deep, is_good)

    @cfunc
    def _vacate(self, row: int, entity: Any) -> None:
        reader: DirtyRows
        self.links.unlink(row)
        for reader in self.readers:
            if reader.masks[row] != EVERY_FIELD:  # Else the reader has never seen it.
                reader.gone.add(entity)
        if self._doubts:
            self._doubts.pop(row, None)
        if self._comparing:
            for field in range(self.schema.width):
                if self._comparing & bit_of(field):
                    self._column(field).forget(row)

    @cfunc
    def row_of(self, part: object, entity: Any) -> int:
        """A component's row, for this entity or for any. -1 if it has none."""
        skipped = 0
        journal: Journal | None = holder(part, 0)
        while journal is not None:
            row: int = journal.links.found
            if journal is self and (entity is None or self.entities[row] == entity):
                return row
            skipped += 1
            journal = holder(part, skipped)
        return -1

    @cfunc
    def subscribe(self, reader: DirtyRows) -> None:
        """Adds a reader, to which every component is new."""
        reader.reserve(self._size)
        self.readers.append(reader)
        for row in range(len(self.parts)):
            if self.entities[row] is not None:
                reader.mark(row, EVERY_FIELD)
        self.follow(reader.fields, reader.is_deep)

    @cfunc
    def share_numbers(self, fields: Bits) -> None:
        self.shadow.want(fields, self._size)

    @cfunc
    def unsubscribe(self, reader: DirtyRows) -> None:
        self.readers = [it for it in self.readers if it is not reader]

    @cfunc
    def drain(self, reader: DirtyRows, entities: list[Any]) -> None:
        """Empties a reader into a list of entities, in no order, and some of them twice."""
        count: int = reader.count
        reader.count = 0
        for place in range(count):
            row: int = reader.rows[place]
            reader.masks[row] = 0
            if self.entities[row] is not None:
                entities.append(self.entities[row])
        if reader.gone:
            entities.extend(reader.gone)
            reader.gone.clear()

    @cfunc
    def follow(self, fields: Bits, is_deep: bool) -> None:
        self.schema.heard |= fields
        self._followed |= fields
        new: Bits = fields & ~self._deep if is_deep else 0
        self._deep |= new
        for row in range(len(self.parts) if new else 0):
            if self.entities[row] is not None:
                self._inspect_row(row, new, False)

    @cfunc
    def written(self, part: object, field: int, before: object, value: object) -> None:
        """The barrier's report, to the first `holder` of a component."""
        if not self.links.shared:
            self.record(self.links.found, field, before, value)
            return
        journal: Journal
        for journal, row in holders(part):
            journal.record(row, field, before, value)

    @cfunc
    def was_read(self, part: object, field: int) -> None:
        """A ReadBarrier's report that it has given out a list or dict, to the first `holder`."""
        if not self.links.shared:
            self.poll(self.links.found, field)
            return
        journal: Journal
        for journal, row in holders(part):
            journal.poll(row, field)

    @cfunc
    def poll(self, row: int, field: int) -> None:
        column: ComparedColumn = self._column(field)
        seen: ComparedField | None = column.at(row)
        if seen is not None:
            column.polled[seen.key] = seen

    @cfunc
    def report_counts(self, fields: Bits) -> None:
        """Marks each count that has run on, as if it had been written."""
        barrier: ReadBarrier | None = self.aged
        if barrier is not None and fields & bit_of(barrier.field):
            self.aged = None
            for row in range(len(self.parts)):
                part = self.parts[row]
                if part is not None and type(barrier.stored(part)) is RunningCount:
                    self.mark(row, bit_of(barrier.field))

    @cfunc
    def mark(self, row: int, mask: Bits) -> None:
        if self.shadow.fields:
            self.shadow.fresh[row] &= ~mask
        reader: DirtyRows
        for reader in self.readers:
            if reader.fields & mask and not reader.muted:
                reader.mark(row, reader.fields & mask)
        changed: set[int]
        for changed in self.watchers:
            if self.entities[row] is not None:
                changed.add(self.entities[row])

    @cfunc
    def announce(self, row: int, mask: Bits) -> None:
        """As `mark`, but in every journal that has the component."""
        if self.links.shared:
            announce(self.parts[row], mask)
        else:
            self.mark(row, mask)

    @cfunc
    def assign(self, row: int, field: int, value: object) -> None:
        """Writes a field with a value that is known to be good, and can never change."""
        if self.links.shared or self._comparing & bit_of(field):
            setattr(self.parts[row], self.schema.names[field], value)
        else:
            self.schema.slots.put(self.parts[row], field, value)
            self.mark(row, bit_of(field))

    @cfunc
    def is_followed(self, mask: Bits, besides: DirtyRows) -> bool:
        """Whether `mark` would tell anyone else of these fields."""
        reader: DirtyRows
        for reader in self.readers:
            if reader.fields & mask and reader is not besides:
                return True
        return len(self.watchers) > 0

    @cfunc
    def compare(self, fields: Bits) -> None:
        """Finds the changes to these fields that the barrier cannot see."""
        if not self._comparing & fields:
            return
        seen: ComparedField
        for field in range(self.schema.width):
            if self._comparing & fields & bit_of(field):
                column: ComparedColumn = self._column(field)
                if column.polled:
                    polled = list(column.polled.values())
                    for seen in polled:
                        self._compare(seen)
                    if 2 * len(column.polled) < len(polled):
                        column.polled = dict(column.polled.items())  # Without the gaps.
        self._comparing = 0
        for field in range(self.schema.width):
            if self._column(field).count:
                self._comparing |= bit_of(field)

    @cfunc
    def compare_one(self, row: int, field: int) -> None:
        seen: ComparedField | None = self._column(field).at(row)
        if seen is not None:
            self._compare(seen)

    @cfunc
    def run_rules(self, fields: Bits) -> None:
        """Raises for the first entity that has one of these fields out of range."""
        if len(self._doubts) == 0:
            return
        for entity, row in sorted([(self.entities[row], row) for row in self._doubts]):
            mask: Bits = self._doubts.get(row, 0)
            part = self.parts[row]
            for field in range(self.schema.width):
                if mask & fields & bit_of(field):
                    self.schema.require(entity, part, field)
            mask = self._doubts.pop(row, 0) ^ (mask & fields)
            if mask and self.parts[row] is part:
                self._doubts[row] = mask

    @cfunc
    def record(self, row: int, field: int, before: object, value: object) -> None:
        bit: Bits = bit_of(field)
        if field >= self.schema.width or not self._followed & bit:
            return
        if type(value) is float and type(before) is float and not self._comparing & bit:
            number: float = plain_number(value)
            if not same_number(number, plain_number(before)):
                self.mark(row, bit)
                if not self.schema.allows(field, number):
                    self._inspect(row, field, value, False)
        else:
            changed: bool = not alike(value, before, NESTING)
            if changed:
                self.mark(row, bit)
            if self._comparing & bit or (
                changed and self._deep & bit and not self.schema.is_inert(field, value)
            ):
                self._inspect(row, field, value, False)

    @cfunc
    def _column(self, field: int) -> ComparedColumn:
        return self._compared[field]

    @cfunc
    def _compare(self, seen: ComparedField) -> None:
        if not seen.count:
            return
        column: ComparedColumn = self._column(seen.field)
        bit: Bits = bit_of(seen.field)
        contents: Contents | None = seen.contents
        edited: bool = contents is not None and contents.edited()
        if self.schema.compared & bit:
            value = self.schema.slots.get(self.parts[seen.key], seen.field)
        elif edited:
            value = seen.held[0]
        else:
            if self.schema.reads_noticed & bit and seen.is_sealed():
                column.stop_polling(seen)
            return
        if edited or value is not seen.held[0]:
            rows = column.rows_of(seen)
            edited = edited or not alike(value, seen.held[0], NESTING)
            for row in rows:
                column.forget(row)
            for row in rows:
                if edited:
                    self.mark(row, bit)
                self._inspect(row, seen.field, value, False)

    @cfunc
    def _inspect_row(self, row: int, fields: Bits, is_good: bool) -> None:
        part = self.parts[row]
        fields &= self.schema.unusual(part)
        for field in range(self.schema.width):
            if fields & bit_of(field):
                value = self.schema.value(part, field)
                if not self.schema.is_inert(field, value):
                    self._inspect(row, field, value, is_good)

    @cfunc
    def _inspect(self, row: int, field: int, value: object, is_good: bool) -> None:
        """Notes whether a field's new value needs its rule run, and whether it needs comparing."""
        bit: Bits = bit_of(field)
        is_slot: bool = not self.schema.compared & bit
        seen: ComparedField | None = None
        column: ComparedColumn = self._column(field)
        if self._comparing & bit:
            column.forget(row)
            seen = column.find(value) if is_slot else None
        if seen is not None and seen.contents is not None and seen.contents.edited():
            self._compare(seen)  # Its other rows must not miss that.
            seen = column.find(value)
        contents: Contents | None = None
        if seen is None:
            contents = self.schema.approved_list(field, value)
            contents = contents_of(value, DEPTH) if contents is None else contents
        if self.entities[row] is None:
            return
        if not (is_good or self.schema.passes(field, value)):
            self._doubts[row] = self._doubts.get(row, 0) | bit
        if seen is None and (contents is not None or not is_slot):
            seen = ComparedField.__new__(ComparedField)
            seen.key, seen.first, seen.count = address(value) if is_slot else row, -1, 0
            seen.field, seen.contents, seen.held = field, contents, (value,)
        if seen is not None:
            column.add(row, seen)
            self._comparing |= bit


@cfunc
def holders(part: object) -> list[tuple[Journal, int]]:
    """Every journal that has a component, and its row there."""
    found: list[tuple[Journal, int]] = []
    journal: Journal | None = holder(part, 0)
    while journal is not None:
        row: int = journal.links.found
        found.append((journal, row))
        journal = holder(part, len(found))
    return found


@cfunc
def announce(part: object, mask: Bits) -> None:
    """Reports good numbers that the kernel has put straight into a component's slots."""
    journal: Journal | None = holder(part, 0)
    if journal is not None and not journal.links.shared:
        journal.mark(journal.links.found, mask)
    elif journal is not None:
        other: Journal
        for other, row in holders(part):
            other.mark(row, mask)


def owners_of(part: object) -> list[int]:
    """The entities that have this very `@component`, in all worlds."""
    found = []
    journal: Journal | None = holder(part, 0)
    while journal is not None:
        found.append(journal.entities[journal.links.found])
        journal = holder(part, len(found))
    return found


def compare_field(part: object, field: int) -> None:
    """Looks at once for a change to one field that has no barrier."""
    journal: Journal
    for journal, row in holders(part):
        if 0 <= field < journal.schema.width:
            journal.compare_one(row, field)
