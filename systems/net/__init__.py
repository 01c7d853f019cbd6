"""Online play's protocol. It knows input and hashes, and nothing of the game that they are for."""

from ecs_hyperview.systems.net.controls import OwnControls, signals_of
from ecs_hyperview.systems.net.match import MAX_UNCONFIRMED, Match
from ecs_hyperview.systems.net.messages import (
    MAX_DIGESTS,
    MAX_SEEDS,
    NEVER,
    PROTOCOL,
    DigestReply,
    DigestRequest,
    Hello,
)
from ecs_hyperview.systems.net.party import CAUGHT_UP_STEPS, Party, differing_files, is_same_game
from ecs_hyperview.systems.net.relay import Relay
from ecs_hyperview.systems.net.signals import LEFT, RETURNED
from ecs_hyperview.systems.net.transport import Transport, TransportSettings

__all__ = [
    "CAUGHT_UP_STEPS",
    "LEFT",
    "MAX_DIGESTS",
    "MAX_SEEDS",
    "MAX_UNCONFIRMED",
    "NEVER",
    "PROTOCOL",
    "RETURNED",
    "DigestReply",
    "DigestRequest",
    "Hello",
    "Match",
    "OwnControls",
    "Party",
    "Relay",
    "Transport",
    "TransportSettings",
    "differing_files",
    "is_same_game",
    "signals_of",
]
