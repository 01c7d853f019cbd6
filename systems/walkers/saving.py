"""Checks saved routes, whose numbers the kernel uses as indices."""

from typing import Any

import numpy as np

from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import BLOCK_CELLS
from ecs_hyperview.kernel.navigation.walkers.agent import LAST_LEG, NO_ROUTE
from ecs_hyperview.kernel.navigation.walkers.memory import (
    ORDER_WAYPOINT,
    ORDER_WIDTH,
    PLACES_WIDTH,
)
from ecs_hyperview.kernel.navigation.walkers.waypoints import WAY_NEXT, WAY_WIDTH

_SEARCH_TYPES = (float, float, int, float, bool, float, float, float, float, int, int)


def checked_memory(data: Any) -> dict[str, Any]:
    """Returns a copy of what `remember` gave, or raises ValueError."""
    if not data:
        return {}
    orders = np.array(data["orders"], np.int64).reshape(-1, ORDER_WIDTH)
    places = np.array(data["places"], float).reshape(len(orders), PLACES_WIDTH)
    waypoints = np.array(data["waypoints"], float).reshape(-1, WAY_WIDTH)
    *corner_and_cell, columns, rows = data["layout"]
    blocks = rows // BLOCK_CELLS, columns // BLOCK_CELLS
    search = data["search"] and [
        kind(value) for kind, value in zip(_SEARCH_TYPES, data["search"], strict=True)
    ]
    numbers = np.concatenate([places.ravel(), waypoints.ravel(), search or []])
    firsts, nexts = orders[:, ORDER_WAYPOINT], waypoints[:, WAY_NEXT]
    if not (
        (np.abs(numbers) <= LARGEST * LARGEST).all()
        and ((firsts >= NO_ROUTE) & (firsts < len(waypoints))).all()
        and ((nexts >= LAST_LEG) & (nexts < len(waypoints))).all()
        and all(abs(it) < 2**62 for it in [data["leader"], *(search or ())] if type(it) is int)
    ):
        raise ValueError("a number in the walkers' routes is out of range")
    return {
        "orders": orders,
        "places": places,
        "waypoints": waypoints,
        "leader": int(np.int64(data["leader"])),
        "search": search or None,
        "layout": [*corner_and_cell, columns, rows],
        "checksums": np.array(data["checksums"], np.int64).reshape(blocks),
    }
