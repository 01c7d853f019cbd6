"""What `--watch` draws: the paths of a retake, and the traceback."""

import textwrap
import traceback
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.scene import Scene
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.picture import box
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import Style
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.tools.reloading.functions import Functions

BEFORE, AFTER, SHADOW = (255, 255, 255), (255, 64, 200), (0, 0, 0, 170)
PATH_Z = 1e31
"""Above every Gob."""
JUMP_PIXELS = 96.0
"""A longer move in one step is a teleport, which gets no line."""
PANEL_HEIGHT, COLUMNS, MAX_LINES, MARGIN = 600, 96, 26, 24
ADVICE = "The game is paused. Save a fix to go on, or press F5 to try again."


class RetakePaths:
    """A source of a scene's stage, and a resource that holds no game state."""

    __transient__ = True

    def __init__(self) -> None:
        self.before: list[Point] = []
        self.after: list[Point] = []

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        for path, color, stride in ((self.before, BEFORE, 2), (self.after, AFTER, 1)):
            points = np.array(path, float).reshape(-1, 2)
            starts, ends = points[:-1][::stride], points[1:][::stride]
            joined = np.abs(ends - starts).sum(axis=1) < JUMP_PIXELS
            for tint, width in ((SHADOW, 5), (color, 3)) if joined.any() else ():
                lines = starts[joined], ends[joined], width / view.zoom
                yield Quads.lines(*lines, tint=tint, z=PATH_Z).styled(Style(lit=False))


def describe_error(error: BaseException, functions: Functions) -> str:
    """The traceback, with only the game's own lines in it."""
    frames = [it for it in traceback.walk_tb(error.__traceback__) if functions.owns(it[0].f_code)]
    lines = []
    for frame in traceback.StackSummary.extract(iter(frames[-MAX_LINES // 3 :])):
        lines += [f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"]
        lines += [f"    {frame.line}"]
    if isinstance(error, SyntaxError):
        lines += [f"{Path(error.filename or '').name}, line {error.lineno}"]
        lines += [f"    {(error.text or '').strip()}", "", f"{type(error).__name__}: {error.msg}"]
    else:
        lines += ["", "".join(traceback.format_exception_only(error)).strip()]
    return "\n".join(lines).strip()


def error_panel(text: str, size: tuple[int, int]) -> World:
    """A scene to draw over a game of this size."""
    width = max(round(PANEL_HEIGHT * size[0] / size[1]), 1)
    letters = min(18.0, (width - 2 * MARGIN) / COLUMNS * 2.1)
    lines = [it for line in text.splitlines() for it in textwrap.wrap(line, COLUMNS - 12) or [""]]
    with launched(Launch()):  # It is none of the game's scenes, so no replay may count it.
        panel = Scene((width, PANEL_HEIGHT))
        panel.spawn(Gob(box(width, PANEL_HEIGHT, "#26080e"), anchor=(0, 0), opacity=0.85))
        panel.label(ADVICE, MARGIN, MARGIN, size=letters, color="#ff9c9c")
        panel.label("\n".join(lines[:MAX_LINES]), MARGIN, MARGIN + 2.5 * letters, size=letters)
    return panel
