"""Keys, their labels and the clipboard under X11, and under Wayland through Xwayland."""

import ctypes
import functools
import time
from collections.abc import Callable
from typing import Any

from ecs_hyperview.backends.desktop.system import Desktop, symbol_name
from ecs_hyperview.backends.keyboard import PC_CHARACTER_KEYS, PC_KEYS, key_label

KEYCODE_OFFSET = 8
"""An X key code is the kernel's scan code plus this."""
KEY_PRESS, KEY_RELEASE = 2, 3
CORE_KEYBOARD = 0x100
PLACES = {**PC_KEYS, 97: "rctrl", 100: "ralt"}
"""A layout may make AltGr or a switch of the last two."""
MOVABLE = frozenset(
    "escape enter tab backspace delete insert home end pageup pagedown left right up down "  # noqa: SIM905
    "capslock lshift rshift lctrl rctrl lalt ralt num_enter num_divide".split()
)
"""These go by their meaning, so a player who has made Caps Lock into Escape gets Escape."""
DEAD_KEYS = {0xFE50: "`", 0xFE51: "\xb4", 0xFE52: "^", 0xFE53: "~", 0xFE57: "\xa8"}
CLIPBOARD_SECONDS = 0.5
"""How long the program that owns the clipboard gets to hand it over."""


class _CountedInBytes(str):
    """pyglet gives another program `len(text)` bytes of a copied text, which cuts UTF-8 short."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self.encode())


class X11Desktop(Desktop):
    def window_class(self, base: Any) -> Any:
        note = self._note

        class X11Window(base):  # type: ignore[misc]
            def dispatch_platform_event(self, event: Any) -> None:
                note(self, event)
                super().dispatch_platform_event(event)

            def dispatch_platform_event_view(self, event: Any) -> None:
                note(self, event)
                super().dispatch_platform_event_view(event)

        return X11Window

    def labels(self, window: Any) -> dict[str, str]:
        state = (ctypes.c_ubyte * 32)()  # An XkbStateRec, whose first byte is the layout in use.
        _xlib().XkbGetState(_display(window), CORE_KEYBOARD, state)
        labels = {}
        for place, name in PC_CHARACTER_KEYS.items():
            code = place + KEYCODE_OFFSET
            symbol = _symbol(window, code, state[0]) or _symbol(window, code, 0)
            labels[name] = DEAD_KEYS.get(symbol) or key_label(chr(_to_unicode()(symbol)))
        return labels

    def toggle_fullscreen(self, window: Any) -> None:
        """The window is made anew, and what was copied would go with the old one."""
        copied = window._clipboard_str  # noqa: SLF001
        super().toggle_fullscreen(window)
        if copied is not None:
            window.set_clipboard_text(copied)

    def write_clipboard(self, window: Any, text: str) -> None:
        window.set_clipboard_text(_CountedInBytes(text))

    def read_clipboard(self, window: Any) -> str:
        """pyglet's own waits for ever for a program that is hung or suspended."""
        from pyglet.libs.x11 import xlib

        if (copied := window._clipboard_str) is not None:  # noqa: SLF001
            return "".join(copied)
        display, handle, answer = _display(window), window._window, xlib.XEvent()  # noqa: SLF001
        clipboard, utf8 = (xlib.XInternAtom(display, n, 0) for n in (b"CLIPBOARD", b"UTF8_STRING"))
        xlib.XConvertSelection(display, clipboard, utf8, clipboard, handle, xlib.CurrentTime)
        deadline = time.monotonic() + CLIPBOARD_SECONDS
        while not xlib.XCheckTypedWindowEvent(display, handle, xlib.SelectionNotify, answer):
            if time.monotonic() > deadline:
                return ""
            time.sleep(0.001)
        if not answer.xselection.property:
            return ""
        data, size, kind = window.get_single_property(handle, clipboard, utf8)
        text = ctypes.string_at(data, size) if kind == utf8 else b""
        xlib.XFree(data)
        xlib.XDeleteProperty(display, handle, clipboard)
        return text.decode(errors="replace")

    def _note(self, window: Any, event: Any) -> None:
        if event.type == KEY_RELEASE:
            self.keyboard.release(event.xkey.keycode)
        elif event.type == KEY_PRESS and (code := event.xkey.keycode):
            meaning = symbol_name(_symbol(window, code, 0))
            place = PLACES.get(code - KEYCODE_OFFSET)
            self.keyboard.press(code, meaning if meaning in MOVABLE else place)


def _display(window: Any) -> Any:
    return window.display._display  # noqa: SLF001


def _symbol(window: Any, code: int, layout: int) -> int:
    """What a key gives with no modifier down."""
    return int(_xlib().XkbKeycodeToKeysym(_display(window), code, layout, 0))


@functools.cache
def _xlib() -> Any:
    """pyglet's binding lacks the keyboard extension."""
    import pyglet.lib

    library: Any = pyglet.lib.load_library("X11")
    pointer, number = ctypes.c_void_p, ctypes.c_uint
    library.XkbGetState.argtypes = [pointer, number, pointer]
    library.XkbKeycodeToKeysym.argtypes = [pointer, number, number, number]
    library.XkbKeycodeToKeysym.restype = ctypes.c_ulong
    return library


@functools.cache
def _to_unicode() -> Callable[[int], int]:
    try:
        convert = ctypes.CDLL("libxkbcommon.so.0").xkb_keysym_to_utf32
    except (
        OSError
    ):  # Every desktop has it. Without it, only Latin-1 is known, which is its own code.
        return lambda symbol: symbol if symbol < 0x100 else 0
    convert.argtypes, convert.restype = [ctypes.c_uint32], ctypes.c_uint32
    return convert
