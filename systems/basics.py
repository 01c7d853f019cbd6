"""What nearly every feature needs: the settings, and the pictures that Gobs show."""

import gc

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.picture import BoxPicture, Cut, DiscPicture, Region, box, disc
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.kernel.fields.journal import owners_of
from ecs_hyperview.kernel.fields.shortcuts import OwnerCheck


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
        if len(owners_of(gob)) > 1:
            gc.collect()  # The other world may be one that the game has dropped.
            if len(owners := owners_of(gob)) > 1:
                owners.remove(entity)
                raise ValueError(
                    f"entity {entity}: this Gob belongs to entity {owners[0]} of another scene, "
                    "and both would move it; give each its own, for instance with "
                    "dataclasses.replace"
                )
        if gob.image is not None:
            assets.check(gob.image)

    world.on_add(Gob, OwnerCheck(check_gob, "image", assets.check), existing=True)
