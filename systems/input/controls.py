"""The names of keys and buttons, for programs and for players."""

import functools
import string
from numbers import Integral

DIRECTIONS = ("left", "right", "up", "down")
KEYS = (
    *string.ascii_lowercase,
    *string.digits,
    *DIRECTIONS,
    *(f"f{number}" for number in range(1, 13)),
    *(f"num_{name}" for name in (*string.digits, "add", "subtract", "multiply", "divide", "enter")),
    *("space", "enter", "escape", "tab", "backspace", "delete", "insert", "capslock"),
    *("home", "end", "pageup", "pagedown", "lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt"),
    *("minus", "plus", "equal", "comma", "period", "slash", "backslash", "semicolon"),
    *("apostrophe", "grave", "bracketleft", "bracketright"),
)
LEFT_BUTTON = "mouse_left"
MOUSE_BUTTONS = (LEFT_BUTTON, "mouse_middle", "mouse_right")
GAMEPAD = (
    *(f"pad_{name}" for name in ("a", "b", "x", "y", "start", "back", *DIRECTIONS)),
    *(f"pad_{side}_{part}" for side in ("left", "right") for part in ("shoulder", "trigger")),
    *("pad_left_stick", "pad_right_stick"),
    *(f"{stick}_{way}" for stick in ("stick", "right_stick") for way in DIRECTIONS),
)
CONTROLS = frozenset((*KEYS, *MOUSE_BUTTONS, *GAMEPAD))
EITHER_SIDE = {name: (f"l{name}", f"r{name}") for name in ("shift", "ctrl", "alt")}

ACTION_PREFIX = "@"
"""Marks the control that stands for an action itself: the one that a Button presses."""

MAX_PLAYERS = 16
NOBODY = -1
"""Whose a pad is until its first button is pressed."""
_PREFIXES = {str(player): player for player in range(NOBODY, MAX_PLAYERS)}

MAX_PASTE = 10_000
"""Characters."""

HELD_LEVEL = 0.5
"""How far a stick or trigger must move, from 0 to 1, to count as held."""

MAX_COORDINATE = 1e15
"""Pixels. Far beyond this, a float no longer holds whole pixels."""

_LABELS = {
    **{"minus": "-", "plus": "+", "equal": "=", "comma": ",", "period": ".", "slash": "/"},
    **{"backslash": "\\", "semicolon": ";", "apostrophe": "'", "grave": "`"},
    **{"bracketleft": "[", "bracketright": "]", "num_add": "Num +", "num_subtract": "Num -"},
    **{"num_multiply": "Num *", "num_divide": "Num /", "capslock": "Caps Lock"},
    **{"pageup": "Page Up", "pagedown": "Page Down"},
    **{left: f"Left {name.title()}" for name, (left, _) in EITHER_SIDE.items()},
    **{right: f"Right {name.title()}" for name, (_, right) in EITHER_SIDE.items()},
}


def check_player(number: int) -> None:
    if not isinstance(number, Integral) or not 0 <= number < MAX_PLAYERS:
        raise ValueError(f"there is no player {number!r}; players are 0 to {MAX_PLAYERS - 1}")


def owned(control: str, player: int | None) -> str:
    """The name of a control as one player's own, such as "1:pad_a". `owner` takes it apart."""
    plain = player is None or control in MOUSE_BUTTONS or (player == 0 and control in GAMEPAD)
    return control if plain else f"{player}:{control}"


@functools.lru_cache(maxsize=4096)
def owner(source: str) -> tuple[int | None, str]:
    """Whose it is, and which control. The keyboard and the mouse are everyone's: None."""
    prefix, _, control = source.partition(":")
    if control and prefix in _PREFIXES:
        return _PREFIXES[prefix], control
    return (0 if source in GAMEPAD else None), source


def us_label(control: str) -> str:
    """What a player with a US keyboard calls a control."""
    return _LABELS.get(control) or control.replace("_", " ").title()


def action_label(action: str) -> str:
    """What a player calls an action."""
    words = action.replace("_", " ")
    return words[:1].upper() + words[1:]
