"""Noticing writes to the fields of checked components, and holding those to their ranges."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.components.rules import CHECKED, check, span_of
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.fields.columns import read_numbers
from ecs_hyperview.kernel.fields.reader import FieldReader


def reader_for(
    kind: type, numbers: tuple[str, ...] = (), fields: Iterable[str] | None = None
) -> FieldReader:
    """A reader of a checked component, which reports a number that leaves its field's range."""
    ranges = {name: span_of(rule) for name, rule in CHECKED[kind].items()}
    return FieldReader(kind, numbers, ranges, fields)


def check_changes(
    reader: FieldReader, changes: Mapping[int, int], entities: Sequence[int] | NDArray[np.integer]
) -> None:
    """Raises for a bad field among a scan's changes, which the next scan then reports again.

    `entities` has the entity of each row.
    """
    try:
        for row, mask in changes.items():
            check(int(entities[row]), reader.parts[row], reader.names_in(mask))
    except BaseException:
        reader.rescind()
        raise


class Tracker:
    """Follows some entities' components of one type, and checks the fields that are written.

    `numbers` names fields that change all the time: a write to one is checked, but does not count
    as a change. `fields` are the others to follow, by default all. A list that is edited in place
    has been written.
    """

    def __init__(
        self, kind: type, numbers: tuple[str, ...] = (), fields: Iterable[str] | None = None
    ) -> None:
        self._reader = reader_for(kind, numbers, fields)
        self._numbers, self._nowhere = numbers, (None,) * len(numbers)
        self.entities: list[int] = []
        """In id order."""
        self.parts = self._reader.parts

    def __contains__(self, entity: int) -> bool:
        row = bisect_left(self.entities, entity)
        return row < len(self.entities) and self.entities[row] == entity

    def put(self, entity: int, part: object | None) -> None:
        """Starts tracking an entity's component, in place of any other. None stops tracking."""
        entities = self.entities
        row = bisect_left(entities, entity)
        if row == len(entities) or entities[row] != entity:
            if part is not None:
                self._reader.insert(row, part)
                entities.insert(row, entity)
        elif part is None:
            self._reader.delete(row)
            del entities[row]
        else:
            self._reader.put(row, part)

    def notice(self, changed: set[int]) -> None:
        """Adds to `changed` the entities whose component was put or written since the last call.

        Raises for a value out of range, and does so again until the value is mended.
        """
        if changes := self._reader.scan(self._nowhere):
            check_changes(self._reader, changes, self.entities)
            changed.update(map(self.entities.__getitem__, changes))

    def scan(self, changed: set[int]) -> Floats:
        """As `notice`, and returns the `numbers` in a new array of shape (numbers, rows)."""
        self.notice(changed)
        numbers = np.empty((len(self._numbers), len(self.parts)))
        read_numbers(self.parts, self._numbers, list(numbers))
        return numbers


class TypeTracker(Tracker):
    """A Tracker of every component of one type, fed by a world's `watch` set."""

    def __init__(
        self,
        kind: type,
        pending: set[int],
        find: Callable[[int, type], Any],
        numbers: tuple[str, ...] = (),
        fields: Iterable[str] | None = None,
    ) -> None:
        super().__init__(kind, numbers, fields)
        self._kind, self.pending, self._find = kind, pending, find

    def update(self, changed: set[int]) -> None:
        """Adds to `changed` the entities whose component came, went or was written."""
        if self.pending:
            changed |= self.pending
            for entity in sorted(self.pending):
                self.put(entity, self._find(entity, self._kind))
            self.pending.clear()
        if self.parts:
            self.notice(changed)
