"""Copies number fields between any list of objects and arrays."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np

from ecs_hyperview.kernel.fields.slots import Arrays, Columns, Slots, gather, scatter

slots_of: Callable[[type, tuple[str, ...]], Slots] = lru_cache(maxsize=256)(Slots)


def read_numbers(parts: list[Any], names: tuple[str, ...], arrays: Arrays) -> None:
    """Fills one array of float64 for each field, converting as numpy does."""
    columns = Columns(arrays, len(names), len(parts), True)
    if parts and not gather(slots_of(type(parts[0]), names), parts, columns):
        for name, array in zip(names, arrays, strict=True):
            if array is not None:
                array[: len(parts)] = np.fromiter(map(attrgetter(name), parts), float, len(parts))


def write_numbers(parts: list[Any], names: tuple[str, ...], arrays: Arrays) -> None:
    """Sets each field from one array of float64."""
    columns = Columns(arrays, len(names), len(parts), False)
    if parts and not scatter(slots_of(type(parts[0]), names), parts, columns):
        for name, array in zip(names, arrays, strict=True):
            if array is not None:
                deque(map(setattr, parts, repeat(name), array.tolist()), maxlen=0)
