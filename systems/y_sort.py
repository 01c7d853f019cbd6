"""Puts what is lower on the screen in front."""

from dataclasses import replace

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import render
from ecs_hyperview.systems.render import Stage, rows_among

__all__ = ["install", "with_sort_keys"]

_SEARCH_COST = 4
"""Looking up the Gob of one quad costs about as much as posing so many."""


@declare(YSort)
def install(world: World) -> None:
    """Gobs and tile layers with a YSort are drawn from the top of the screen down."""
    world.use(render.install)
    world.resource(Stage).add_filter(with_sort_keys)


def with_sort_keys(world: World, view: Viewpoint, quads: Quads) -> Quads:
    """All of an entity's quads stand where its picture does. With no picture, each on its own."""
    gobs, table, carriers = world.resource(Stage).gobs, world.table(Gob, YSort), _carriers(world)
    entities = table.entities
    if len(quads) * _SEARCH_COST < len(entities):
        owners = {carriers.get(entity, entity) for entity in quads.entity.tolist()}
        entities = sorted(entity for entity in owners if table.find(entity) is not None)
    poses = gobs.poses(view, entities, np.inf, copies=False)
    if poses is None:
        return quads
    rows, mine = rows_among(poses.entity, quads.entity)
    feet = np.where(poses.height > 0, _bottoms(poses.quads, view), np.nan)
    foot = quads.column("foot").copy()
    drops = _drops(world, view, quads)
    own = _bottoms(quads, view)[mine]
    foot[mine] = np.where(np.isnan(feet[rows]), own, feet[rows] + drops[mine])
    if carriers:
        riders, carried = rows_among(np.array(list(carriers)), quads.entity)
        rows, found = rows_among(poses.entity, np.array(list(carriers.values()))[riders])
        # What rides on a Gob with no picture stands at that Gob's place.
        places = _heights(np.column_stack([poses.x, poses.y]), poses.quads, view)
        foot[carried[found]] = np.where(np.isnan(feet), places, feet)[rows] + drops[carried[found]]
    return replace(quads, foot=foot)


def _drops(world: World, view: Viewpoint, quads: Quads) -> Floats:
    """How far down the screen from a repeated Gob is the copy that each quad belongs to."""
    gobs, drops = world.resource(Stage).gobs, np.zeros(len(quads))
    if poses := gobs.poses(view, sorted(gobs.periods), copies=False):
        rows, mine = rows_among(poses.entity, quads.entity)
        copies = quads.take(mine)
        period = np.array([gobs.periods[entity] for entity in poses.entity.tolist()])[rows]
        away = (np.add(*copies.bounds()) - np.add(*poses.quads.bounds())[rows]) / 2
        shifts = np.rint(away / np.where(period > 0, period, np.inf)) * period
        drops[mine] = _heights(shifts, copies, view)
    return drops


def _carriers(world: World) -> dict[int, int]:
    """For each rider with no YSort, in id order: what carries it and is no such rider."""
    table = world.table(Parent, without=YSort)
    parents = {e: parent.entity for e, parent in zip(table.entities, table.columns[0], strict=True)}
    for rider, carrier in parents.items():
        for _ in parents:  # Bounded, because parents may have been written into a circle.
            if carrier not in parents:
                break
            carrier = parents[carrier]
        parents[rider] = carrier
    return parents


def _bottoms(quads: Quads, view: Viewpoint) -> Floats:
    origin, across, down = (
        _heights(v, quads, view) for v in (quads.origin, quads.across, quads.down)
    )
    return origin + np.maximum(across, 0) + np.maximum(down, 0)


def _heights(vectors: Floats, quads: Quads, view: Viewpoint) -> Floats:
    """How far down the screen a vector of each quad goes."""
    if not view.angle:
        return vectors[:, 1]
    return np.where(quads.hud, vectors[:, 1], vectors @ (view.turn.imag, view.turn.real))
