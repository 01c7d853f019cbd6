"""What this part adds to a Scene and to the public names."""

from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

from ecs_hyperview.components.button import Button, ButtonClicked
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.world import World
from ecs_hyperview.play.running import run
from ecs_hyperview.play.stack import SceneStack
from ecs_hyperview.systems.buttons import spawn_button
from ecs_hyperview.systems.input import InputSystem
from ecs_hyperview.systems.input_state import Input

__all__ = ["Button", "ButtonClicked", "Input", "InputSystem"]

_Handler = TypeVar("_Handler", bound=Callable[[], object])


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    scene.add_system(InputSystem())
    scene.add_resource(SceneStack(scene))


class Facet(World):
    """This part's Scene methods."""

    @property
    def input(self) -> Input:
        """The keyboard, mouse and gamepads, as of this step."""
        return self.resource(Input)

    def on_press(self, name: str) -> Callable[[_Handler], _Handler]:
        """Decorates `handler()`, called when an action or key is pressed, even while paused."""
        return partial(self.input.on_press, name)

    def add_button(
        self,
        label: str,
        x: float,
        y: float,
        *,
        action: str | None = None,
        size: tuple[float, float] = (160, 40),
        color: tuple[int, int, int] = (70, 110, 190),
    ) -> int:
        """Spawns a Button on the HUD, centred on `x, y`. Its action defaults to its label."""
        return spawn_button(self, label, (x, y), action or label, size, color)

    @property
    def stack(self) -> SceneStack[Self]:
        """The stack of scenes that this one belongs to."""
        return self.resource(SceneStack)

    def run(
        self,
        *,
        steps: int | None = None,
        pilot: Plugin | None = None,
        fullscreen: bool = False,
        tools: bool = True,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """Plays in a window until it is closed or `stop` is called.

        With `steps`, takes that many without a window. With no display, plays for five seconds
        of game time and writes a picture. Either way the plugin `pilot` supplies the input.
        `tools=False` turns off the overlay and time control keys. `clock` gives seconds.
        """
        run(self, steps=steps, pilot=pilot, fullscreen=fullscreen, tools=tools, clock=clock)

    def stop(self) -> None:
        """Makes `run` return, once the current step is complete."""
        self.stack.layers.stopped = True

    def advance(self, seconds: float) -> int:
        """Takes the steps that `run` would in a frame of `seconds`, and returns how many."""
        return self.stack.advance(seconds)
