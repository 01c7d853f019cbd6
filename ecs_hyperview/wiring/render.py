"""What this part adds to a Scene and to the public names."""

from collections.abc import Callable
from os import PathLike
from typing import Any

from PIL import Image

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.world import World
from ecs_hyperview.display.camera import Camera
from ecs_hyperview.display.particles import Particles
from ecs_hyperview.display.screen import screenshot
from ecs_hyperview.display.widgets import spawn_bar, spawn_label
from ecs_hyperview.systems.camera import CameraSystem
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.systems.particles import ParticleSystem
from ecs_hyperview.systems.render import RenderSystem

__all__ = [
    "Bar",
    "Camera",
    "CameraSystem",
    "Emitter",
    "Hud",
    "Parallax",
    "ParticleSystem",
    "RenderSystem",
    "Text",
]


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    for system in (RenderSystem, ParticleSystem, CameraSystem):
        scene.add_system(system())
    scene.add_resource(Overlay(scene))


class Facet(World):
    """This part's Scene methods."""

    @property
    def camera(self) -> Camera:
        """Chooses the part of the scene that shows."""
        return self.resource(Camera)

    @property
    def overlay(self) -> Overlay:
        """What F3 shows. Set its `visible` to see it in a screenshot."""
        return self.resource(Overlay)

    def screenshot(self, path: str | PathLike[str] | None = None) -> Image.Image:
        """An RGB image of `size`, window or not. With `path`, it is also written there."""
        return screenshot(self, path)

    def label(
        self,
        text: str | Callable[[], object],
        x: float,
        y: float,
        *,
        anchor: tuple[float, float] = (0.0, 0.0),
        **style: Any,
    ) -> int:
        """Spawns text on the HUD. A function is asked at each frame. `style` is Text's fields."""
        return spawn_label(self, text, Gob(None, x, y, anchor=anchor), style)

    def bar(
        self,
        value: float | Callable[[], float],
        x: float,
        y: float,
        *,
        anchor: tuple[float, float] = (0.0, 0.0),
        **style: Any,
    ) -> int:
        """Spawns a bar on the HUD. A function is asked at each frame. `style` is Bar's fields."""
        return spawn_bar(self, value, Gob(None, x, y, anchor=anchor), style)

    def burst(
        self, x: float, y: float, count: int = 30, *, hud: bool = False, **style: Any
    ) -> None:
        """Throws particles from a point, all at once. `style` is Emitter's fields."""
        self.resource(Particles).burst(x, y, count, Emitter(**style), hud=hud)
