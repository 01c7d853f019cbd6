"""Keys, their labels, full screen and Quit on macOS."""

import contextlib
import ctypes
import functools
from collections.abc import Callable, Iterator
from typing import Any

from ecs_hyperview.backends.desktop.system import Desktop
from ecs_hyperview.backends.keyboard import PC_CHARACTER_KEYS, key_label

_ROWS = {
    0x00: "a s d f h g z x c v",
    0x0B: "b q w e r y t 1 2 3 4 6 5 equal 9 7 minus 8 0 bracketright o u bracketleft i p",
    0x25: "l j apostrophe k semicolon backslash comma slash n m period",
    0x31: "space grave",
}
PLACES = {
    code: name for first, row in _ROWS.items() for code, name in enumerate(row.split(), first)
}
"""By key code. pyglet names these by what they type, and all other keys by their places."""
KEY_EVENTS = (10, 11, 12)
"""Down, up, and a modifier's change. Asking any other event for its key code is fatal."""
MODIFIERS = ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")
TERMINATE_CANCEL, TERMINATE_NOW = 0, 1
ACTION_DISPLAY, NO_DEAD_KEYS = 3, 1

_on_quit: list[Callable[[], object]] = []


class CocoaDesktop(Desktop):
    wheel_sign = -1
    step_is_true_when_idle = True
    _windowed: tuple[int, int] | None = None

    def key(self, name: str, down: bool) -> None:
        event = _application().currentEvent()
        if event is None or event.type() not in KEY_EVENTS:
            return
        code = event.keyCode()
        if name in ("lcommand", "rcommand"):
            if not down:  # Keys that came up while Command was down have not said so.
                self.keyboard.release_all(but=MODIFIERS)
                self.keyboard.release(code)
            elif self.typing:
                self.keyboard.press(code, f"{name[0]}ctrl")
            return
        # Caps Lock reports its light, not its key: each change is one tap.
        if down or name == "capslock":
            self.keyboard.press(code, PLACES.get(code, name))
        if not down or name == "capslock":
            self.keyboard.release(code)

    def labels(self, window: Any) -> dict[str, str]:
        carbon, wanted = _carbon(), PC_CHARACTER_KEYS.values()
        source = carbon.TISCopyCurrentKeyboardLayoutInputSource()
        if not source:
            return {}
        try:
            data = carbon.TISGetInputSourceProperty(source, carbon.layout_property)
            if not data:
                return {}
            layout = carbon.CFDataGetBytePtr(data)
            return {name: _label(layout, code) for code, name in PLACES.items() if name in wanted}
        finally:
            carbon.CFRelease(source)

    def screen_size(self, screen: Any) -> tuple[float, float]:
        return screen.width, screen.height

    def toggle_fullscreen(self, window: Any) -> None:
        """pyglet notes the window's size in pixels, and would restore it in points."""
        if window.fullscreen and self._windowed is not None:
            window.set_fullscreen(False, width=self._windowed[0], height=self._windowed[1])
        else:
            width, height = window.get_framebuffer_size()
            self._windowed = round(width / window.scale), round(height / window.scale)
            super().toggle_fullscreen(window)

    @contextlib.contextmanager
    def quitting(self, close: Callable[[], object]) -> Iterator[None]:
        _ask_before_terminating()
        _on_quit.append(close)
        try:
            yield
        finally:
            _on_quit.remove(close)


def _application() -> Any:
    import pyglet.app

    loop: Any = pyglet.app.platform_event_loop
    return loop.NSApp


@functools.cache
def _ask_before_terminating() -> None:
    """Cmd+Q and the Dock's Quit end the process at once, unless the delegate declines."""
    from pyglet.app.cocoa import _AppDelegate_Implementation
    from pyglet.libs.darwin.cocoapy import NSUIntegerEncoding

    def applicationShouldTerminate_(_delegate: object, _sender: object) -> int:
        for close in _on_quit:
            close()
        return TERMINATE_CANCEL if _on_quit else TERMINATE_NOW

    delegate_class: Any = _AppDelegate_Implementation._AppDelegate  # noqa: SLF001
    delegate_class.method(NSUIntegerEncoding + b"@")(applicationShouldTerminate_)
    # An application may note what its delegate answers to when it is given one.
    application = _application()
    delegate = application.delegate()
    application.setDelegate_(None)
    application.setDelegate_(delegate)


def _label(layout: int, code: int) -> str:
    carbon = _carbon()
    dead, length, text = ctypes.c_uint32(), ctypes.c_ulong(), (ctypes.c_uint16 * 4)()
    how = (ACTION_DISPLAY, 0, carbon.LMGetKbdType(), NO_DEAD_KEYS)
    failed = carbon.UCKeyTranslate(
        layout, code, *how, ctypes.pointer(dead), len(text), ctypes.pointer(length), text
    )
    return "" if failed else key_label("".join(map(chr, text[: length.value])))


@functools.cache
def _carbon() -> Any:
    """The keyboard layouts have no newer interface. Core Foundation's calls come with it."""
    library: Any = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
    pointer, short, word = ctypes.c_void_p, ctypes.c_uint16, ctypes.c_uint32
    translating = [pointer, short, short, word, word, word, pointer, ctypes.c_ulong]
    for name, result, arguments in (
        ("TISCopyCurrentKeyboardLayoutInputSource", pointer, []),
        ("TISGetInputSourceProperty", pointer, [pointer, pointer]),
        ("CFDataGetBytePtr", pointer, [pointer]),
        ("CFRelease", None, [pointer]),
        ("LMGetKbdType", ctypes.c_uint8, []),
        ("UCKeyTranslate", ctypes.c_int32, [*translating, pointer, pointer]),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    library.layout_property = pointer.in_dll(library, "kTISPropertyUnicodeKeyLayoutData")
    return library
