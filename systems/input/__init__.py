"""Keys, mouse and gamepads."""

from ecs_hyperview.systems.input.actions import Pressed
from ecs_hyperview.systems.input.bindings import DEFAULT_BINDINGS, KeyMap, chord
from ecs_hyperview.systems.input.controls import (
    ACTION_PREFIX,
    CONTROLS,
    EITHER_SIDE,
    GAMEPAD,
    LEFT_BUTTON,
    MAX_COORDINATE,
    MAX_PASTE,
    MAX_PLAYERS,
    action_label,
    owned,
    owner,
    us_label,
)
from ecs_hyperview.systems.input.devices import (
    BACK,
    DROP,
    GONE,
    POINTER_SIGNALS,
    Devices,
    Rumble,
    Signal,
)
from ecs_hyperview.systems.input.players import (
    PadChanged,
    PlayerInput,
    PlayerJoined,
    PlayerLeft,
    PlayerReturned,
)
from ecs_hyperview.systems.input.state import Input
from ecs_hyperview.systems.input.system import InputSystem, install, on_press

__all__ = [
    "ACTION_PREFIX",
    "BACK",
    "CONTROLS",
    "DEFAULT_BINDINGS",
    "DROP",
    "EITHER_SIDE",
    "GAMEPAD",
    "GONE",
    "LEFT_BUTTON",
    "MAX_COORDINATE",
    "MAX_PASTE",
    "MAX_PLAYERS",
    "POINTER_SIGNALS",
    "Devices",
    "Input",
    "InputSystem",
    "KeyMap",
    "PadChanged",
    "PlayerInput",
    "PlayerJoined",
    "PlayerLeft",
    "PlayerReturned",
    "Pressed",
    "Rumble",
    "Signal",
    "action_label",
    "chord",
    "install",
    "on_press",
    "owned",
    "owner",
    "us_label",
]
