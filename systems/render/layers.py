"""Which entities are on the HUD or in a parallax layer, and where a layer's copies lie."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.view import Rect

_T = TypeVar("_T")

MAX_REPEATS = 250_000
"""The most copies of one repeating Gob in a frame."""

_NO_LAYERS: Mapping[int, tuple[int, Parallax]] = {}


class _Families:
    """A world resource: what riders inherit, until a Hud, Parallax or Parent changes."""

    def __init__(self, world: World) -> None:
        self._hud, self._far = world.table(Hud), world.table(Gob, Parallax)
        self._hud_riders = world.table(Parent, without=Hud)
        self._far_riders = world.table(Parent, Gob, without=Parallax)
        self._links = world.changes(Parent, "entity", checked=False)
        self._factors = world.changes(Parallax)
        self._hud_key: object = None
        self._far_key: object = None
        self._on_hud: frozenset[int] = frozenset()
        self._layers: dict[int, tuple[int, Parallax]] = {}

    def on_hud(self) -> frozenset[int]:
        self._follow_links()
        if (key := (self._hud.version, self._hud_riders.version)) != self._hud_key:
            roots = dict.fromkeys(self._hud.entities)
            self._on_hud = frozenset(_inherited(roots, self._hud_riders) if roots else ())
            self._hud_key = key
        return self._on_hud

    def layers(self) -> Mapping[int, tuple[int, Parallax]]:
        self._follow_links()
        far = self._far
        key = far.version, self._far_riders.version
        if self._factors.take() or key != self._far_key:
            roots = {it[0]: it for it in zip(far.entities, far.columns[1], strict=True)}
            self._layers = _inherited(roots, self._far_riders) if roots else roots
            self._far_key = key
        return self._layers

    def _follow_links(self) -> None:
        if self._links.pending:
            self._links.take()
            self._hud_key = self._far_key = None


def hud_entities(world: World) -> frozenset[int]:
    """The entities that have a Hud, and all that ride on those, however indirectly."""
    return _families(world).on_hud() if world.table(Hud).entities else frozenset()


def parallax_layers(world: World) -> Mapping[int, tuple[int, Parallax]]:
    """For each Gob with a Parallax, and all that ride on it: that Gob's entity and its Parallax.

    It is the very same mapping until any of that changes.
    """
    return _families(world).layers() if world.table(Parallax).entities else _NO_LAYERS


def _families(world: World) -> _Families:
    return world.find_resource(_Families) or world.add_resource(_Families(world))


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
