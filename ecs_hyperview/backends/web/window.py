"""The page's canvas: it shows frames, and reports what page/window.js has queued."""

import base64
import io
import json
import sys
from collections.abc import Callable
from typing import Any

from PIL import Image

from ecs_hyperview.backends.gamepads import Gamepads
from ecs_hyperview.backends.interface import Cursor, Listener, LoopDetached, NoWindowError
from ecs_hyperview.backends.keyboard import PC_CHARACTER_KEYS, Keyboard, key_label
from ecs_hyperview.backends.web.context import table
from ecs_hyperview.backends.web.gamepads import WebPadManager
from ecs_hyperview.backends.web.keys import KEYS
from ecs_hyperview.graphics.opengl.table import NoContextError

_CSS_CURSORS = {"hand": "pointer", "hidden": "none"}
_KEY_NUMBERS = {code: number for number, code in enumerate(KEYS)}


class CanvasWindow:
    """It fills the page, or the frame that the page is in. Raises NoWindowError without WebGL 2."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        try:
            self.gl = table()
        except NoContextError as error:
            raise NoWindowError(str(error)) from None
        self.gamepads: Gamepads | None = None
        self._page: Any = sys.modules["_page"]
        self._keyboard, self._pads = Keyboard(), WebPadManager(self._page)
        self._size, self._pasted, self._title, self._typing = size, "", "", False
        self._labels: dict[str, str] = {}
        self.set_title(title)

    @property
    def clipboard(self) -> str:
        """A page may read only what the player has just pasted."""
        return self._pasted

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._page.copy(text)

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self._page.setTitle(title)

    def set_typing(self, typing: bool) -> None:
        if typing != self._typing:
            self._typing = typing
            self._page.setTyping(typing)

    def set_icon(self, icon: Image.Image) -> None:
        self._page.setIcon(_data_url(icon))

    def set_cursor(self, cursor: Cursor) -> None:
        if isinstance(cursor, str):
            self._page.setCursor(_CSS_CURSORS.get(cursor, cursor))
        else:
            self._page.setCursor(f"url({_data_url(cursor[0])}) {cursor[1]} {cursor[2]}, default")

    def toggle_fullscreen(self) -> None:
        self._page.toggleFullscreen()

    def show(self, draw: Callable[[tuple[int, int]], None]) -> None:
        draw(self._size)
        self._page.shown()

    def loop(self, listener: Listener, frame: Callable[[], bool]) -> None:
        from pyodide.ffi import can_run_sync, run_sync

        self._keyboard.report = listener.control
        self.gamepads = Gamepads(listener.control, self._pads)

        def tick() -> bool:
            self._report(listener)
            return frame()

        if not can_run_sync():  # The browser lacks JSPI, so nothing can wait here.
            raise LoopDetached(tick)
        while tick():
            run_sync(self._page.nextFrame())

    def close(self) -> None:
        if self.gamepads is not None:
            self.gamepads.close()

    def _report(self, listener: Listener) -> None:
        (width, height), events, pads = json.loads(self._page.poll())
        self._size = size = width, height
        self._pads.update(pads)
        for event in events:
            match event:
                case "key", code, True if code in KEYS:
                    self._keyboard.press(_KEY_NUMBERS[code], KEYS[code])
                case "key", code, False if code in KEYS:
                    self._keyboard.release(_KEY_NUMBERS[code])
                case "label", code, character if KEYS.get(code) in PC_CHARACTER_KEYS.values():
                    self._labels[KEYS[code]] = key_label(character)
                    listener.layout(self._labels)
                case "text", characters:
                    self._keyboard.typed(characters)
                    listener.text(characters)
                case "paste", text:
                    self._pasted = text
                case "pointer", x, y:
                    listener.pointer(x, y, size)
                case "button", name, level:
                    listener.control(name, level)
                case "touch", finger, x, y, is_down:
                    listener.touch(finger, x, y, size, is_down)
                case "wheel", notches:
                    listener.wheel(notches)
                case ["blur"]:
                    self._keyboard.release_all()
                    listener.focus_lost()
                case ["resumed"]:
                    listener.resumed()
                case ["windowed"]:
                    listener.fullscreen_ended()


def _data_url(picture: Image.Image) -> str:
    picture.save(png := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def alert(title: str, message: str) -> None:
    if page := sys.modules.get("_page"):
        page.fail(message)
