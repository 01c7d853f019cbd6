"""The calls that draw on the Canvas."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.material import BLEND
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.rich import as_text
from ecs_hyperview.components.rules import require_point
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.systems.canvas.draw_list import (
    FILL,
    FILLED,
    LINE,
    PICTURE,
    POINT_BYTES,
    RECT,
    ROUND,
    STROKE,
    TEXT,
    Anchor,
    numbers_in,
    packed_points,
)
from ecs_hyperview.systems.canvas.lifetimes import DrawLists
from ecs_hyperview.systems.labels import measure
from ecs_hyperview.systems.render import blend_code

Colors: TypeAlias = str | Sequence[str] | ArrayLike


class Canvas:
    """A world resource. What is drawn on it shows until the next step begins.

    A number, a point or a colour may be an array of them, to draw many shapes in one call. Every
    call takes `z=0`, `hud=False`, and the `blend="normal"` and `lit=True` of a Material.
    """

    def __init__(self, world: World, draw_lists: DrawLists) -> None:
        self._world, self._draw_lists = world, draw_lists

    def line(
        self, start: ArrayLike, end: ArrayLike, color: Colors, *, width: ArrayLike = 1, **style: Any
    ) -> None:
        """A straight stroke with square-cut ends."""
        self._add(
            LINE, (*_x_and_y("start", start), *_x_and_y("end", end), 0, width), color, **style
        )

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
        self._add(RECT, (left, top, right, bottom, radius, rim), color, **style)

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
        self._add(ROUND, (x, y, 0, math.tau, radius, rim), color, **style)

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
        self._add(ROUND, (x, y, start, end, radius, rim), color, **style)

    def polygon(
        self, points: ArrayLike, color: Colors, *, width: float | None = None, **style: Any
    ) -> None:
        """One polygon, concave or not. With `width`, just a rim along its edge."""
        if corners := packed_points(points) or _points(points).tobytes():
            kind, ring = FILL if width is None else STROKE, corners + corners[:POINT_BYTES]
            self._add(kind, (0, 0, 0, 0, 0, width or 0), color, ring, **style)

    def polyline(self, points: ArrayLike, color: Colors, *, width: float = 1, **style: Any) -> None:
        """One stroke through the points, with round joints and ends."""
        if len(corners := packed_points(points) or _points(points).tobytes()) > POINT_BYTES:
            self._add(STROKE, (0, 0, 0, 0, 0, width), color, corners, **style)

    def picture(
        self,
        image: ImageRef,
        x: ArrayLike,
        y: ArrayLike,
        *,
        angle: ArrayLike = 0,
        scale: ArrayLike = 1,
        anchor: Anchor = (0.5, 0.5),
        tint: Colors = "white",
        opacity: ArrayLike = 1,
        **style: Any,
    ) -> None:
        """A picture, placed as a Gob with these fields would be."""
        assets, point = self._world.resource(Assets), require_point("Canvas: anchor", anchor)
        if assets.ready(image):
            thing = assets.get(image), (point.real, point.imag)
            self._add(PICTURE, (x, y, angle, 0, scale, opacity), tint, thing, **style)

    def text(
        self, text: object, x: float, y: float, *, anchor: Anchor = (0, 0), **style: Any
    ) -> None:
        """A text, or else `str(text)`, with its top left at the point. It takes Text's fields."""
        ours = {name: style.pop(name) for name in ("z", "hud", "blend", "lit") if name in style}
        words, point = Text(as_text(text), **style), require_point("Canvas: anchor", anchor)
        check_record(words)
        if words.font is not None or not isinstance(words.text, str):
            measure(self._world, words)  # So that a bad file fails here, and not in the frame.
        self._add(TEXT, (x, y, 0, 0, 0, 0), "white", (words, (point.real, point.imag)), **ours)

    def clear(self) -> None:
        """Wipes everything off now."""
        self._draw_lists.clear()

    def _add(
        self,
        kind: int,
        numbers: tuple[Any, ...],
        color: Colors,
        thing: Any = None,
        /,
        *,
        z: ArrayLike = 0.0,
        hud: bool = False,
        blend: str = "normal",
        lit: bool = True,
    ) -> None:
        code = 0
        if blend != "normal" or not lit:
            if not BLEND.allows(blend):
                raise ValueError(f"Canvas: blend is {blend!r}; it must be {BLEND.wanted}")
            code = blend_code(blend, lit)
        self._draw_lists.current().add(kind, (*numbers, z), color, hud, code, thing)


def _x_and_y(name: str, point: Any) -> Sequence[Any]:
    if isinstance(point, tuple | list) and len(point) == 2 and isinstance(point[0], float | int):
        return point
    array = numbers_in(point)
    if array is not None and array.shape == (2,):
        return tuple(array.tolist())
    return tuple(_points(point, name).T)


def _points(points: Any, name: str = "points") -> Floats:
    array = numbers_in(points)
    if array is None or (array.size and array.shape[1:] != (2,)):
        raise ValueError(f"Canvas: {name} is {points!r:.80}; give finite (x, y) points")
    return array.reshape(-1, 2)
