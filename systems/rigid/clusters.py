"""Groups of bodies that lie close together, and so may bear on each other."""

from collections.abc import Collection

import numpy as np

from ecs_hyperview.geometry.arrays import Ints, swept_aabbs
from ecs_hyperview.systems.bodies import BodyTable

_MARGIN = 0.5
"""Of a body's smaller half size. Two bodies whose AABBs meet when so grown are neighbours."""
_PACKED = 3
"""A body with this many neighbours is in a heap. One in a tower or a row has two."""
_LIGHT_LOAD = 3
"""A cluster of no more than this many times its lightest body's mass needs no stiffness."""


def smallest_loaded(rows: BodyTable, which: Ints, jointed: Collection[int]) -> int | None:
    """The size of the smallest cluster that has a joint or a load to bear; None if none has.

    `which` are the dynamic bodies' rows. A size counts only the bodies that are packed.
    """
    centre, half = rows.position[which] + rows.offset[which], rows.half[which]
    half = half + _MARGIN * np.minimum(half.real, half.imag) * (1 + 1j)
    boxes = swept_aabbs(centre, centre, half)
    # Each pair comes both ways round, and each body with itself.
    i, j = rows.overlapping(boxes, which, boxes)
    count, cluster = len(which), _connected_components(len(which), i, j)
    mass, lightest = 1 / rows.inverse_mass[which], np.full(count, np.inf)
    np.minimum.at(lightest, cluster, mass)
    loaded = np.bincount(cluster, mass, count) > _LIGHT_LOAD * lightest
    loaded[cluster[np.isin(rows.entity[which], list(jointed))]] = True
    sizes = np.bincount(cluster, np.bincount(i, minlength=count) > _PACKED, count)[loaded]
    return int(sizes.min()) if len(sizes) else None


def _connected_components(count: int, i: Ints, j: Ints) -> Ints:
    """The lowest node that each is linked to, by hooking and pointer jumping."""
    root = np.arange(count)
    while len(i):
        np.minimum.at(root, i, j)
        while not np.array_equal(above := root[root], root):
            root = above
        i, j = root[i], root[j]
        i, j = i[i != j], j[i != j]
    return root
