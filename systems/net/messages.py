"""What peers tell each other, in MessagePack. Decoding checks every type and range."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

from ecs_hyperview.systems.net.relay import MAX_PLAYERS

PROTOCOL = 1
NEVER = 2**24
"""Later than any step: three days of play."""
MAX_RUN_STEPS = 2000
MAX_SEEDS = 200
MAX_DIGESTS = 2000

Step: TypeAlias = Annotated[int, Meta(ge=0, le=NEVER)]
Digest: TypeAlias = Annotated[bytes, Meta(max_length=8)]
Number: TypeAlias = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,100}\Z")]
"""A seed, as text, since it may be too long for MessagePack."""
Key: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]
Digests: TypeAlias = Annotated[dict[Key, Key], Meta(max_length=MAX_DIGESTS)]
TreePath: TypeAlias = Annotated[tuple[Key, ...], Meta(max_length=8)]


class Run(msgspec.Struct, array_like=True):
    """One player's input for `count` steps."""

    first: Step
    count: Annotated[int, Meta(ge=0, le=MAX_RUN_STEPS)]
    data: bytes
    """For each step that has any: the steps since the last such, a length, and the input."""

    @property
    def last(self) -> int:
        return self.first + self.count - 1


Runs: TypeAlias = Annotated[list[Run], Meta(max_length=MAX_PLAYERS)]


class Hello(msgspec.Struct, array_like=True, tag=0):
    """The game that a peer has. The leader sends its own first, and a newcomer answers."""

    version: tuple[int, int]
    """Of the protocol and of the solver."""
    seed: Number
    seed_shift: Number
    scene_seeds: Annotated[list[Number], Meta(max_length=MAX_SEEDS)]
    state: Digest
    files: Digests
    """By a digest of each file's name, that of its content."""


class Fetch(msgspec.Struct, array_like=True, tag=1):
    """One who is not playing asks for the confirmed input."""

    after: Step
    ready: bool
    """Whether they have caught up, and would play."""


class Confirmed(msgspec.Struct, array_like=True, tag=2):
    runs: Runs
    check: tuple[Step, Digest]


class Roster(msgspec.Struct, array_like=True, tag=3):
    """The leader says who plays, and from or until which step."""

    epoch: Step
    present: Annotated[list[Annotated[int, Meta(ge=0)]], Meta(max_length=MAX_PLAYERS)]
    runs: Runs
    """Each seat's input that the leader has and has not confirmed."""


class Inputs(msgspec.Struct, array_like=True, tag=4):
    """A datagram. It repeats all of the sender's input that has not been acknowledged."""

    epoch: Step
    step: Step
    lead: Annotated[int, Meta(ge=-127, le=127)]
    """How far that step is beyond the latest that it has heard of the receiver."""
    ack: Step
    have: Step | None
    """Up to where it has the input of all but these two, if there are more."""
    check: tuple[Step, Digest]
    """A confirmed step, and the hash of the state after it."""
    run: Run


class DigestRequest(msgspec.Struct, array_like=True, tag=5):
    """After a desync: asks for the digests of the parts of one part of the state."""

    path: TreePath


class DigestReply(msgspec.Struct, array_like=True, tag=6):
    path: TreePath
    digests: Digests


Message: TypeAlias = Hello | Fetch | Confirmed | Roster | Inputs | DigestRequest | DigestReply
encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Message).decode


def decode(data: bytes) -> Message | None:
    try:
        message: Message = _decode(data)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None
    return message
