"""How one scene's picture gives way to the next. It is only drawn, and changes no state."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ecs_hyperview.components.picture import Region, box
from ecs_hyperview.components.rules import is_finite
from ecs_hyperview.systems.canvas import Canvas

Size = tuple[int, int]
Draw = Callable[[Canvas, str, Size, float], object]
DIRECTIONS = ("right", "left", "down", "up")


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

    def draw(canvas: Canvas, old: str, size: Size, progress: float) -> None:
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

    def draw(canvas: Canvas, old: str, size: Size, progress: float) -> None:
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
