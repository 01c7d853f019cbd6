"""Remembers where each Gob with a Trail has been, and draws the stroke."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.trail import Trail
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import owners_of, spread
from ecs_hyperview.graphics.paths import path_quads
from ecs_hyperview.graphics.quads import Quads, premultiply
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import render
from ecs_hyperview.systems.render import BLEND_STYLES, Mirror, Stage, blend_code_of

LONGEST_SHARE = 0.5
"""A move of more than this share of the picture's shorter side is a jump, and leaves no trail."""


def install(world: World) -> None:
    """Trails follow their Gobs."""
    world.ensure_system(TrailSystem)


class TrailSystem(System):
    """Adds to each Trail the place at which its Gob ended the step, and drops the oldest."""

    reports_writes = True

    def install(self) -> None:
        self.world.use(render.install)
        self._table = self.world.table(Trail, Gob)
        self._mirror = Mirror(self._table, 0, ())
        self.world.resource(Stage).add_source(self._quads, under=True)

    def process(self) -> None:
        table = self._table
        for entity, trail, gob in zip(table.entities, *table.columns, strict=True):
            check(entity, trail, ("seconds",))
            trail.points = ((gob.x, gob.y), *trail.points[: _steps(self.world, trail)])

    def _quads(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        self._mirror.update()
        poses = world.resource(Stage).gobs.poses(view, self._table.entities, np.inf)
        if poses is None:
            return
        every = [self._table.columns[0][row] for row in poses.rows.tolist()]
        rows = np.flatnonzero([len(trail.points) > 1 for trail in every] & (poses.opacity > 0))
        if not len(rows):
            return
        trails = [every[row] for row in rows.tolist()]
        counts = np.array([len(trail.points) - 1 for trail in trails])
        owners, age = owners_of(counts), spread(np.zeros_like(counts), counts)
        numbers = chain.from_iterable(chain.from_iterable(trail.points for trail in trails))
        points = np.fromiter(numbers, float).reshape(-1, 2)
        at = np.arange(len(owners)) + owners
        edges = np.column_stack([points[at], points[at + 1], np.empty((len(at), 4))])
        longest = min(world.resource(Settings).size) * LONGEST_SHARE / min(view.zoom, 1)
        jumps = np.hypot(*(edges[:, :2] - edges[:, 2:4]).T) > longest
        # Between two steps the Gob has not yet reached the latest point.
        edges[age == 0, :2] = np.column_stack([poses.x[rows], poses.y[rows]])
        looks = [
            (_steps(world, t) or 1, t.width / 2, t.end_width / 2, t.end_opacity) for t in trails
        ]
        steps, head, tail, fade = np.array(looks)[owners].T[:, :, None]
        spent = ((np.column_stack([age, age + 1]) - (1 - view.fraction)) / steps).clip(0, 1)
        edges[:, 4:6], edges[:, 6:] = head + (tail - head) * spent, 1 + (fade - 1) * spent
        edges[jumps, 2:4], edges[jumps, 6:] = edges[jumps, :2], 0
        hud = poses.hud[rows]
        quads, paths = path_quads(edges, counts, np.zeros(len(rows), np.bool_), view.magnify(hud))
        entities = poses.entity[rows]
        quads.entity, quads.hud = entities[paths], hud[paths]
        quads.z = (poses.z[rows] + [trail.z for trail in trails])[paths]
        quads.color = premultiply([rgba(t.color) for t in trails], poses.opacity[rows])[paths]
        codes = np.array([blend_code_of(world, entity) for entity in entities.tolist()])
        quads.style, quads.styles = codes[paths], BLEND_STYLES
        yield quads


def _steps(world: World, trail: Trail) -> int:
    return round(trail.seconds / world.step_seconds)
