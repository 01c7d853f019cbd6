"""The quads of Bar components."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hit_points import HitPoints
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import PLAIN
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.fields.batches.gauges import read_bars
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.render import Stage

GAP = 4.0
"""Pixels between a picture and the bar above it."""

DEFAULT_WIDTH = 100.0
"""Pixels, for a bar whose Gob has no picture."""


def bar_quads(world: World, view: Viewpoint) -> Iterator[Quads]:
    """A source of the stage."""
    table, bindings = world.table(Gob, Bar), world.resource(Bindings)
    if not table.entities:
        return
    bound = {
        entity: replace(world.get(entity, Bar), value=function())
        for entity, function in bindings.of_kind(Bar)
        if world.has(entity, Gob, Bar)
    }
    bars = read_bars(world, table, HitPoints, bound, rgba)
    reach = np.nansum(np.abs(bars[:, 1:5]), axis=1) + DEFAULT_WIDTH
    poses = world.resource(Stage).gobs.poses(view, table.entities, reach)
    if poses is None:
        return
    bars = bars[poses.rows]
    share, width, height, offset_x, offset_y = bars[:, :5].T

    # The picture's unturned box, so that the bar holds still over something that spins.
    above = (poses.width > 0) & (poses.height > 0)
    width = np.where(np.isnan(width), np.where(above, poses.width, DEFAULT_WIDTH), width)
    anchor_x, anchor_y = poses.anchor.T
    left = np.where(above, (0.5 - anchor_x) * poses.width - width / 2, -anchor_x * width)
    top = np.where(above, -anchor_y * poses.height - GAP - height, -anchor_y * height)
    left, top = left + poses.x + offset_x, top + poses.y + offset_y
    nothing = np.zeros(len(bars))
    for start, end, color in ((0, share, bars[:, 5:9]), (share, 1, bars[:, 9:])):
        yield Quads.build(
            [WHITE],
            0,
            np.stack([left + start * width, top], axis=1),
            np.stack([(end - start) * width, nothing], axis=1),
            np.stack([nothing, height], axis=1),
            z=np.where(above & ~poses.hud, math.inf, poses.z),
            entity=poses.entity,
            tint=color,
            opacity=poses.opacity,
            hud=poses.hud,
        ).styled(PLAIN)
