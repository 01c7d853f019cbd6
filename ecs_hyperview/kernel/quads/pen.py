"""The calls that draw shapes on the Canvas. They are compiled because games make thousands."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.quads.draw_list import (
    FILL,
    FILLED,
    LINE,
    RECT,
    ROUND,
    STAMP,
    STROKE,
    DrawList,
    is_pair,
)

Colors: TypeAlias = str | Sequence[str] | ArrayLike

WHOLE_ARC = math.tau


@cclass
class Pen:
    """Draws on whichever list `draw_lists.current()` gives."""

    _clock: Any
    _lists: Any
    _arguments: Any
    _latest: DrawList
    _step: Any
    _runs_paused: Any
    """While these two stay the same within a step, so does the list."""

    def __init__(self, world: Any, draw_lists: Any, arguments: Any) -> None:
        """`arguments` reads points that are not plain, and says what is wrong with bad ones."""
        self._clock, self._lists, self._arguments, self._step = world, draw_lists, arguments, None

    def line(
        self, start: ArrayLike, end: ArrayLike, color: Colors, *, width: ArrayLike = 1, **style: Any
    ) -> None:
        """A straight stroke with square-cut ends."""
        first: Any = start if is_pair(start) else self._arguments.x_and_y("start", start)
        last: Any = end if is_pair(end) else self._arguments.x_and_y("end", end)
        self._current().add(LINE, (first[0], first[1], last[0], last[1], 0.0, width), color, style)

    def rect(
        self,
        left: ArrayLike,
        top: ArrayLike,
        right: ArrayLike,
        bottom: ArrayLike,
        color: Colors,
        *,
        width: ArrayLike | None = None,
        radius: ArrayLike = 0,
        **style: Any,
    ) -> None:
        """A rectangle, whose corners `radius` rounds. With `width`, just a rim along its edge."""
        rim: Any = FILLED if width is None else width
        self._current().add(RECT, (left, top, right, bottom, radius, rim), color, style)

    def circle(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: Colors,
        *,
        width: ArrayLike | None = None,
        **style: Any,
    ) -> None:
        """A disc. With `width`, just a rim along its edge."""
        rim: Any = FILLED if width is None else width
        self._current().add(ROUND, (x, y, 0.0, WHOLE_ARC, radius, rim), color, style)

    def arc(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        start: ArrayLike,
        end: ArrayLike,
        color: Colors,
        *,
        width: ArrayLike | None = None,
        **style: Any,
    ) -> None:
        """The slice of a disc between two angles. With `width`, just its curved edge."""
        rim: Any = FILLED if width is None else width
        self._current().add(ROUND, (x, y, start, end, radius, rim), color, style)

    def polygon(self, points: ArrayLike, color: Colors, *, width: Any = None, **style: Any) -> None:
        """One polygon, concave or not. With `width`, just a rim along its edge."""
        kind: int = FILL if width is None else STROKE
        if not self._current().add_path(kind, points, True, width or 0.0, color, style):
            self.polygon(self._arguments.points_in(points).tolist(), color, width=width, **style)

    def polyline(self, points: ArrayLike, color: Colors, *, width: Any = 1, **style: Any) -> None:
        """One stroke through the points, with round joints and ends."""
        if not self._current().add_path(STROKE, points, False, width, color, style):
            self.polyline(self._arguments.points_in(points).tolist(), color, width=width, **style)

    def clear(self) -> None:
        """Wipes everything off now."""
        self._lists.clear()
        self._step = None

    def _stamp(
        self, key: Any, x: Any, y: Any, angle: Any, scale: Any, opacity: Any, tint: Any, style: Any
    ) -> None:
        """Draws a picture or a text. Those that have one key are looked up once."""
        draw_list = self._current()
        stamp = draw_list.stamps.setdefault(key, len(draw_list.stamps))
        draw_list.add(STAMP, (x, y, angle, stamp, scale, opacity), tint, style)

    @cfunc
    def _current(self) -> DrawList:
        world = self._clock
        step = world.steps_begun if world.stepping else None
        if step is None or step is not self._step or world.runs_paused is not self._runs_paused:
            self._latest = self._lists.current()
            self._step, self._runs_paused = step, world.runs_paused
        return self._latest
