"""Noticing writes to the fields of plain dataclasses."""

import gc
import struct
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from itertools import chain, compress
from operator import attrgetter, is_not
from typing import Any

import numpy as np

from ecs_hyperview.components.rules import CHECKED, LARGEST, bad_value, check
from ecs_hyperview.geometry.arrays import Floats

_Reader = Callable[[Sequence[Any]], list[Any]]


class Tracker:
    """Keeps the last-seen fields of components of one type, and checks those that change.

    `numbers` names fields that change all the time and may hold any finite number. A write to one
    does not count as a change: `scan` returns them all as an array instead.
    """

    def __init__(self, kind: type, numbers: tuple[str, ...] = ()) -> None:
        self.entities: list[int] = []
        """In id order."""
        self.parts: list[Any] = []
        self._rules = CHECKED[kind]
        self._names, self._read = layout(kind)
        self._numbers = [self._names.index(name) for name in numbers]
        self._seen: list[Any] = []

    def __contains__(self, entity: int) -> bool:
        row = bisect_left(self.entities, entity)
        return row < len(self.entities) and self.entities[row] == entity

    def put(self, entity: int, part: object | None) -> None:
        """Starts tracking an entity's component, in place of any other. None stops tracking."""
        if part is not None:
            check(entity, part)
        row = bisect_left(self.entities, entity)
        width = len(self._names)
        if row < len(self.entities) and self.entities[row] == entity:
            del self.entities[row], self.parts[row], self._seen[row * width : (row + 1) * width]
        if part is not None:
            self.entities.insert(row, entity)
            self.parts.insert(row, part)
            self._seen[row * width : row * width] = self._read([part])

    def scan(self, changed: set[int]) -> Floats:
        """Adds to `changed` the entities that had a field written, and returns the `numbers`.

        Raises for a value out of range, and does so again until the value is mended.
        """
        count, width = len(self.parts), len(self._names)
        values, seen = self._read(self.parts), self._seen
        numbers = np.empty((len(self._numbers), count))
        pack = struct.Struct(f"{count}d").pack  # Twice as fast as numpy, and refuses strings.
        for index, field in enumerate(self._numbers):
            column = values[field::width]
            seen[field::width] = column
            try:
                numbers[index] = np.frombuffer(pack(*column))
            except (struct.error, OverflowError):
                numbers[index] = np.nan
        if np.count_nonzero(np.abs(numbers) <= LARGEST) != numbers.size:
            for entity, part in zip(self.entities, self.parts, strict=True):
                check(entity, part)
        if not _equal(values, seen):
            for field, name in enumerate(self._names):
                now, then = values[field::width], seen[field::width]
                if not _equal(now, then):
                    rule = self._rules.get(name)
                    for row in compress(range(count), map(is_not, now, then)):
                        if rule is not None and not rule.allows(now[row]):
                            raise bad_value(self.entities[row], self.parts[row], name, rule.wanted)
                        changed.add(self.entities[row])
            self._seen = values
        return numbers


def _equal(these: list[Any], those: list[Any]) -> bool:
    try:
        return these == those
    except ValueError:  # A field holds an array, and it is a different one.
        return False


@cache
def layout(kind: type) -> tuple[list[str], _Reader]:
    """A function that lists every field of many components in a row, and the name of each item."""
    names = [field.name for field in fields(kind)]
    # The garbage collector lists an object's slots three times as fast as attribute reads do.
    # Its order is not promised, so learn it from a specimen, and fall back if it is not whole.
    specimen: object = object.__new__(kind)
    for name in names:
        setattr(specimen, name, name)
    listed = [item if isinstance(item, str) else "" for item in gc.get_referents(specimen)]
    if sorted(filter(None, listed)) == sorted(names) and not hasattr(specimen, "__dict__"):
        return listed, lambda parts: gc.get_referents(*parts)
    getter = attrgetter("__class__", "__class__", *names)
    return ["", "", *names], lambda parts: list(chain.from_iterable(map(getter, parts)))


class TypeTracker(Tracker):
    """A Tracker of every component of one type, fed by a world's `watch` set."""

    def __init__(self, kind: type, pending: set[int], find: Callable[[int, type], Any]) -> None:
        super().__init__(kind)
        self._kind, self.pending, self._find = kind, pending, find

    def update(self, changed: set[int]) -> None:
        """Adds to `changed` the entities whose component came, went or was written."""
        if self.pending:
            changed |= self.pending
            for entity in sorted(self.pending):
                self.put(entity, self._find(entity, self._kind))
            self.pending.clear()
        if self.parts:
            self.scan(changed)
