"""Bindings, made of controls and chords. A KeyMap shares bindings among scenes."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.systems.input.controls import ACTION_PREFIX, CONTROLS, EITHER_SIDE, MAX_PLAYERS

DEFAULT_BINDINGS = {
    "left": "left a pad_left stick_left",
    "right": "right d pad_right stick_right",
    "up": "up w pad_up stick_up",
    "down": "down s pad_down stick_down",
    "action": "space pad_a",
    "start": "enter pad_start",
    "pause": "p pad_back",
}
OTHER_NAMES = {"return": "enter", "esc": "escape", "control": "ctrl", "click": "mouse_left"}
"""What other libraries call some controls; too unlike ours for `nearest` to suggest."""


@dataclass(slots=True)
class Preferences:
    """What the players have chosen. The scenes of a stack share one."""

    rebound: dict[int, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    """By player, and then by action."""
    fullscreen: bool | None = None

    def absorb(self, other: "Preferences") -> None:
        """Takes on what was chosen in a scene before it came onto the stack."""
        for player, actions in other.rebound.items():
            self.rebound.setdefault(player, {}).update(actions)
        if other.fullscreen is not None:
            self.fullscreen = other.fullscreen


class Chord(NamedTuple):
    """One entry of a binding. A plain control is a chord with no modifiers."""

    modifiers: tuple[tuple[str, ...], ...]
    """One control of each group must be down already."""
    keys: tuple[str, ...]
    """Any of these completes it."""

    def fits(self, down: frozenset[str]) -> bool:
        return not any(map(down.isdisjoint, self.modifiers))

    def on_layout(self, labels: Mapping[str, str]) -> "Chord":
        """A shortcut follows the letter on the key: Ctrl+Z is not Ctrl+Y in Germany."""
        if not (self.modifiers and labels and len(self.keys[0]) == 1):
            return self
        places = [place for place, label in labels.items() if label == self.keys[0].upper()]
        return self._replace(keys=(places[0],)) if places else self


@functools.lru_cache(maxsize=4096)
def chord(entry: str) -> Chord:
    """The meaning of an entry that `expand` has let through."""
    parts = [entry] if entry.startswith(ACTION_PREFIX) else entry.split("+")
    *modifiers, keys = (EITHER_SIDE.get(part, (part,)) for part in parts)
    return Chord(tuple(modifiers), keys)


def expand(names: str | Iterable[str]) -> tuple[str, ...]:
    """The entries of a binding. Raises ValueError for a name that is no control or chord."""
    text = names if isinstance(names, str) else " ".join(map(str, names))
    return tuple(entry for name in text.split() for entry in entries(name, ()))


def entries(name: str, actions: Iterable[str]) -> tuple[str, ...]:
    """What one name stands for. `actions` are only for advice."""
    if name in CONTROLS:
        return (name,)
    if name in EITHER_SIDE:
        return EITHER_SIDE[name]
    if len(parts := str(name).split("+")) > 1 and all(parts):
        controls = [control for part in parts for control in entries(part, ())]
        if len(set(controls)) < len(controls):
            raise ValueError(f"the chord {name!r} has one key twice")
        return (name,)
    guess = "ctrl+plus" if name == "ctrl++" else OTHER_NAMES.get(str(name).lower())
    guess = guess or nearest(str(name), (*actions, *CONTROLS, *EITHER_SIDE))
    advice = f"did you mean {guess!r}?" if guess else "scene.input.bind gives an action its keys"
    raise ValueError(f"there is no action, key or button called {name!r}; {advice}")


class KeyMap:
    """Actions for every scene that has it as a resource, unless that scene binds them itself.

    `scene.stack.add_resource(KeyMap())` gives it to the whole stack, and to its saves.
    """

    @functools.cached_property
    def _players(self) -> dict[int, dict[str, tuple[str, ...]]]:
        # A load makes one of our resources without calling its class.
        return {}

    def bind(self, player: int = 0, /, **actions: str | Iterable[str]) -> "KeyMap":
        """`bind(jump="space pad_a")`, or for another player `bind(1, jump="w")`. Returns itself."""
        if player not in range(MAX_PLAYERS):
            raise ValueError(f"there is no player {player!r}; write bind(jump='space')")
        wanted = {name: expand(controls) for name, controls in actions.items()}
        self._players.setdefault(player, {}).update(wanted)
        return self

    def bind_defaults(self, player: int = 0) -> "KeyMap":
        """Binds what `scene.input.bind_defaults` does. Returns itself."""
        return self.bind(player, **DEFAULT_BINDINGS)

    def actions(self, player: int = 0) -> Mapping[str, tuple[str, ...]]:
        """The controls of each of a player's actions."""
        return self._players.get(player, {})

    @property
    def last_player(self) -> int:
        """The highest number that has bindings. Not for games."""
        return max(self._players, default=0)

    def save_state(self) -> dict[str, Any]:
        return {
            str(player): {name: " ".join(controls) for name, controls in actions.items()}
            for player, actions in sorted(self._players.items())
        }

    def load_state(self, data: Mapping[str, Any]) -> None:
        """An action that is newer than the save keeps its controls."""
        loaded = KeyMap()
        for player, actions in data.items():
            loaded.bind(int(player), **actions)
        for number in range(MAX_PLAYERS):
            if actions := loaded.actions(number):
                self.bind(number, **actions)
