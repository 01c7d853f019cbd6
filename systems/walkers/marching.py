"""Sending a group to a place."""

import math
from collections.abc import Iterable
from itertools import compress

import numpy as np

from ecs_hyperview.components.rules import POINT
from ecs_hyperview.components.walker import Walker
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, among
from ecs_hyperview.kernel.navigation.walkers.formation import spots_around, standing_place
from ecs_hyperview.systems.bodies import BodyCache
from ecs_hyperview.systems.walkers.resource import Walkers
from ecs_hyperview.systems.walkers.system import install

_SPACING = 3.0
"""Between spots, in radii of the largest walker."""
_LEAST_GAP = 2.0
"""Pixels."""


def march(world: World, entities: Iterable[int], x: float, y: float) -> None:
    """Sends walkers to a place as a group, each to a spot of its own there.

    It sets each one's `goal`. Entities that are gone, or are no walkers, are passed over.
    """
    if not POINT.allows((x, y)):
        raise ValueError(f"march got the point {(x, y)}; give finite numbers")
    world.use(install)
    rows, walkers = world.resource(BodyCache).read(), world.resource(Walkers)
    find, listed = world.find, sorted({*map(int, entities)})
    everyone = {it: walker for it in listed if (walker := find(it, Walker)) is not None}
    has_row, found = among(np.fromiter(everyone, np.int64, len(everyone)), rows.entity)
    for walker in compress(everyone.values(), (~has_row).tolist()):
        walker.goal = x, y
    group, found = list(compress(everyone.values(), has_row.tolist())), found[has_row]
    if not group:
        return
    columns, walls = rows.store.arrays, walkers.current_walls()
    halves = columns["rest_half"][found]
    sizes = np.maximum(halves.real, halves.imag)
    largest = rows.store.bodies[found[sizes.argmax()]]
    radius = float(sizes.max())
    footprint = walkers.crowd.table.footprint(
        radius, radius, largest.circle, largest.flags, largest.mask
    )
    offsets = rows.offset[found]
    centres = rows.position[found] + offsets
    starts = np.column_stack([centres.real, centres.imag])
    middle_x, middle_y = np.partition(starts, len(group) // 2, axis=0)[len(group) // 2].tolist()
    # Boxes need more room than discs, since the rows of spots interlock.
    spacing = max(_SPACING * radius, 2 * radius + _LEAST_GAP) * (1 if largest.circle else 1.1)
    place = standing_place(walls, footprint, float(x), float(y), middle_x, middle_y)
    spots = np.resize(spots_around(walls, footprint, *place, spacing, len(group)), starts.shape)
    goals = np.empty_like(starts)
    goals[_in_ranks(starts)] = spots[_in_ranks(spots)]
    goals -= np.column_stack([offsets.real, offsets.imag])
    for walker, goal in zip(group, zip(*goals.T.tolist(), strict=True), strict=True):
        walker.goal = goal


def _in_ranks(points: Floats) -> Ints:
    """Orders N by 2 points in strips. Pairing two such orders keeps neighbours together."""
    by_x = points[:, 0].argsort(kind="stable")
    strips = np.arange(len(points)) // math.isqrt(len(points))
    return by_x[np.lexsort((points[by_x, 1], strips))]
