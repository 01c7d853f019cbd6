"""How long what is drawn on the Canvas stays there."""

from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.canvas.sketch import Sketch
from ecs_hyperview.systems.render import Stage


class Sketches:
    """A step's drawing stays until the next step.

    Systems that run in each frame, or while the game is paused, draw again with no step between.
    Theirs is kept apart, and replaced, so that it never piles up.
    """

    def __init__(self, world: World) -> None:
        self._world, self._stage = world, world.resource(Stage)
        self._settings = world.resource(Settings)
        self.clear()

    def clear(self) -> None:
        self._of_step, self._of_pause, self._of_frame = Sketch(), Sketch(), Sketch()
        self._step, self._pause, self._frame = self._world.steps_begun, -1, -1

    def current(self) -> Sketch:
        """The one to draw on now."""
        world, frame = self._world, self._stage.frames
        if self._step != world.steps_begun:
            self.clear()
        if world.stepping:
            return self._of_step
        if self._stage.showing:
            if self._frame != frame:
                self._frame, self._of_frame = frame, Sketch()
            return self._of_frame
        if self._settings.paused or self._settings.time_scale == 0:
            if self._pause != frame:
                self._pause, self._of_pause = frame, Sketch()
            return self._of_pause
        return self._of_step

    def shown(self) -> list[Sketch]:
        """Those that have something for the frame that is being drawn, from the bottom up."""
        if self._step != self._world.steps_begun:
            self.clear()
        fresh = [self._of_frame] if self._frame == self._stage.frames else []
        return [sketch for sketch in (self._of_step, self._of_pause, *fresh) if sketch.rows]
