"""Which plain bodies Box2D takes for a step, and which bodies wait out a crowd."""

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, distinct, first_of_each, swept_aabbs
from ecs_hyperview.systems.bodies import BodyTable

MOST_ON_A_SPOT = 24
"""Box2D tests each pair that overlaps, so no more bodies than this enter on one spot at once."""
_MARGIN = 2.0
"""Pixels. Box2D begins a contact a little before shapes touch."""
_ROUNDS = 16
"""The longest chain of plain bodies through which a claim is passed on."""


def reached(rows: BodyTable, rigid: Ints, plain: Ints, led: Mask) -> Ints:
    """The plain rows whose sweeps reach a rigid one's, and the plain rows that those reach."""
    claimed, front = plain[:0], rigid
    boxes = _sweeps(rows, plain, led)
    for _ in range(_ROUNDS):
        i, j = rows.overlapping(_sweeps(rows, front, led), plain, boxes)
        met = distinct(j[rows.filters_match(front[i], plain[j])])
        if not len(met):
            break
        front = plain[met]
        front = front[~surplus(rows, front)]
        claimed = np.concatenate([claimed, front])
        plain, boxes = np.delete(plain, met), np.delete(boxes, met, axis=0)
        if not len(plain):
            break
    return claimed


def surplus(rows: BodyTable, which: Ints) -> Mask:
    """Marks the rows that are too many for their spot. The earlier in `which` keep their place."""
    extra = np.zeros(len(which), dtype=bool)
    if len(which) > MOST_ON_A_SPOT:
        half, centre = rows.rest_half[which], rows.position[which] + rows.offset[which]
        mantissa, exponent = np.frexp(np.maximum(np.minimum(half.real, half.imag), 1e-3))
        cell = np.ldexp(1.0, exponent - (mantissa == 0.5))  # Up to a power of two.
        keys = (cell, np.round(centre.real / cell), np.round(centre.imag / cell))
        order = np.lexsort(keys)
        opens = np.logical_or.reduce([first_of_each(key[order]) for key in keys])
        place = np.arange(len(which))
        first = np.maximum.accumulate(place * opens)
        for start in distinct(first[place - first == MOST_ON_A_SPOT]).tolist():
            spot = order[start : first.searchsorted(start, "right")]
            extra[spot] = _too_many(rows, which[spot])
    return extra


def _too_many(rows: BodyTable, which: Ints) -> Mask:
    """On one spot, marks those who would bring more pairs to each body than a full spot has."""
    filters = np.column_stack([rows.flags[which], rows.mask[which]])
    _, examples, kind = np.unique(filters, return_index=True, return_inverse=True, axis=0)
    earlier = np.zeros(len(which), np.int64)
    for number, example in enumerate(examples.tolist()):
        alike = kind.ravel() == number
        earlier += (alike.cumsum() - alike) * rows.filters_match(which, which[[example]])
    allowed = (MOST_ON_A_SPOT - 1) * np.arange(1, len(which) + 1)
    extra: Mask = (earlier > 0) & (2 * earlier.cumsum() > allowed)
    return extra


def _sweeps(rows: BodyTable, which: Ints, led: Mask) -> Floats:
    velocity = rows.velocity[which]
    start = rows.position[which] + rows.offset[which] - velocity * led[which]
    arm = rows.radius[which] + hvmath.length(rows.offset[which])
    grow = (
        _MARGIN
        + hvmath.length(rows.acceleration[which])
        + arm * np.minimum(np.abs(rows.spin[which]), 2)
    )
    return swept_aabbs(start, start + velocity, rows.half[which] + grow * (1 + 1j))
