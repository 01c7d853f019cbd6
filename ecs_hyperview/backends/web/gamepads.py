"""The browser's pads, which must be polled, as the controllers that `Gamepads` listens to."""

from typing import Any

_BUTTONS = """a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick
rightstick up down left right"""
"""In the order of the browser's standard mapping."""


class WebPad:
    def __init__(self, page: Any, index: int, name: str) -> None:
        self._page, self._index, self.name = page, index, name
        self.buttons = dict.fromkeys(_BUTTONS.split(), 0.0)
        self.axes = [0.0] * 4

    def open(self) -> None: ...
    def close(self) -> None: ...
    def push_handlers(self, handlers: object) -> None: ...
    def remove_handlers(self, handlers: object) -> None: ...
    def rumble_play_weak(self, strength: float, seconds: float) -> None: ...
    def rumble_stop_weak(self) -> None: ...
    def rumble_play_strong(self, strength: float, seconds: float) -> None:
        self._page.rumble(self._index, strength, seconds)  # Both motors.

    def rumble_stop_strong(self) -> None:
        self._page.rumble(self._index, 0, 0)


class WebPadManager:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._pads: dict[int, WebPad] = {}
        self._handlers: Any = None

    def get_controllers(self) -> list[WebPad]:
        return list(self._pads.values())

    def push_handlers(self, handlers: object) -> None:
        self._handlers = handlers

    def remove_handlers(self, handlers: object) -> None:
        self._handlers = None

    def update(self, states: list[Any]) -> None:
        """Takes the index, name, buttons and axes of each pad, and reports what has changed."""
        for index in self._pads.keys() - {state[0] for state in states}:
            self._handlers.on_disconnect(self._pads.pop(index))
        for index, name, buttons, axes in states:
            if index not in self._pads:
                self._pads[index] = WebPad(self._page, index, name)
                self._handlers.on_connect(self._pads[index])
            self._move(self._pads[index], buttons, [*axes, 0, 0, 0, 0][:4])

    def _move(self, pad: WebPad, buttons: list[float], axes: list[float]) -> None:
        handlers, old = self._handlers, pad.buttons
        new = pad.buttons = old | dict(zip(old, buttons, strict=False))
        for name in (name for name in new if new[name] != old[name]):
            if name.endswith("trigger"):
                handlers.on_trigger_motion(pad, name, new[name])
            elif name in ("up", "down", "left", "right"):
                handlers.on_dpad_motion(pad, (new["right"] - new["left"], new["up"] - new["down"]))
            else:
                (handlers.on_button_press if new[name] else handlers.on_button_release)(pad, name)
        for stick, at in (("leftstick", 0), ("rightstick", 2)):
            if axes[at : at + 2] != pad.axes[at : at + 2]:
                handlers.on_stick_motion(pad, stick, (axes[at], -axes[at + 1]))
        pad.axes = axes
