"""Adds its Gob's place to the points of each trail."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import cfunc, longs_of
from ecs_hyperview.kernel.fields.batches.access import fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.journal import announce
from ecs_hyperview.kernel.fields.slots import is_plain_number
from ecs_hyperview.kernel.fields.values import as_number

FARTHEST_POINT = 1e30


def extend_trails(trails: list[Any], gobs: list[Any], kept: NDArray[np.int64]) -> None:
    """Sets each one's `points` to its Gob's `(x, y)` and then so many of the old ones.

    A good point goes in past the write barrier, which would look through all the others again.
    """
    counts = longs_of(kept)
    kind: Any = None
    fields: NumberFields
    for row in range(min(len(trails), len(gobs), len(kept))):
        trail, x, y = trails[row], gobs[row].x, gobs[row].y
        if type(trail) is not kind:
            kind = type(trail)
            fields = fields_named(kind, "points")
        before = trail.points
        points = ((x, y),) + tuple(before[: counts[row]])  # noqa: RUF005 - it makes no list
        if type(before) is tuple and _is_near(x) and _is_near(y):
            fields._slots.put(trail, 0, points)  # noqa: SLF001
            announce(trail, fields.mask)
        else:
            trail.points = points


@cfunc
def _is_near(value: Any) -> bool:
    return is_plain_number(value) and abs(as_number(value)) <= FARTHEST_POINT
