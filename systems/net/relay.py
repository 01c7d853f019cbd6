"""The relay: it seats peers in rooms, and passes their messages on without reading them.

A client's first message is `VERSION` and a `Request`, with the number of players or the room's
secret. Each later one starts with the seat that it is for, and arrives starting with the seat that
sent it. The relay's own start with `RELAY` and a `Notice`.
"""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from ecs_hyperview.backends.network import RemoteClient

VERSION = 1
RELAY = 255
SECRET_BYTES = 16
MAX_PLAYERS = 8
MAX_SPECTATORS = 8
MAX_ROOMS = 5000
BYTES_A_SECOND = 256 * 1024
"""What one client may send. A message counts for `MESSAGE_COST` more than its length."""
MESSAGE_COST = 100
BURST_SECONDS = 4


class Request(IntEnum):
    HOST = 1
    JOIN = 2
    """Takes the lowest free player's seat, or else a spectator's."""
    WATCH = 3


class Notice(IntEnum):
    SEATED = 1
    """Then the seat, the number of players, the secret, and the other seats that are taken."""
    JOINED = 2
    LEFT = 3


class RateLimit:
    """A token bucket."""

    def __init__(self, now: float) -> None:
        self._left, self._then = float(BYTES_A_SECOND * BURST_SECONDS), now

    def allows(self, size: int, now: float) -> bool:
        refilled = self._left + (now - self._then) * BYTES_A_SECOND
        self._left = max(min(refilled, BYTES_A_SECOND * BURST_SECONDS) - size - MESSAGE_COST, -1)
        self._then = now
        return self._left >= 0


@dataclass(slots=True)
class RelayRoom:
    secret: bytes
    players: int
    seats: dict[int, RemoteClient] = field(default_factory=dict)


@dataclass(slots=True)
class SeatedClient:
    room: RelayRoom
    seat: int
    limit: RateLimit


class Relay:
    """Holds a room for as long as anyone is in it."""

    def __init__(
        self, max_rooms: int = MAX_ROOMS, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.rooms: dict[bytes, RelayRoom] = {}
        self._clients: dict[RemoteClient, SeatedClient | None] = {}
        """None for one that has been refused, until it has gone."""
        self._max_rooms, self._clock = max_rooms, clock
        self.is_closing = False
        """Then it announces nobody's leaving, so that peers keep their direct paths."""

    def received(self, client: RemoteClient, data: bytes) -> None:
        if client not in self._clients:
            self._seat(client, data)
        elif (sender := self._clients[client]) is None:
            return
        elif not sender.limit.allows(len(data), self._clock()):
            self._refuse(client, "this game sent more than the relay allows")
        elif data and data[0] != sender.seat and (other := sender.room.seats.get(data[0])):
            other.send(bytes((sender.seat,)) + data[1:])

    def closed(self, client: RemoteClient) -> None:
        if gone := self._clients.pop(client, None):
            del gone.room.seats[gone.seat]
            self._announce(gone.room, Notice.LEFT, gone.seat)
            if not gone.room.seats:
                del self.rooms[gone.room.secret]

    def _seat(self, client: RemoteClient, data: bytes) -> None:
        if len(data) < 3 or data[0] != VERSION or data[1] not in tuple(Request):
            return self._refuse(client, "the relay is for another version of the game")
        if data[1] != Request.HOST:
            room = self.rooms.get(data[2:])
        elif not 2 <= data[2] <= MAX_PLAYERS:
            return self._refuse(client, f"a room is for 2 to {MAX_PLAYERS} players")
        elif len(self.rooms) >= self._max_rooms:
            return self._refuse(client, "the relay has no room to spare")
        else:
            room = RelayRoom(secrets.token_bytes(SECRET_BYTES), data[2])
            self.rooms[room.secret] = room
        if room is None:
            return self._refuse(client, "the invitation is mistyped, or its game is over")
        first = room.players if data[1] == Request.WATCH else 0
        free = (it for it in range(first, room.players + MAX_SPECTATORS) if it not in room.seats)
        if (seat := next(free, None)) is None:
            return self._refuse(client, "the game is full")
        header = bytes((RELAY, Notice.SEATED, seat, room.players))
        client.send(header + room.secret + bytes(sorted(room.seats)))
        self._announce(room, Notice.JOINED, seat)
        room.seats[seat] = client
        self._clients[client] = SeatedClient(room, seat, RateLimit(self._clock()))
        return None

    def _announce(self, room: RelayRoom, notice: Notice, seat: int) -> None:
        for other in () if self.is_closing else room.seats.values():
            other.send(bytes((RELAY, notice, seat)))

    def _refuse(self, client: RemoteClient, reason: str) -> None:
        self.closed(client)
        self._clients[client] = None
        client.close(reason)
