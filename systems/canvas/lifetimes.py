"""How long what is drawn on the Canvas stays there."""

from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.quads.draw_list import DrawList
from ecs_hyperview.systems.canvas.arguments import new_draw_list
from ecs_hyperview.systems.render import Stage

_BLANK = new_draw_list()
"""Nothing is ever drawn on it."""


class DrawLists:
    """A step's drawing stays until the next step.

    Systems that run in each frame, or while the game is paused, draw again with no step between.
    Theirs is kept apart, and replaced, so that it never piles up.
    """

    def __init__(self, world: World) -> None:
        self._world, self._stage = world, world.resource(Stage)
        self._settings = world.resource(Settings)
        self.clear()

    def clear(self) -> None:
        self._of_step: list[tuple[bool, DrawList]] = []
        """In the order of drawing, each with whether its systems run while the game is paused."""
        self._of_pause = self._of_frame = _BLANK
        self._step, self._pause, self._frame = self._world.steps_begun, -1, -1
        self._paused_steps = self._world.paused_steps

    def current(self) -> DrawList:
        """The one to draw on now."""
        world, frame = self._world, self._stage.frames
        self._expire()
        if not world.stepping:
            if self._stage.showing:
                if self._frame != frame:
                    self._frame, self._of_frame = frame, new_draw_list()
                return self._of_frame
            if not world.runs_paused and (self._settings.paused or self._settings.time_scale == 0):
                if self._pause != frame:
                    self._pause, self._of_pause = frame, new_draw_list()
                return self._of_pause
        if not self._of_step or self._of_step[-1][0] != world.runs_paused:
            self._of_step.append((world.runs_paused, new_draw_list()))
        return self._of_step[-1][1]

    def shown(self) -> list[DrawList]:
        """Those that have something for the frame that is being drawn, from the bottom up."""
        self._expire()
        fresh = [self._of_frame] if self._frame == self._stage.frames else []
        draw_lists = [*(draw_list for _, draw_list in self._of_step), self._of_pause, *fresh]
        return [draw_list for draw_list in draw_lists if draw_list.count]

    def _expire(self) -> None:
        if self._step != self._world.steps_begun:
            self.clear()
        elif self._paused_steps != self._world.paused_steps:
            self._paused_steps = self._world.paused_steps
            self._of_step = [(False, draw_list) for again, draw_list in self._of_step if not again]
