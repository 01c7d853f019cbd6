"""Puts what is lower on the screen in front."""

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.query import Table
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.quads.feet import find_feet
from ecs_hyperview.systems import render
from ecs_hyperview.systems.render import Stage, id_array, rows_among

__all__ = ["install", "with_sort_keys"]

_NO_DROP = np.zeros(1)


@declare(YSort)
def install(world: World) -> None:
    """Gobs and tile layers with a YSort are drawn from the top of the screen down."""
    world.use(render.install)
    world.resource(Stage).add_filter(with_sort_keys)


def with_sort_keys(world: World, view: Viewpoint, quads: Quads) -> Quads:
    """Writes `foot`. All of an entity's quads stand where its picture does, or else each alone."""
    if not (len(quads) and world.table(Gob, YSort).entities):
        return quads
    gobs = world.resource(Stage).gobs
    sortable = world.find_resource(_Sortable) or world.add_resource(_Sortable(world))
    drops = _drops(world, view, quads) if gobs.periods else _NO_DROP
    moment, downward = gobs.moment(view), _downward(view)
    find_feet(quads.records, *gobs.tables, *sortable.entities(), drops, moment, downward)
    return quads


class _Sortable:
    """A world resource that holds no game state."""

    def __init__(self, world: World) -> None:
        self._table, self._riders = world.table(Gob, YSort), world.table(Parent, without=YSort)
        self._links = world.changes(Parent, "entity", checked=False)
        self._key: object = None
        self._entities = id_array([]), id_array([])

    def entities(self) -> tuple[Ints, Ints]:
        """In order, those that have a YSort or ride on one that has, and which that is for each."""
        key = self._table.version, self._riders.version
        if self._links.take() or key != self._key:
            members = carriers = id_array(self._table.entities)
            if found := _carriers(self._riders):
                pairs = np.array(list(found.items()), np.int64)
                pairs = pairs[rows_among(members, pairs[:, 1])[1]]
                members, carriers = np.append(members, pairs[:, 0]), np.append(members, pairs[:, 1])
                order = members.argsort(kind="stable")
                members, carriers = members[order], carriers[order]
            self._key, self._entities = key, (members, carriers)
        return self._entities


def _drops(world: World, view: Viewpoint, quads: Quads) -> Floats:
    """How far down the screen from a repeated Gob is the copy that each quad belongs to."""
    gobs, drops = world.resource(Stage).gobs, np.zeros(len(quads))
    if poses := gobs.poses(view, sorted(gobs.periods), copies=False):
        rows, mine = rows_among(poses.entity, quads.entity)
        copies = quads.take(mine)
        period = np.array([gobs.periods[entity] for entity in poses.entity.tolist()])[rows]
        away = (np.add(*copies.bounds()) - np.add(*poses.quads.bounds())[rows]) / 2
        shifts = np.rint(away / np.where(period > 0, period, np.inf)) * period
        drops[mine] = np.where(copies.hud, shifts[:, 1], shifts @ _downward(view))
    return drops


def _carriers(table: Table) -> dict[int, int]:
    """For each rider with no YSort, in id order: what carries it and is no such rider."""
    parents = {e: parent.entity for e, parent in zip(table.entities, table.columns[0], strict=True)}
    for rider, carrier in parents.items():
        for _ in parents:  # Bounded, because parents may have been written into a circle.
            if carrier not in parents:
                break
            carrier = parents[carrier]
        parents[rider] = carrier
    return parents


def _downward(view: Viewpoint) -> tuple[float, float]:
    """Its dot product with a vector of the scene is how far down the screen that goes."""
    return (view.turn.imag, view.turn.real) if view.angle else (0.0, 1.0)
