"""Tells at a glance which values need their rules run."""

from typing import Any

from ecs_hyperview.kernel.fields.slots import is_plain_number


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
