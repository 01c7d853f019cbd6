"""Selecting many with the mouse."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.pickable import Pickable
from ecs_hyperview.components.rules import ENTITY, POINT, Rule, component, optional

_KIND = Rule(lambda it: isinstance(it, type), "the class of a component")


@component
@dataclass(slots=True)
class SelectionBox:
    """Lets the player select many Pickables: by dragging a box, and with Shift to add to them."""

    kind: Annotated[type, _KIND] = Pickable
    """Only those with this component are selected together. A click selects any other alone."""
    _: KW_ONLY
    color: Paint = (120, 230, 140)
    """Of the box's edge. The inside is a faint wash of it."""
    enabled: bool = True
    """With False, the mouse leaves the selection as it is, as while a building is placed."""
    start: Annotated[tuple[float, float] | None, optional(POINT)] = None
    """State: the scene point at which the button went down, while it is held."""
    view: Annotated[int | None, optional(ENTITY)] = None
    """State: the View of a split screen in which it did."""
    dragged: bool = False
    """State: whether the pointer has since gone far enough for the box to show."""
