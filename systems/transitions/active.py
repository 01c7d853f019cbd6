"""A transition that is under way. It costs nothing until someone looks at it."""

from collections.abc import Sequence

from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import canvas
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render import capture
from ecs_hyperview.systems.transitions.dimming import Dimmer, set_dimmed
from ecs_hyperview.systems.transitions.effects import Transition


class ActiveTransition:
    """Keeps the scenes that were shown, and draws the transition in a world of its own."""

    def __init__(self, transition: Transition, before: Sequence[World]) -> None:
        self.steps = 0
        self.world: World | None = None
        self._transition = transition
        self._length = round(transition.seconds / before[0].step_seconds)
        self._before = [(scene, scene.find_resource(Dimmer) is not None) for scene in before]
        self._old = ""

    @property
    def is_over(self) -> bool:
        return self.steps >= self._length

    def drawn_over(self, top: World) -> World:
        """Its world, with the present moment on its Canvas."""
        size = top.resource(Settings).size
        if self.world is None:
            self.world = World()
            self.world.add_resource(Settings(size=size))
            self.world.use(canvas.install)
            self.world.resource(Camera).pixel_art = top.resource(Camera).pixel_art
            self._old = self.world.resource(Assets).add("old scene", self._last_picture(size))
        (surface := self.world.resource(canvas.Canvas)).clear()
        self._transition.draw(surface, self._old, size, self.steps / self._length)
        return self.world

    def _last_picture(self, size: tuple[int, int]) -> Image.Image:
        scenes = [(scene, dimmed) for scene, dimmed in self._before if not scene._closed]  # noqa: SLF001
        self._before = []
        if not scenes:
            return Image.new("RGB", size)
        # An overlay that has been popped has lost its dimmer.
        bare = [scene for scene, dimmed in scenes if dimmed and not scene.find_resource(Dimmer)]
        for scene in bare:
            set_dimmed(scene, True)
        *below, top = (scene for scene, _ in scenes)
        picture = capture(top, below=below)
        for scene in bare:
            set_dimmed(scene, False)
        return picture.resize(size)
