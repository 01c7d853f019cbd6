"""One player's input for one step, as bytes. The sender's seat says whose it is."""

import struct
import unicodedata
from collections.abc import Iterator

from ecs_hyperview.systems.input import ACTION_PREFIX, CONTROLS, Signal

MAX_STEP_BYTES = 40
"""What one player may send for one step. The rest waits for the next."""
MAX_TEXT_BYTES = MAX_STEP_BYTES - 3
MAX_POINTER = 1e6
"""Pixels."""

_CONTROLS = sorted(CONTROLS)
_CODES = {name: code for code, name in enumerate(_CONTROLS)}
_SCREEN, _POINTER, _WHEEL, _TEXT, _PASTE, _ACTION = range(240, 246)
_FORMS = {_SCREEN: struct.Struct("<hh"), _POINTER: struct.Struct("<ff"), _WHEEL: struct.Struct("b")}
_QUARTERS = 4
"""The HUD's pointer and the wheel travel in quarters of a pixel and of a notch."""
_TOP = 255

LEFT, RETURNED = b"\xfe", b"\xff"
"""A step's whole input, for a player who drops or comes back. No player can send these."""


def pack(signal: Signal) -> list[bytes]:
    """A long text takes several pieces, and what cannot be sent takes none."""
    name, value = signal[:2]
    if name == "screen_pointer":
        place = (round(_clamped(it * _QUARTERS, 2**15 - 1)) for it in signal[1:])
        return [bytes((_SCREEN,)) + _FORMS[_SCREEN].pack(*place)]
    if name == "pointer":
        x, y = (_clamped(it, MAX_POINTER) for it in signal[1:])
        return [bytes((_POINTER,)) + _FORMS[_POINTER].pack(x, y)]
    if name == "wheel":
        return [bytes((_WHEEL,)) + _FORMS[_WHEEL].pack(round(_clamped(value * _QUARTERS, 127)))]
    if name in ("text", "paste"):
        return [bytes((_TEXT if name == "text" else _PASTE, len(it))) + it for it in _cut(value)]
    if name in _CODES:
        return [bytes((_CODES[name], round(value * _TOP)))]
    action = name.removeprefix(ACTION_PREFIX).encode(errors="replace")
    whole = bytes((_ACTION, len(action) % 256)) + action + bytes((round(value * _TOP),))
    return [whole] if len(action) <= MAX_TEXT_BYTES else []


def unpack(data: bytes) -> list[Signal]:
    """Raises ValueError for what `pack` could not have written."""
    if len(data) > MAX_STEP_BYTES:
        raise ValueError("too much input for one step")
    try:
        return list(_signals(data))
    except (IndexError, struct.error):
        raise ValueError("an unknown or unfinished signal") from None


def _signals(data: bytes) -> Iterator[Signal]:
    while data:
        code, data = data[0], data[1:]
        if form := _FORMS.get(code):
            numbers, data = form.unpack_from(data), data[form.size :]
            if not all(abs(it) <= MAX_POINTER for it in numbers):
                raise ValueError("a pointer out of range")
            if code == _POINTER:
                yield ("pointer", *numbers)
            else:
                name = "wheel" if code == _WHEEL else "screen_pointer"
                yield (name, *(it / _QUARTERS for it in numbers))
        elif code in (_TEXT, _PASTE, _ACTION):
            size = data[0]
            text, data = struct.unpack_from(f"{size}s", data, 1)[0].decode(), data[1 + size :]
            if text != _printable(text):
                raise ValueError("a control character")
            if code == _ACTION:
                yield (ACTION_PREFIX + text, data[0] / _TOP)
                data = data[1:]
            else:
                yield ("text" if code == _TEXT else "paste", text)
        else:
            yield (_CONTROLS[code], data[0] / _TOP)
            data = data[1:]


def _cut(text: str) -> Iterator[bytes]:
    rest = _printable(" ".join(text.split("\n")).replace("\t", " ")).encode()
    while rest:
        yield (piece := rest[:MAX_TEXT_BYTES].decode(errors="ignore").encode())
        rest = rest[len(piece) :]


def _printable(text: str) -> str:
    return "".join(it for it in text if unicodedata.category(it) not in ("Cc", "Cs"))


def _clamped(value: float, most: float) -> float:
    return min(max(value, -most), most)
