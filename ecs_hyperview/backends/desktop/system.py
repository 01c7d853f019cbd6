"""What a window needs from each operating system, beyond what pyglet does alike on all."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ecs_hyperview.backends.keyboard import Keyboard


class Desktop:
    """One for each window. `x11.py`, `win32.py` and `cocoa.py` each have a subclass."""

    typing = False
    """Whether a text field is being edited."""
    wheel_sign = 1
    """Makes pyglet's scroll positive when the wheel turns away from the player."""
    step_is_true_when_idle = False
    """What the result of pyglet's `platform_event_loop.step` means."""

    def __init__(self, keyboard: Keyboard) -> None:
        self.keyboard = keyboard

    def window_class(self, base: Any) -> Any:
        """Extends pyglet's window, which tells what a key types but not where it is."""
        return base

    def key(self, name: str, down: bool) -> None:
        """pyglet has reported a key, by the name of its symbol."""

    def labels(self, window: Any) -> dict[str, str]:
        """What the present layout has on the keys that differ between layouts."""
        raise NotImplementedError

    def screen_size(self, screen: Any) -> tuple[float, float]:
        """In the units of a window's size."""
        return screen.width / screen.get_scale(), screen.height / screen.get_scale()

    def toggle_fullscreen(self, window: Any) -> None:
        if not window.fullscreen:
            # pyglet comes back to the size that was first asked for, whatever the player made it.
            size = (round(side / window.scale) for side in window.get_framebuffer_size())
            window._requested_width, window._requested_height = size  # noqa: SLF001
        window.set_fullscreen(not window.fullscreen)

    def read_clipboard(self, window: Any) -> str:
        return str(window.get_clipboard_text())

    def write_clipboard(self, window: Any, text: str) -> None:
        window.set_clipboard_text(text)

    @contextlib.contextmanager
    def quitting(self, close: Callable[[], object]) -> Iterator[None]:
        """Turns the system's request to end the whole program into a call of `close`."""
        yield


def symbol_name(symbol: int | None) -> str:
    """Our name for one of pyglet's key symbols. Many are no control's name."""
    from pyglet.window.key import symbol_string

    name = "" if symbol is None else symbol_string(symbol).lower()
    return {"return": "enter", "loption": "lalt", "roption": "ralt"}.get(name, name)
