"""Another look at the scene, as a split screen or a minimap has."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.paint import PAINT, Opaque
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import (
    ENTITY,
    POINT,
    Finite,
    NotNegative,
    Positive,
    Rule,
    component,
    is_finite,
    is_whole,
    optional,
)

MAX_ZOOM = 1e6
MAX_SIDE = 8192

ZOOM = Rule(lambda zoom: 1 / MAX_ZOOM <= zoom <= MAX_ZOOM, "a number from 1e-6 to 1e6")
LIMITS = Rule(
    lambda r: len(r) == 4 and all(map(is_finite, r)) and r[0] <= r[2] and r[1] <= r[3],
    "(left, top, right, bottom), finite and in that order",
)
SLACK = Rule(lambda pair: POINT.accepts(pair) and min(pair) >= 0, "two numbers, 0 or more")
STEPS = Rule(lambda steps: is_whole(steps) and 0 <= steps < 2**53, "a count of steps")
_SIZE = Rule(
    lambda size: POINT.accepts(size) and 1 <= min(size) <= max(size) <= MAX_SIDE,
    f"a width and a height, each from 1 to {MAX_SIDE}",
)


def _is_pair(layer: object) -> bool:
    return isinstance(layer, list | tuple)


_LAYERS = Rule(
    lambda layers: (
        isinstance(layers, list | tuple)
        and all(len(it) == 2 and it[0] <= it[1] if _is_pair(it) else is_finite(it) for it in layers)
    ),
    "a list of z values, or of (lowest, highest) pairs",
)

Layers = Sequence[float | tuple[float, float]]


@component
@dataclass(slots=True)
class View:
    """Shows the scene in a rectangle, which its HUD Gob places as it would a picture."""

    size: Annotated[tuple[float, float], _SIZE]
    """The rectangle's width and height, in pixels."""
    _: KW_ONLY
    x: Finite = 0.0
    """The scene point at the centre, before `limits`."""
    y: Finite = 0.0
    zoom: Annotated[float, ZOOM] = 1.0
    """The rectangle's pixels to one of the scene."""
    angle: Finite = 0.0
    """Turns the view clockwise, in radians, and so the scene the other way."""
    target: Annotated[int | None, optional(ENTITY)] = None
    """The entity that `x` and `y` follow. When it goes, the View stays where it is."""
    lag_seconds: NotNegative = 0.0
    """The time in which the View closes 63% of its distance to the target."""
    slack: Annotated[tuple[float, float], SLACK] = (0.0, 0.0)
    """How far the target may stray sideways and up or down, in pixels, before the View moves."""
    offset: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """The point that is followed, in pixels from the target."""
    limits: Annotated[tuple[float, float, float, float] | None, optional(LIMITS)] = None
    """`(left, top, right, bottom)` that the View stays inside, or is centred on if too large."""
    background: Annotated[tuple[int, ...] | str | None, optional(PAINT)] = None
    """The colour behind the scene, which may be translucent. None takes the scene's."""
    lit: bool = True
    """Whether the scene's Lighting shows in it."""
    effects: bool = True
    """Whether the camera's effects and shake show in it."""
    layers: Annotated[Layers | None, optional(_LAYERS)] = None
    """Only what has one of these z values shows. Each may be a `(lowest, highest)` pair."""
    icons: bool = False
    """Whether each entity that has an Icon shows as that, whatever its layer."""
    shake_pixels: NotNegative = 0.0
    """State: how far its own shake throws the View now."""
    shake_steps: Annotated[int, STEPS] = 0
    """State: the steps of that shaking that are left."""
    followed: Annotated[int | None, optional(ENTITY)] = None
    """State: the target in the latest step. The View jumps to any other."""


@component
@dataclass(slots=True)
class Icon:
    """What stands for this Gob in a View that shows `icons`: upright, and alike at any zoom."""

    color: Opaque = (255, 255, 255)
    """Of a plain square, or the tint of `image`."""
    _: KW_ONLY
    size: Positive = 3.0
    """Its width, in the View's pixels."""
    image: Annotated[ImageRef | None, optional(IMAGE)] = None
    """A picture in place of the square."""
