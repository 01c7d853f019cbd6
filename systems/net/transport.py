"""One peer's way to the others in its room: a data channel where one opens, or else the relay."""

import heapq
import ipaddress
import random
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ecs_hyperview.backends import backend
from ecs_hyperview.backends.network import MAX_MESSAGE, DataChannel, Network, Server
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.systems.net.relay import (
    MAX_PLAYERS,
    MAX_SPECTATORS,
    RELAY,
    SECRET_BYTES,
    VERSION,
    Notice,
    RateLimit,
    Relay,
    Request,
)

MAX_PAYLOAD = MAX_MESSAGE - 2
"""The longest reliable message, in bytes."""
MAX_DATAGRAM = 1100
"""The longest unreliable one, which then fits in one packet."""
DIRECT_SECONDS = 0.5
"""After so long with nothing from a peer's data channel, datagrams go by the relay as well."""

_INVITATION = re.compile(r"(wss?://[^\s#]+)/([0-9a-fA-F]{32})")


class Envelope(IntEnum):
    """The first byte of what one peer sends another through the relay."""

    DATAGRAM = 0
    RELIABLE = 1
    OFFER = 2
    ANSWER = 3


class SeatTaken(NamedTuple):
    seat: int


class SeatLeft(NamedTuple):
    seat: int


class Delivery(NamedTuple):
    seat: int
    """Who sent it. A peer cannot choose this."""
    data: bytes
    reliable: bool


@dataclass(slots=True, kw_only=True)
class TransportSettings:
    stun: Sequence[str] = ()
    """STUN servers, such as "stun:example.org:3478", for a direct path between two networks."""
    lag_seconds: float = 0.0
    """Added to the round trip: half as this peer sends, and half as it receives."""
    jitter_seconds: float = 0.0
    """Each way, up to half of this is added or taken off."""
    loss: float = 0.0
    """The share of datagrams that are dropped, each way."""
    network: Network | None = None
    """In place of the backend's."""
    clock: Callable[[], float] = time.monotonic
    chance: random.Random = field(default_factory=random.Random)


@dataclass(slots=True)
class RemotePeer:
    limit: RateLimit
    channel: DataChannel | None = None
    offers: bool = False
    """Whether we make the offer: the later to come does."""
    described: bool = False
    heard_directly: float = float("-inf")


def parse_invitation(text: str) -> tuple[str, bytes]:
    """The relay's URL and the room's secret, from an invitation or a link that holds one."""
    if not (found := _INVITATION.search(unquote(text[:2000]))):
        raise HyperViewError(
            f"{text[:100]!r} is not an invitation, which looks like ws://HOST:PORT/ and then "
            "32 letters and digits"
        )
    return found[1], bytes.fromhex(found[2])


