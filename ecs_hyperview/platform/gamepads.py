"""Gamepads, through pyglet's controllers, reported as named controls. All pads act as one."""

import contextlib
from collections.abc import Callable
from typing import Any

DEAD_ZONE = 0.2
"""Share of a stick's or trigger's travel that counts as rest."""
LEVEL_DIGITS = 2
"""Rounding keeps a trembling stick from filling a replay."""
NAMES = {
    "leftshoulder": "left_shoulder",
    "rightshoulder": "right_shoulder",
    "leftstick": "left_stick",
    "rightstick": "right_stick",
    "lefttrigger": "left_trigger",
    "righttrigger": "right_trigger",
}


class Gamepads:
    """Calls `report(control, level)` for every pad, including those plugged in later."""

    def __init__(self, report: Callable[[str, float], None], manager: Any = None) -> None:
        self._report = report
        self._open: list[Any] = []
        self._moved: set[str] = set()
        self._manager = manager or _find_manager()
        if self._manager is not None:
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    def close(self) -> None:
        for controller in list(self._open):
            self.on_disconnect(controller)
        if self._manager is not None:
            self._manager.remove_handlers(self)

    def on_connect(self, controller: Any) -> None:
        # A pad that this user may not read must not keep the game from starting.
        with contextlib.suppress(Exception):
            controller.open()
            controller.push_handlers(self)
            self._open.append(controller)

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._open:
            self._open.remove(controller)
            controller.remove_handlers(self)
            with contextlib.suppress(OSError):
                controller.close()
        for control in sorted(self._moved):
            self._report(control, 0.0)
        self._moved.clear()

    def on_button_press(self, _controller: Any, button: str) -> None:
        self._move(f"pad_{NAMES.get(button, button)}", 1.0)

    def on_button_release(self, _controller: Any, button: str) -> None:
        self._move(f"pad_{NAMES.get(button, button)}", 0.0)

    def on_trigger_motion(self, _controller: Any, trigger: str, value: float) -> None:
        self._move(f"pad_{NAMES.get(trigger, trigger)}", value)

    def on_dpad_motion(self, _controller: Any, vector: Any) -> None:
        self._tilt("pad", vector)

    def on_stick_motion(self, _controller: Any, stick: str, vector: Any) -> None:
        self._tilt("stick" if stick == "leftstick" else "right_stick", vector)

    def _tilt(self, prefix: str, vector: Any) -> None:
        x, y = vector  # pyglet's y points up.
        for way, value in (("left", -x), ("right", x), ("up", y), ("down", -y)):
            self._move(f"{prefix}_{way}", value)

    def _move(self, control: str, value: float) -> None:
        level = (value - DEAD_ZONE) / (1 - DEAD_ZONE)
        self._moved.add(control)
        self._report(control, round(min(max(0.0, level), 1.0), LEVEL_DIGITS))


def _find_manager() -> Any:
    try:
        import pyglet.input

        return pyglet.input.ControllerManager()
    except Exception:  # No input devices to list, as in a container: the keyboard still works.
        return None
