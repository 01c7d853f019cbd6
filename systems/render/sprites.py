"""The quads of the Gobs' own pictures."""

from collections.abc import Iterator

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.render.mirror import rows_among
from ecs_hyperview.systems.render.stage import Stage

MAX_REPEATS = 250_000
"""The most copies of one repeating Parallax picture in a frame."""


def sprites(world: World, view: Viewpoint) -> Iterator[Quads]:
    """The stage's first source."""
    stage = world.resource(Stage)
    poses = stage.gobs.poses(view)
    if poses is None:
        return
    quads, single = poses.quads, poses.index >= 0
    for kind in stage.self_drawn:
        if entities := world.table(kind).entities:
            single[rows_among(poses.entity, entities)[0]] = False
    table = world.table(Gob, Parallax)
    for row, theirs in zip(*rows_among(poses.entity, table.entities), strict=True):
        layer = table.columns[1][theirs]
        if single[row] and (layer.repeat_x or layer.repeat_y):
            single[row] = False
            yield _repeated(quads, row, layer, view)
    yield quads if single.all() else quads.take(np.flatnonzero(single))


def _repeated(quads: Quads, row: int, layer: Parallax, view: Viewpoint) -> Quads:
    """Copies of one quad, a whole box apart, that cover the view."""
    low, high = (corner[0] for corner in quads.take(np.array([row])).bounds())
    rect = (0, 0, *view.size) if quads.hud[row] else view.rect
    shifts = [np.zeros(1), np.zeros(1)]
    for axis, repeats in enumerate((layer.repeat_x, layer.repeat_y)):
        if repeats and (period := high[axis] - low[axis]) > 0:
            first = np.floor((rect[axis] - low[axis]) / period)
            count = np.ceil((rect[axis + 2] - low[axis]) / period) - first
            count = min(count, MAX_REPEATS // max(len(shifts[0]), 1))
            shifts[axis] = (first + np.arange(count)) * period
    grid = np.stack(np.meshgrid(*shifts), axis=-1).reshape(-1, 2)
    copies = quads.take(np.full(len(grid), row))
    copies.origin += grid
    return copies
