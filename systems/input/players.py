"""`scene.input.player(n)`: one of several people at one machine."""

from dataclasses import dataclass

from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input.actions import Actions, ActionTable
from ecs_hyperview.systems.input.controls import GAMEPAD


@dataclass(slots=True, frozen=True)
class PlayerJoined:
    """A player pressed their first button or key."""

    player: int
    """Their number, from 0."""


@dataclass(slots=True, frozen=True)
class PlayerLeft:
    """A player of an online game has dropped out. Their controls are at rest from now on."""

    player: int
    """Their number, from 0."""


@dataclass(slots=True, frozen=True)
class PlayerReturned:
    """Someone has taken the place of a player who had dropped out of an online game."""

    player: int
    """Their number, from 0."""


@dataclass(slots=True, frozen=True)
class PadChanged:
    """A player got a pad, or theirs was unplugged."""

    player: int
    """Their number, from 0."""
    connected: bool
    """Whether they have one now."""


class PlayerInput(Actions):
    """Binds, reads and supplies as `scene.input` does, with one player's bindings and pad."""

    def __init__(self, world: World, scenes: Actions, table: ActionTable, number: int) -> None:
        super().__init__(world, scenes.devices, table, number, lambda: scenes.default_bindings)
        self.number = number
        """From 0."""

    @property
    def joined(self) -> bool:
        """Whether they have pressed a button of their pad, or a key that they have bound."""
        return self.number in self.devices.joined

    @property
    def connected(self) -> bool:
        """Whether they have a pad, and it is plugged in."""
        return self.number in self.devices.pads

    def leave(self) -> None:
        """Gives up their place. Their pad joins anew with its next button."""
        self.devices.joined.discard(self.number)
        self.devices.leaving.add(self.number)

    def has_bound(self, control: str) -> bool:
        """Whether one of their actions has this control. Not for games."""
        return any(control in controls for controls in self.bindings.values())

    @property
    def wants_pad(self) -> bool:
        """False for one who is bound to keys alone, whom a new pad passes over. Not for games."""
        return not self._known() or any(map(self.uses, GAMEPAD))
