"""Draws the scene, once a display frame."""

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.display.bars import Bars
from ecs_hyperview.display.bindings import Bindings
from ecs_hyperview.display.camera import Camera
from ecs_hyperview.display.sprites import Sprites
from ecs_hyperview.display.stage import Stage
from ecs_hyperview.display.text import Texts, measure


class RenderSystem(System):
    """Draws Gobs, text, bars and every other source of the stage. Changes no game state."""

    each_frame = True

    def install(self) -> None:
        self.world.use(drawing)

    def process(self) -> None:
        self.world.resource(Stage).render(self.world)


def drawing(world: World) -> None:
    """The resources that drawing needs. The world must have its Settings and Assets."""
    world.add_resource(Camera(world))
    bindings = world.add_resource(Bindings())
    stage = world.add_resource(Stage())
    for source in (world.add_resource(Sprites()), Bars(), Texts()):
        stage.add_source(source)
    world.on(Restored, lambda _: stage.history.clear())
    world.on_add(Text, lambda _, text: text.font is None or measure(world, text))
    for widget in (Text, Bar):
        world.on_add(widget, bindings.unbind)
