"""Opening or entering a room, and agreeing on the game that is played in it."""

import time
from collections.abc import Callable
from urllib.parse import quote

from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.layers import Layers
from ecs_hyperview.app.online.fingerprint import key_of
from ecs_hyperview.app.online.request import LINK_MARK, NetOptions
from ecs_hyperview.app.replay import SOLVER
from ecs_hyperview.backends import backend
from ecs_hyperview.core.sharing import SharedPlay
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.systems.net import (
    MAX_SEEDS,
    PROTOCOL,
    Hello,
    Party,
    Transport,
    TransportSettings,
    differing_files,
)

POLL_SECONDS = 0.005


def open_room(options: NetOptions) -> Party:
    settings = _settings(options)
    where = {"relay": options.relay, "address": options.address}
    return Party(Transport.host(options.players, settings, **where), settings.clock, hosts=True)


def enter_room(options: NetOptions, invitation: str, *, watch: bool = False) -> Party:
    settings = _settings(options)
    return Party(Transport.join(invitation, settings, watch=watch), settings.clock, hosts=False)


def wait_until(party: Party, done: Callable[[], object]) -> None:
    """For the time before there is a loop."""
    party.poll()
    while not done():
        if party.is_abandoned:
            reason = why_abandoned(party)
            party.close()
            raise HyperViewError(reason)
        time.sleep(POLL_SECONDS)
        party.poll()


def invitation_of(party: Party) -> str:
    """In a browser it is a link to this page. It is empty until the relay has answered."""
    invitation, page = party.transport.invitation or "", backend().page_url().partition("#")[0]
    return f"{page}{LINK_MARK}{quote(invitation, safe=':/')}" if page and invitation else invitation


def print_invitation(party: Party) -> None:
    print(f"Invitation: {invitation_of(party)}", flush=True)


def why_abandoned(party: Party) -> str:
    cause = party.transport.ended or "its players have left"
    verb = "host" if party.hosts else "join"
    return f"the online game is over: {cause}" if party.has_begun else f"cannot {verb}: {cause}"


def take_seeds(hello: Hello, launch: Launch, shared: SharedPlay) -> int:
    """Has the scenes that are made next get the host's seeds. Returns that of `random`."""
    shared.seeds.extend(map(int, hello.scene_seeds))
    launch.first_seed, launch.seed_shift = 0, int(hello.seed_shift)
    return int(hello.seed)


def describe(
    layers: Layers, launch: Launch, seed: int, scene_seeds: list[int], files: dict[str, int]
) -> Hello:
    state = key_of(" ".join(state_hash(layer.scene) for layer in layers.items)).to_bytes(4)
    seeds = list(map(str, scene_seeds[:MAX_SEEDS]))
    digests = {key_of(name): digest for name, digest in files.items()}
    return Hello((PROTOCOL, SOLVER), str(seed), str(launch.seed_shift), seeds, state, digests)


def difference(own: Hello, other: Hello, files: dict[str, int]) -> str:
    """Why two peers cannot play. It shows nothing that the other sent."""
    if own.version != other.version:
        return "has a different version of ecs_hyperview"
    keys = set(differing_files(own, other))
    if names := [name for name in files if key_of(name) in keys]:
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        return f"has different code or assets: {', '.join(names[:3])}{more}"
    return (
        "has a different game, or one that begins differently: build it from the same seed and "
        "files and, if it has been played already, give the lobby a function that builds it anew"
    )


def _settings(options: NetOptions) -> TransportSettings:
    return options.settings or TransportSettings(
        stun=options.stun, lag_seconds=options.lag_seconds, loss=options.loss
    )
