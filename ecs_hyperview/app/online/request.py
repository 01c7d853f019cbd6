"""What the flags, `hv.net` and the lobby ask of the loop. It imports nothing of the network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ecs_hyperview.core.sharing import SharedPlay
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError

if TYPE_CHECKING:
    from ecs_hyperview.systems.net import Party, TransportSettings

LINK_MARK = "#join="
"""In a page's address, the invitation follows it."""


class CannotPlayError(HyperViewError):
    """An online game could not begin, so there is no replay to keep."""


@dataclass(slots=True, kw_only=True)
class NetOptions:
    players: int = 2
    relay: str | None = None
    address: str | None = None
    stun: Sequence[str] = ()
    lag_seconds: float = 0.0
    loss: float = 0.0
    settings: "TransportSettings | None" = None
    """In place of those that the last three describe, for a test with a network of its own."""


@dataclass(slots=True, kw_only=True)
class OnlineRequest:
    options: NetOptions
    build: Callable[[], World] | None = None
    """Makes the scene that is played together. With None, that is the stack as it stands."""
    party: "Party | None" = None
    """None leaves it to the player, in the lobby."""
    shared: SharedPlay | None = None
    """Set if the whole game was built for online play, as the flags have it."""
