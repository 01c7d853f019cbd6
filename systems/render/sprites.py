"""The quads of the Gobs' own pictures."""

from collections.abc import Iterator

import numpy as np

from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.render.stage import Stage


def sprites(world: World, view: Viewpoint) -> Iterator[Quads]:
    """The stage's first source."""
    stage = world.resource(Stage)
    poses = stage.gobs.poses(view)
    if poses is None:
        return
    quads, shown = poses.quads, poses.index >= 0
    if stage.replaced:
        shown &= ~np.isin(poses.entity, stage.replaced)
    for kind in stage.self_drawn:
        if entities := world.table(kind).entities:
            shown &= ~np.isin(poses.entity, entities)
    yield quads if shown.all() else quads.take(np.flatnonzero(shown))
