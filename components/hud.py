"""Gobs that do not scroll with the scene."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.rules import FINITE, Finite, component, optional


@component
@dataclass(slots=True)
class Hud:
    """Fixes a Gob to the screen, above the scene: the camera neither moves nor zooms it.

    What rides on it, by `Parent`, is on the HUD too.
    """


@component
@dataclass(slots=True)
class Parallax:
    """Draws a Gob as if far off or close by. It collides at its own x and y.

    What rides on it, by `Parent`, scrolls and repeats with it.
    """

    x: Finite = 0.5
    """Its share of the camera's sideways movement: 1 moves with the scene, 0 stays on screen."""
    _: KW_ONLY
    y: Annotated[float | None, optional(FINITE)] = None
    """The same, up and down. None takes `x`."""
    repeat_x: bool = False
    """Lays copies of the Gob side by side, to fill the view."""
    repeat_y: bool = False
    """Lays copies of the Gob one above another, to fill the view."""
