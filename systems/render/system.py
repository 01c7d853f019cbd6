"""Draws the scene, once a display frame."""

from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.systems import camera
from ecs_hyperview.systems.render.sprites import sprites
from ecs_hyperview.systems.render.stage import Stage


class RenderSystem(System):
    """Draws the Gobs and every other source of the stage. Changes no game state."""

    phase, priority = Phase.LATE, -1000
    defers_errors = each_frame = True

    def install(self) -> None:
        self.world.use(install)

    def process(self) -> None:
        self.world.resource(Stage).render(self.world)


@declare(Hud, Parallax)
def install(world: World) -> None:
    """Gobs are drawn, and other plugins can add to the Stage."""
    world.use(camera.install)
    stage = world.add_resource(Stage(world))
    stage.add_source(sprites)
    world.on(Restored, lambda _: stage.forget())
    world.ensure_system(RenderSystem)
