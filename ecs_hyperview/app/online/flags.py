"""A launch that is online from its start, as `--host` and `--join` ask."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.online import greeting
from ecs_hyperview.app.online.request import OnlineRequest
from ecs_hyperview.app.online.start import new_shared_play
from ecs_hyperview.core.sharing import sharing


@contextmanager
def online_from_launch(launch: Launch, invitation: str | None) -> Iterator[None]:
    """Hosts or joins, or follows a replay that did. The block builds and runs the game."""
    if launch.playback is None:
        request = _connect(launch, invitation)
    else:
        shared = new_shared_play(launch.playback.replay.online[0].players, None)
        request = OnlineRequest(options=launch.net, shared=shared)
    launch.online_request, launch.is_online = request, True
    random.seed(launch.recording.seed)
    try:
        with sharing(request.shared):
            yield
    finally:
        if launch.online_request is not None and request.party is not None:
            request.party.close()  # The game has failed to start.


def _connect(launch: Launch, invitation: str | None) -> OnlineRequest:
    """It is done before the game is built, which needs the host's seeds."""
    if invitation is None:
        party = greeting.open_room(launch.net)
        greeting.wait_until(party, lambda: party.match)
        greeting.print_invitation(party)
    else:
        party = greeting.enter_room(launch.net, invitation)
        greeting.wait_until(party, lambda: party.offered)
    shared = new_shared_play(party.transport.players, party.transport.seat)
    if party.offered:
        launch.recording.seed = greeting.take_seeds(party.offered, launch, shared)
    return OnlineRequest(options=launch.net, party=party, shared=shared)
