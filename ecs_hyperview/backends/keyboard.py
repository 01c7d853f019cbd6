"""Keys as physical places, each named for what a US keyboard has there."""

from collections.abc import Callable


def _row(first: int, names: str) -> dict[int, str]:
    return dict(enumerate(names.split(), first))


PC_CHARACTER_KEYS = {
    **_row(0x0C, "minus equal"),
    **_row(0x10, "q w e r t y u i o p bracketleft bracketright"),
    **_row(0x1E, "a s d f g h j k l semicolon apostrophe grave"),
    **_row(0x2B, "backslash z x c v b n m comma period slash"),
}
"""The keys whose labels follow the layout, by PC scan code. The digits are printed on all."""
PC_KEYS = {
    **PC_CHARACTER_KEYS,
    **_row(0x01, "escape 1 2 3 4 5 6 7 8 9 0"),
    **_row(0x0E, "backspace tab"),
    **_row(0x1C, "enter lctrl"),
    **_row(0x2A, "lshift"),
    **_row(0x36, "rshift num_multiply lalt space capslock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"),
    **_row(0x47, "num_7 num_8 num_9 num_subtract num_4 num_5 num_6 num_add"),
    **_row(0x4F, "num_1 num_2 num_3 num_0"),
    **_row(0x57, "f11 f12"),
}
"""By scan code, which Windows and Linux share for these keys."""


def key_label(character: str) -> str:
    """A character as a key's cap shows it; empty if it cannot be shown."""
    if not character.isprintable() or character.isspace():
        return ""
    # Capitalised, "ß" would be "SS".
    return character.upper() if len(character.upper()) == len(character) else character


class Keyboard:
    """Reports each key once as it goes down, and comes up under the names that it went down by."""

    def __init__(self) -> None:
        self.report: Callable[[str, float], None] = lambda _name, _level: None
        self._down: dict[int, list[str]] = {}

    def press(self, code: int, name: str | None) -> None:
        if name and code not in self._down:
            self._down[code] = [name]
            self.report(name, 1)

    def release(self, code: int) -> None:
        for name in self._down.pop(code, ()):
            self.report(name, 0)

    def release_all(self, but: tuple[str, ...] = ()) -> None:
        """For when the releases will never arrive."""
        for code, names in list(self._down.items()):
            if names[0] not in but:
                self.release(code)

    def typed(self, characters: str) -> None:
        """Presses "plus", which has no place of its own, with the key that has just typed a +."""
        names = next(reversed(self._down.values()), [])
        if characters == "+" and names and not {"plus", "num_add"}.intersection(names):
            names.append("plus")
            self.report("plus", 1)
