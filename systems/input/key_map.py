"""Bindings that live above the scenes."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from ecs_hyperview.systems.input.bindings import DEFAULT_BINDINGS, expand
from ecs_hyperview.systems.input.controls import MAX_PLAYERS


class KeyMap:
    """Actions for every scene that has it as a resource, unless that scene binds them itself.

    `scene.stack.add_resource(KeyMap())` gives it to the whole stack, and to its saves.
    """

    @cached_property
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
