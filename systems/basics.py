"""What nearly every feature needs: the settings, and the pictures that Gobs show."""

import gc
import weakref
from collections import deque

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.picture import BoxPicture, Cut, DiscPicture, Region, box, disc
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import Restored, World

_recent_worlds: deque[weakref.ref[World]] = deque(maxlen=8)
"""Looking in every world would make a spawn dear where there are hundreds."""


@declare(
    Gob,
    Perspective,
    rgba,
    BoxPicture,
    DiscPicture,
    Region,
    Cut,
    box,
    disc,
    PixelPicture,
    Restored,
    resources=[Assets],
)
def install(world: World) -> None:
    """Gives the world Settings and Assets, unless it has its own."""
    for kind in (Settings, Assets):
        if world.find_resource(kind) is None:
            world.add_resource(kind())
    assets = world.resource(Assets)

    def check_gob(entity: int, gob: Gob) -> None:
        if _owner_elsewhere(world, gob):
            gc.collect()  # The other world may be one that the game has dropped.
            if owner := _owner_elsewhere(world, gob):
                raise ValueError(
                    f"entity {entity}: this Gob belongs to entity {owner} of another scene, and "
                    "both would move it; give each its own, for instance with dataclasses.replace"
                )
        if gob.image is not None:
            assets.check(gob.image)

    _recent_worlds.append(weakref.ref(world))
    world.on_add(Gob, check_gob, existing=True)


def _owner_elsewhere(world: World, gob: Gob) -> int | None:
    for reference in tuple(_recent_worlds):
        other = reference()
        if other is not None and other is not world and (owner := other.owner_of(gob)):
            return owner
    return None
