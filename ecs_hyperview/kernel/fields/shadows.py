"""Numbers that several readers copy, kept in an array so that only the first need touch objects."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Bits,
    Doubles,
    Longs,
    Masks,
    cclass,
    cfunc,
    doubles_of,
    longs_of,
    masks_of,
)
from ecs_hyperview.kernel.fields.schema import bit_of

SHADOWED_AT_MOST = 62
"""Later fields have no bit of their own."""


@final
@cclass
class NumberShadow:
    """For each row of a journal, some fields as they were last scanned or written back."""

    fields: Bits
    """Those that it keeps."""
    fresh: Masks
    """By row, the fields that have not been marked since they were kept."""
    numbers: Doubles
    """`width` of them for each row."""
    width: int
    places: Longs
    """Each field's place among those."""
    _arrays: Any
    _wanted: Bits
    _shared: Bits

    def __init__(self) -> None:
        self.fields = self._wanted = self._shared = 0

    @cfunc
    def want(self, fields: Bits, size: int) -> None:
        """Says that one more reader copies these fields."""
        self._shared |= fields & self._wanted & (bit_of(SHADOWED_AT_MOST) - 1)
        self._wanted |= fields
        self.reset(size)

    @cfunc
    def keep(self, row: int, field: int, number: float) -> None:
        if self.fields & bit_of(field):
            self.numbers[row * self.width + self.places[field]] = number
            self.fresh[row] |= bit_of(field)

    @cfunc
    def reset(self, size: int) -> None:
        """Forgets all, and makes room for so many rows."""
        self.fields = 0  # A finalizer may write meanwhile.
        if not self._shared:
            return
        places = np.zeros(SHADOWED_AT_MOST, np.int64)
        width = 0
        for field in range(SHADOWED_AT_MOST):
            if self._shared & bit_of(field):
                places[field] = width
                width += 1
        fresh, numbers = np.zeros(size, np.uint64), np.empty(size * width)
        self._arrays, self.width = (places, fresh, numbers), width
        self.places, self.fresh, self.numbers = (
            longs_of(places),
            masks_of(fresh),
            doubles_of(numbers),
        )
        self.fields = self._shared
