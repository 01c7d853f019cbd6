"""The quads of the Gobs' own pictures."""

import math
from collections.abc import Iterator

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.geometry.transform import Frames
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render.interpolation import CAMERA
from ecs_hyperview.systems.render.poses import PoseReader, rows_among
from ecs_hyperview.systems.render.stage import Stage

MAX_REPEATS = 250_000
"""The most copies of one repeating Parallax picture in a frame."""


class Sprites:
    """A world resource, and the stage's first source."""

    def __init__(self) -> None:
        self._reader = PoseReader()

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        poses = self._reader.read(world, view, world.table(Gob))
        if poses is None:
            return
        origin, across, down = edges(poses.frames())
        looks = (poses.color, poses.smooth, poses.hud, poses.z, poses.entity)
        quads = Quads(poses.pictures, poses.index, origin, across, down, *looks)
        single = poses.index >= 0
        table = world.table(Gob, Parallax)
        for row, theirs in zip(*rows_among(poses.entity, table), strict=True):
            layer = table.columns[1][theirs]
            if single[row] and (layer.repeat_x or layer.repeat_y):
                single[row] = False
                yield _repeated(quads, row, layer, view)
        yield quads if single.all() else quads.take(np.flatnonzero(single))

    def remember(self, world: World) -> None:
        """Notes where every Gob and the camera are, for the frames after the coming step."""
        camera = world.resource(Camera)
        first = (CAMERA, camera.x, camera.y, math.log(camera.zoom))
        rest = self._reader.places(world.table(Gob))
        entities, x, y, angle = (np.append(*pair) for pair in zip(first, rest, strict=True))
        side = min(world.resource(Settings).size) / camera.zoom
        world.resource(Stage).interpolation.record(world.steps, entities, x, y, angle, side)


def edges(frames: Frames) -> tuple[Floats, Floats, Floats]:
    """Frames as the origin, across and down of quads."""
    return (
        np.stack([frames.ox, frames.oy], axis=1),
        np.stack([frames.ux, frames.uy], axis=1),
        np.stack([frames.vx, frames.vy], axis=1),
    )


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
