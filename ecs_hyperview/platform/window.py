"""The pyglet window: it shows frames, and reports keys and the mouse by name."""

import os
import time
from collections.abc import Callable
from typing import Any, Protocol

from ecs_hyperview.platform import opengl
from ecs_hyperview.platform.context import load_gl
from ecs_hyperview.platform.gamepads import Gamepads

DEFAULT_FRAMES_PER_SECOND = 60
FRAME_SHARE = 0.95
"""Of a screen refresh. Sleeping for less than a whole one leaves the pacing to vsync, if any."""
SCREEN_SHARE = 0.9
"""A window that would not fit opens at this share of the screen."""
MOUSE_BUTTONS = {1: "mouse_left", 2: "mouse_middle", 4: "mouse_right"}
KEY_NAMES = {"return": "enter", "quoteleft": "grave", "loption": "lalt", "roption": "ralt"}


class NoWindowError(Exception):
    """This machine cannot show a window. The message says why."""


class Listener(Protocol):
    """What a window reports to."""

    def control(self, name: str, level: float) -> None:
        """A key, button, trigger or stick moved to a level from 0 to 1."""

    def pointer(self, x: float, y: float, size: tuple[int, int]) -> None:
        """The pointer is at this pixel, from the top left, of a window of `size` pixels."""

    def wheel(self, notches: float) -> None:
        """The mouse wheel turned; away from the player is positive."""

    def text(self, characters: str) -> None:
        """The player typed."""

    def focus_lost(self) -> None:
        """Keys that are down will not report their release."""

    def closed(self) -> None:
        """The player asked to close the window."""


class Window:
    """A resizable window. Raises NoWindowError if there is no display or no OpenGL 3.3."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        if os.environ.get("HYPERVIEW_HEADLESS"):
            raise NoWindowError("HYPERVIEW_HEADLESS is set")
        try:
            self._window = _open(size, title)
        except Exception as error:  # Each platform and driver fails with a type of its own.
            if type(error).__name__ == "NoSuchDisplayException":
                raise NoWindowError("there is no display") from error
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise NoWindowError(f"there is no display with OpenGL 3.3 ({cause})") from error

    @property
    def size(self) -> tuple[int, int]:
        """In device pixels, which is also how pyglet reports the mouse."""
        width, height = self._window.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    def set_title(self, title: str) -> None:
        if title != self._window.caption:
            self._window.set_caption(title)

    def toggle_fullscreen(self) -> None:
        self._window.set_fullscreen(not self._window.fullscreen)

    def show(self, draw: Callable[[tuple[int, int]], None]) -> None:
        """Calls `draw(size)` with the window's context current, and shows the result."""
        self._window.switch_to()
        draw(self.size)
        self._window.flip()

    def loop(self, listener: Listener, frame: Callable[[], bool]) -> None:
        """Reports events to `listener`, and calls `frame` once a refresh until it returns False."""
        import pyglet

        least_seconds = FRAME_SHARE / self._frames_per_second()
        due = 0.0

        def tick(_seconds: float) -> None:
            nonlocal due
            due = time.perf_counter() + least_seconds
            if frame():
                time.sleep(max(0.0, due - time.perf_counter()))
            else:
                pyglet.app.exit()

        self._window.push_handlers(**self._handlers(listener))
        gamepads = Gamepads(listener.control)
        pyglet.clock.schedule(tick)
        try:
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(tick)
            pyglet.app.event_loop.is_running = False
            gamepads.close()

    def close(self) -> None:
        self._window.switch_to()
        opengl.release(load_gl().current_context)
        self._window.close()

    def _frames_per_second(self) -> float:
        try:
            return max(float(self._window.screen.get_mode().rate), DEFAULT_FRAMES_PER_SECOND)
        except Exception:  # Many X servers, and some laptops' panels, report no mode or no rate.
            return DEFAULT_FRAMES_PER_SECOND

    def _handlers(self, listener: Listener) -> dict[str, Callable[..., Any]]:
        from pyglet.window.key import symbol_string

        # Returning True keeps pyglet from closing the window, on Escape too, in mid-frame.
        def key(symbol: int, level: int) -> bool:
            name = symbol_string(symbol).lower().removeprefix("_")
            listener.control(KEY_NAMES.get(name, name), level)
            return True

        def close() -> bool:
            listener.closed()
            return True

        def move(x: float, y: float, *_: object) -> None:
            listener.pointer(x, self.size[1] - y, self.size)

        def button(x: float, y: float, which: int, level: int) -> None:
            move(x, y)
            listener.control(MOUSE_BUTTONS.get(which, ""), level)

        return {
            "on_key_press": lambda symbol, _: key(symbol, 1),
            "on_key_release": lambda symbol, _: key(symbol, 0),
            "on_mouse_enter": move,
            "on_mouse_motion": move,
            "on_mouse_drag": move,
            "on_mouse_press": lambda x, y, which, _: button(x, y, which, 1),
            "on_mouse_release": lambda x, y, which, _: button(x, y, which, 0),
            "on_mouse_scroll": lambda _x, _y, _across, up: listener.wheel(up),
            "on_text": lambda characters: listener.text(characters),
            "on_deactivate": lambda: listener.focus_lost(),
            "on_close": close,
        }


def _open(size: tuple[int, int], title: str) -> Any:
    load_gl()
    import pyglet

    # A scene then looks the same size on a 2x display, and is drawn at its full resolution.
    pyglet.options.dpi_scaling = "scaled"
    screen = pyglet.display.get_display().get_default_screen()
    room = min(screen.width / size[0], screen.height / size[1])
    if pyglet.compat_platform != "darwin":  # macOS gives the screen's size in points.
        room /= screen.get_scale()
    shrink = 1.0 if room >= 1 else room * SCREEN_SHARE
    width, height = (max(1, round(side * shrink)) for side in size)
    bits = {"red_size": 8, "green_size": 8, "blue_size": 8}
    gl: Any = pyglet.gl
    config = gl.Config(double_buffer=True, major_version=3, minor_version=3, **bits)
    make: Any = pyglet.window.Window
    return make(width, height, title, resizable=True, config=config)
