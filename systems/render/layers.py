"""Which entities are on the HUD or in a parallax layer, and where a layer's copies lie."""

from typing import TypeVar

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.view import Rect

_T = TypeVar("_T")

MAX_REPEATS = 250_000
"""The most copies of one repeating Gob in a frame."""


def hud_entities(world: World) -> set[int]:
    """The entities that have a Hud, and all that ride on those, however indirectly."""
    roots = dict.fromkeys(world.table(Hud).entities)
    return set(_inherited(roots, world.table(Parent, without=Hud)) if roots else ())


def parallax_layers(world: World) -> dict[int, tuple[int, Parallax]]:
    """For each Gob with a Parallax, and all that ride on it: that Gob's entity and its Parallax."""
    table = world.table(Gob, Parallax)
    roots = {}
    for entity, layer in zip(table.entities, table.columns[1], strict=True):
        check(entity, layer)
        roots[entity] = entity, layer
    return _inherited(roots, world.table(Parent, Gob, without=Parallax)) if roots else roots


def _inherited(values: dict[int, _T], children: Table) -> dict[int, _T]:
    """Gives each descendant the value of its ancestor, in place."""
    riders: dict[int, list[int]] = {}
    for entity, parent in zip(children.entities, children.columns[0], strict=True):
        riders.setdefault(parent.entity, []).append(entity)
    waiting = list(values.keys() & riders.keys())
    while waiting:
        if carried := riders.pop(carrier := waiting.pop(), None):
            values.update(dict.fromkeys(carried, values[carrier]))
            waiting += carried
    return values


def copy_shifts(low: Floats, high: Floats, period: Floats, rect: Rect) -> Floats:
    """(n, 2) The multiples of `period` that move a box into `rect`. A period of 0 has only 0."""
    shifts = [np.zeros(1), np.zeros(1)]
    for axis in np.flatnonzero(period).tolist():
        first = np.floor((rect[axis] - high[axis]) / period[axis]) + 1
        count = np.ceil((rect[axis + 2] - low[axis]) / period[axis]) - first
        count = min(count, MAX_REPEATS // max(len(shifts[0]), 1))
        shifts[axis] = (first + np.arange(count)) * period[axis]
    grid = np.empty((len(shifts[1]), len(shifts[0]), 2))
    grid[..., 0], grid[..., 1] = shifts[0], shifts[1][:, None]
    return grid.reshape(-1, 2)
