"""The raw state of the devices from one step to the next.

Whatever changes that state is a signal, so a replay repeats it by repeating the signals. That holds
for what the engine decides between steps too: a recording without such a signal plays without it.
"""

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.systems.input.bindings import Preferences
from ecs_hyperview.systems.input.controls import HELD_LEVEL, LEFT_BUTTON, MOUSE_BUTTONS, owner

Signal: TypeAlias = tuple[Any, ...]
"""One change of a device: `(control, level)`, `("screen_pointer", x, y)`, `("pointer", x, y)`,
`("wheel", notches)`, `("text", characters)`, `("paste", characters)`, `("layout", labels)`,
`("pads", players)`, `("fullscreen", 0 or 1)`, `("hide", control)`, `(GONE, player)`,
`(BACK, player)` or DROP. A control that is one player's has the name that `owned` gives it."""

POINTER_SIGNALS = ("pointer", "screen_pointer")
GONE, BACK = "player_left", "player_returned"
DROP = ("drop", LEFT_BUTTON)
"""The pointer lets go of the entity or Button that it holds."""


class Rumble(NamedTuple):
    """A rumble that waits for the window."""

    player: int | None
    """None for every pad."""
    strength: float
    seconds: float


class Devices:
    """Queues signals as they arrive, and turns them into one step's levels and edges."""

    __rollback__ = (
        *("queue", "levels", "pressed", "pressed_with", "released", "captured", "pointer"),
        *("press_pointer", "wheel", "text", "layout", "taken", "seen", "notices", "joined"),
        *("pads", "leaving", "_by_hand", "_idle_releases"),
    )

    def __init__(self) -> None:
        self.queue: list[Signal] = []
        """Signals that wait for the next step."""
        self.dictated: list[Signal] | None = None
        """If set, the next step reads these in place of the queue. A replay sets it."""
        self.consumed: list[Signal] = []
        """The signals that this step read."""
        self.levels: dict[str, float] = {}
        """Controls that are not at rest, from 0 to 1."""
        self.pressed: dict[str, float] = {}
        """Controls that went down in this step, with their level at that moment."""
        self.pressed_with: dict[str, tuple[str, ...]] = {}
        """What was down already at each control's latest press."""
        self.released: set[str] = set()
        self.captured: set[str] = set()
        """Controls that are down, but hidden from the game until they come up."""
        self.pointer: Signal | None = None
        """The latest pointer signal; None until the pointer has been seen."""
        self.press_pointer: Signal | None = None
        """Where a mouse button went down in this step."""
        self.wheel = 0.0
        self.text = ""
        self.text_read = False
        """Whether the game has read this step's text, so that a crash file hides its keys."""
        self.layout: dict[str, str] = {}
        """The labels of the keys that differ from a US keyboard's."""
        self.taken: set[str] = set()
        """Controls whose latest press this scene has acted on."""
        self.seen: set[str] = set()
        """Controls that went down in this step, and whose level the scene has read."""
        self.notices: list[Signal] = []
        """The "hide" and DROP signals that the next step reads first. They show at once."""
        self.joined: set[int] = set()
        self.pads: frozenset[int] = frozenset()
        """The players whose pads are plugged in."""
        self.preferences = Preferences()
        self.leaving: set[int] = set()
        """The players whose pads the window has yet to free."""
        self.rumbles: deque[Rumble] = deque(maxlen=64)
        self._by_hand: set[str] = set()
        """Controls that a player moves, who cannot choose the step as a program does."""
        self._idle_releases: dict[str, None] = {}
        """Releases that changed nothing here, but may in the devices that this takes over."""

    def reset(self) -> None:
        """As if nothing had ever been touched. The players' preferences stay."""
        vars(self).update(vars(Devices()), preferences=self.preferences)

    def send(self, signal: Signal) -> None:
        """Queues a signal. Of a run of pointer movements only the last is kept."""
        if _is_sent_online(signal):
            return
        if signal[0] in POINTER_SIGNALS and self.queue and self.queue[-1][0] in POINTER_SIGNALS:
            self.queue.pop()
        self.queue.append(signal)

    def set_level(self, control: str, level: float, *, by_hand: bool = False) -> None:
        """Queues a control's new level, unless it is at that level or on its way there."""
        if _is_sent_online((control, level)):
            return
        if by_hand:
            self._by_hand.add(control)
        queued = (signal[1] for signal in reversed(self.queue) if signal[0] == control)
        coming = next(queued, None)
        if (self.levels.get(control, 0) if coming is None else coming) != level:
            self.queue.append((control, level))
        elif coming is None and not level:
            self._idle_releases[control] = None

    def begin_step(self) -> list[Signal]:
        """Forgets the last step's edges and returns the signals that this step must `apply`."""
        if self.dictated is None:
            due = self._count_due() if self.queue else 0
            self.consumed, self.queue = self.notices + self.queue[:due], self.queue[due:]
        else:
            self.consumed, self.queue = self.dictated, []
        self.notices, self.dictated = [], None
        self._idle_releases.clear()
        self._forget_edges()
        return self.consumed

    def _forget_edges(self) -> None:
        self.pressed.clear()
        self.released.clear()
        self.seen.clear()
        self.text_read = False
        self.press_pointer, self.wheel, self.text = None, 0.0, ""

    def _count_due(self) -> int:
        """How much of the queue this step reads.

        A press that would mask a release waits. So does a player's second click, since a step has
        one place for the pointer.
        """
        queue, due = self.queue, len(self.queue)
        for control in {signal[0] for signal in queue} & {*MOUSE_BUTTONS, *self._by_hand}:
            moves = [(i, s[1] >= HELD_LEVEL) for i, s in enumerate(queue) if s[0] == control]
            was_down, ends_down = self.levels.get(control, 0) >= HELD_LEVEL, moves[-1][1]
            first_release = next((i for i, down in moves if not down), len(queue))
            again = [i for i, down in moves if down and i > first_release]
            one_by_one = control in MOUSE_BUTTONS and control in self._by_hand
            if again and (was_down or ends_down or one_by_one):
                waiting = again[0 if one_by_one else -1]
                # The pointer's move to the new press waits with it.
                due = min(due, waiting - (queue[waiting - 1][0] in POINTER_SIGNALS))
        return due

    def apply(self, signal: Signal) -> int:
        """Returns 1 if the signal presses a control, -1 if it releases one, and otherwise 0."""
        name, value = signal[:2]
        if name in POINTER_SIGNALS:
            self.pointer = signal
        elif name == "wheel":
            self.wheel += value
        elif name == "text":
            self.text += value
        elif name == "layout":
            self.layout = value
        elif name == "pads":
            self.pads = frozenset(value)
        elif name == "fullscreen":
            self.preferences.fullscreen = bool(value)
        elif name == "hide":
            if self.levels.get(value, 0) >= HELD_LEVEL:
                self.captured.add(value)
        elif name not in ("paste", GONE, BACK) and signal != DROP:
            return self._move(name, value)
        return 0

    def _move(self, control: str, level: float) -> int:
        edge = (level >= HELD_LEVEL) - (self.levels.pop(control, 0) >= HELD_LEVEL)
        if edge > 0:
            down = (name for name, other in self.levels.items() if other >= HELD_LEVEL)
            self.pressed_with[control] = tuple(down)
        if level:
            self.levels[control] = level
        if edge > 0:
            self.pressed[control] = level
            self.taken.discard(control)
            if owner(control)[1] in MOUSE_BUTTONS:
                self.press_pointer = self.pointer
        elif edge < 0 and control in self.captured:
            self.captured.remove(control)
        elif edge < 0:
            self.released.add(control)
        return edge

    def capture(self, control: str) -> None:
        """Hides from the game the press that was just applied, and its release."""
        self.pressed.pop(control, None)
        self.captured.add(control)

    def level(self, controls: Iterable[str]) -> float:
        """The highest level among the controls. A press shorter than a step lasts for that step."""
        shown = (n for n in controls if n not in self.captured and ("hide", n) not in self.notices)
        return float(max(map(self._level, shown), default=0.0))

    def _level(self, control: str) -> float:
        level = self.levels.get(control, 0.0)
        if control in self.pressed:
            self.seen.add(control)
        return level if level >= HELD_LEVEL else self.pressed.get(control, level)

    def take_over(self, other: "Devices") -> None:
        """Continues from another scene's devices: what is down stays down, and is no new press."""
        self.levels, other.levels = other.levels, {}
        self.captured, other.captured = other.captured, set()
        supplied, self.queue, other.queue = self.queue, other.queue, []
        for control in list(self._idle_releases):
            self.set_level(control, 0.0)
        self.queue += supplied
        self.notices += [notice for notice in other.notices if notice != DROP]
        other.notices = [notice for notice in other.notices if notice == DROP]
        self.pointer, self.layout = other.pointer, other.layout
        self.pressed_with, self.pads = dict(other.pressed_with), other.pads
        self._by_hand |= other._by_hand  # noqa: SLF001
        other.taken.clear()
        other._idle_releases.clear()  # noqa: SLF001
        self._forget_edges()


def _is_sent_online(signal: Signal) -> bool:
    """What is supplied for a player of an online game goes by way of the network."""
    shared = shared_play()
    if shared is None or (owner(signal[0])[0] or 0) >= shared.players:
        return False
    shared.effects.supplied.append(signal)
    return True
