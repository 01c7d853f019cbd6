"""What nearly every feature needs: the settings, and the pictures that Gobs show."""

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World


def install(world: World) -> None:
    """Gives the world Settings and Assets, unless it has its own."""
    for kind in (Settings, Assets):
        if world.find_resource(kind) is None:
            world.add_resource(kind())
    assets = world.resource(Assets)

    def check_image(entity: int, gob: Gob) -> None:
        if gob.image is not None:
            assets.check(gob.image)

    world.on_add(Gob, check_image, existing=True)
