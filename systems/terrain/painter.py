"""Draws a Terrain square by square, so that a carve uploads only the squares that it changed."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.systems.terrain.ground import Ground, Square
from ecs_hyperview.systems.terrain.terrains import Terrains


def squares_of(world: World, view: Viewpoint) -> Iterator[Quads]:
    """A source of the stage. The squares take the place of each Terrain's sprite."""
    terrains = world.resource(Terrains)
    if poses := world.resource(Stage).gobs.poses(view, terrains.table.entities):
        for row in np.flatnonzero(poses.index >= 0).tolist():
            ground = terrains.look(int(poses.entity[row]), keep=False).ground
            yield _split(poses.quads, row, ground, _in_view(poses.quads, row, ground, view))


def _in_view(quads: Quads, row: int, ground: Ground, view: Viewpoint) -> list[Square]:
    origin, across, down = (complex(*it[row]) for it in (quads.origin, quads.across, quads.down))
    if not across or not down:
        return []
    rect = view.hud_rect if quads.hud[row] else view.rect
    arms = [complex(x, y) - origin for x in rect[::2] for y in rect[1::2]]
    xs = [min(max((arm / across).real, 0), 1) * ground.width for arm in arms]
    ys = [min(max((arm / down).real, 0), 1) * ground.height for arm in arms]
    box = math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys))
    return list(ground.squares(box))


def _split(quads: Quads, row: int, ground: Ground, squares: list[Square]) -> Quads:
    split = quads.take(np.full(len(squares), row))
    boxes = np.array([ground.box_of(square) for square in squares], float).reshape(-1, 4)
    across, down = quads.across[row] / ground.width, quads.down[row] / ground.height
    split.origin[:] += boxes[:, 0:1] * across + boxes[:, 1:2] * down
    split.across[:] = (boxes[:, 2:3] - boxes[:, 0:1]) * across
    split.down[:] = (boxes[:, 3:4] - boxes[:, 1:2]) * down
    split.index[:] = np.arange(len(squares))
    return replace(split, pictures=list(map(ground.picture, squares)))
