"""Keeps what a player typed or pasted out of a recording that they did not ask for."""

from dataclasses import replace

from ecs_hyperview.app.replay import Replay
from ecs_hyperview.backends.keyboard import PC_CHARACTER_KEYS
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import CONTROLS, POINTER_SIGNALS, Input, Signal, owned, owner

TEXT_SIGNALS = ("text", "paste")
CHARACTER_KEYS = frozenset(
    (
        *PC_CHARACTER_KEYS.values(),
        *"0123456789",
        *("space", "plus"),
        *(name for name in CONTROLS if name.startswith("num_") and name != "num_enter"),
    )
)


class Redaction:
    """Notes where in a run text was entered, and makes a copy of the recording without it."""

    def __init__(self) -> None:
        self._typing: set[int] = set()
        """The steps whose keys spell text."""
        self._keypad: set[int] = set()
        """The steps whose controls and pointer pick letters from the keyboard on the screen."""
        self._keypad_closed: dict[int, str] = {}
        """By step, the control that would have closed it."""
        self._first_writes: dict[str, int] = {}
        """By a file's name, how many reads had been recorded when the run first wrote it."""
        self._was_typing = self._has_text = False
        self._closer: str | None = None

    def afresh(self) -> "Redaction":
        """One for a recording that starts with this one's reads, and none of its steps."""
        new = Redaction()
        new._first_writes = self._first_writes.copy() if self._has_text else {}
        new._has_text = self._has_text
        return new

    def before_step(self, scene: World) -> None:
        self._was_typing, self._closer = scene.resource(Input).typing, _keypad_closer(scene)

    def after_step(self, scene: World, step: int) -> None:
        """For a step that read any input."""
        keys = scene.resource(Input)
        typed = "".join(signal[1] for signal in keys.devices.consumed if signal[0] == "text")
        # After a stall, one step may enter a field, fill it and leave it.
        was_taken = typed != keys.devices.text
        if self._was_typing or keys.typing or was_taken or keys.devices.text_read:
            self._typing.add(step)
        if self._closer is not None:
            self._keypad.add(step)
            if _keypad_closer(scene) is None:
                self._keypad_closed[step] = self._closer
        self._has_text |= step in self._typing or step in self._keypad

    def note_write(self, name: str, recording: Replay) -> None:
        self._first_writes.setdefault(name, len(recording.reads))

    def apply(self, recording: Replay) -> Replay:
        down: set[str] = set()
        rows = {step: self._signals(step, row, down) for step, row in recording.input.items()}
        # What the run wrote may hold its text. The replay writes such a file again, and reads that.
        written = self._first_writes if self._has_text else {}
        reads = [
            read
            for place, read in enumerate(recording.reads)
            if read.file is None or place < written.get(read.name, place + 1)
        ]
        used = {read.file for read in reads}
        files = [file if place in used else b"" for place, file in enumerate(recording.files)]
        signals = {step: row for step, row in rows.items() if row}
        return replace(recording, input=signals, reads=reads, files=files)

    def _signals(self, step: int, signals: list[Signal], down: set[str]) -> list[Signal]:
        """`down` has the controls that the copy shows to be down. Only those may come up in it."""
        from ecs_hyperview.systems.options import MASK  # On first use.

        kept: list[Signal] = []
        on_keypad = step in self._keypad
        for signal in signals:
            name, value = signal[:2]
            control = owner(name)[1]
            if name in TEXT_SIGNALS:
                kept.append((name, MASK * len(value)))
                continue
            if name == "hide":
                is_shown = value in down
            elif control not in CONTROLS:
                is_shown = not (on_keypad and name in POINTER_SIGNALS)
            elif not value:
                is_shown = name in down
                down.discard(name)
            elif is_shown := not (
                on_keypad or (step in self._typing and control in CHARACTER_KEYS)
            ):
                down.add(name)
            if is_shown:
                kept.append(signal)
        if closer := self._keypad_closed.get(step):
            kept += [(closer, 1), (closer, 0)]
        return kept


def _keypad_closer(scene: World) -> str | None:
    """The control that closes the keyboard on the screen, if that is open."""
    if scene.resource(Input).covered is None:  # No menu has been opened.
        return None
    from ecs_hyperview.components.widgets import UiKeypad, UiMenu

    menus = (menu for _, _, menu in scene.query(UiKeypad, UiMenu))
    return next((owned("pad_b", menu.player) for menu in menus), None)
