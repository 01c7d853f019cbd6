"""A stick and buttons on the screen, for a player who has only fingers."""

from dataclasses import KW_ONLY, dataclass

from ecs_hyperview.components.rules import Finite, Positive, component


@component
@dataclass(slots=True)
class TouchStick:
    """Draws a stick on the HUD, which a finger or the mouse tilts as if it were a gamepad's."""

    _: KW_ONLY
    x: Finite
    """Its centre, in pixels from the left of the screen."""
    y: Finite
    """Its centre, in pixels from the top."""
    radius: Positive = 70.0
    """In pixels. A finger at the rim tilts it all the way."""
    right: bool = False
    """Whether it moves `right_stick_left` and its like, and not `stick_left`."""
    touch_only: bool = False
    """Hides it until the screen has been touched, so that a player with keys never sees it."""


@component
@dataclass(slots=True)
class TouchButton:
    """Draws a button on the HUD, which holds a control down while a finger or the mouse does."""

    control: str
    """A key or a gamepad's button, such as "pad_a"."""
    _: KW_ONLY
    x: Finite
    """Its centre, in pixels from the left of the screen."""
    y: Finite
    """Its centre, in pixels from the top."""
    radius: Positive = 40.0
    """In pixels."""
    label: str = ""
    """What is written on it."""
    touch_only: bool = False
    """Hides it until the screen has been touched, so that a player with keys never sees it."""
