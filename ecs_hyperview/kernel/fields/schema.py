"""What the kernel knows of a component class: its fields, their barrier and their ranges."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    INFINITY,
    Bits,
    Doubles,
    Longs,
    cclass,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
)
from ecs_hyperview.kernel.fields.barrier import guard
from ecs_hyperview.kernel.fields.counting import ReadBarrier, RunningCount, stored_slots
from ecs_hyperview.kernel.fields.slots import DELETED, Slots, address, is_plain_number, plain_number
from ecs_hyperview.kernel.fields.values import NESTING, Contents, contents_of, is_frozen

EVERY_FIELD = 2**64 - 1
"""The mask of a component that came, went or was replaced."""
APPROVED_AT_MOST = 512
LISTS_AT_MOST = 32
"""Remembering a list keeps its items alive, pictures among them, so only the latest few are."""
LEAST, GREATEST, LENGTH, RANGE_WIDTH = range(4)
INTS, TEXTS = -1, -2

SCHEMAS: dict[type, Any] = {}
"""That of every class marked by `component`."""


@final
@cclass
class Schema:
    """Making one puts the barrier on the class. Field `n` has bit `n` of a mask."""

    kind: type
    names: tuple[str, ...]
    slots: Slots
    stored: Slots
    """The same, past any ReadBarrier."""
    width: int
    ruled: Bits
    """The fields that have a rule."""
    compared: Bits
    """The fields that are no slots, and so have no barrier."""
    _watchful: Bits
    """Those, and the fields whose default can be edited in place."""
    reads_noticed: Bits
    """The fields that have a ReadBarrier."""
    heard: Bits
    """The fields that any reader, of any world, has ever followed."""
    _lists: list[dict[int, Contents]]
    """For each field, by address: good lists of things that never change."""
    defaults: list[Any]
    _rules: list[Any]
    _refuse: Callable[[Any, Any, str], Exception]
    _approved: list[dict[int, object]]
    _latest: list[Any]
    _table: object
    _ranges: Doubles

    def __init__(
        self,
        kind: type,
        fields: Sequence[tuple[str, object, object, float, float, int]],
        refuse: Callable[[Any, Any, str], Exception],
    ) -> None:
        """Takes each field's name, default, test or None, and the values that need no test.

        Those are the numbers from a least to a greatest or, given a length, tuples of so many.
        A length of INTS stands for ints alone, and one of TEXTS for strings up to the greatest.
        `refuse(entity, part, name)` makes the error for a value that fails its test.
        """
        self.kind, self.width, self._refuse = kind, len(fields), refuse
        self.names = tuple([entry[0] for entry in fields])
        self.defaults = [entry[1] for entry in fields]
        self._rules = [entry[2] for entry in fields]
        self._approved, self._latest = [{} for _ in fields], self.defaults.copy()
        self._lists, self.heard = [{} for _ in fields], 0
        self._table = table = np.array([entry[3:] for entry in fields], float)
        self._ranges = doubles_of(table)
        self.ruled = self.compared = self._watchful = self.reads_noticed = 0
        for field in range(self.width):
            if self._rules[field] is not None:
                self.ruled |= bit_of(field)
            barrier = vars(kind).get(self.names[field])
            if type(barrier) is ReadBarrier:
                barrier.field = field
                self.reads_noticed |= bit_of(field)
            elif not guard(kind, self.names[field], field):
                self.compared |= bit_of(field)
            if self.compared & bit_of(field) or contents_of(self.defaults[field], NESTING):
                self._watchful |= bit_of(field)
        self.slots, self.stored = Slots(kind, self.names), stored_slots(kind, self.names)
        SCHEMAS[kind] = self

    def mask(self, names: Any) -> int:
        """The bits that stand for these fields."""
        for name in names:
            if name not in self.names:
                raise AttributeError(f"{self.kind.__name__} has no field {name!r}")
        return sum({bit_of(self.names.index(name)) for name in names})

    def check(self, entity: Any, part: object, among: Any = None) -> None:
        """Raises if a field is out of range: any, or one whose name is `among` these."""
        if among is None:
            self.require_all(entity, part)
            return
        for field in range(self.width):
            if self.names[field] in among:
                self.require(entity, part, field)

    @cfunc
    def value(self, part: object, field: int) -> Any:
        """A field's value, which is not to be handed on."""
        value = self.stored.get(part, field)
        return self.slots.get(part, field) if type(value) is RunningCount else value

    @cfunc
    def unusual(self, part: object) -> Bits:
        """The fields that may hold anything but a default that never changes."""
        return self.stored.unlike(part, self.defaults) | self._watchful

    @cfunc
    def require_all(self, entity: Any, part: object) -> None:
        fields: Bits = self.unusual(part) & self.ruled
        for field in range(self.width):
            if fields & bit_of(field):
                self.require(entity, part, field)

    @cfunc
    def require(self, entity: Any, part: object, field: int) -> None:
        value = self.value(part, field)
        if self.passes(field, value):
            return
        if value is DELETED or not self._rules[field](value):
            raise self._refuse(entity, part, self.names[field])
        fixed: bool = type(value) is tuple and contents_of(value, NESTING) is None
        if fixed or type(value) is str or isinstance(value, Enum):
            self._approve(field, value)
        elif is_plain_number(value) or is_frozen(value):  # Too many, or too large, to keep all.
            self._latest[field] = value
        elif type(value) is list:
            self._approve_list(field, value)

    @cfunc
    def approved_list(self, field: int, value: Any) -> Contents | None:
        """The record of a list that has passed this field's rule, if it is still the same."""
        contents: Contents | None = None
        if type(value) is list:
            contents = self._lists[field].get(address(value))
        return None if contents is None or contents.edited() else contents

    @cfunc
    def passes(self, field: int, value: Any) -> bool:
        """Whether a value is good at a glance, with no need to run its rule."""
        if value is self.defaults[field] or self._rules[field] is None:
            return True
        length: float = self._ranges[field * RANGE_WIDTH + LENGTH]
        if value is self._latest[field]:
            return True
        if is_plain_number(value):
            if length == INTS:
                return type(value) is int and self.spans(field, plain_number(value))
            return self.allows(field, plain_number(value))
        if length == TEXTS and type(value) is str:
            return self.spans(field, len(value))
        if type(value) is list:
            return self.approved_list(field, value) is not None
        if type(value) is tuple and length > 0 and self._spans_all(field, value, length):
            return True
        return address(value) in self._approved[field]

    @cfunc
    def is_inert(self, field: int, value: Any) -> bool:
        """Whether a value is plainly good, and can change only by way of the barrier."""
        if self._watchful & bit_of(field):
            return False
        if type(value) is float:
            return self.allows(field, value)
        if value is self.defaults[field]:
            return True
        return (type(value) is int or type(value) is bool) and self.passes(field, value)

    @cfunc
    def allows(self, field: int, number: float) -> bool:
        """As `passes`, for a float."""
        if self._ranges[field * RANGE_WIDTH + LENGTH] == 0 and self.spans(field, number):
            return True
        return self._rules[field] is None

    @cfunc
    def span(self, field: int) -> tuple[float, float]:
        """The least and the greatest of the numbers that `allows` is sure of."""
        start: int = field * RANGE_WIDTH
        if self._rules[field] is None:
            return -INFINITY, INFINITY
        if self._ranges[start + LENGTH] != 0:
            return INFINITY, -INFINITY
        return self._ranges[start + LEAST], self._ranges[start + GREATEST]

    @cfunc
    def spans(self, field: int, number: float) -> bool:
        start: int = field * RANGE_WIDTH
        return self._ranges[start + LEAST] <= number <= self._ranges[start + GREATEST]

    @cfunc
    def _spans_all(self, field: int, values: tuple[Any, ...], length: float) -> bool:
        for value in values:
            if not self.spans(field, plain_number(value)):
                return False
        return len(values) == length

    @cfunc
    def _approve_list(self, field: int, items: Any) -> None:
        for item in items:
            if type(item) is not str and not is_frozen(item):
                return
        lists = self._lists[field]
        if len(lists) >= LISTS_AT_MOST:
            del lists[next(iter(lists))]
        contents: Contents | None = contents_of(items, 1)
        if contents is not None:
            lists[address(items)] = contents

    @cfunc
    def _approve(self, field: int, value: object) -> None:
        """Remembers a good value that can never change."""
        approved = self._approved[field]
        if len(approved) >= APPROVED_AT_MOST:
            approved.clear()
        approved[address(value)] = self._latest[field] = value


@final
@cclass
class Constructor:
    """Makes a `@component` that has plain defaults, sooner than its `__init__` does."""

    _schema: Schema
    _sources: Longs
    """For each field, its place among the values, or -1."""
    _array: object
    _count: int

    def __init__(self, kind: type, names: str) -> None:
        """A call takes the value of each of these fields, in this order."""
        self._schema, listed = SCHEMAS[kind], names.split()
        places = [listed.index(it) if it in listed else -1 for it in self._schema.names]
        self._array = array = np.array(places, np.int64)
        self._sources, self._count = longs_of(array), len(listed)

    def __call__(self, *values: Any) -> Any:
        return self.make(values)

    @cfunc
    def make(self, values: tuple[Any, ...]) -> Any:
        if len(values) != self._count:
            raise TypeError(f"expected {self._count} values")
        schema: Schema = self._schema
        part = schema.stored.allocate()
        for field in range(schema.width):
            source: int = self._sources[field]
            schema.stored.put(part, field, schema.defaults[field] if source < 0 else values[source])
        return part


@cinline
def bit_of(field: int) -> Bits:
    """Fields past the 63rd share its bit. The last bit is for EVERY_FIELD alone."""
    one: Bits = 1
    return one << min(field, 62)