class Transport:
    """Call `poll` once a frame. Seats below `players` are the players'; the rest watch."""

    def __init__(
        self,
        url: str,
        request: bytes,
        settings: TransportSettings,
        server: tuple[Server, Relay] | None = None,
    ) -> None:
        self.seat: int | None = None
        """This peer's, once the relay has given it."""
        self.players = 0
        self.invitation: str | None = None
        self.peers: dict[int, RemotePeer] = {}
        """The other seats that are taken."""
        self.ended: str | None = None
        """Why the relay is out of reach. Data channels that are open go on."""
        self.bytes_sent = 0
        self._url, self._settings, self._server = url, settings, server
        self._network = settings.network or backend().network()
        self._link = self._network.connect(url)
        self._link.send(bytes((VERSION,)) + request)
        self._delayed: list[tuple[float, int, Callable[[], object]]] = []
        self._serial = 0
        self._events: list[SeatTaken | SeatLeft | Delivery] = []

    @classmethod
    def host(
        cls,
        players: int,
        settings: TransportSettings,
        *,
        relay: str | None = None,
        address: str | None = None,
    ) -> "Transport":
        """Opens a room at the URL `relay`, or else on a relay of its own at `address`."""
        if players not in range(2, MAX_PLAYERS + 1):
            raise HyperViewError(f"a game is for 2 to {MAX_PLAYERS} players, not {players!r}")
        request = bytes((Request.HOST, players))
        if relay is not None:
            if not re.fullmatch(r"wss?://[^\s#]+", relay):
                raise HyperViewError(f"the relay is {relay!r}; give a URL, such as wss://HOST")
            return cls(relay, request, settings)
        network = settings.network or backend().network()
        own = Relay(max_rooms=1, clock=settings.clock)
        server = network.serve(address, own)
        return cls(server.url, request, settings, (server, own))

    @classmethod
    def join(
        cls, invitation: str, settings: TransportSettings, *, watch: bool = False
    ) -> "Transport":
        url, secret = parse_invitation(invitation)
        return cls(url, bytes((Request.WATCH if watch else Request.JOIN,)) + secret, settings)

    def is_direct(self, seat: int) -> bool:
        """Whether that peer's datagrams are coming by a data channel."""
        peer = self.peers.get(seat)
        return peer is not None and self._settings.clock() - peer.heard_directly < DIRECT_SECONDS

    def send(self, seat: int, data: bytes, *, reliable: bool = False) -> None:
        """A datagram may be lost, repeated or late. Reliable messages come in order, by relay."""
        if len(data) > (limit := MAX_PAYLOAD if reliable else MAX_DATAGRAM):
            raise ValueError(f"a message of {len(data):,} bytes is past the limit of {limit:,}")
        if peer := self.peers.get(seat):
            self.bytes_sent += len(data)
            self._impair(reliable, lambda: self._send_now(seat, peer, data, reliable))

    def poll(self) -> list[SeatTaken | SeatLeft | Delivery]:
        """What has happened since the last call, in order."""
        ended = self._link.ended  # Read first, so that no message before the end is missed.
        for message in self._link.receive():
            self._from_relay(message)
        self.ended = self.ended or ended
        now = self._settings.clock()
        for seat, peer in self.peers.items():
            if (channel := peer.channel) is None:
                continue
            if not peer.described and channel.description:
                kind, peer.described = Envelope.OFFER if peer.offers else Envelope.ANSWER, True
                self._link.send(bytes((seat, kind)) + channel.description.encode())
            for data in channel.receive():
                peer.heard_directly = now
                self._deliver(seat, peer, data, reliable=False)
        while self._delayed and self._delayed[0][0] <= now:
            heapq.heappop(self._delayed)[2]()
        events, self._events = self._events, []
        return events

    def close(self) -> None:
        while self._delayed:
            heapq.heappop(self._delayed)[2]()
        self._link.close()
        for peer in self.peers.values():
            if peer.channel:
                peer.channel.close()
        if self._server:
            server, relay = self._server
            relay.is_closing = True
            server.close()
        self.peers, self.ended = {}, self.ended or "this player has left"

    def _send_now(self, seat: int, peer: RemotePeer, data: bytes, reliable: bool) -> None:
        if self.peers.get(seat) is not peer:
            return
        if not reliable and peer.channel and peer.channel.is_open:
            peer.channel.send(data)
        if reliable or not self.is_direct(seat):
            self._link.send(bytes((seat, Envelope.RELIABLE if reliable else 0)) + data)

    def _from_relay(self, message: bytes) -> None:
        if len(message) < 2:
            return
        seat, kind, data = message[0], message[1], message[2:]
        if seat == RELAY:
            self._notice(kind, data)
        elif (peer := self.peers.get(seat)) is None:
            return
        elif kind in (Envelope.DATAGRAM, Envelope.RELIABLE):
            self._deliver(seat, peer, data, reliable=kind == Envelope.RELIABLE)
        elif kind == Envelope.ANSWER and peer.offers and peer.channel:
            peer.channel.accept(data.decode(errors="replace"))
        elif kind == Envelope.OFFER and not peer.channel and self._goes_direct(seat):
            offer = data.decode(errors="replace")
            peer.channel = self._network.data_channel(self._settings.stun, offer)

    def _notice(self, kind: int, data: bytes) -> None:
        if kind == Notice.SEATED and self.seat is None and len(data) >= 2 + SECRET_BYTES:
            if 2 <= data[1] <= MAX_PLAYERS and data[0] < data[1] + MAX_SPECTATORS:
                self.seat, self.players = data[0], data[1]
                self.invitation = f"{self._url}/{data[2 : 2 + SECRET_BYTES].hex()}"
                for seat in data[2 + SECRET_BYTES :]:
                    self._meet(seat, offers=True)
        elif kind == Notice.JOINED and data and self.seat is not None:
            self._meet(data[0], offers=False)
        elif kind == Notice.LEFT and data and (peer := self.peers.pop(data[0], None)):
            if peer.channel:
                peer.channel.close()
            self._impair(True, lambda: self._events.append(SeatLeft(data[0])))

    def _meet(self, seat: int, offers: bool) -> None:
        if seat in self.peers or seat == self.seat or seat >= self.players + MAX_SPECTATORS:
            return
        peer = self.peers[seat] = RemotePeer(RateLimit(self._settings.clock()), offers=offers)
        if offers and self._goes_direct(seat):
            peer.channel = self._network.data_channel(self._settings.stun, None)
        self._impair(True, lambda: self._events.append(SeatTaken(seat)))

    def _goes_direct(self, seat: int) -> bool:
        """Only players need the shortest path, and no path is shorter than loopback."""
        host = urlsplit(self._url).hostname or ""
        local = host == "localhost" or (
            _is_address(host) and ipaddress.ip_address(host).is_loopback
        )
        return not local and max(seat, self.seat or 0) < self.players

    def _deliver(self, seat: int, peer: RemotePeer, data: bytes, reliable: bool) -> None:
        allowed = reliable or (
            len(data) <= MAX_DATAGRAM and peer.limit.allows(len(data), self._settings.clock())
        )
        if allowed:
            self._impair(reliable, lambda: self._events.append(Delivery(seat, data, reliable)))

    def _impair(self, reliable: bool, action: Callable[[], object]) -> None:
        """Calls `action` as late as the settings say, unless it is lost."""
        settings = self._settings
        if not reliable and settings.loss and settings.chance.random() < settings.loss:
            return
        if not (settings.lag_seconds or settings.jitter_seconds):
            action()
            return
        jitter = 0.0 if reliable else settings.chance.uniform(-0.5, 0.5) * settings.jitter_seconds
        self._serial += 1
        due = settings.clock() + settings.lag_seconds / 2 + jitter
        heapq.heappush(self._delayed, (due, self._serial, action))


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
