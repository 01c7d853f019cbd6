"""The quads of Bar components."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hit_points import HitPoints
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import PLAIN
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.fields.batches.gauges import GAUGE_HEIGHT, GAUGE_WIDTH, read_bars
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.render import Mirror, Stage, rows_among

GAP = 4.0
"""Pixels between a picture and the bar above it."""

DEFAULT_WIDTH = 100.0
"""Pixels, for a bar whose Gob has no picture."""


class BarRows:
    """Each Bar as a row of numbers, read again after a write to it or to its HitPoints.

    A world resource that holds no game state.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self.mirror = Mirror(world, world.table(Bar, Gob), GAUGE_WIDTH, ())
        self._health = world.changes(HitPoints, "points", "maximum")
        self._stale: set[int] = set()

    def update(self) -> None:
        world, mirror = self._world, self.mirror
        mirror.update(self._read)
        bound = {
            entity: replace(world.get(entity, Bar), value=function())
            for entity, function in world.resource(Bindings).of_kind(Bar)
            if world.has(entity, Gob, Bar)
        }
        # Kept until they have been read, so that a bad value raises in each frame.
        self._stale.update(bound, self._health.take())
        if self._stale:
            self._read(rows_among(mirror.entities, list(self._stale))[0], bound)
            self._stale = set(bound)

    def _read(self, rows: Ints, bound: Mapping[int, Bar] = {}) -> None:
        mirror, column = self.mirror, self.mirror.table.columns[0]
        entities, bars = mirror.entities[rows].tolist(), [column[row] for row in rows.tolist()]
        if bound:
            bars = list(map(bound.get, entities, bars))
        mirror.data[rows] = read_bars(self._world, entities, bars, Bar, HitPoints, rgba)


def bar_quads(world: World, view: Viewpoint) -> Iterator[Quads]:
    """A source of the stage."""
    if not world.table(Bar, Gob).entities:
        return
    known = world.find_resource(BarRows) or world.add_resource(BarRows(world))
    known.update()
    # A hidden bar has no height.
    shown = np.flatnonzero(known.mirror.data[:, GAUGE_HEIGHT])
    bars = known.mirror.data.take(shown, axis=0)
    reach = (
        np.fmax(bars[:, 1], DEFAULT_WIDTH) + bars[:, 2] + np.abs(bars[:, 3]) + np.abs(bars[:, 4])
    )
    poses = world.resource(Stage).gobs.poses(view, known.mirror.entities.take(shown), reach)
    if poses is None:
        return
    bars = bars.take(poses.rows, axis=0)
    share, width, height, offset_x, offset_y = bars[:, :5].T

    # The picture's unturned box, so that the bar holds still over something that spins.
    above = (poses.width > 0) & (poses.height > 0)
    width = np.where(np.isnan(width), np.where(above, poses.width, DEFAULT_WIDTH), width)
    anchor_x, anchor_y = poses.anchor.T
    left = np.where(above, (0.5 - anchor_x) * poses.width - width / 2, -anchor_x * width)
    top = np.where(above, -anchor_y * poses.height - GAP - height, -anchor_y * height)
    left, top = left + poses.x + offset_x, top + poses.y + offset_y
    nothing, z = np.zeros(len(bars)), np.where(above & ~poses.hud, math.inf, poses.z)
    for start, end, color in ((0, share, bars[:, 5:9]), (share, 1, bars[:, 9:])):
        yield Quads.build(
            [WHITE],
            0,
            np.stack([left + start * width, top], axis=1),
            np.stack([(end - start) * width, nothing], axis=1),
            np.stack([nothing, height], axis=1),
            z=z,
            entity=poses.entity,
            tint=color,
            opacity=poses.opacity,
            hud=poses.hud,
        ).styled(PLAIN)
