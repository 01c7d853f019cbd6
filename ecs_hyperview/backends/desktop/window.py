"""The pyglet window: it shows frames, and reports keys and the mouse by name."""

import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from ecs_hyperview.backends.desktop.cocoa import CocoaDesktop
from ecs_hyperview.backends.desktop.context import load_app, load_gl, release, table_of
from ecs_hyperview.backends.desktop.loop import FrameLoop
from ecs_hyperview.backends.desktop.system import Desktop, symbol_name
from ecs_hyperview.backends.desktop.win32 import Win32Desktop
from ecs_hyperview.backends.desktop.x11 import X11Desktop
from ecs_hyperview.backends.gamepads import Gamepads
from ecs_hyperview.backends.interface import PACKED_ICON, Cursor, Listener, NoWindowError
from ecs_hyperview.backends.keyboard import Keyboard
from ecs_hyperview.graphics.opengl.table import Gl

DEFAULT_FRAMES_PER_SECOND = 60
LAYOUT_SECONDS = 0.5
"""How often the window asks which keyboard layout is in use."""
SCREEN_SHARE = 0.9
"""A window that would not fit opens at this share of the screen."""
MOUSE_BUTTONS = {1: "mouse_left", 2: "mouse_middle", 4: "mouse_right"}


class PygletWindow:
    """A resizable window. Raises NoWindowError if there is no display or no OpenGL 3.3."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        self.gamepads: Gamepads | None = None
        self._desktop = _find_desktop()
        try:
            self._window = _open(size, title, self._desktop)
        except Exception as error:  # Each platform and driver fails with a type of its own.
            if type(error).__name__ == "NoSuchDisplayException":
                raise NoWindowError("there is no display") from error
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise NoWindowError(f"there is no display with OpenGL 3.3 ({cause})") from error
        if (bundle := getattr(sys, "_MEIPASS", None)) and Path(bundle, PACKED_ICON).is_file():
            self.set_icon(Image.open(Path(bundle, PACKED_ICON)))

    @property
    def size(self) -> tuple[int, int]:
        """In device pixels, which is also how pyglet reports the mouse."""
        width, height = self._window.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    @property
    def gl(self) -> Gl:
        return table_of(self._window.context)

    def set_title(self, title: str) -> None:
        if title != self._window.caption:
            self._window.set_caption(title)

    def set_icon(self, icon: Image.Image) -> None:
        self._window.set_icon(_as_pyglet_image(icon))

    def set_cursor(self, cursor: Cursor) -> None:
        import pyglet

        window = self._window
        window.set_mouse_visible(cursor != "hidden")
        if not isinstance(cursor, str):
            image, x, y = cursor
            window.set_mouse_cursor(
                pyglet.window.ImageMouseCursor(_as_pyglet_image(image), x, image.height - y, True)
            )
        elif cursor != "hidden":
            name = getattr(window, f"CURSOR_{cursor.upper()}")
            window.set_mouse_cursor(window.get_system_mouse_cursor(name))

    @property
    def clipboard(self) -> str:
        try:
            return self._desktop.read_clipboard(self._window)
        except Exception:  # It holds no text, or another program has it locked.
            return ""

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        with contextlib.suppress(Exception):
            self._desktop.write_clipboard(self._window, text)

    def set_typing(self, typing: bool) -> None:
        self._desktop.typing = typing

    def toggle_fullscreen(self) -> None:
        # The window may be made anew, and the old one's keys then never come up.
        self._desktop.keyboard.release_all()
        self._desktop.toggle_fullscreen(self._window)

    def show(self, draw: Callable[[tuple[int, int]], None]) -> None:
        self._window.switch_to()
        draw(self.size)
        self._window.flip()

    def loop(self, listener: Listener, frame: Callable[[], bool]) -> None:
        loop, desktop = FrameLoop(), self._desktop
        layout_due = 0.0

        def each_frame() -> bool:
            nonlocal layout_due
            if time.monotonic() >= layout_due:
                layout_due = time.monotonic() + LAYOUT_SECONDS
                listener.layout(self._labels())
            return frame()

        desktop.keyboard.report = report = loop.guarded(listener.control)
        handlers = {name: loop.guarded(h) for name, h in self._handlers(listener).items()}
        self._window.push_handlers(**handlers)
        self.gamepads = gamepads = Gamepads(report, _find_pads())
        try:
            with desktop.quitting(handlers["on_close"]):
                loop.run(each_frame, self._frames_per_second(), desktop.step_is_true_when_idle)
        finally:
            gamepads.close()

    def close(self) -> None:
        self._window.switch_to()
        release(load_gl().current_context)
        self._window.close()

    def _frames_per_second(self) -> float:
        try:
            return max(float(self._window.screen.get_mode().rate), DEFAULT_FRAMES_PER_SECOND)
        except Exception:  # Many X servers, and some laptops' panels, report no mode or no rate.
            return DEFAULT_FRAMES_PER_SECOND

    def _labels(self) -> dict[str, str]:
        try:
            return self._desktop.labels(self._window)
        except (
            OSError,
            AttributeError,
            ValueError,
        ):  # The system lacks a library, or a call of it.
            return {}

    def _handlers(self, listener: Listener) -> dict[str, Callable[..., Any]]:
        desktop, keyboard = self._desktop, self._desktop.keyboard

        # Returning True keeps pyglet from closing the window, on Escape too, in mid-frame.
        def key(symbol: int | None, down: bool) -> bool:
            desktop.key(symbol_name(symbol), down)
            return True

        def close() -> bool:
            listener.closed()
            return True

        def text(characters: str) -> None:
            keyboard.typed(characters)
            listener.text(characters)

        def deactivate() -> None:
            keyboard.release_all()
            listener.focus_lost()

        def move(x: float, y: float, *_: object) -> None:
            listener.pointer(x, self.size[1] - y, self.size)

        def button(x: float, y: float, which: int, level: int) -> None:
            move(x, y)
            listener.control(MOUSE_BUTTONS.get(which, ""), level)

        return {
            "on_key_press": lambda symbol, _: key(symbol, True),
            "on_key_release": lambda symbol, _: key(symbol, False),
            "on_mouse_enter": move,
            "on_mouse_motion": move,
            "on_mouse_drag": move,
            "on_mouse_press": lambda x, y, which, _: button(x, y, which, 1),
            "on_mouse_release": lambda x, y, which, _: button(x, y, which, 0),
            "on_mouse_scroll": lambda _x, _y, _across, up: listener.wheel(desktop.wheel_sign * up),
            "on_text": text,
            "on_deactivate": deactivate,
            "on_close": close,
        }


def _as_pyglet_image(image: Image.Image) -> Any:
    import pyglet

    upright = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return pyglet.image.ImageData(*image.size, "RGBA", upright.tobytes())


def _find_desktop() -> Desktop:
    kinds = {"darwin": CocoaDesktop, "win32": Win32Desktop, "cygwin": Win32Desktop}
    return kinds.get(sys.platform, X11Desktop)(Keyboard())


def _open(size: tuple[int, int], title: str, desktop: Desktop) -> Any:
    load_app()
    import pyglet

    class GameWindow(desktop.window_class(pyglet.window.Window)):  # type: ignore[misc]
        def draw(self, _seconds: float) -> None:
            """While a window is dragged on Windows, pyglet would flip to a stale picture here."""

    # A scene then looks the same size on a 2x display, and is drawn at its full resolution.
    pyglet.options.dpi_scaling = "scaled"
    across, down = desktop.screen_size(pyglet.display.get_display().get_default_screen())
    room = min(across / size[0], down / size[1])
    shrink = 1.0 if room >= 1 else room * SCREEN_SHARE
    width, height = (max(1, round(side * shrink)) for side in size)
    bits = {"red_size": 8, "green_size": 8, "blue_size": 8}
    gl: Any = pyglet.gl
    config = gl.Config(double_buffer=True, major_version=3, minor_version=3, **bits)
    return GameWindow(width, height, title, resizable=True, config=config)


def _find_pads() -> Any:
    try:
        import pyglet.input

        return pyglet.input.ControllerManager()
    except Exception:  # No input devices to list, as in a container: the keyboard still works.
        return None
