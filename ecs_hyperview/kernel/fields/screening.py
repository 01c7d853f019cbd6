"""Tells at a glance which fields of a component need their rules run."""

from collections.abc import Sequence
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Doubles, cclass, doubles_of
from ecs_hyperview.kernel.fields.slots import Slots, address
from ecs_hyperview.kernel.fields.values import NESTING, contents_of, is_plain_number

APPROVED_AT_MOST = 512


@final
@cclass
class FieldFilter:
    """Passes a field that holds its default, a plain number in its range, or an approved tuple."""

    _slots: Slots
    _defaults: list[Any]
    _approved: list[dict[int, object]]
    _table: object
    _ranges: Doubles

    def __init__(self, kind: type, fields: Sequence[tuple[str, object, float, float]]) -> None:
        """Takes each field's name, default, and least and greatest number."""
        self._slots = Slots(kind, tuple([field[0] for field in fields]))
        self._defaults = [field[1] for field in fields]
        self._approved = [{} for _ in fields]
        self._table = table = np.array([field[2:] for field in fields], float)
        self._ranges = doubles_of(table)

    def doubts(self, part: object) -> list[str]:
        """The fields that do not pass."""
        names = []
        for field in range(len(self._defaults)):
            value = self._slots.get(part, field)
            if value is self._defaults[field]:
                continue
            if is_plain_number(value):
                number: float = value
                if self._ranges[2 * field] <= number <= self._ranges[2 * field + 1]:
                    continue
            elif type(value) is tuple and address(value) in self._approved[field]:
                continue
            names.append(self._slots.names[field])
        return names

    def approve(self, name: str, value: object) -> None:
        """Notes a value that its rule allows. A new component is checked twice."""
        if type(value) is tuple and contents_of(value, NESTING) is None:
            approved = self._approved[self._slots.names.index(name)]
            if len(approved) >= APPROVED_AT_MOST:
                approved.clear()
            approved[address(value)] = value


def outside(values: list[Any], least: float, greatest: float) -> list[int]:
    """The rows that hold anything but a plain number in this range."""
    rows = []
    for row in range(len(values)):
        if is_plain_number(values[row]):
            number: float = values[row]
            if least <= number <= greatest:
                continue
        rows.append(row)
    return rows


def are_plain_points(points: Any, largest: float) -> bool:
    """Whether it is a tuple of pairs, themselves tuples, of plain numbers up to this size."""
    if type(points) is not tuple:
        return False
    for point in points:
        if type(point) is not tuple or len(point) != 2:
            return False
        for value in point:
            if not is_plain_number(value):
                return False
            number: float = value
            if not abs(number) <= largest:
                return False
    return True
