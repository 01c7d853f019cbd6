"""The calls that draw on the Canvas."""

from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rich import as_text
from ecs_hyperview.components.rules import require_point
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.quads.pen import Colors, Pen
from ecs_hyperview.systems.canvas import arguments
from ecs_hyperview.systems.canvas.lifetimes import DrawLists
from ecs_hyperview.systems.labels import Letterings

Anchor: TypeAlias = tuple[float, float]

_CENTER, _TOP_LEFT, _WHITE = (0.5, 0.5), (0, 0), (255, 255, 255)
_OWN_STYLE = frozenset(("z", "hud", "blend", "lit"))


class Canvas(Pen):
    """A world resource. What is drawn on it shows until the next step begins.

    A number, a point or a colour may be an array of them, to draw many shapes in one call. Every
    call takes `z=0`, `hud=False`, and the `blend="normal"` and `lit=True` of a Material.
    """

    def __init__(self, world: World, draw_lists: DrawLists, letterings: Letterings) -> None:
        super().__init__(world, draw_lists, arguments)
        self._world, self._letterings = world, letterings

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
            self._stamp((assets.get(image), point), x, y, angle, scale, opacity, tint, style)

    def text(
        self, text: object, x: float, y: float, *, anchor: Anchor = _TOP_LEFT, **style: Any
    ) -> None:
        """A text, or else `str(text)`, with its top left at the point. It takes Text's fields."""
        ours = {name: style.pop(name) for name in _OWN_STYLE & style.keys()} if style else style
        words, point = as_text(text), anchor if anchor is _TOP_LEFT else _pair(anchor)
        look = self._letterings.checked_style(words, style)
        # Phrases that are equal may show otherwise, as 1 and 1.0 do.
        thing = look, words, 0 if type(words) is str else id(words)
        self._stamp((thing, point), x, y, 0.0, 1.0, 1.0, _WHITE, ours)


def _pair(anchor: Any) -> Anchor:
    point = require_point("Canvas: anchor", anchor)
    return point.real, point.imag
