"""Online play from code: `hv.net.host` and `hv.net.join`. See docs/online.md."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ecs_hyperview.app.launch import current_launch
from ecs_hyperview.app.online.request import OnlineRequest
from ecs_hyperview.app.stack import layers_of
from ecs_hyperview.backends import backend
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.core.world import World

__all__ = ["host", "join", "player_count"]

_Build = Callable[[], World]


def host(
    scene: World,
    players: int = 2,
    relay: str | None = None,
    *,
    build: _Build | None = None,
    address: str | None = None,
    stun: Sequence[str] = (),
) -> str:
    """Opens a room, and prints and returns its invitation. `run` plays once all have joined.

    `relay` is the URL of a `hyperview relay`. With none, this process runs one at `address`.
    What is played is the scene's stack as it stands, or else the scene that `build()` makes.
    """
    if not (
        request := _ask(scene, build, players=players, relay=relay, address=address, stun=stun)
    ):
        return ""
    from ecs_hyperview.app.online import greeting

    party = request.party = greeting.open_room(request.options)
    if not backend().page_url():  # A page cannot wait. Its loop shows the invitation.
        greeting.wait_until(party, lambda: party.match)
        greeting.print_invitation(party)
    layers_of(scene).online_request = request
    return greeting.invitation_of(party)


def join(
    scene: World,
    invitation: str,
    *,
    build: _Build | None = None,
    watch: bool = False,
    stun: Sequence[str] = (),
) -> None:
    """Enters a room, as the next player or, if there is no place or with `watch`, a spectator."""
    if request := _ask(scene, build, stun=stun):
        from ecs_hyperview.app.online import greeting

        request.party = greeting.enter_room(request.options, invitation, watch=watch)
        layers_of(scene).online_request = request


def lobby(
    scene: World,
    build: _Build | None = None,
    *,
    players: int = 2,
    relay: str | None = None,
    address: str | None = None,
    stun: Sequence[str] = (),
) -> None:
    """Opens a screen for hosting and joining, over the scene, which waits.

    All must begin alike. So where the scene has been played, as a title screen has, give `build`:
    a function that makes the scene to be played together.
    """
    if request := _ask(scene, build, players=players, relay=relay, address=address, stun=stun):
        layers_of(scene).online_request = request


def player_count() -> int:
    """How many places the online game has that is being built or stepped, or else 0."""
    return shared.players if (shared := shared_play()) else 0


def _ask(scene: World, build: _Build | None, **given: Any) -> OnlineRequest | None:
    """None where nothing is to be contacted: in a game that is online already, and in a replay."""
    launch = current_launch()
    options = replace(launch.net, **{name: it for name, it in given.items() if it or it == 0})
    request = OnlineRequest(options=options, build=build)
    if shared_play() is None and launch.playback is not None:
        layers_of(scene).online_request = request
    is_live = shared_play() is None and launch.playback is None and launch.driver is None
    return request if is_live else None
