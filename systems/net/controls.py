"""From one person's devices to the controls that the shared game hears, and back.

The shared game knows only its own bindings, on a US keyboard. So a key that its player has
rebound is sent as the one that the game binds, and a key that the game has no use for is not sent.
"""

from collections import deque
from collections.abc import Iterable

from ecs_hyperview.systems.input import (
    ACTION_PREFIX,
    BACK,
    CONTROLS,
    GAMEPAD,
    GONE,
    MAX_PASTE,
    POINTER_SIGNALS,
    Input,
    Signal,
    chord,
    owner,
)
from ecs_hyperview.systems.net.signals import LEFT, MAX_STEP_BYTES, RETURNED, pack, unpack

MENU_KEYS = frozenset(
    (
        *("left", "right", "up", "down", "enter", "num_enter", "space", "escape", "tab"),
        *("pageup", "pagedown", "home", "end", "lshift", "rshift", *GAMEPAD),
    )
)
_SPELL_NOTHING = (MENU_KEYS - {"space"}).union(
    ("lctrl", "rctrl", "lalt", "ralt", "mouse_left", "mouse_middle", "mouse_right")
)
POINTER_STEPS = 3
"""The pointer's place is sent no oftener, but with a click."""
MAX_WAITING = MAX_PASTE // 8


class OwnControls:
    """Gathers this peer's input, and gives it out a step at a time."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._held: dict[str, float] = {}
        """By hand."""
        self._supplied: dict[int | None, dict[str, float]] = {}
        """By a pilot, for each player."""
        self._sent: dict[str, float] = {}
        self._waiting: deque[bytes] = deque()
        self._pointer: Signal | None = None
        self._has_moved, self._since_pointer = False, 0

    def hear(self, signals: Iterable[Signal], game: Input, own: Input, in_menu: bool) -> None:
        """Takes what the window reported. `own` has the player's bindings and keyboard layout."""
        for signal in signals:
            if (control := owner(signal[0])[1]) in CONTROLS:
                _set(self._held, control, signal[1])
                self._send_changes(game, own, in_menu)
            else:
                self._pass_on(signal, game)
        self._send_changes(game, own, in_menu)

    def supply(self, signals: list[Signal], game: Input, own: Input, in_menu: bool) -> None:
        """Takes a pilot's. Of one that plays for several, only this seat's part counts."""
        for signal in signals:
            self._supplied.setdefault(owner(signal[0])[0], {})
        for signal in signals:
            player, control = owner(signal[0])
            if not (control in CONTROLS or control.startswith(ACTION_PREFIX)):
                self._pass_on(signal, game)
            elif self._supplied[player].get(control, 0) != signal[1]:
                _set(self._supplied[player], control, signal[1])
                self._send_changes(game, own, in_menu)

    def let_go(self) -> None:
        self._held.clear()

    def take(self) -> bytes:
        """The next step's input."""
        self._since_pointer += 1
        if self._has_moved and self._since_pointer >= POINTER_STEPS:
            self._send_pointer()
        data, waiting = b"", self._waiting
        while waiting and len(data) + len(waiting[0]) <= MAX_STEP_BYTES:
            data += waiting.popleft()
        return data

    def _pass_on(self, signal: Signal, game: Input) -> None:
        if signal[0] in POINTER_SIGNALS:
            self._pointer, self._has_moved = signal, True
        elif signal[0] == "wheel" or (signal[0] in ("text", "paste") and game.typing):
            self._waiting += pack(signal)[: max(MAX_WAITING - len(self._waiting), 0)]

    def _send_pointer(self) -> None:
        if self._pointer:
            self._waiting += pack(self._pointer)
        self._has_moved, self._since_pointer = False, 0

    def _send_changes(self, game: Input, own: Input, in_menu: bool) -> None:
        if len(self._waiting) >= MAX_WAITING:
            return
        wanted = _translated(self._held, game, own, in_menu) if self._held else {}
        for player in (None, self._seat if self._seat in self._supplied else 0):
            wanted |= self._supplied.get(player, {})
        for control in self._sent | wanted:
            pieces = pack((control, wanted.get(control, 0)))
            if pieces != pack((control, self._sent.get(control, 0))):
                if control.startswith("mouse_"):
                    self._send_pointer()  # Another player may have moved it since.
                self._waiting += pieces
        self._sent = wanted


def signals_of(seat: int, data: bytes, game: Input) -> list[Signal]:
    """A seat's input for a step, as the shared game's signals."""
    if data in (LEFT, RETURNED):
        held = [it for it in game.devices.levels if data == LEFT and owner(it)[0] == seat]
        return [*((it, 0.0) for it in held), (GONE if data == LEFT else BACK, seat)]
    signals: list[Signal] = []
    for name, *values in unpack(data):
        if name in CONTROLS or name.startswith(ACTION_PREFIX):
            if name in CONTROLS or not values[0] or name[1:] in game.default_bindings:
                signals.append((f"{seat}:{name}", *values))
        elif game.typing or name not in ("text", "paste"):
            signals.append((name, *values))
    return signals


def _translated(held: dict[str, float], game: Input, own: Input, in_menu: bool) -> dict[str, float]:
    if game.typing:
        return dict(held)
    down, layout = frozenset(held), own.devices.layout
    wanted: dict[str, float] = {}
    kept: set[str] = set(MENU_KEYS) if in_menu else set()
    moved: set[str] = set()
    for action, usual in game.default_bindings.items():
        theirs = [chord(it) for it in usual]
        mine = [chord(it).on_layout(layout) for it in own.rebound.get(action, usual)]
        for it in theirs:
            (kept if mine == theirs else moved).update(it.keys, *it.modifiers)
        pressed = (it for it in mine if mine != theirs and it.fits(down))
        level = max((held.get(key, 0) for it in pressed for key in it.keys), default=0)
        if level and not (
            in_menu and any(key in MENU_KEYS for it in mine for key in down & {*it.keys})
        ):
            groups = (
                (*theirs[0].modifiers, theirs[0].keys) if theirs else [[ACTION_PREFIX + action]]
            )
            wanted |= {group[0]: level for group in groups}

    def is_sent(control: str) -> bool:
        if control in kept or control in moved:
            return control in kept
        return control in _SPELL_NOTHING or game.uses(control)

    return {control: level for control, level in held.items() if is_sent(control)} | wanted


def _set(levels: dict[str, float], control: str, level: float) -> None:
    if level:
        levels[control] = level
    else:
        levels.pop(control, None)
