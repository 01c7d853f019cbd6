"""Another look at the scene, as a split screen or a minimap has."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.paint import PAINT
from ecs_hyperview.components.rules import ENTITY, POINT, Finite, Rule, component, optional

MAX_ZOOM = 1e6
MAX_SIDE = 8192

ZOOM = Rule(lambda zoom: 1 / MAX_ZOOM <= zoom <= MAX_ZOOM, "a number from 1e-6 to 1e6")
_SIZE = Rule(
    lambda size: POINT.accepts(size) and 1 <= min(size) <= max(size) <= MAX_SIDE,
    f"a width and a height, each from 1 to {MAX_SIDE}",
)


@component
@dataclass(slots=True)
class View:
    """Shows the scene in a rectangle, which its HUD Gob places as it would a picture."""

    size: Annotated[tuple[float, float], _SIZE]
    """The rectangle's width and height, in pixels."""
    _: KW_ONLY
    x: Finite = 0.0
    """The scene point at the centre."""
    y: Finite = 0.0
    zoom: Annotated[float, ZOOM] = 1.0
    """The rectangle's pixels to one of the scene."""
    angle: Finite = 0.0
    """Turns the view clockwise, in radians, and so the scene the other way."""
    target: Annotated[int | None, optional(ENTITY)] = None
    """While this entity has a Gob, that is at the centre in place of `x` and `y`."""
    background: Annotated[tuple[int, ...] | str | None, optional(PAINT)] = None
    """The colour behind the scene, which may be translucent. None takes the scene's."""
    lit: bool = True
    """Whether the scene's Lighting shows in it."""
    effects: bool = True
    """Whether the camera's effects show in it."""
