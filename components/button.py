"""A Gob that the player can click."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from ecs_hyperview.components.rules import Rule, component

ACTION = Rule(lambda value: isinstance(value, str) and value, "the name of an action")


@component
@dataclass(slots=True)
class Button:
    """Presses an action when its Gob's rectangle is clicked. It owns the Gob's tint."""

    action: Annotated[str, ACTION]
    """The name to give to `scene.on_press` or `scene.input.pressed`."""
    _: KW_ONLY
    enabled: bool = True
    """A disabled button is greyed. It still shields what lies behind it from clicks."""
    hovered: bool = False
    """State: the pointer is over it."""
    down: bool = False
    """State: the left mouse button went down on it, and has not come up."""


@dataclass(slots=True)
class ButtonClicked:
    """The left mouse button went down and came up on an enabled Button."""

    entity: int
    action: str
