"""Dims what lies under an overlay scene, without adding an entity to it."""

from collections.abc import Iterable

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.picture import box
from ecs_hyperview.components.rules import LARGEST
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.render import Stage

OPACITY = 0.55


class Dimmer:
    """A resource of the scenes that are overlays."""

    def __init__(self, world: World) -> None:
        self.picture = world.resource(Assets).get(box(1, 1, color=(0, 0, 0)))


def set_dimmed(world: World, shown: bool) -> None:
    if shown:
        world.add_resource(Dimmer(world))
        world.resource(Stage).add_source(_dimmer_quads)
    else:
        world.remove_resource(Dimmer)


def _dimmer_quads(world: World, view: Viewpoint) -> Iterable[Quads]:
    if dimmer := world.find_resource(Dimmer):
        left, top, right, bottom = view.rect
        width, height = right - left, bottom - top
        # Three views wide, so that a shaking camera never shows an edge.
        origin = np.array([[left - width, top - height]])
        across, down = np.array([3 * width, 0.0]), np.array([0.0, 3 * height])
        index = np.zeros(1, dtype=np.intp)
        yield Quads.build(
            [dimmer.picture], index, origin, across, down, z=-LARGEST, opacity=OPACITY
        )
