"""Tells at a glance which fields of a component need their rules run."""

from collections.abc import Sequence
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import Doubles, cclass, doubles_of
from ecs_hyperview.kernel.fields.slots import Slots
from ecs_hyperview.kernel.fields.values import is_plain_number


@final
@cclass
class FieldFilter:
    """Passes a field that holds its default, or a plain number within its range."""

    _slots: Slots
    _defaults: list[Any]
    _table: object
    _ranges: Doubles

    def __init__(self, kind: type, fields: Sequence[tuple[str, object, float, float]]) -> None:
        """Takes each field's name, default, and least and greatest number."""
        self._slots = Slots(kind, tuple([field[0] for field in fields]))
        self._defaults = [field[1] for field in fields]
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
            names.append(self._slots.names[field])
        return names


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
