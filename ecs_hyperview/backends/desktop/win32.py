"""Keys and their labels on Windows."""

import ctypes
import functools
from typing import Any

from ecs_hyperview.backends.desktop.system import Desktop
from ecs_hyperview.backends.keyboard import PC_CHARACTER_KEYS, PC_KEYS, key_label

EXTENDED = 0x100
"""The bit of a key message that tells the arrows from the number pad, and right from left."""
PLACES = PC_KEYS | {
    EXTENDED | code: name
    for code, name in {
        **{0x1C: "num_enter", 0x1D: "rctrl", 0x35: "num_divide", 0x38: "ralt"},
        **{0x47: "home", 0x48: "up", 0x49: "pageup", 0x4B: "left", 0x4D: "right"},
        **{0x4F: "end", 0x50: "down", 0x51: "pagedown", 0x52: "insert", 0x53: "delete"},
    }.items()
}
SHIFTS = {"lshift": 0x2A, "rshift": 0x36}
"""With both down, Windows sends one release. pyglet gets these right, from raw input."""
WM_KEYUP, WM_SYSKEYUP = 0x101, 0x105
VK_SHIFT = 0x10
VK_TO_SCAN, SCAN_TO_VK = 0, 1
KEEP_DEAD_KEY = 0b100
"""Asking what a key types must not disturb an accent that the player has begun."""
NAVIGATION = range(0x21, 0x2F)
"""The virtual keys from Page Up to Delete."""


class Win32Desktop(Desktop):
    def window_class(self, base: Any) -> Any:
        note = self._note

        class Win32Window(base):  # type: ignore[misc]
            # `wraps` copies the marks by which pyglet finds the handler of a message.
            @functools.wraps(base._event_key)  # noqa: SLF001
            def _event_key(self, message: int, virtual_key: int, details: int) -> Any:
                note(message, virtual_key, details)
                return super()._event_key(message, virtual_key, details)

        return Win32Window

    def key(self, name: str, down: bool) -> None:
        if name in SHIFTS and down:
            self.keyboard.press(SHIFTS[name], name)
        elif name in SHIFTS:
            self.keyboard.release(SHIFTS[name])

    def labels(self, window: Any) -> dict[str, str]:
        user32, no_keys_down, labels = _user32(), bytes(256), {}
        for code, name in PC_CHARACTER_KEYS.items():
            text = ctypes.create_unicode_buffer(8)
            virtual_key = user32.MapVirtualKeyW(code, SCAN_TO_VK)
            # For a dead key the count is -1, and the text is its accent.
            count = user32.ToUnicode(virtual_key, code, no_keys_down, text, 8, KEEP_DEAD_KEY)
            labels[name] = key_label(text.value[: abs(count)])
        return labels

    def _note(self, message: int, virtual_key: int, details: int) -> None:
        if virtual_key == VK_SHIFT:
            return
        code = details >> 16 & 0x1FF
        if not code & 0xFF:  # A program that presses keys may give no scan code.
            code |= _user32().MapVirtualKeyW(virtual_key, VK_TO_SCAN)
            code |= EXTENDED * (virtual_key in NAVIGATION)
        if message in (WM_KEYUP, WM_SYSKEYUP):
            self.keyboard.release(code)
        else:
            self.keyboard.press(code, PLACES.get(code))


def _user32() -> Any:
    from pyglet.libs.win32 import _user32

    return _user32
