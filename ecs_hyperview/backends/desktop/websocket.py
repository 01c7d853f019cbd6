"""WebSockets, through the `websockets` package."""

import asyncio
import ipaddress
import logging
from concurrent import futures
from typing import Any
from urllib.parse import urlsplit

import ifaddr
from websockets.asyncio import client, server
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State

from ecs_hyperview.backends.desktop.network_thread import CLOSING_SECONDS, Inbox, event_loop, start
from ecs_hyperview.backends.network import MAX_BACKLOG, MAX_MESSAGE, Service
from ecs_hyperview.errors import HyperViewError

OPENING_SECONDS = 5.0
"""How long a connection may take to open, and then to send its first message."""
MAX_CLIENTS = 10_000

# A stranger's bad handshake is no error of the program's.
_QUIET = logging.getLogger(__name__)
_QUIET.addHandler(logging.NullHandler())
_QUIET.propagate = False
_SETTINGS: dict[str, Any] = {
    "compression": None,
    "max_size": MAX_MESSAGE,
    "open_timeout": OPENING_SECONDS,
    "close_timeout": CLOSING_SECONDS,
    "ping_interval": 5,
    "ping_timeout": 10,
    "logger": _QUIET,
}


class _Connect(client.connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Follows none, since it would lead to a server that the game did not name."""
        return exc


class WebSocketLink:
    def __init__(self, url: str) -> None:
        self.is_open = False
        self.ended: str | None = None
        # The game may stall for seconds, as in loading a level, while all its peers send.
        self._inbox = Inbox(16 * MAX_BACKLOG)
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._done = start(self._run(url))

    def send(self, data: bytes) -> None:
        if self.ended is None:
            event_loop().call_soon_threadsafe(self._outbox.put_nowait, data)

    def receive(self) -> list[bytes]:
        return self._inbox.take()

    def close(self) -> None:
        event_loop().call_soon_threadsafe(self._outbox.put_nowait, None)
        futures.wait([self._done], CLOSING_SECONDS if self.is_open else 0)

    async def _run(self, url: str) -> None:
        try:
            async with _Connect(url, proxy=None, **_SETTINGS) as connection:
                self.is_open, sending = True, asyncio.create_task(self._send_all(connection))
                try:
                    while isinstance(data := await connection.recv(), bytes):
                        if not self._inbox.put(data):
                            break
                finally:
                    sending.cancel()
            self.ended = "the relay sent what no relay may"
        except ConnectionClosed as closed:
            self.ended = (closed.rcvd and closed.rcvd.reason) or "the relay has gone"
        except (OSError, ValueError, WebSocketException) as error:
            self.ended = f"no relay answers at {url} ({error or type(error).__name__})"
        finally:
            self.is_open = False

    async def _send_all(self, connection: client.ClientConnection) -> None:
        while (data := await self._outbox.get()) is not None:
            server.broadcast([connection], data)
        await connection.close()


class _Client:
    """Queues without waiting, so that one slow reader holds up nobody else."""

    def __init__(self, connection: server.ServerConnection) -> None:
        self._connection = connection
        self._closing: asyncio.Task[None] | None = None

    def send(self, data: bytes) -> None:
        connection = self._connection
        if connection.transport.get_write_buffer_size() > MAX_BACKLOG:
            connection.transport.abort()
        elif connection.protocol.state is State.OPEN and not connection.transport.is_closing():
            connection.protocol.send_binary(data)
            connection.send_data()

    def close(self, reason: str) -> None:
        closing = self._connection.close(CloseCode.POLICY_VIOLATION, reason)
        self._closing = asyncio.create_task(closing)


class _Connection(server.ServerConnection):
    """Hands each message over as it is parsed, which spares a task's wake-up for each."""

    service: Service
    client: _Client | None = None

    def process_event(self, event: Any) -> None:
        if not isinstance(event, Frame) or event.opcode in (Opcode.PING, Opcode.PONG, Opcode.CLOSE):
            super().process_event(event)
        elif event.opcode is not Opcode.BINARY or not event.fin:
            self.transport.abort()
        else:
            self.client = self.client or _Client(self)
            self.service.received(self.client, bytes(event.data))

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self.transport.get_write_buffer_size() > 2 * MAX_BACKLOG:  # Pongs that are never read.
            self.transport.abort()


class WebSocketServer:
    def __init__(self, address: str | None, service: Service) -> None:
        self._service = service
        try:
            parts = urlsplit(f"//{address or ''}")
            host, port = parts.hostname or _local_address(), parts.port or 0
            self._server = start(self._listen(host, port)).result()
        except (OSError, ValueError) as error:
            raise HyperViewError(f"cannot listen at {address or 'this machine'}: {error}") from None
        host = _local_address() if host in ("0.0.0.0", "::") else host
        port = next(iter(self._server.sockets)).getsockname()[1]
        self.url = f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"

    def close(self) -> None:
        futures.wait([start(self._stop())], 2 * CLOSING_SECONDS)

    async def _listen(self, host: str, port: int) -> server.Server:
        kind = type("Connection", (_Connection,), {"service": self._service})
        return await server.serve(
            self._attend, host, port, create_connection=kind, backlog=1024, **_SETTINGS
        )

    async def _attend(self, connection: Any) -> None:
        if len(connection.server.handler_tasks) > MAX_CLIENTS:
            connection.transport.abort()
        silent = event_loop().call_later(
            OPENING_SECONDS, lambda: connection.client or connection.transport.abort()
        )
        await connection.wait_closed()
        silent.cancel()
        if connection.client:
            self._service.closed(connection.client)

    async def _stop(self) -> None:
        self._server.close()
        await self._server.wait_closed()


def _local_address() -> str:
    """This machine's on a home or office network, or else loopback. It sends nothing."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    private = [
        str(it)
        for it in map(ipaddress.ip_address, map(str, found))
        if it.is_private and not (it.is_loopback or it.is_link_local)
    ]
    # The bridges of containers and virtual machines are mostly in 172.16.0.0/12.
    return min(private, key=lambda it: (it[:4] != "192.", it[:3] != "10."), default="127.0.0.1")
