"""Remembers where each Gob with a Trail has been, and draws the stroke."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.material import Material
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.trail import Trail
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.paths import path_quads
from ecs_hyperview.graphics.quads import Quads, premultiply
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.fields.batches.trailing import extend_trails
from ecs_hyperview.kernel.quads.streaks import streak_edges
from ecs_hyperview.systems import render
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render import BLEND_STYLES, Mirror, Stage, blend_code_of, rows_among

LONGEST_SHARE = 0.5
"""A move of more than this share of the picture's shorter side is a jump, and leaves no trail."""

_NUMBERS = ("seconds", "width", "end_width", "end_opacity", "z")
SECONDS, WIDTH, END_WIDTH, END_OPACITY, Z, COLOR = range(6)


@declare(Trail)
def install(world: World) -> None:
    """Trails follow their Gobs."""
    world.ensure_system(TrailSystem)


class TrailSystem(System):
    """Adds to each Trail the place at which its Gob ended the step, and drops the oldest."""

    phase, priority = Phase.LATE, 20
    needs = (Trail,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(render.install)
        self._table = self.world.table(Trail, Gob)
        self._mirror = Mirror(self.world, self._table, COLOR + 4, _NUMBERS, ("color",))
        self.world.resource(Stage).add_source(self._quads, under=True)

    def process(self) -> None:
        table, step_seconds = self._table, self.world.step_seconds
        if not table.entities:
            return
        self._mirror.update(self._convert)
        kept = np.rint(self._mirror.data[:, SECONDS] / step_seconds).astype(np.int64)
        extend_trails(table.columns[0], table.columns[1], kept)

    def _convert(self, rows: NDArray[np.int64]) -> None:
        self._mirror.data[rows, COLOR:] = [rgba(self._table.columns[0][row].color) for row in rows]

    def _quads(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        self._mirror.update(self._convert)
        poses = world.resource(Stage).gobs.poses(view, self._mirror.entities, np.inf)
        if poses is None:
            return
        data, trails = self._mirror.data[poses.rows], self._table.columns[0]
        points = [trails[row].points for row in poses.rows.tolist()]
        steps = np.maximum(np.rint(data[:, SECONDS] / world.step_seconds), 1)
        radii, fade = data[:, WIDTH : END_WIDTH + 1] / 2, data[:, END_OPACITY]
        shift = poses.drift * view.parallax_shift(0, 0) + poses.repeat
        looks = np.column_stack([poses.x, poses.y, steps, radii, fade, poses.hud, shift])
        # By the camera's zoom, or a wrap would leave a streak across a minimap.
        zoom = min(world.resource(Camera).zoom, 1)
        longest = min(world.resource(Settings).size) * LONGEST_SHARE / zoom
        try:
            edges, counts = streak_edges(points, looks, 1.0 - view.fraction, longest, view.rect)
        except (TypeError, ValueError, OverflowError):
            for entity, trail in zip(self._table.entities, trails, strict=True):
                check(entity, trail)  # To name the one whose points are bad.
            raise
        if not len(rows := np.flatnonzero(counts)):
            return
        magnify = view.magnify(poses.hud[rows])
        quads, paths = path_quads(edges, counts[rows], np.zeros(len(rows), np.bool_), magnify)
        rows = rows[paths]
        quads.entity, quads.hud = poses.entity[rows], poses.hud[rows]
        quads.z = (poses.z + data[:, Z])[rows]
        quads.color = premultiply(data[:, COLOR:], poses.opacity).take(rows, axis=0)
        codes = np.zeros(len(data), np.int64)
        for row in rows_among(np.array(world.table(Trail, Material).entities), poses.entity)[1]:
            codes[row] = blend_code_of(world, int(poses.entity[row]))
        quads.style, quads.styles = codes[rows], BLEND_STYLES
        yield quads
