"""Gamepads, reported as the named controls of their players. A manager is shaped as pyglet's is."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

MAX_PLAYERS = 16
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


@dataclass(slots=True, eq=False)
class _Pad:
    controller: Any
    player: int | None = None
    moved: set[str] = field(default_factory=set)

    @property
    def model(self) -> object:
        """Pads have no serial number that every system tells, so two of one model look alike."""
        return getattr(self.controller, "guid", None), getattr(self.controller, "name", None)

    def source(self, control: str) -> str:
        player = -1 if self.player is None else self.player
        return f"{player}:{control}" if player else control


class Gamepads:
    """Calls `report(control, level)` for every pad, including those plugged in later.

    A pad gets a player with its first button. Player 0's controls are plain, player 1's are such
    as "1:pad_a", and until then they are such as "-1:stick_left".
    """

    def __init__(self, report: Callable[[str, float], None], manager: Any) -> None:
        self.wants_pad: Callable[[int], bool] = lambda _player: True
        """A player for whom this is False is passed over."""
        self._report = report
        self._pads: dict[int, _Pad] = {}
        """By the id of the controller."""
        self._unplugged: dict[int, object] = {}
        """The model that each waiting player had, the one who lost it last at the end."""
        self._manager = manager
        if self._manager is not None:
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    @property
    def connected(self) -> list[int]:
        """The players whose pads are plugged in."""
        return sorted(pad.player for pad in self._pads.values() if pad.player is not None)

    def rumble(self, player: int | None, strength: float, seconds: float) -> None:
        """Shakes one player's pad, or with None all."""
        for pad in self._pads.values():
            if player in (None, pad.player):
                with contextlib.suppress(Exception):  # It has no motors, or has just gone.
                    # To Linux, a length of 0 means for ever.
                    if strength and seconds >= 0.001:
                        pad.controller.rumble_play_strong(strength, seconds)
                        pad.controller.rumble_play_weak(strength, seconds)
                    else:
                        pad.controller.rumble_stop_strong()
                        pad.controller.rumble_stop_weak()

    def free(self, player: int) -> None:
        """Parts a player from their pad."""
        self._unplugged.pop(player, None)
        for pad in self._pads.values():
            if pad.player == player:
                self._let_go(pad)
                pad.player = None

    def close(self) -> None:
        self.rumble(None, 0, 0)
        for pad in list(self._pads.values()):
            self.on_disconnect(pad.controller)
        if self._manager is not None:
            self._manager.remove_handlers(self)

    def on_connect(self, controller: Any) -> None:
        # A pad that this user may not read must not keep the game from starting.
        with contextlib.suppress(Exception):
            controller.open()
            controller.push_handlers(self)
            self._pads[id(controller)] = pad = _Pad(controller)
            for player, model in reversed(self._unplugged.items()):
                if model == pad.model:
                    self._seat(pad, player)
                    break

    def on_disconnect(self, controller: Any) -> None:
        if pad := self._pads.pop(id(controller), None):
            controller.remove_handlers(self)
            with contextlib.suppress(OSError):
                controller.close()
            self._let_go(pad)
            if pad.player is not None:
                self._unplugged[pad.player] = pad.model

    def on_button_press(self, controller: Any, button: str) -> None:
        pad = self._pads.get(id(controller))
        if pad is not None and pad.player is None:
            # Whoever has lost a pad gets the next one, before anyone new joins.
            free = (n for n in range(MAX_PLAYERS) if n not in self.connected and self.wants_pad(n))
            self._seat(pad, next(iter(sorted(self._unplugged) or free), None))
        self._move(controller, f"pad_{NAMES.get(button, button)}", 1.0)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._move(controller, f"pad_{NAMES.get(button, button)}", 0.0)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        self._move(controller, f"pad_{NAMES.get(trigger, trigger)}", value)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self._tilt(controller, "pad", vector)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        self._tilt(controller, "stick" if stick == "leftstick" else "right_stick", vector)

    def _seat(self, pad: _Pad, player: int | None) -> None:
        if player is not None:
            # What is held stays nobody's until it comes to rest, or it would be pressed twice.
            self._unplugged.pop(player, None)
            pad.player = player

    def _let_go(self, pad: _Pad) -> None:
        for source in sorted(pad.moved):
            self._report(source, 0.0)
        pad.moved.clear()

    def _tilt(self, controller: Any, prefix: str, vector: Any) -> None:
        x, y = vector  # pyglet's y points up.
        for way, value in (("left", -x), ("right", x), ("up", y), ("down", -y)):
            self._move(controller, f"{prefix}_{way}", value)

    def _move(self, controller: Any, control: str, value: float) -> None:
        if pad := self._pads.get(id(controller)):
            level = (value - DEAD_ZONE) / (1 - DEAD_ZONE)
            level = round(min(max(0.0, level), 1.0), LEVEL_DIGITS)
            source = early if (early := f"-1:{control}") in pad.moved else pad.source(control)
            if level or source in pad.moved:
                self._report(source, level)
                (pad.moved.add if level else pad.moved.discard)(source)
