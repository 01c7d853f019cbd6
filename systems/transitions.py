"""Transitions between scenes, and the dimming under an overlay. Both are only drawn."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.picture import Region, box
from ecs_hyperview.components.rules import LARGEST, is_finite
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render import Stage, capture

if TYPE_CHECKING:
    from ecs_hyperview.systems.canvas import Canvas

Size = tuple[int, int]
Draw = Callable[["Canvas", str, Size, float], object]
DIRECTIONS = ("right", "left", "down", "up")
DIMMER_OPACITY = 0.55


@dataclass(frozen=True, slots=True)
class Transition:
    """Draws over the new scene for a while, after a change of the stack."""

    draw: Draw
    """Is given a Canvas, the name of the old scene's last picture, the size, and 0 to 1."""
    seconds: float = 0.5
    """How long it takes."""

    def __post_init__(self) -> None:
        if not callable(self.draw):
            raise TypeError(
                f"a transition is hv.fade(), hv.wipe() or a function, not {self.draw!r}"
            )
        if not (is_finite(self.seconds) and self.seconds >= 0):
            raise ValueError(f"a transition's seconds must be 0 or more, not {self.seconds!r}")


def fade(seconds: float = 0.5, color: Sequence[int] | str | None = "black") -> Transition:
    """Goes through a colour or, with None, straight from one picture into the other."""
    cover = None if color is None else box(1, 1, color)

    def draw(canvas: "Canvas", old: str, size: Size, progress: float) -> None:
        if cover is None:
            canvas.picture(old, 0, 0, anchor=(0, 0), opacity=1 - progress)
            return
        if progress < 0.5:
            canvas.picture(old, 0, 0, anchor=(0, 0))
        opacity = 1 - abs(2 * progress - 1)
        canvas.picture(cover, size[0] / 2, size[1] / 2, scale=3 * max(size), opacity=opacity, z=1)

    return Transition(draw, seconds)


def wipe(seconds: float = 0.5, direction: str = "right") -> Transition:
    """An edge crosses the screen "right", "left", "down" or "up", with the new scene behind it."""
    if direction not in DIRECTIONS:
        raise ValueError(f"a wipe's direction must be one of {DIRECTIONS}, not {direction!r}")

    def draw(canvas: "Canvas", old: str, size: Size, progress: float) -> None:
        axis, corner, kept = direction in ("down", "up"), [0, 0], list(size)
        gone = math.floor(size[axis] * progress)
        kept[axis] -= gone
        corner[axis] = gone if direction in ("right", "down") else 0
        part = Region(old, corner[0], corner[1], kept[0], kept[1])
        canvas.picture(part, corner[0], corner[1], anchor=(0, 0))

    return Transition(draw, seconds)


def as_transition(given: Transition | Draw | None) -> Transition | None:
    """What a `transition=` argument stands for."""
    for maker in (fade, wipe):
        if id(given) == id(maker):
            raise TypeError(f"call it: transition=hv.{maker.__name__}()")
    return given if given is None or isinstance(given, Transition) else Transition(given)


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
        from ecs_hyperview.systems import canvas  # On first use, with the fonts.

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


class Dimmer:
    """A resource of an overlay scene. It dims what lies under that, with no entity."""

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
            [dimmer.picture], index, origin, across, down, z=-LARGEST, opacity=DIMMER_OPACITY
        )
