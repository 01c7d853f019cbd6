"""WebRTC's data channels, through aiortc."""

import asyncio
import re
from collections.abc import Sequence
from concurrent import futures
from contextlib import suppress

from aiortc import (
    RTCConfiguration,
    RTCDataChannel,
    RTCIceServer,
    RTCPeerConnection,
    RTCSessionDescription,
)
from aiortc.exceptions import InvalidStateError

from ecs_hyperview.backends.desktop.network_thread import CLOSING_SECONDS, Inbox, event_loop, start
from ecs_hyperview.backends.network import MAX_BACKLOG, MAX_MESSAGE

MAX_CANDIDATES = 16

_CANDIDATE = re.compile(r"a=candidate:(?:\S+ ){4}(\S+)")


class RtcChannel:
    def __init__(self, stun: Sequence[str], offer: str | None) -> None:
        self.description: str | None = None
        self.ended: str | None = None
        self._inbox = Inbox()
        self._channel: RTCDataChannel | None = None
        self._answer: futures.Future[str] = futures.Future()
        self._over: futures.Future[None] = futures.Future()
        self._done = start(self._run(stun, offer))

    @property
    def is_open(self) -> bool:
        return self._channel is not None and self._channel.readyState == "open"

    def accept(self, answer: str) -> None:
        with suppress(futures.InvalidStateError):
            self._answer.set_result(answer)

    def send(self, data: bytes) -> None:
        event_loop().call_soon_threadsafe(self._send, data)

    def receive(self) -> list[bytes]:
        return self._inbox.take()

    def close(self) -> None:
        self._answer.cancel()
        self._over.cancel()
        futures.wait([self._done], CLOSING_SECONDS if self.is_open else 0)

    def _send(self, data: bytes) -> None:
        if self._channel is not None and self._channel.bufferedAmount < MAX_BACKLOG:
            with suppress(InvalidStateError):
                self._channel.send(data)

    def _take(self, data: object) -> None:
        if isinstance(data, bytes) and len(data) <= MAX_MESSAGE:
            self._inbox.put(data)

    async def _run(self, stun: Sequence[str], offer: str | None) -> None:
        # With no list at all, aiortc would ask a public server of its own choice.
        peer = RTCPeerConnection(RTCConfiguration([RTCIceServer(url) for url in stun]))
        try:
            self._channel = peer.createDataChannel(
                "input", ordered=False, maxRetransmits=0, negotiated=True, id=0
            )
            self._channel.on("message", self._take)
            self._channel.on("close", self._over.cancel)
            if offer is None:
                await peer.setLocalDescription(await peer.createOffer())
                self.description = peer.localDescription.sdp
                answer = await asyncio.wrap_future(self._answer)
                await peer.setRemoteDescription(RTCSessionDescription(_plain(answer), "answer"))
            else:
                await peer.setRemoteDescription(RTCSessionDescription(_plain(offer), "offer"))
                await peer.setLocalDescription(await peer.createAnswer())
                self.description = peer.localDescription.sdp
            await asyncio.wrap_future(self._over)
        except (Exception, asyncio.CancelledError) as error:  # A peer's SDP may raise anything.
            self.ended = str(error) or "closed"
        finally:
            await peer.close()


def _plain(description: str) -> str:
    """Keeps a few candidates, and those by number: a name would be asked of the whole network.

    A browser hides its address behind such a name. It still reaches ours, which shows us its own.
    """
    lines, candidates = [], 0
    for line in description.splitlines():
        if line.startswith("m=") and not line.startswith("m=application"):
            raise ValueError("a peer offered sound or video")
        if line.startswith("a=candidate:"):
            found = _CANDIDATE.match(line)
            if not (found and re.fullmatch(r"[\d.]+|[\da-fA-F]*:[\da-fA-F:]+", found[1])):
                continue
            if (candidates := candidates + 1) > MAX_CANDIDATES:
                continue
        lines.append(line)
    # With none, "no more will come" would end the search before the peer's own checks arrive.
    return "".join(f"{it}\r\n" for it in lines if candidates or it != "a=end-of-candidates")
