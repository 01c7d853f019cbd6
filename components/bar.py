"""A gauge: health over an entity, or fuel on the HUD."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.rules import FINITE, POSITIVE, Point, Positive, component, optional


@component
@dataclass(slots=True)
class Bar:
    """Draws an upright bar above its Gob's picture, or else placed by the Gob's anchor."""

    value: Annotated[float | None, optional(FINITE)] = None
    """How full it is, from 0 to `maximum`. None shows the entity's HitPoints."""
    _: KW_ONLY
    maximum: Annotated[float | None, optional(POSITIVE)] = None
    """The value of a full bar. None is the HitPoints' maximum, or 1 for a `value`."""
    width: Annotated[float | None, optional(POSITIVE)] = None
    """In pixels. None takes the width of the Gob's picture, or 100 if it has none."""
    height: Positive = 5.0
    """In pixels."""
    color: Paint = (90, 210, 90)
    """Of the full part."""
    back: Paint = (60, 60, 60, 200)
    """Of the empty part."""
    offset: Point = (0.0, 0.0)
    """Moves the bar from its place, in pixels."""
    hide_full: bool = False
    """Draws nothing while the bar is full."""
