"""Keys, mouse, gamepads and Buttons."""

from ecs_hyperview.systems.input.buttons import spawn_button
from ecs_hyperview.systems.input.controls import (
    ACTION_PREFIX,
    CONTROLS,
    GAMEPAD,
    MAX_COORDINATE,
    us_label,
)
from ecs_hyperview.systems.input.devices import POINTER_SIGNALS, Devices, Signal
from ecs_hyperview.systems.input.state import Input
from ecs_hyperview.systems.input.system import InputSystem, hand_over, install

__all__ = [
    "ACTION_PREFIX",
    "CONTROLS",
    "GAMEPAD",
    "MAX_COORDINATE",
    "POINTER_SIGNALS",
    "Devices",
    "Input",
    "InputSystem",
    "Signal",
    "hand_over",
    "install",
    "spawn_button",
    "us_label",
]
