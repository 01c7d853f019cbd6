"""What the kernel knows of a component class: its fields, their barrier and their ranges."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import INFINITY, Bits, Doubles, cclass, cfunc, doubles_of
from ecs_hyperview.kernel.fields.barrier import guard
from ecs_hyperview.kernel.fields.counting import ReadBarrier
from ecs_hyperview.kernel.fields.slots import DELETED, Slots, address
from ecs_hyperview.kernel.fields.values import (
    NESTING,
    Contents,
    contents_of,
    is_frozen,
    is_plain_number,
)

EVERY_FIELD = 2**64 - 1
"""The mask of a component that came, went or was replaced."""
APPROVED_AT_MOST = 512
LISTS_AT_MOST = 32
"""Remembering a list keeps its items alive, pictures among them, so only the latest few are."""
LEAST, GREATEST, LENGTH, RANGE_WIDTH = range(4)

SCHEMAS: dict[type, Any] = {}
"""That of every class marked by `component`."""


@final
@cclass
class Schema:
    """Making one puts the barrier on the class. Field `n` has bit `n` of a mask."""

    kind: type
    names: tuple[str, ...]
    slots: Slots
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
    _defaults: list[Any]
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
        A negative length stands for ints alone.
        `refuse(entity, part, name)` makes the error for a value that fails its test.
        """
        self.kind, self.width, self._refuse = kind, len(fields), refuse
        self.names = tuple([entry[0] for entry in fields])
        self._defaults = [entry[1] for entry in fields]
        self._rules = [entry[2] for entry in fields]
        self._approved, self._latest = [{} for _ in fields], self._defaults.copy()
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
            if self.compared & bit_of(field) or contents_of(self._defaults[field], NESTING):
                self._watchful |= bit_of(field)
        self.slots = Slots(kind, self.names)
        SCHEMAS[kind] = self

    def mask(self, names: Any) -> int:
        """The bits that stand for these fields."""
        for name in names:
            if name not in self.names:
                raise AttributeError(f"{self.kind.__name__} has no field {name!r}")
        return sum({bit_of(self.names.index(name)) for name in names})

    def check(self, entity: Any, part: object, among: Any = None) -> None:
        """Raises if a field is out of range: any, or one whose name is `among` these."""
        for field in range(self.width):
            if among is None or self.names[field] in among:
                self.require(entity, part, field)

    @cfunc
    def require(self, entity: Any, part: object, field: int) -> None:
        value = self.slots.get(part, field)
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
        if value is self._defaults[field] or self._rules[field] is None:
            return True
        length: float = self._ranges[field * RANGE_WIDTH + LENGTH]
        if value is self._latest[field]:
            return True
        if is_plain_number(value):
            if length < 0:
                return type(value) is int and self.spans(field, value)
            return self.allows(field, value)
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
        if value is self._defaults[field]:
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
            if not (is_plain_number(value) and self.spans(field, value)):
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


@cfunc
def bit_of(field: int) -> Bits:
    """Fields past the 63rd share its bit. The last bit is for EVERY_FIELD alone."""
    one: Bits = 1
    return one << min(field, 62)
