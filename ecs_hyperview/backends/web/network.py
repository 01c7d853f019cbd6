"""The browser's own WebSocket and RTCPeerConnection. page/network.js does the waiting."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from ecs_hyperview.backends.network import MAX_BACKLOG, MAX_MESSAGE, Server, Service
from ecs_hyperview.errors import HyperViewError


class WebLink:
    """A WebSocket or a data channel."""

    def __init__(self, link: Any) -> None:
        self._link = link

    @property
    def is_open(self) -> bool:
        return bool(self._link.isOpen())

    @property
    def ended(self) -> str | None:
        return self._link.ended or None

    @property
    def description(self) -> str | None:
        return self._link.description or None

    def accept(self, answer: str) -> None:
        self._link.accept(answer)

    def send(self, data: bytes) -> None:
        from pyodide.ffi import to_js

        self._link.send(to_js(data))

    def receive(self) -> list[bytes]:
        return [message.to_bytes() for message in self._link.receive()]

    def close(self) -> None:
        self._link.close()


class WebNetwork:
    def __init__(self) -> None:
        if (page := sys.modules.get("_page")) is None:
            raise HyperViewError("online play needs a browser's page")
        self._page = page

    def connect(self, url: str) -> WebLink:
        return WebLink(self._page.connect(MAX_MESSAGE, MAX_BACKLOG, url))

    def data_channel(self, stun: Sequence[str], offer: str | None) -> WebLink:
        servers = json.dumps(list(stun))
        return WebLink(self._page.dataChannel(MAX_MESSAGE, MAX_BACKLOG, servers, offer))

    def serve(self, address: str | None, service: Service) -> Server:
        raise HyperViewError(
            "a browser cannot run a relay; start one with `hyperview relay`, and give its address"
        )
