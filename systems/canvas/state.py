"""The calls that draw on the Canvas."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rich import as_text
from ecs_hyperview.components.rules import require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.quads.draw_list import (
    FILL,
    FILLED,
    LINE,
    RECT,
    ROUND,
    STAMP,
    STROKE,
    plain_line,
)
from ecs_hyperview.systems.canvas.arguments import points_in, x_and_y
from ecs_hyperview.systems.canvas.lifetimes import DrawLists
from ecs_hyperview.systems.labels import Letterings

Anchor: TypeAlias = tuple[float, float]
Colors: TypeAlias = str | Sequence[str] | ArrayLike

_CENTER, _TOP_LEFT, _WHITE = (0.5, 0.5), (0, 0), (255, 255, 255)
_OWN_STYLE = frozenset(("z", "hud", "blend", "lit"))


class Canvas:
    """A world resource. What is drawn on it shows until the next step begins.

    A number, a point or a colour may be an array of them, to draw many shapes in one call. Every
    call takes `z=0`, `hud=False`, and the `blend="normal"` and `lit=True` of a Material.
    """

    def __init__(self, world: World, draw_lists: DrawLists, letterings: Letterings) -> None:
        self._world, self._draw_lists, self._letterings = world, draw_lists, letterings
        self._current = draw_lists.current

    def line(
        self, start: ArrayLike, end: ArrayLike, color: Colors, *, width: ArrayLike = 1, **style: Any
    ) -> None:
        """A straight stroke with square-cut ends."""
        numbers = plain_line(start, end, width)
        if numbers is None:
            numbers = (*x_and_y("start", start), *x_and_y("end", end), 0.0, width)
        self._current().add(LINE, numbers, color, style)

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
        rim = FILLED if width is None else width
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
        rim = FILLED if width is None else width
        self._current().add(ROUND, (x, y, 0.0, math.tau, radius, rim), color, style)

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
        rim = FILLED if width is None else width
        self._current().add(ROUND, (x, y, start, end, radius, rim), color, style)

    def polygon(
        self, points: ArrayLike, color: Colors, *, width: float | None = None, **style: Any
    ) -> None:
        """One polygon, concave or not. With `width`, just a rim along its edge."""
        kind = FILL if width is None else STROKE
        if not self._current().add_path(kind, points, True, width or 0.0, color, style):
            self.polygon(points_in(points).tolist(), color, width=width, **style)

    def polyline(self, points: ArrayLike, color: Colors, *, width: float = 1, **style: Any) -> None:
        """One stroke through the points, with round joints and ends."""
        if not self._current().add_path(STROKE, points, False, width, color, style):
            self.polyline(points_in(points).tolist(), color, width=width, **style)

    def picture(
        self,
        image: ImageRef,
        x: ArrayLike,
        y: ArrayLike,
        *,
        angle: ArrayLike = 0,
        scale: ArrayLike = 1,
        anchor: Anchor = _CENTER,
        tint: Colors = "white",
        opacity: ArrayLike = 1,
        **style: Any,
    ) -> None:
        """A picture, placed as a Gob with these fields would be."""
        assets, point = self._world.resource(Assets), anchor if anchor is _CENTER else _pair(anchor)
        if assets.ready(image):
            draw_list = self._current()
            stamp = draw_list.stamps.setdefault((assets.get(image), point), len(draw_list.stamps))
            draw_list.add(STAMP, (x, y, angle, stamp, scale, opacity), tint, style)

    def text(
        self, text: object, x: float, y: float, *, anchor: Anchor = _TOP_LEFT, **style: Any
    ) -> None:
        """A text, or else `str(text)`, with its top left at the point. It takes Text's fields."""
        ours = {name: style.pop(name) for name in _OWN_STYLE & style.keys()} if style else style
        words, point = as_text(text), anchor if anchor is _TOP_LEFT else _pair(anchor)
        look, draw_list = self._letterings.checked_style(words, style), self._current()
        # Phrases that are equal may show otherwise, as 1 and 1.0 do.
        thing = look, words, 0 if type(words) is str else id(words)
        stamp = draw_list.stamps.setdefault((thing, point), len(draw_list.stamps))
        draw_list.add(STAMP, (x, y, 0.0, stamp, 1.0, 1.0), _WHITE, ours)

    def clear(self) -> None:
        """Wipes everything off now."""
        self._draw_lists.clear()


def _pair(anchor: Any) -> Anchor:
    point = require_point("Canvas: anchor", anchor)
    return point.real, point.imag
