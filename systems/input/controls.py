"""The names of keys and buttons, and the raw state of the devices from one step to the next."""

import string
from collections.abc import Iterable
from typing import Any, TypeAlias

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
MOUSE_BUTTONS = ("mouse_left", "mouse_middle", "mouse_right")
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

HELD_LEVEL = 0.5
"""How far a stick or trigger must move, from 0 to 1, to count as held."""

MAX_COORDINATE = 1e15
"""Pixels. Far beyond this, a float no longer holds whole pixels."""

Signal: TypeAlias = tuple[Any, ...]
"""One change of a device: `(control, level)`, `("screen_pointer", x, y)`, `("pointer", x, y)`,
`("wheel", notches)` or `("text", characters)`."""

POINTER_SIGNALS = ("pointer", "screen_pointer")


class Devices:
    """Queues signals as they arrive, and turns them into one step's levels and edges."""

    def __init__(self) -> None:
        self.queue: list[Signal] = []
        """Signals that wait for the next step."""
        self.dictated: list[Signal] | None = None
        """If set, the next step reads these in place of the queue. A replay sets it."""
        self.consumed: list[Signal] = []
        """The signals that this step read."""
        self.levels: dict[str, float] = {}
        """Controls that are not at rest, from 0 to 1."""
        self.pressed: dict[str, float] = {}
        """Controls that went down in this step, with their level at that moment."""
        self.released: set[str] = set()
        self.captured: set[str] = set()
        """Controls that are down, but hidden from the game until they come up."""
        self.pointer: Signal | None = None
        """The latest pointer signal; None until the pointer has been seen."""
        self.press_pointer: Signal | None = None
        """Where a mouse button went down in this step."""
        self.wheel = 0.0
        self.text = ""

    def send(self, signal: Signal) -> None:
        """Queues a signal. Of a run of pointer movements only the last is kept."""
        if signal[0] in POINTER_SIGNALS and self.queue and self.queue[-1][0] in POINTER_SIGNALS:
            self.queue.pop()
        self.queue.append(signal)

    def set_level(self, control: str, level: float) -> None:
        """Queues a control's new level, unless it is at that level or on its way there."""
        queued = (signal[1] for signal in reversed(self.queue) if signal[0] == control)
        if next(queued, self.levels.get(control, 0)) != level:
            self.queue.append((control, level))

    def begin_step(self) -> list[Signal]:
        """Forgets the last step's edges and returns the signals that this step must `apply`."""
        self.consumed = self.queue if self.dictated is None else self.dictated
        self.queue, self.dictated = [], None
        self.pressed.clear()
        self.released.clear()
        self.press_pointer, self.wheel, self.text = None, 0.0, ""
        return self.consumed

    def apply(self, signal: Signal) -> int:
        """Returns 1 if the signal presses a control, -1 if it releases one, and otherwise 0."""
        name, value = signal[:2]
        if name in POINTER_SIGNALS:
            self.pointer = signal
        elif name == "wheel":
            self.wheel += value
        elif name == "text":
            self.text += value
        else:
            return self._move(name, value)
        return 0

    def _move(self, control: str, level: float) -> int:
        edge = (level >= HELD_LEVEL) - (self.levels.pop(control, 0) >= HELD_LEVEL)
        if level:
            self.levels[control] = level
        if edge > 0:
            self.pressed[control] = level
            if control in MOUSE_BUTTONS:
                self.press_pointer = self.pointer
        elif edge < 0 and control in self.captured:
            self.captured.remove(control)
        elif edge < 0:
            self.released.add(control)
        return edge

    def capture(self, control: str) -> None:
        """Hides from the game the press that was just applied, and its release."""
        del self.pressed[control]
        self.captured.add(control)

    def level(self, controls: Iterable[str]) -> float:
        """The highest level among the controls. A press shorter than a step lasts for that step."""
        seen = (name for name in controls if name not in self.captured)
        return float(max(map(self._level, seen), default=0.0))

    def _level(self, control: str) -> float:
        level = self.levels.get(control, 0.0)
        return level if level >= HELD_LEVEL else self.pressed.get(control, level)

    def take_over(self, other: "Devices") -> None:
        """Continues from another scene's devices: what is down stays down, and is no new press."""
        self.levels, other.levels = other.levels, {}
        self.queue, other.queue = other.queue + self.queue, []
        self.captured, other.captured = other.captured, set()
        self.pointer = other.pointer
