"""What online play needs of a backend. No call here blocks, but for `serve` and `close`."""

from collections.abc import Sequence
from typing import Protocol

MAX_MESSAGE = 32 * 1024
"""Bytes. A link that receives a longer message ends."""
MAX_BACKLOG = 256 * 1024
"""Bytes that may wait to be sent or taken. Past that a WebSocket ends, and a channel drops."""


class Link(Protocol):
    """Carries whole messages both ways."""

    @property
    def is_open(self) -> bool: ...
    @property
    def ended(self) -> str | None:
        """Why it has closed or could not open, or None."""

    def send(self, data: bytes) -> None: ...
    def receive(self) -> list[bytes]:
        """The messages that have come since the last call."""

    def close(self) -> None: ...


class DataChannel(Link, Protocol):
    """A WebRTC data channel, unreliable and unordered. Both sides negotiate it as number 0."""

    @property
    def description(self) -> str | None:
        """Its offer or answer in SDP, with all of its candidates, once that is ready."""

    def accept(self, answer: str) -> None:
        """Gives the side that made the offer the other's answer."""


class RemoteClient(Protocol):
    """A server's end of a WebSocket."""

    def send(self, data: bytes) -> None: ...
    def close(self, reason: str) -> None: ...


class Service(Protocol):
    """What a server does. All of its calls come from one thread."""

    def received(self, client: RemoteClient, data: bytes) -> None: ...
    def closed(self, client: RemoteClient) -> None: ...


class Server(Protocol):
    @property
    def url(self) -> str: ...
    def close(self) -> None: ...


class Network(Protocol):
    def connect(self, url: str) -> Link:
        """Opens a WebSocket. What is sent before it is open waits."""

    def data_channel(self, stun: Sequence[str], offer: str | None) -> DataChannel:
        """Answers an offer, or with None makes one. It asks no server but those in `stun`."""

    def serve(self, address: str | None, service: Service) -> Server:
        """Takes WebSockets at HOST or HOST:PORT, by default this machine's on the local network."""
