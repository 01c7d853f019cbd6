"""The window's side of the loop: routes what the player does, and draws each frame."""

import unicodedata
from contextlib import nullcontext
from typing import TYPE_CHECKING

from ecs_hyperview.app.launch import is_commanded
from ecs_hyperview.app.layers import Layers, is_still
from ecs_hyperview.app.session import Session
from ecs_hyperview.backends.interface import Window
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.systems.audio import Audio
from ecs_hyperview.systems.input import CONTROLS, GAMEPAD, MAX_PASTE, Input, Signal, owner, us_label
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.systems.render import draw_frame, window_to_hud
from ecs_hyperview.systems.touch import Fingers, TouchSystem
from ecs_hyperview.systems.window import WindowStyle

if TYPE_CHECKING:
    from ecs_hyperview.tools.inspector.panel import Inspector

QUIT, OVERLAY, REWIND, FULLSCREEN = "escape", "f3", "f8", "f11"
MOUSE = -1
"""Its number among the fingers."""
_UNREAD: Signal = ("paste", "")
"""Keeps a paste's place among the keys until the clipboard is read, outside the event handler."""


class Frontend:
    """The window's listener."""

    def __init__(
        self, session: Session, window: Window, tools: bool, escape_quits: bool = True
    ) -> None:
        self._session, self._window = session, window
        self._own_keys = [FULLSCREEN, QUIT] if escape_quits else [FULLSCREEN]
        self._time = self._workbench = None
        self._watcher = session.launch.watcher
        if tools or self._watcher:
            from ecs_hyperview.tools.time_controls import KEYS, TimeControls
            from ecs_hyperview.tools.workbench import PANEL_KEYS, Workbench

            self._time = TimeControls(session, keep_history=is_commanded())
            self._workbench = Workbench(session, window, self._time)
            self._own_keys += [OVERLAY, *KEYS, *PANEL_KEYS]
        if self._watcher:
            self._watcher.attach(session, self._time)
            self._own_keys.append(self._watcher.KEY)
        self._was_hidden = False
        self._fingers = Fingers(self.control)
        self._finger: int | None = None
        """The one that is the pointer."""
        self._pointer: Point = (0.0, 0.0)
        self._style = WindowStyle()
        self._down: set[str] = set()
        self._layout = self._keys.devices.layout
        self._overlaid = self._layers.top.resource(Overlay)
        self._toggle_fullscreen = False
        self._fullscreen = self._fullscreen_asked = False
        self._pads = sorted(self._keys.devices.pads)

    @property
    def _layers(self) -> Layers:
        return self._session.layers

    @property
    def _keys(self) -> Input:
        if online := self._session.online:
            return online.private.keys
        return self._layers.focus().resource(Input)

    @property
    def _inspector(self) -> "Inspector | None":
        """It sees the input before the game does, while it is open."""
        return self._workbench.inspector if self._workbench else None

    def frame(self, seconds: float) -> None:
        """Serves the window, takes the steps of a frame that lasted `seconds`, and draws."""
        with self._workbench.frame() if self._workbench else nullcontext():
            self._frame(seconds)

    def _frame(self, seconds: float) -> None:
        if self._was_hidden:
            self._was_hidden, seconds = False, 0.0
        if self._toggle_fullscreen:
            self._toggle_fullscreen = False
            self.toggle_fullscreen()
        if self._session.playback is None:
            self._serve_window()
            self._serve_pads()
        online = self._session.online
        if controls := None if online else self._watcher or self._time:
            controls.frame(seconds)
        elif online:
            online.frame(seconds)
        else:
            self._session.take(self._layers.steps_for(seconds), drawn=True)
        self._layers.focus().resource(Audio).update()
        self._window.set_title(self._layers.visible()[0].resource(Settings).title)
        self._follow_style()
        self._overlay().status = controls.status if controls else ""
        try:
            self._window.show(self._draw)
        finally:
            self._overlaid.status = ""

    def toggle_fullscreen(self) -> None:
        self._window.toggle_fullscreen()
        self._fullscreen = not self._fullscreen
        self._send(("fullscreen", int(self._fullscreen)))

    def _follow_style(self) -> None:
        style = self._layers.top.find_resource(WindowStyle) or self._style
        if style.icon is not self._style.icon and style.icon is not None:
            self._window.set_icon(style.icon)
        if style.cursor is not self._style.cursor:
            self._window.set_cursor(style.cursor)
        self._style = style

    def _serve_window(self) -> None:
        """Does what the game has asked of the window."""
        keys, window = self._keys, self._window
        if keys.fullscreen != self._fullscreen_asked:
            self._fullscreen_asked = keys.fullscreen
            if keys.fullscreen != self._fullscreen:
                self._fullscreen = keys.fullscreen
                window.toggle_fullscreen()
        window.set_typing(keys.typing)
        if keys.copied is not None:
            window.clipboard, keys.copied = keys.copied, None
        for place, signal in enumerate(keys.devices.queue):
            if signal is _UNREAD:
                keys.devices.queue[place] = ("paste", window.clipboard[:MAX_PASTE])

    def _serve_pads(self) -> None:
        pads, devices = self._window.gamepads, self._keys.devices
        if pads is None:
            return
        pads.wants_pad = self._wants_pad
        while devices.leaving:
            pads.free(devices.leaving.pop())
        while devices.rumbles:
            pads.rumble(*devices.rumbles.popleft())
        if (connected := list(pads.connected)) != self._pads:
            self._pads = connected
            self._send(("pads", connected))

    def _wants_pad(self, number: int) -> bool:
        players = self._keys.players
        return len(players) == 1 or number >= len(players) or players[number].wants_pad

    def control(self, name: str, level: float) -> None:
        if owner(name)[1] not in CONTROLS:
            return
        if (inspector := self._inspector) and inspector.control(name, level):
            return
        if name == "mouse_left" and self._mouse_works_control(bool(level)):
            return
        if level and self._keys.typing and self._is_paste(name):
            self._send(_UNREAD)
        if self._time and not level:
            self._time.key(name, False)
        if level and name in self._own_keys and not self._game_uses(name):
            self._use_key(name)
            return
        if level and name == "mouse_left" and self._overlay().visible:
            self._overlay().inspect(*self._pointer)
            if self._time and self._time.paused:
                return
        (self._down.add if level else self._down.discard)(name)
        if self._session.playback is None:
            self._keys.devices.set_level(name, level, by_hand=True)

    def pointer(self, x: float, y: float, size: tuple[int, int]) -> None:
        if inspector := self._inspector:
            if inspector.pointer(x, y):
                return
            size = inspector.room_for_game(size)
        x, y = window_to_hud(self._layers.top, x, y, size)
        self._pointer = round(float(x), 2), round(float(y), 2)
        self._fingers.move(MOUSE, self._pointer, True)
        self._send(("screen_pointer", *self._pointer))

    def touch(self, finger: int, x: float, y: float, size: tuple[int, int], is_down: bool) -> None:
        TouchSystem.was_touched = True
        at = window_to_hud(self._layers.top, x, y, size)
        if self._fingers.move(finger, at, is_down):
            return
        if finger != self._finger and (not is_down or self._grab(finger, at)):
            return
        if self._finger in (None, finger):
            self.pointer(x, y, size)
            if is_down != (self._finger is not None):
                self._finger = finger if is_down else None
                self.control("mouse_left", int(is_down))

    def wheel(self, notches: float) -> None:
        if not (self._inspector and self._inspector.wheel(notches)):
            self._send(("wheel", float(notches)))

    def text(self, characters: str) -> None:
        if self._inspector and self._inspector.text(characters):
            return
        if self._holds("ctrl") and not self._holds("alt") and self._keys.typing:
            return  # A shortcut. Ctrl with Alt is AltGr, which does type.
        if typed := "".join(c for c in characters if unicodedata.category(c) not in ("Cc", "Cs")):
            self._send(("text", typed))

    def layout(self, labels: dict[str, str]) -> None:
        foreign = {key: label for key, label in labels.items() if label not in ("", us_label(key))}
        if foreign != self._layout:
            self._layout = foreign
            self._send(("layout", foreign))

    def focus_lost(self) -> None:
        keys = {name for name in self._down if owner(name)[1] not in GAMEPAD}
        self._fingers.move(MOUSE, self._pointer, False)
        for name in sorted(keys | {REWIND}):
            self.control(name, 0)

    def resumed(self) -> None:
        self._was_hidden = True

    def fullscreen_ended(self) -> None:
        self._fullscreen = False
        self._send(("fullscreen", 0))

    def closed(self) -> None:
        self._layers.stopped = self._session.launch.closed_by_player = True

    def _grab(self, finger: int, at: Point) -> bool:
        return self._fingers.grab(self._layers.focus(), finger, at)

    def _mouse_works_control(self, is_down: bool) -> bool:
        """Whether the left button takes or leaves an on-screen stick or button."""
        if is_down:
            return self._grab(MOUSE, self._pointer)
        return self._fingers.move(MOUSE, self._pointer, False)

    def _send(self, signal: Signal) -> None:
        if self._session.playback is None:
            self._keys.devices.send(signal)

    def _holds(self, modifier: str) -> bool:
        return not self._down.isdisjoint((f"l{modifier}", f"r{modifier}"))

    def _is_paste(self, key: str) -> bool:
        if key == "insert":
            return self._holds("shift")
        v = next((place for place, label in self._layout.items() if label == "V"), "v")
        return key == v and self._holds("ctrl") and not self._holds("alt")

    def _game_uses(self, name: str) -> bool:
        if name == QUIT and self._session.playback is not None:
            return False
        if self._session.online and (name not in (QUIT, FULLSCREEN) or self._keys.uses(name)):
            return True  # The author's keys would put the peers out of step.
        return any(layer.scene.resource(Input).uses(name) for layer in self._layers.items)

    def _use_key(self, name: str) -> None:
        if name == QUIT:
            self.closed()
        elif name == FULLSCREEN:
            # Some platforms make the window anew, which must not happen inside its event handler.
            self._toggle_fullscreen = True
        elif self._time and name == OVERLAY:
            self._overlay().visible = not self._overlay().visible
            self._time.start_history()
        elif self._workbench and self._workbench.key(name):
            return
        elif self._watcher and name == self._watcher.KEY:
            self._watcher.ask_for_retake()
        elif self._time:
            self._time.key(name, True)

    def _overlay(self) -> Overlay:
        """The top scene's overlay, which takes over from that of the scene before."""
        overlay = self._layers.top.resource(Overlay)
        if overlay is not self._overlaid:
            overlay.visible, self._overlaid.visible = self._overlaid.visible, False
            self._overlaid = overlay
        return overlay

    def _draw(self, size: tuple[int, int]) -> None:
        self._draw_game(self._inspector.room_for_game(size) if self._inspector else size)
        if self._workbench:
            self._workbench.draw(size)

    def _draw_game(self, size: tuple[int, int]) -> None:
        scenes, top = self._layers.drawn(), self._layers.top
        still = is_still(top) or (self._time and self._time.paused)
        if (online := self._session.online) and online.private.is_shown:
            scenes.append(online.private.scene)
        for scene in scenes:
            fraction = self._layers.fraction if scene is top and not still else 1.0
            with self._watcher.guarded() if self._watcher else nullcontext():
                draw_frame(scene, self._window.gl, size, fraction, clear=scene is scenes[0])
        if self._watcher and self._watcher.panel:
            draw_frame(self._watcher.panel, self._window.gl, size, clear=False)
