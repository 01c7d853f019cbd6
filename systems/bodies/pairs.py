"""The kernel's tests of shapes, for many pairs of rows at once."""

from dataclasses import dataclass

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, Vectors, vectors
from ecs_hyperview.kernel.physics.queries import penetrate_pairs, sweep_pairs
from ecs_hyperview.systems.bodies.table import BodyTable


@dataclass(slots=True)
class Touches:
    """The first touch of those pairs that have one."""

    pair: Ints
    """Which of the pairs that were asked about, in rising order."""
    time: Floats
    """The share of the motion that is done by then, from 0 to 1."""
    normal: Vectors
    """From a to b."""
    point: Vectors
    """From a's centre."""
    corner: Mask
    """Whether a corner met a corner, so that the normal was a choice."""


@dataclass(slots=True)
class Overlaps:
    """How far into each other some pairs are."""

    pair: Ints
    """Which of the pairs that were asked about, in rising order."""
    depth: Floats
    """How far b must go along the normal to be free."""
    normal: Vectors
    point: Vectors
    """From a's centre."""


def first_touches(rows: BodyTable, a: Ints, b: Ints, apart: Vectors, motion: Vectors) -> Touches:
    """Where each row a, moving by `motion` relative to b, first runs into it.

    `apart` leads from a's centre to b's at the start. Grazing along a face is not a touch.
    """
    ways = np.column_stack([apart, motion]).astype(complex).view(float)
    found = sweep_pairs(rows.store.bodies, np.column_stack([a, b]), ways)
    pair = (found[:, 0] <= 1).nonzero()[0]
    time, nx, ny, x, y, corner = found[pair].T
    return Touches(pair, time, vectors(nx, ny), vectors(x, y), corner != 0)


def penetrations(rows: BodyTable, a: Ints, b: Ints, centres: Vectors) -> Overlaps:
    """The pairs that overlap, and the way out for each. `centres` has every row's."""
    apart = (centres[b] - centres[a]).view(float)
    found = penetrate_pairs(rows.store.bodies, np.column_stack([a, b]), apart)
    pair = found[:, 0].nonzero()[0]
    depth, nx, ny, x, y = found[pair].T
    return Overlaps(pair, depth, vectors(nx, ny), vectors(x, y))
