"""How a feature knows that its code is running on every peer of an online game.

Such code may run several times for one step, and for steps that never happen. It must not read
what is one player's own, and what it does outside the state goes through `SharedPlay`.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class StepEffects:
    """What one run of a step did outside the state."""

    begun: list[tuple[Hashable, Any]] = field(default_factory=list)
    """The sounds and rumbles, each with what tells it from others."""
    deferred: list[Callable[[], object]] = field(default_factory=list)
    """To be called once the step is confirmed."""
    supplied: list[tuple[Any, ...]] = field(default_factory=list)
    """The signals of a pilot, which are this peer's input."""


class SharedPlay:
    """One peer's view of an online game, or that of its replay."""

    def __init__(self, players: int, seat: int | None = None) -> None:
        self.players, self.seat = players, seat
        self.actor: int | None = None
        """The player whose press is being acted on."""
        self.effects = StepEffects()
        self.unrepeated: dict[Hashable, list[Any]] = {}
        """In a rollback, the effects that were begun before and have not been begun again."""
        self.catching_up = False
        self.seeds: deque[int] = deque()
        """The host's, for the scenes that are made next."""
        self.files: Any = None
        """Stands in for the player's files."""
        self.open_privately: Callable[[Callable[[Any], object]], object] = lambda _: None
        """Calls a function with a scene that only this peer has, drawn over the game."""

    def once(self, key: Hashable, effect: Any) -> Any:
        """Notes an effect. Returns the one that it repeats, if a rollback has taken that back."""
        self.effects.begun.append((key, effect))
        earlier = self.unrepeated.get(key)
        return earlier.pop(0) if earlier else None

    def when_confirmed(self, action: Callable[[], object]) -> None:
        self.effects.deferred.append(action)

    def for_actor(self, action: Callable[[], object]) -> None:
        """As `when_confirmed`, but only on the machine of the player who caused it, if one did."""
        if self.actor in (None, self.seat):
            self.when_confirmed(action)


_SHARED: ContextVar[SharedPlay | None] = ContextVar("shared", default=None)
shared_play: Callable[[], SharedPlay | None] = _SHARED.get
"""Gives None, unless an online game is being built or stepped."""


@contextmanager
def sharing(shared: SharedPlay | None) -> Iterator[None]:
    """With None, the block is this player's own business."""
    token = _SHARED.set(shared)
    try:
        yield
    finally:
        _SHARED.reset(token)
