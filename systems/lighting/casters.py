"""The edges of everything that casts a shadow, kept from frame to frame."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.light import Occluder
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.geometry.shapes import edges_of
from ecs_hyperview.graphics.view import Rect, Viewpoint
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.render import Mirror, Stage, rows_among

REACH, DEPTH = range(4, 6)
"""Columns, after the Gob's fields that do not change its shape."""

_TRACED = Outline(all_pieces=True, per_frame=True)
"""For an entity with no Outline of its own."""

_NO_EDGES = np.empty((0, 4))


class CasterArrays(NamedTuple):
    """Casters as the kernel's `cast_shadows` takes them."""

    casters: Floats
    entities: Ints
    starts: Ints
    edges: Floats


_NOTHING = CasterArrays(np.empty((0, 5)), np.empty(0, np.int64), np.zeros(1, np.int64), _NO_EDGES)


class Casters:
    """A world resource. It holds no game state, and does nothing until a light needs shadows."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._depths: dict[type, float | None] = {Occluder: None}
        self._groups: dict[type, _CasterGroup] = {}

    def add_kind(self, kind: type, depth: float | None = None) -> None:
        """Makes an entity with this component cast a shadow, as `Occluder(depth=depth)` would."""
        self._depths[kind] = depth
        self._world.on_unuse(lambda: self._depths.pop(kind, None))

    def near(self, view: Viewpoint, rect: Rect) -> CasterArrays:
        """Those that may reach into a rectangle of the scene."""
        found = [(_NOTHING.casters, _NOTHING.entities, list[Floats]())]
        for kind, depth in self._depths.items():
            if kind not in self._groups:
                self._groups[kind] = _CasterGroup(self._world, kind, depth)
            if some := self._groups[kind].near(view, rect):
                found.append(some)
        casters, entities, lists = zip(*found, strict=True)
        edges = [each for listed in lists for each in listed]
        starts = np.cumsum([0, *map(len, edges)])
        return CasterArrays(
            np.concatenate(casters),
            np.concatenate(entities),
            starts,
            np.concatenate([_NO_EDGES, *edges]),
        )


@dataclass(slots=True)
class _Members:
    """The entities of a table when it was last looked at."""

    version: int
    entities: set[int]


class _CasterGroup:
    """The casters that have one kind of component."""

    def __init__(self, world: World, kind: type, depth: float | None) -> None:
        self._world, self._depth = world, depth
        self._kind, self._excluded = kind, () if kind is Occluder else (Occluder,)
        self._gobs = Mirror(world, self._table(Gob), DEPTH + 1, ("x", "y", "angle", "opacity"))
        self._others = [Mirror(world, self._table(other), 0, ()) for other in (Outline, Occluder)]
        self._members: dict[type, _Members] = {}
        self._edges: dict[int, Floats] = {}
        self._stale: set[int] = set()
        self._assets = -1

    def near(self, view: Viewpoint, rect: Rect) -> tuple[Floats, Ints, list[Floats]] | None:
        gobs, stage = self._gobs, self._world.resource(Stage)
        changeable = self._mark_stale()
        self._fit_stale()
        poses = stage.gobs.poses(view, gobs.entities, gobs.data[:, REACH], rect)
        if poses is None:
            return None
        self._stale.update(changeable.intersection(poses.entity.tolist()))
        self._fit_stale()
        rows = np.flatnonzero(~poses.hud & (poses.visible | (poses.index < 0)))
        casters = np.column_stack([poses.x, poses.y, poses.angle, gobs.data[poses.rows, REACH:]])
        entities = poses.entity[rows]
        return casters[rows], entities, [self._edges[entity] for entity in entities.tolist()]

    def _table(self, kind: type) -> Table:
        return self._world.table(*dict.fromkeys((kind, self._kind, Gob)), without=self._excluded)

    def _mark_stale(self) -> set[int]:
        """Marks the entities whose shape has changed. Returns those that may change unseen."""
        stale, world = self._stale, self._world
        for mirror in (self._gobs, *self._others):
            mirror.update(lambda rows: stale.update(mirror.entities[rows].tolist()))  # noqa: B023
        changeable = (Perspective, *world.resource(Outlines).sources)
        for kind in (Gob, Outline, Animation, *changeable):
            table, known = self._table(kind), self._members.setdefault(kind, _Members(-1, set()))
            if known.version != table.version:
                now = set(table.entities)
                stale |= known.entities ^ now
                known.version, known.entities = table.version, now
        if self._assets != (version := world.resource(Assets).version):
            self._assets = version
            stale.update(self._gobs.table.entities)
        return set().union(*(self._members[kind].entities for kind in changeable))

    def _fit_stale(self) -> None:
        entities = sorted(self._stale)
        for entity in entities:
            self._edges.pop(entity, None)
        for row, index in zip(*map(list, rows_among(self._gobs.entities, entities)), strict=True):
            self._gobs.data[row, REACH:] = self._fit(entities[index])
        self._stale.clear()

    def _fit(self, entity: int) -> tuple[float, float]:
        """Keeps the edges, from the unturned Gob's anchor. Returns their reach and the depth."""
        parts = {Outline: _TRACED, **self._world.components(entity)}
        depth = parts[Occluder].depth if Occluder in parts else self._depth
        edges, image = _NO_EDGES, parts[Gob].image
        if image is None or self._world.resource(Assets).ready(image):
            shape, left, top, across, down = self._world.resource(Outlines).fit(parts)
            if across and down:
                edges = edges_of(shape) * (across, down, across, down) + (left, top, left, top)
                edges = edges if across * down > 0 else edges[:, (2, 3, 0, 1)]
        self._edges[entity] = edges
        reach = np.hypot(edges[:, 0], edges[:, 1]).max(initial=0)
        return reach, math.inf if depth is None else depth
