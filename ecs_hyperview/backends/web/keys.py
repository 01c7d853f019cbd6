"""The names of keys, by the `code` that a browser gives to each place on a keyboard."""

import string

_SAME = """Space Enter Escape Tab Backspace Delete Insert CapsLock Home End PageUp PageDown Minus
Equal Comma Period Slash Backslash Semicolon BracketLeft BracketRight"""
_SIDES = {"Left": "l", "Right": "r"}

KEYS = {
    **{code: code.lower() for code in _SAME.split()},
    **{f"Key{letter.upper()}": letter for letter in string.ascii_lowercase},
    **{f"Digit{digit}": digit for digit in string.digits},
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
    **{f"Arrow{way.title()}": way for way in ("left", "right", "up", "down")},
    **{
        f"Numpad{name.title()}": f"num_{name}"
        for name in (*string.digits, "add", "subtract", "multiply", "divide", "enter")
    },
    **{
        f"{code}{side}": f"{letter}{name}"
        for code, name in (("Shift", "shift"), ("Control", "ctrl"), ("Alt", "alt"))
        for side, letter in _SIDES.items()
    },
    "Quote": "apostrophe",
    "Backquote": "grave",
}
