"""The profiler in a window. Its picture is a frame of its own, made four times a second."""

import time
from collections import deque
from typing import Any

import numpy as np

from ecs_hyperview.core.stopwatch import charged_to
from ecs_hyperview.core.world import STEP_SECONDS, World
from ecs_hyperview.graphics.opengl.renderer import renderer_for
from ecs_hyperview.graphics.opengl.table import Gl
from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Frame, Viewpoint, Viewport, project
from ecs_hyperview.systems.overlay import text_panel
from ecs_hyperview.tools.profiler.profile import Profile

REFRESH_SECONDS = 0.25
PERIODS = 8
"""The table covers so many refreshes."""
ROWS = 12
NAME_CHARACTERS = 34
BARS = 120
GRAPH_PIXELS = 48
"""The height of the graph, which stands for two steps' time."""
GOOD, LATE = (90, 200, 120), (255, 90, 70)


class ProfilerPanel:
    """Call `begin` as a frame starts, then `draw`, and `end` before it is shown."""

    def __init__(self) -> None:
        self._periods = deque([(time.perf_counter(), Profile())], maxlen=PERIODS)
        """Each with the time at which it began."""
        self._frame: Frame | None = None
        self._timing: Profile | None = None

    def begin(self) -> None:
        self._timing = self._periods[-1][1]
        self._timing.begin()

    def end(self) -> None:
        """May be repeated."""
        if self._timing is not None:
            self._timing.end()
            self._timing = None

    def draw(self, scene: World, gl: Gl, size: tuple[int, int]) -> None:
        with charged_to("(profiler)"):
            now, (began, latest) = time.perf_counter(), self._periods[-1]
            if now >= began + REFRESH_SECONDS and latest.frames:
                self._frame = self._picture(scene, size, now)
                self._periods.append((now, Profile()))
            if self._frame is not None:
                renderer_for(gl).draw(self._frame, size, Viewport(0, 0, *size, 1.0))

    def _picture(self, scene: World, size: tuple[int, int], now: float) -> Frame:
        profile = Profile()
        for _, period in self._periods:
            profile.absorb(period)
        rate = len(profile.frames) / (now - self._periods[0][0])
        heading, *rows = profile.table(ROWS)
        rows.insert(0, (f"{rate:.0f} fps, entities: {len(scene):,}", *heading[1:]))
        names, *numbers = zip(*rows, strict=True)
        view = Viewpoint(size, size[0] / 2, size[1] / 2, 1.0, 1.0)
        columns = [name[-NAME_CHARACTERS:] for name in names], *numbers
        ground, text = text_panel(view, (1, 0), *columns)
        (left, _), (width, _), (_, top) = ground.origin[0], ground.across[0], ground.down[0]
        graph = _graph(np.array(profile.frames)[-BARS:], left, top, width)
        return project(Quads.join([ground, text, *graph]), view)


def _graph(seconds: np.ndarray, left: float, top: float, width: float) -> list[Quads]:
    """A bar for each frame, and a line at the time of one step."""
    heights = np.clip(seconds / (2 * STEP_SECONDS) * GRAPH_PIXELS, 1, GRAPH_PIXELS)
    pitch, bottom = width / BARS, top + GRAPH_PIXELS
    xs = left + width - pitch * np.arange(len(seconds), 0, -1)
    corners, downs = np.stack([xs, bottom - heights], 1), np.stack([0 * xs, heights], 1)
    tints = np.where((seconds > STEP_SECONDS)[:, None], LATE, GOOD)
    boxes: list[tuple[Any, ...]] = [
        ((left, top), (width, 0), (0, GRAPH_PIXELS), (0, 0, 0, 220)),
        (corners, (pitch, 0), downs, tints),
        ((left, top + GRAPH_PIXELS / 2), (width, 0), (0, 1), (255, 255, 255, 110)),
    ]
    return [Quads.build([WHITE], 0, *edges, tint=tint, hud=True) for *edges, tint in boxes]
